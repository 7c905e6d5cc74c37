"""The user stays in charge: list, show, explain, edit, forget, review, pause and status."""

import re
import sqlite3
import unicodedata
from datetime import UTC, datetime

import pytest

from support.conversation import Conversation
from support.hooks import HostSession, files_holding, learn, past_session, quotes
from support.in_process import InProcess

PNPM = "Always use pnpm in this repo, never npm."
ZEBRA = "Never touch the zebrafish module."


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


def remember(dangbu, text, *options, **how):
    return dangbu("remember", text, *options, **how).strip()


def sql(dangbu, statement):
    with sqlite3.connect(dangbu.state / "memory.db") as store:
        store.execute(statement)
    store.close()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_remember_takes_a_habit_a_line_however_the_file_was_saved(dangbu, encoding):
    ids = dangbu("remember", stdin="존댓말로 답해\r\n\r\nuse uv\r\n".encode(encoding)).split()
    assert {record["id"]: record["quote"] for record in dangbu.json("list")} == {
        ids[0]: "존댓말로 답해",
        ids[1]: "use uv",
    }


def test_the_same_words_are_one_record(dangbu):
    first = remember(dangbu, "존댓말로 답해")
    assert remember(dangbu, unicodedata.normalize("NFD", "존댓말로  답해.")) == first


def test_nothing_or_an_essay_is_refused_with_advice(dangbu):
    assert "stdin" in dangbu.error("remember")
    assert "Split it" in dangbu.error("remember", stdin="use uv\n" + "word " * 500)
    assert dangbu.json("list") == []


def test_list_filters_by_words_kind_and_project(dangbu):
    remember(dangbu, PNPM)
    remember(dangbu, "[bold]답은[/] \x1b[31m짧게")
    remember(dangbu, "elsewhere", cwd=dangbu.home)
    dangbu("forbid", ZEBRA)
    assert [record["quote"] for record in dangbu.json("list", "PNPM")] == [PNPM]
    assert quotes(dangbu, "forbidden") == [ZEBRA]
    assert (len(dangbu.json("list")), len(dangbu.json("list", "--all-projects"))) == (3, 4)
    assert "[bold]답은[/] [31m짧게" in dangbu("list")
    assert "금지" in dangbu("list", "--lang", "ko")
    assert len({re.search(r"\d{4}-", line).start() for line in dangbu("list").splitlines()}) == 1


def test_show_gives_the_provenance_and_takes_the_start_of_an_id(dangbu):
    past_session(dangbu, PNPM, request="Set up the web client")
    learn(dangbu)
    [record] = dangbu.json("list")
    shown = dangbu("show", record["id"][:4])
    assert all(
        part in shown for part in (PNPM, "Set up the web client", "claude-code", record["session"], record["ref"])
    )
    assert "dangbu list" in dangbu.error("show", "zzzz")


def test_explain_gives_the_blocks_that_the_hooks_send_and_why(dangbu):
    dangbu.configure({"memory": {"pinBudget": 0}})
    sent = remember(dangbu, "Never edit an applied migration; add a new one.")
    remember(dangbu, "Keep queries out of the controllers.")
    explained = dangbu.json("explain", "write a migration for the new column")
    assert explained["reminder"] == HostSession(dangbu).prompt("write a migration for the new column").context
    assert [(match["id"] == sent, match["verdict"]) for match in explained["matches"]] == [
        (True, "sent"),
        (False, "weak"),
    ]
    assert "=migration" in dangbu("explain", "write a migration")
    dangbu.configure({})
    assert dangbu.json("explain")["pin"]["text"] == HostSession(dangbu).start().context


def test_edit_rewords_and_the_old_words_are_not_learned_beside_the_new(dangbu):
    past_session(dangbu, PNPM, days_ago=2)
    learn(dangbu)
    dangbu("edit", dangbu.json("list")[0]["id"], "패키지는 pnpm으로만 설치해")
    past_session(dangbu, PNPM)
    learn(dangbu)
    assert [(record["quote"], record["times"]) for record in dangbu.json("list")] == [("패키지는 pnpm으로만 설치해", 2)]


def test_remember_and_edit_say_what_the_words_will_stop(dangbu):
    kept = dangbu.run("remember", "never force push")
    assert "git push" in kept.stderr
    assert "shred" in dangbu.run("edit", kept.stdout.strip(), "never run `shred`").stderr


def test_a_habit_can_be_made_global_or_limited_to_a_host(dangbu):
    habit = remember(dangbu, PNPM)
    remember(dangbu, PNPM, cwd=dangbu.home)
    dangbu("edit", habit, "--global", "--host", "codex")
    assert [record["id"] for record in dangbu.json("list", "--all-projects")] == [habit]
    assert PNPM in HostSession(dangbu, "codex", cwd=dangbu.home).start().context
    claude = HostSession(dangbu)
    assert claude.start().context == claude.prompt("install it with npm").context == ""


def test_a_forgotten_habit_is_gone_from_every_file_and_is_not_learned_again(dangbu):
    session = HostSession(dangbu)
    for text in ("Fix the build", ZEBRA, PNPM):  # The habit is also the next one's request.
        session.turn(text)
    HostSession(dangbu).start()
    assert files_holding(dangbu.state, "zebrafish")
    reader = sqlite3.connect(dangbu.state / "memory.db")  # An open connection keeps the WAL from being deleted.
    reader.execute("SELECT count(*) FROM corrections").fetchall()
    assert ZEBRA in dangbu("forget", dangbu.json("list", "zebrafish")[0]["id"])
    assert files_holding(dangbu.state, "zebrafish") == []
    reader.close()
    past_session(dangbu, ZEBRA, "Always answer in Korean.", days_ago=0.001)
    dangbu("learn", dangbu.home)
    assert set(quotes(dangbu)) == {PNPM, "Always answer in Korean."}
    assert files_holding(dangbu.state, "zebrafish") == []
    remember(dangbu, ZEBRA)
    assert ZEBRA in quotes(dangbu)


@pytest.mark.parametrize("what", ["rule", "project", "session"])
def test_forgetting_takes_the_words_of_a_call_that_was_just_stopped(dangbu, what):
    dangbu("forbid", "never force push")
    [rule] = dangbu.json("list")
    session = HostSession(dangbu)
    session.conversation.turn("Ship it.")
    session.save()
    session.shell("git push -f origin zebrafish")
    assert files_holding(dangbu.state, "zebrafish")
    dangbu(
        "forget",
        *{"rule": [rule["id"]], "project": ["--project"]}.get(what, ["--session", session.transcript]),
        "--yes",
    )
    assert files_holding(dangbu.state, "zebrafish") == []


@pytest.mark.parametrize(("scope", "left"), [("--project", ["elsewhere"]), ("--all", [])])
def test_forgetting_in_bulk_asks_first_and_keeps_only_the_past_out(dangbu, scope, left):
    remember(dangbu, "elsewhere", cwd=dangbu.home)
    past_session(dangbu, ZEBRA)
    learn(dangbu)
    HostSession(dangbu).prompt("look at the zebrafish logs")
    assert "--yes" in dangbu.error("forget", scope)
    dangbu("forget", scope, "--yes")
    past_session(dangbu, PNPM, days_ago=2)
    assert "left out" in learn(dangbu)
    assert [record["quote"] for record in dangbu.json("list", "--all-projects")] == left
    assert files_holding(dangbu.state, "zebrafish") == []
    HostSession(dangbu).turn(ZEBRA)
    assert quotes(dangbu) == [ZEBRA]


def test_review_takes_a_key_for_each_candidate(dangbu):
    for text in ("skip me", "forget me", "keep me", "everywhere"):
        dangbu("edit", remember(dangbu, text), "--kind", "candidate")
    dangbu("review", stdin="g\nㅏ\nf\ns\n")  # Newest first; ㅏ is k under a Korean IME.
    kept = {record["quote"]: (record["kind"], bool(record["project"])) for record in dangbu.json("list")}
    assert kept == {"everywhere": ("standing", False), "keep me": ("standing", True), "skip me": ("candidate", True)}


def test_review_raises_conflicts_stale_and_shared_habits_once(dangbu):
    remember(dangbu, "Answer briefly.")
    sql(dangbu, "UPDATE corrections SET last_said_at = last_said_at - 200 * 86400")
    remember(dangbu, "Always use tabs, never spaces.")
    remember(dangbu, "From now on always use spaces, never tabs.")
    remember(dangbu, PNPM)
    remember(dangbu, PNPM, cwd=dangbu.home)
    asked = {question["record"]["quote"]: question["about"] for question in dangbu.json("review")}
    assert asked == {"Answer briefly.": "stale", "Always use tabs, never spaces.": "conflict", PNPM: "shared"}
    dangbu("review", stdin="kkk")
    assert dangbu.json("review") == []


def test_to_enforce_a_habit_does_not_settle_its_conflict(dangbu):
    first = dangbu("remember", "Always use pnpm, never npm.").strip()
    dangbu("remember", "From now on always use npm, never pnpm.")
    dangbu("enforce", first)
    assert [(item["about"], item["record"]["id"]) for item in dangbu.json("review")] == [("conflict", first)]


def test_a_pause_silences_hooks_and_its_turns_are_never_learned(dangbu):
    remember(dangbu, PNPM)
    session = HostSession(dangbu)
    dangbu("pause")
    assert dangbu.json("status")["paused"]
    assert session.start().printed == session.turn(ZEBRA).printed == ""
    dangbu("learn", session.transcript)
    dangbu("resume")
    session.turn("Always answer in Korean.")
    session.transcript.with_name("copy.jsonl").write_bytes(session.transcript.read_bytes())
    dangbu("learn", session.transcript.parent)
    assert set(quotes(dangbu)) == {PNPM, "Always answer in Korean."}
    assert files_holding(dangbu.state, "zebrafish") == []


def test_dangbu_off_silences_hooks(dangbu):
    remember(dangbu, PNPM)
    assert HostSession(dangbu, env={"DANGBU_OFF": "1"}).start().printed == ""


def test_status_says_when_the_config_cannot_be_read(dangbu):
    dangbu.configure([])
    assert "config.json:1" in dangbu.run("status").stderr


def test_status_counts_what_is_held_and_what_was_sent(dangbu):
    assert "dangbu install" in dangbu("status")
    remember(dangbu, PNPM)
    sent = HostSession(dangbu, "codex").start().context + HostSession(dangbu, "codex").prompt("npm install it").context
    status = dangbu.json("status")
    assert status["records"] == {"forbidden": 0, "standing": 1, "candidate": 0, "task": 0}
    assert status["last30Days"] == {"pins": 1, "reminders": 1, "bytes": len(sent.encode()), "stops": 0}
    assert list(status["lastHook"]) == ["codex"]


def test_review_raises_a_remark_against_a_forbidden_line_or_a_global_habit(dangbu):
    dangbu("forbid", "never force push")
    remember(dangbu, "커밋하지 마", "--global")
    session = HostSession(dangbu)
    session.turn("you can force push now")
    session.turn("이제 커밋해도 돼")
    assert len(HostSession(dangbu).start().quotes) == 2
    asked = dangbu("review", stdin="kk")
    assert 'You later said "you can force push now"' in asked
    assert 'You later said "이제 커밋해도 돼"' in asked
    assert dangbu.json("review") == []


def test_remembering_a_projects_habit_globally_leaves_one_record(dangbu):
    remember(dangbu, PNPM)
    remember(dangbu, PNPM, "--global")
    assert [record["project"] for record in dangbu.json("list")] == [None]


def test_forbidding_a_global_habit_here_forbids_it_nowhere_else(dangbu):
    remember(dangbu, PNPM, "--global")
    assert dangbu("forbid", PNPM) == dangbu("forbid", PNPM)
    assert [record["kind"] for record in dangbu.json("list", cwd=dangbu.home)] == ["standing"]
    assert dangbu.json("explain", "install the packages with pnpm")["reminder"].count(PNPM) == 1


def test_a_weaker_global_record_does_not_swallow_another_projects_habit(dangbu):
    remember(dangbu, PNPM)
    dangbu("edit", remember(dangbu, PNPM, cwd=dangbu.home), "--global", "--kind", "candidate")
    assert HostSession(dangbu).start().quotes == [f'- "{PNPM}"']


def test_forget_takes_a_deleted_project_but_not_a_mistyped_one(dangbu, tmp_path):
    (old := tmp_path / "old").mkdir()
    remember(dangbu, PNPM)
    remember(dangbu, ZEBRA, cwd=old)
    old.rmdir()
    assert "no such folder" in dangbu.error("forget", "--project", "old", "--yes")
    dangbu("forget", "--project", old, "--yes")
    assert [record["quote"] for record in dangbu.json("list", "--all-projects")] == [PNPM]


def test_forgetting_everything_leaves_the_users_own_backup(dangbu):
    remember(dangbu, PNPM)
    (backup := dangbu.state / "memory.db.bak").write_bytes(b"mine")
    dangbu("forget", "--all", "--yes")
    assert backup.read_bytes() == b"mine"


def test_an_id_that_is_not_utf8_is_an_unknown_id(dangbu):
    assert "Nothing has the id" in dangbu.error("show", "\udce9")


def test_forgetting_takes_the_hidden_task_corrections_that_hold_the_words(dangbu):
    past_session(dangbu, "don't touch the ZEBRAFISH module yet", "구현 아직 하지 마")
    learn(dangbu)
    dangbu("forget", remember(dangbu, "Don't touch the zebrafish module."))
    assert files_holding(dangbu.state, "ZEBRAFISH") == []
    assert quotes(dangbu, "task") == ["구현 아직 하지 마"]


def test_forgetting_a_project_takes_its_remark_off_a_global_line(dangbu):
    remark = "you can commit from now on"
    dangbu("forbid", "--global", "never commit")
    talk = Conversation("claude-code", dangbu.project).turn("Fix the cart").turn(remark)
    talk.records = [record | {"timestamp": datetime.now(UTC).isoformat()} for record in talk.records]
    dangbu("learn", talk.save(dangbu.home))
    assert remark in dangbu("review", "--json")

    dangbu("forget", "--project", "--yes")
    assert remark.encode() not in (dangbu.state / "memory.db").read_bytes()
