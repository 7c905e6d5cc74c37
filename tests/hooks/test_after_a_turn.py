"""Learning in the background, the line that says so, and taking it back."""

import json

import pytest

from support.conversation import Conversation
from support.hooks import HostSession, files_holding, learners, quotes, wait_for_learners
from support.processes import wait_until

PNPM = "Always use pnpm in this repo, never npm."
KOREAN = "앞으로 커밋 메시지는 항상 영어로 써"


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_habit_is_announced_once_to_the_user_alone_and_reaches_the_other_host(dangbu, host):
    session = HostSession(dangbu, host)
    session.start()
    session.turn(PNPM)
    following = session.prompt("now install with pnpm")
    assert following.whole == {"systemMessage": following.notice}
    assert following.notice.startswith(f'[dangbu] Learned "{PNPM}". Unless the agent retries, it stops running `npm`')
    assert following.notice.endswith('Say "don\'t remember that" to undo.')
    assert session.shell("ls").printed == ""
    assert PNPM in HostSession(dangbu, "codex" if host == "claude-code" else "claude-code").start().context


def test_the_last_turns_habit_is_announced_in_the_projects_next_session(dangbu):
    HostSession(dangbu).turn(KOREAN)
    assert HostSession(dangbu, cwd=dangbu.home).start().notice == ""
    later = HostSession(dangbu)
    assert "방금 거 기억하지 마" in later.start().notice
    assert "잊었습니다" in later.prompt("방금 거 기억하지 마").notice
    assert quotes(dangbu) == []


@pytest.mark.parametrize("between", [[], ["now fix the header"]])
@pytest.mark.parametrize("undo", ["don't remember that", "방금 거 기억하지 마"])
def test_typing_takes_back_the_last_habit_and_no_other(dangbu, undo, between):
    session = HostSession(dangbu)
    for text in (KOREAN, PNPM, *between):
        session.turn(text)
    assert PNPM in session.turn(undo).notice
    dangbu("learn", session.transcript)
    assert quotes(dangbu) == [KOREAN]
    assert files_holding(dangbu.state, "pnpm") == []


def test_an_undo_typed_before_the_learner_ran_still_holds(dangbu):
    session = HostSession(dangbu)
    session.prompt(PNPM)
    session.conversation.turn(PNPM)
    session.turn("don't remember that")
    assert (quotes(dangbu), session.prompt("go on").printed) == ([], "")


def test_an_undo_long_after_forgets_nothing(dangbu):
    session = HostSession(dangbu)
    for text in (PNPM, "fix the header", "now the footer", "and the menu", "don't remember that"):
        session.turn(text)
    assert quotes(dangbu) == [PNPM]


def test_a_habit_from_two_projects_is_offered_as_global(dangbu):
    HostSession(dangbu, cwd=dangbu.home).turn(PNPM)
    session = HostSession(dangbu)
    session.turn(PNPM)
    assert f"dangbu edit {dangbu.json('list')[0]['id']} --global" in session.shell("ls").notice


def test_a_reversal_is_announced_and_can_be_taken_back(dangbu):
    dangbu("remember", "커밋하지 마")
    session = HostSession(dangbu)
    session.turn("이제 커밋해도 돼")
    assert "--restore" in session.shell("ls").notice
    assert "다시 적용합니다" in session.turn("방금 거 기억하지 마").notice
    assert quotes(dangbu) == ["커밋하지 마"]


def test_an_unattended_run_teaches_only_candidates(dangbu):
    HostSession(dangbu, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}).turn(PNPM)
    assert (quotes(dangbu), quotes(dangbu, "candidate")) == ([], [PNPM])


def test_capture_can_be_turned_off(dangbu):
    dangbu.configure({"memory": {"capture": False}})
    HostSession(dangbu).turn(PNPM)
    assert dangbu.json("list") == []


def test_a_module_in_the_project_is_never_run_in_our_place(dangbu):
    (dangbu.project / "dangbu.py").write_text("raise SystemExit")
    HostSession(dangbu).turn(PNPM)
    assert quotes(dangbu) == [PNPM]


@pytest.mark.slow
def test_100_hook_calls_leave_no_process(dangbu):
    session = HostSession(dangbu)
    for number in range(10):
        session.prompt(f"step {number}")
        for _ in range(8):
            session.shell("ls")
        session.conversation.turn(f"step {number}")
        session.save()
        session.fire("Stop")
    wait_for_learners(dangbu.home)
    assert learners(dangbu.home) == []
    assert not (dangbu.state / "dangbu.log").exists()


def test_taking_back_a_reversal_keeps_the_habit_said_just_before_it(dangbu):
    session = HostSession(dangbu)
    for typed in ("커밋은 절대 하지 마", "이제 커밋해도 돼", "방금 거 기억하지 마"):
        session.turn(typed)
    assert quotes(dangbu) == ["커밋은 절대 하지 마"]


def test_a_transcript_that_claude_code_writes_after_its_stop_hook_is_learned(dangbu):
    habit = "Always use pnpm in this repo, never npm."
    talk = Conversation("claude-code", dangbu.project).turn(habit)
    path = dangbu.home / ".claude" / "projects" / "p" / f"rollout-{talk.id}.jsonl"
    payload = {"hook_event_name": "Stop", "session_id": talk.id, "transcript_path": str(path), "cwd": talk.folder}

    dangbu("hook", "claude-code", stdin=json.dumps(payload))
    talk.save_as_the_host_does(dangbu.home)

    wait_until(lambda: habit in dangbu("list"))
