"""A hook exits 0 and keeps the user's data, whatever it is given and whatever state the store is in."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.home.hosts import CODEX
from dangbu.hosts.hook import respond
from dangbu.live import health
from dangbu.store.changes import remember
from dangbu.store.database import StoreError, open_store
from support.command import EXECUTABLE
from support.hooks import HostSession, Output, quotes

HABIT = "답은 항상 존댓말로 해"
EVENTS = (
    "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop PreCompact SessionEnd"
)


@pytest.fixture
def store_file(dangbu):
    dangbu("remember", HABIT)
    return dangbu.state / "memory.db"


def notices(dangbu):
    """What the user is told over a few hooks of two sessions."""
    sessions = (HostSession(dangbu), HostSession(dangbu, "codex"))
    outputs = [output for one in sessions for output in (one.start(), one.prompt("존댓말 써"), one.shell("ls"))]
    assert not any(output.specific.get("permissionDecision") for output in outputs)
    return [output.notice for output in outputs if output.notice]


@pytest.mark.parametrize("host", ["claude-code", "codex"])
@pytest.mark.parametrize(
    "stdin", [b"", b"\xff\xfe\x00", b"{", b"[]", b"null", b"[" * 100_000, b'{"hook_event_name": "New"}']
)
def test_garbage_or_an_unknown_event_prints_nothing(dangbu, host, stdin):
    done = dangbu.run("hook", host, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("arguments", [[], ["vim"], ["--wrong"]])
def test_wrong_arguments_never_exit_2(dangbu, arguments):
    assert dangbu.run("hook", *arguments).returncode == 0


TEXT = st.text(st.characters(codec=None), max_size=40)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT, lambda inner: st.dictionaries(TEXT, inner), max_leaves=4
)
FIELDS = "session_id agent_id cwd prompt source tool_name tool_input transcript_path last_assistant_message".split()


@given(st.sampled_from(EVENTS.split()), st.dictionaries(st.sampled_from(FIELDS), TEXT | VALUES))
def test_fields_of_any_shape_are_no_failure_and_stay_inside_the_state_folder(dangbu, store_file, event, fields):
    printed = respond(CODEX, json.dumps(fields | {"hook_event_name": event}).encode())
    assert printed == b"" or json.loads(printed)
    assert health.last_error("codex") is None
    assert [path.name for path in dangbu.home.iterdir()] == [".dangbu"]


def test_a_session_id_cannot_name_another_folder(dangbu):
    session = HostSession(dangbu)
    session.id = "../../../escaped"
    session.prompt("hello there")
    assert {path.name for path in dangbu.state.iterdir()} == {"live"}
    assert not list(dangbu.home.parent.glob("**/escaped"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_consoles_code_page_and_an_odd_home_change_nothing(dangbu, encoding):
    odd = "홍 길동 #1 100%" + ("" if os.name == "nt" else "?")  # No name on Windows holds a question mark.
    dangbu.env |= {"PYTHONIOENCODING": "cp949", "DANGBU_HOME": str(dangbu.home / odd)}
    dangbu("remember", HABIT)
    payload = json.dumps(json.loads(HostSession(dangbu).payload("SessionStart")), ensure_ascii=False)
    assert HABIT in Output(dangbu("hook", "claude-code", stdin=payload.encode(encoding))).context


def test_a_byte_that_is_not_utf_8_does_not_switch_the_guards_off(dangbu):
    dangbu("forbid", "never force push")
    payload = HostSession(dangbu).payload("PreToolUse", tool_name="Bash", tool_input={"command": "git push -f # ?"})
    output = Output(dangbu("hook", "claude-code", stdin=payload.encode().replace(b"?", b"\xe9")))
    assert output.specific["permissionDecision"] == "deny"


def test_a_writer_does_not_hold_up_a_hook(dangbu, store_file):
    with closing(sqlite3.connect(store_file, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert HABIT in HostSession(dangbu).start().context
        assert notices(dangbu) == []


def test_a_locked_store_is_said_once(dangbu, store_file):
    with closing(sqlite3.connect(store_file, isolation_level=None)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        [told] = notices(dangbu)
    assert "locked" in told
    assert "locked" in health.last_error("codex")[1]
    assert quotes(dangbu) == [HABIT]


def test_a_corrupt_store_is_set_aside_whole_and_said_once(dangbu, store_file):
    damaged = b"not a database" + store_file.read_bytes()[14:]
    store_file.write_bytes(damaged)
    [told] = notices(dangbu)
    assert "dangbu doctor" in told
    dangbu("remember", "new words")
    assert [path.read_bytes() for path in dangbu.state.glob("memory.db.damaged-*[!lm]")] == [damaged]


def test_a_newer_store_is_left_untouched_and_said_once(dangbu, store_file):
    with closing(sqlite3.connect(store_file)) as store:
        store.execute("PRAGMA user_version = 99")
    before = store_file.read_bytes()
    [told] = notices(dangbu)
    assert "Upgrade" in told
    assert "Upgrade" in dangbu.error("remember", "new words")
    assert store_file.read_bytes() == before


def run_limited(dangbu, limit, *arguments, stdin=""):
    pytest.importorskip("resource")  # Windows has no such limits.
    done = subprocess.run(
        [EXECUTABLE, *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=dangbu.env,
        cwd=dangbu.project,
        preexec_fn=limit,
        check=False,
    )
    assert "Traceback" not in done.stderr
    return done


def without_roots_rights():
    """Root ignores file modes. It gives up that capability (CAP_DAC_OVERRIDE, 1) here, for this child alone."""
    if os.getuid() == 0:
        import ctypes

        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)  # PR_CAPBSET_DROP


def test_a_read_only_folder_is_still_read_from(dangbu, store_file):
    store_file.chmod(0o400)
    dangbu.state.chmod(0o500)
    refused = run_limited(dangbu, without_roots_rights, "remember", "new words")
    listed = run_limited(dangbu, without_roots_rights, "list")
    fired = run_limited(
        dangbu, without_roots_rights, "hook", "codex", stdin=HostSession(dangbu).payload("SessionStart")
    )
    dangbu.state.chmod(0o700)
    if refused.returncode == 0:
        pytest.skip("file modes do not bind this user")
    assert "read-only" in refused.stderr
    assert HABIT in listed.stdout
    assert fired.returncode == 0
    assert HABIT in Output(fired.stdout).context


def test_an_earlier_releases_store_guards_where_it_cannot_be_migrated(dangbu):
    dangbu.state.mkdir()
    with closing(sqlite3.connect(path := dangbu.state / "memory.db")) as store:
        store.executescript((Path(__file__).parents[1] / "store" / "store-v1.sql").read_text(encoding="utf-8"))
        store.execute("PRAGMA journal_mode = WAL")
    path.chmod(0o400)
    dangbu.state.chmod(0o500)
    call = {"tool_name": "Bash", "tool_input": {"command": "git push -f"}}
    payload = HostSession(dangbu, cwd="/srv/shop").payload("PreToolUse", **call)
    fired = run_limited(dangbu, without_roots_rights, "hook", "codex", stdin=payload)
    dangbu.state.chmod(0o700)
    assert Output(fired.stdout).specific["permissionDecision"] == "deny"


def no_room():
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def fire_limited(dangbu, limit, event, **fields):
    return Output(
        run_limited(dangbu, limit, "hook", "codex", stdin=HostSession(dangbu).payload(event, **fields)).stdout
    )


FORCE_PUSH = {"tool_name": "Bash", "tool_input": {"command": "git push -f"}}


@pytest.mark.parametrize("first", ["SessionStart", "UserPromptSubmit", "Stop"])
def test_a_full_disk_is_said_once_in_the_host_and_by_status_and_doctor_while_it_lasts(dangbu, first):
    dangbu("forbid", "never force push")
    dangbu("install", "pi", env={"PATH": os.devnull})

    told = [fire_limited(dangbu, no_room, event, prompt="go on").notice for event in (first, "SessionStart", "Stop")]

    assert ["Free some disk space" in one for one in told] == [True, False, False]
    assert fire_limited(dangbu, no_room, "PreToolUse", **FORCE_PUSH).specific["permissionDecision"] == "deny"
    assert "디스크 공간" in run_limited(dangbu, no_room, "status", "--lang", "ko").stdout
    assert "Free some disk space" in run_limited(dangbu, no_room, "doctor").stdout
    assert "disk space" not in dangbu("status") + dangbu("doctor")
    assert not list(dangbu.state.glob("*.tmp*"))


def test_on_a_full_disk_a_rule_that_has_not_left_the_wal_still_guards(dangbu, store_file):
    dies_before_closing = (
        "import os; from dangbu.store import changes, database; store = database.open_store(); "
        "changes.set_kind(store, changes.remember(store, 'never force push', ''), 'forbidden'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dies_before_closing], env=dangbu.env, check=True)

    assert fire_limited(dangbu, no_room, "PreToolUse", **FORCE_PUSH).specific["permissionDecision"] == "deny"


def test_a_read_only_store_is_said_once_and_by_status(dangbu, store_file):
    store_file.chmod(0o400)
    if run_limited(dangbu, without_roots_rights, "remember", "new words").returncode == 0:
        pytest.skip("file modes do not bind this user")

    told = [fire_limited(dangbu, without_roots_rights, "SessionStart").notice for _ in range(2)]

    assert [f"{store_file} is read-only" in one for one in told] == [True, False]
    assert "read-only" in run_limited(dangbu, without_roots_rights, "status").stdout


@pytest.mark.posix
@pytest.mark.parametrize(("name", "command"), [("memory.db", "remember"), ("history.db", "search")])
def test_where_sqlite_cannot_share_memory_the_error_says_to_move_the_folder(dangbu, name, command):
    """A pipe in the place of the shared file fails as a network folder does."""
    dangbu("forbid", "never force push")
    dangbu.run("search", "anything")
    (shared := dangbu.state / f"{name}-shm").unlink(missing_ok=True)
    os.mkfifo(shared)

    assert "set DANGBU_HOME" in dangbu.error(command, "new words")
    assert "네트워크" in dangbu.error(command, "new words", "--lang", "ko")
    assert HostSession(dangbu).shell("git push -f").specific["permissionDecision"] == "deny"


def test_when_no_file_can_grow_a_hook_still_delivers_and_nothing_is_lost(dangbu, store_file):
    fired = run_limited(dangbu, no_room, "hook", "codex", stdin=HostSession(dangbu).payload("SessionStart"))
    assert fired.returncode == 0
    assert HABIT in Output(fired.stdout).context
    assert "disk space" in run_limited(dangbu, no_room, "remember", "new words").stderr
    assert quotes(dangbu) == [HABIT]


def test_a_disk_that_fills_in_the_middle_keeps_none_of_the_write(dangbu, store_file):
    def overfill():
        with open_store() as store, store.transaction():
            store.execute("PRAGMA max_page_count = 1")
            for number in range(500):
                remember(store, f"habit number {number}", "")

    with pytest.raises(StoreError, match="disk space"):
        overfill()
    assert quotes(dangbu) == [HABIT]


def test_a_broken_config_is_said_once_and_the_defaults_apply(dangbu, store_file):
    (dangbu.state / "config.json").write_text('{"memory": ')
    first = HostSession(dangbu).start()
    assert "config.json:1" in first.notice
    assert HABIT in first.context
    assert notices(dangbu) == []


def test_the_log_is_capped_and_redacted(dangbu):
    for _ in range(150):
        health.log("DB_PASSWORD=opensesame " + "x" * 7000)
    logs = [path.read_text() for path in dangbu.state.glob("dangbu.log*")]
    assert sum(map(len, logs)) < 2 * health.LOG_LIMIT + 20_000
    assert "opensesame" not in "".join(logs)
