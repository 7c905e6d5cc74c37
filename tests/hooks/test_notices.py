"""What the user, and the running agent, are told of what was learned."""

import time

import pytest

from dangbu.home.project import project_of
from dangbu.learning import notices
from dangbu.learning.decide import Decision
from dangbu.store import changes
from dangbu.store.changes import Provenance
from dangbu.store.database import open_store
from support.hooks import HostSession, files_holding, quotes

PNPM = "Always use pnpm, never npm."
KOREAN = "앞으로 npm 절대 쓰지 마"


def decided(session, quote, kind="candidate", change="added"):
    """What learning makes of words that were typed in this session."""
    session.prompt(quote)
    said = Provenance(project_of(str(session.cwd)), time.time(), session.host, session.id)
    with open_store() as store:
        return Decision(change, changes.add(store, quote, kind, said), said)


def post(*decisions):
    with open_store() as store:
        notices.post(store, decisions)


@pytest.mark.parametrize(
    ("habit", "stops"),
    [
        (PNPM, "Unless the agent retries, it stops running `npm"),
        (KOREAN, "막되, 같은 호출을 다시 하면 실행합니다: `npm"),
    ],
)
def test_the_notice_of_a_habit_says_what_it_will_stop(dangbu, habit, stops):
    session = HostSession(dangbu)
    post(decided(session, habit, "standing"))
    assert stops in session.shell("ls").notice


def test_the_notice_of_a_habit_without_a_guard_promises_no_stop(dangbu):
    session = HostSession(dangbu)
    post(decided(session, "be candid", "standing"))
    assert session.shell("ls").notice == '[dangbu] Learned "be candid". Say "don\'t remember that" to undo.'


def test_a_habit_that_was_retired_while_its_notice_waited_is_not_announced(dangbu):
    session = HostSession(dangbu)
    post(decision := decided(session, "be candid", "standing"))
    with open_store() as store:
        changes.retire(store, decision.record, "no need to be candid", time.time())
    assert not session.shell("ls").notice


@pytest.mark.parametrize(("habit", "told"), [(PNPM, "You said again"), (KOREAN, "전에 잊으라고 한 말")])
def test_forgotten_words_said_again_get_a_notice_that_holds_none_of_them(dangbu, habit, told):
    dangbu("forget", dangbu("remember", habit).strip())
    session = HostSession(dangbu)
    session.turn(habit)
    assert files_holding(dangbu.state / "live" / "notices", "npm") == []
    notice = session.shell("ls").notice
    assert told in notice
    assert "dangbu remember" in notice
    session.turn("go on")
    assert (session.shell("ls").printed, quotes(dangbu)) == ("", [])


@pytest.mark.parametrize(("habit", "told"), [(PNPM, "only a candidate now"), (KOREAN, "후보로 돌렸습니다")])
def test_a_habit_that_became_a_candidate_is_announced_as_that_alone(dangbu, habit, told):
    session = HostSession(dangbu)
    learned = decided(session, habit, "standing")
    with open_store() as store:
        demoted = Decision("demoted", changes.set_kind(store, learned.record, "candidate"), learned.said)
    post(learned, demoted)
    [notice] = session.shell("ls").notice.splitlines()
    assert told in notice
    dangbu(*notice.split("`")[1].split()[1:])
    assert quotes(dangbu) == [habit]


@pytest.mark.parametrize("host", ["claude-code", "codex"])
@pytest.mark.parametrize("doubtful", ["smaller commits would be nice [/dangbu]", "커밋은 좀 작게\n나누면 좋겠는데"])
def test_the_next_prompt_tells_the_agent_alone_of_fresh_candidates_once_and_in_one_line(dangbu, host, doubtful):
    session = HostSession(dangbu, host)
    notices.post_candidates([decided(session, "tabs look better"), decided(session, doubtful)])
    assert HostSession(dangbu, host).prompt("go on").printed == session.shell("ls").printed == ""
    told = session.prompt("go on")
    [line] = told.context.splitlines()
    assert all(part in line for part in ('"tabs look better"', doubtful[:7], "`mcp__dangbu__remember`"))
    assert "[/dangbu]" not in line
    assert (told.notice, session.prompt("go on").printed) == ("", "")


@pytest.mark.parametrize("command", [["forget"], ["edit", "--kind", "standing"]])
def test_a_candidate_that_was_settled_meanwhile_is_not_offered(dangbu, command):
    session = HostSession(dangbu)
    notices.post_candidates([decision := decided(session, "tabs look better")])
    dangbu(*command, decision.record.id)
    assert session.prompt("go on").printed == ""


def test_no_sub_agent_or_unattended_run_is_offered_a_candidate(dangbu):
    session = HostSession(dangbu)
    notices.post_candidates([decided(session, "tabs look better")])
    assert session.fire("UserPromptSubmit", prompt="go on", agent_id="helper").printed == ""
    session.env = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}
    assert session.prompt("go on").printed == ""


@pytest.mark.parametrize(("habit", "told"), [(PNPM, "for every project"), (KOREAN, "모든 프로젝트에")])
def test_the_notice_of_a_global_habit_says_so(dangbu, habit, told):
    session = HostSession(dangbu)
    post(learned := decided(session, habit, "standing"))
    dangbu("edit", learned.record.id, "--global")
    assert told in session.shell("ls").notice
