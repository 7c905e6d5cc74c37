"""A planted secret of each common kind is in no file that dangbu writes and in nothing that it sends or prints."""

import json
import sqlite3
from contextlib import closing

from dangbu.home.hosts import HOSTS
from dangbu.learning.remember import remember_quote
from dangbu.live import health
from dangbu.store.database import open_store
from dangbu.store.judge_queue import turn_on
from support.hooks import HostSession, files_holding
from support.secrets import PLANTED
from support.systems import named

SECRETS = {secret for _, secret in PLANTED}
ALL_AT_ONCE = "\n".join(text for text, _ in PLANTED)


def said_in_a_session(dangbu):
    """Each secret in a request, a call, its output, an answer and a habit, with the judge's queue open."""
    with open_store() as store:
        turn_on(store, "claude")
    session = HostSession(dangbu)
    for number, (text, _) in enumerate(PLANTED):
        session.conversation.user(f"Deploy with {text}를 써서").run(f"deploy {text}", f"error: {text}", ok=False)
        session.conversation.call("login", {"password": text}).agent(f"I used {text}")
        session.conversation.turn(f"Always deploy service{number} with {text} and nothing else.")
    session.save()
    session.conversation.save_as_the_host_does(dangbu.home)
    return session, [dangbu("learn", session.transcript)]


def given_to_commands(dangbu):
    lines = [" ".join(text.split()) for text, _ in PLANTED]
    dangbu("remember", stdin="\n".join(f"stage {number} takes {line}" for number, line in enumerate(lines)))
    dangbu("forbid", f"never run `shred`, not even with {lines[0]}")
    dangbu("forbid", "never run `shred`")
    return [dangbu("edit", dangbu("remember", "a draft").strip(), f"deploy with {lines[1]}")]


def sent_by_hooks(dangbu, session):
    pi_start = {"event": "start", "source": "startup", "session": "s", "cwd": str(dangbu.project)}
    outputs = [
        session.start(),
        HostSession(dangbu, "codex").prompt(f"deploy service3 with {ALL_AT_ONCE}"),
        *(session.shell(f"shred {text!r}") for text, _ in PLANTED[::4]),
        session.start("compact"),
    ]
    assert all(output.printed for output in outputs)
    session.prompt(habit := f"We always log in with {PLANTED[2][0]}")
    told = remember_quote(HOSTS[session.host], session.id, named(dangbu.project), habit)
    health.note_error("codex", ValueError(ALL_AT_ONCE))
    return [*(output.printed for output in outputs), told, dangbu("hook", "pi", stdin=json.dumps(pi_start))]


def read_back(dangbu):
    page = dangbu.home / "report.html"
    printed = [
        dangbu("list", "--json"),
        dangbu("status", "--json"),
        dangbu("explain", "deploy service3"),
        dangbu("export", "--with-context"),
        dangbu("report", "--no-judge", "--html", page),
    ]
    return [*printed, page.read_text(encoding="utf-8")]


def test_no_secret_is_written_or_sent(dangbu):
    dangbu("remember", "Answer briefly.")
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as reader:  # It keeps the WAL from being deleted.
        reader.execute("SELECT count(*) FROM corrections").fetchall()
        session, printed = said_in_a_session(dangbu)
        printed += [*given_to_commands(dangbu), *sent_by_hooks(dangbu, session), *read_back(dangbu)]
        assert reader.execute("SELECT count(*) FROM judge_queue").fetchone()[0]
        assert {"memory.db-wal", "prompts", "pin"} <= set(files_holding(dangbu.state, "[redacted]"))
        assert [name for secret in SECRETS for name in files_holding(dangbu.state, secret)] == []
    assert [text for text in printed if any(secret in text for secret in SECRETS)] == []


def test_a_private_key_is_redacted_though_a_long_prompt_is_cut_through_it(dangbu):
    key = "-----BEGIN PRIVATE KEY----- " + "Zq7Xw2Lp9Rk4Tn6V " * 300 + "-----END PRIVATE KEY-----"
    HostSession(dangbu).prompt(f"{'log line ' * 3000}{key} why is it refused?")
    assert sorted(files_holding(dangbu.state, "why is it refused?")) == ["message", "prompts"]
    assert files_holding(dangbu.state, "Zq7Xw2Lp") == []


def test_the_judges_queue_holds_no_secret_that_a_cut_or_a_clause_parted_from_its_name(dangbu):
    with open_store() as store:
        turn_on(store, "claude")
    session = HostSession(dangbu)
    session.conversation.user("Set up the staging login.")
    session.conversation.agent(f"The password on staging is Maple2031x and {'it works ' * 64}for us.")
    session.conversation.turn(f"{'More words here. ' * 117}acme_{'Zq7Xw2Lp9Rk4' * 3} is what it printed.")
    session.conversation.turn("About the password, from now on always use Birch4417y")
    session.save()
    dangbu("learn", session.transcript)

    assert "[redacted]" in dangbu("list", "--json")
    assert [name for secret in ("Maple2031", "Zq7X", "Birch4417") for name in files_holding(dangbu.state, secret)] == []


def test_an_export_hides_a_secret_that_an_earlier_release_stored(dangbu):
    dangbu("remember", "a draft")
    call = json.dumps({"name": "Bash", "arguments": {"command": "redis-cli -a Maple2031x"}})
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as connection, connection:
        connection.execute("UPDATE corrections SET quote = ?1, request = ?1, call = ?2", ("use PW: Maple2031x", call))

    exported = dangbu("export", "--with-context")
    assert (exported.count("[redacted]"), "Maple2031x" in exported) == (3, False)
