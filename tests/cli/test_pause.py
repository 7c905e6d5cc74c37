"""`pause --project` leaves one project alone."""

import pytest

from dangbu.home.project import project_of
from dangbu.store import judge_queue
from dangbu.store.database import open_store
from support.hooks import HostSession, files_holding, learn, past_session, quotes
from support.in_process import InProcess

PNPM = "Always use pnpm, never npm."
ZEBRA = "From now on, never touch the zebrafish module."
KOREAN = "앞으로 커밋 메시지는 항상 영어로 써"


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_nothing_is_sent_or_stopped_there_and_other_projects_go_on(dangbu, host):
    dangbu("forbid", "--global", "never force push")
    running, elsewhere = HostSession(dangbu, host), HostSession(dangbu, host, cwd=dangbu.home)
    running.start()
    dangbu("pause", "--project")
    (inside := dangbu.project / "src").mkdir()
    for session in (running, HostSession(dangbu, host, cwd=inside)):
        assert session.shell("git push -f").printed == session.start().printed == ""
    assert "deny" in elsewhere.shell("git push -f").printed
    dangbu("resume", "--project", inside, cwd=dangbu.home)
    assert "deny" in running.shell("git push -f").printed
    assert not (dangbu.state / "paused-projects").exists()


def test_what_is_typed_meanwhile_is_never_learned(dangbu):
    session = HostSession(dangbu)
    dangbu("pause", "--project")
    session.turn(ZEBRA)
    HostSession(dangbu, cwd=dangbu.home).turn(PNPM)
    dangbu("resume", "--project")
    session.turn(KOREAN)
    session.transcript.with_name("copy.jsonl").write_bytes(session.transcript.read_bytes())
    dangbu("learn", session.transcript.parent)
    assert (quotes(dangbu), quotes(dangbu, cwd=dangbu.home)) == ([KOREAN], [PNPM])
    assert files_holding(dangbu.state, "zebrafish") == []


def test_learn_leaves_its_history_alone_until_it_is_resumed(dangbu):
    past_session(dangbu, ZEBRA)
    past_session(dangbu, PNPM, folder=dangbu.home)
    dangbu("pause", "--project")
    learn(dangbu)
    assert [one["quote"] for one in dangbu.json("list", "--all-projects")] == [PNPM]
    dangbu("resume", "--project")
    learn(dangbu)
    assert len(dangbu.json("list", "zebrafish")) == 1


def test_what_waited_for_the_judge_there_is_not_sent(dangbu):
    past_session(dangbu, "the zebrafish page is slow", days_ago=-0.001)
    past_session(dangbu, "the other page is slow", days_ago=-0.001, folder=dangbu.home)
    with open_store() as store:
        judge_queue.turn_on(store, "small@http://127.0.0.1:9/v1")
        learn(dangbu)
        assert len({one.said.project for one in judge_queue.waiting(store)}) == 2
        dangbu("pause", "--project")
        assert {one.said.project for one in judge_queue.waiting(store)} == {project_of(str(dangbu.home))}


def test_status_shows_it_and_each_resume_ends_its_own_pause_alone(dangbu):
    dangbu("pause", "--project")
    assert "dangbu resume --project" in dangbu("status", "--lang", "ko")
    elsewhere = dangbu.json("status", cwd=dangbu.home)
    assert (elsewhere["paused"], elsewhere["pausedProjects"]) == (False, [project_of(str(dangbu.project))])
    dangbu("pause")
    assert "dangbu resume --project" in dangbu("resume")
    assert dangbu.json("status")["paused"]
    dangbu("pause")
    assert "still paused" in dangbu("resume", "--project")
    dangbu("resume")
    assert not dangbu.json("status")["paused"]


def test_a_mistyped_folder_pauses_nothing_and_a_deleted_one_can_be_resumed(dangbu, tmp_path):
    assert "no such folder" in dangbu.error("pause", "--project", "typo")
    (old := tmp_path / "old").mkdir()
    dangbu("pause", "--project", old)
    old.rmdir()
    dangbu("resume", "--project", old)
    assert dangbu.json("status")["pausedProjects"] == []


def test_it_outlasts_forgetting_everything_and_losing_the_store(dangbu):
    dangbu("pause", "--project")
    dangbu("forget", "--all", "--yes")
    (dangbu.state / "memory.db").unlink()
    assert dangbu.json("status")["paused"]


@pytest.mark.parametrize("first", ["hook", "command"])
def test_it_stays_paused_when_its_folder_is_renamed(dangbu, first):
    dangbu("pause", "--project")
    dangbu.project = dangbu.project.rename(dangbu.project.with_name("새 가게"))
    if first == "command":
        assert dangbu.json("status")["pausedProjects"] == [project_of(str(dangbu.project))]
    session = HostSession(dangbu)
    session.turn(ZEBRA)
    assert "Resumed" in dangbu("resume", "--project")
    session.turn(KOREAN)
    assert quotes(dangbu) == [KOREAN]


def test_a_command_finds_the_records_of_a_folder_that_was_just_renamed(dangbu):
    dangbu("remember", PNPM)
    dangbu.project = dangbu.project.rename(dangbu.project.with_name("new"))
    assert quotes(dangbu) == [PNPM]
