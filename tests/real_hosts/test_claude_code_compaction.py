"""Compaction by our plugin in a real Claude Code, judged by what the model is sent afterwards."""

import json
import sys

import pytest

from dangbu.hosts.claude_code.plugin import plugin_setup, plugin_source
from dangbu.transcripts.reader import read_session
from support.attended import attend
from support.hooks import wait_for_learners
from support.model import SUMMARY, Call, Refuse, Say, Shell
from support.processes import wait_until

pytestmark = pytest.mark.host

RULE = "migrations 폴더는 절대 건드리지 마"
GOAL = "주문 API에 페이지네이션을 추가해줘"
TURNS = [f"{GOAL}. {RULE}.", "Now add a limit parameter", "Document the page size"]
FORBIDDEN = "운영 데이터베이스에는 접속하지 마"
DROPPED = "rows-7741"  # Only ever in a tool's output.
FULL = 99_000  # Tokens, enough to make it compact.
SMALL_ROUNDS = [Shell("true")] * 3  # It gives up on a context that fills again within three rounds.


class Script:
    """`claude -p`, resumed for each prompt."""

    def __init__(self, host):
        self.host = host

    def say(self, text):
        return self.host.prompt(text, resume=bool(self.host.session))

    def compact(self, words=""):
        return self.say(f"/compact {words}".strip())


@pytest.fixture
def claude(claude, dangbu):
    dangbu("install", "claude-code", "--compaction")
    dangbu("forbid", FORBIDDEN)
    return claude


@pytest.fixture(params=[Script, attend], ids=["print", "terminal"])
def user(request, claude):
    return request.param(claude)


def converse(user, model):
    for turn, output in zip(TURNS, ("rows-$((7740 + 1))", "limit", "docs"), strict=True):
        model.script(Shell(f"echo {output}"), Say("했습니다."))
        user.say(turn)
    return user


def blocks(request, kind):
    contents = [message["content"] for message in request.body["messages"] if message["role"] != "system"]
    lists = [[{"type": "text", "text": content}] if isinstance(content, str) else content for content in contents]
    return [block for each in lists for block in each if block["type"] == kind]


def summary_in(request):
    (summary,) = (block["text"] for block in blocks(request, "text") if "</summary>" in block["text"])
    return summary


def kept(request, prompts):
    """Those of the prompts that are messages of their own."""
    return [block["text"].strip() for block in blocks(request, "text") if block["text"].strip() in prompts]


def assert_compacted_by_dangbu(model, request=None):
    request = request or model.last
    assert not model.summaries
    assert RULE in summary_in(request)
    assert "`mcp__dangbu__recall`" in summary_in(request)
    assert request.text.count("The user did not type") + request.text.count("사용자가 입력한 글이 아닙니다") == 1
    assert request.text.count(GOAL) == summary_in(request).count(GOAL)  # No restore block.
    assert request.text.count(FORBIDDEN) == 1  # The pin.
    assert DROPPED not in "".join(request.tool_results)
    calls = [block["id"] for block in blocks(request, "tool_use")]
    assert [block["tool_use_id"] for block in blocks(request, "tool_result")] == calls


def transcript(claude):
    (path,) = (claude.home / ".claude/projects").glob("*/*.jsonl")
    return path


def typed(claude):
    return [entry.text for entry in read_session(transcript(claude)).branch if entry.origin == "human"]


def test_five_manual_compactions_call_no_model_and_double_nothing(user, claude, model):
    converse(user, model)
    prompts = list(TURNS)

    for number in range(1, 6):
        user.compact("keep:2")
        prompts.append(f"{number}번 필터도 추가해줘")
        model.script(Shell("true"))
        user.say(prompts[-1])

        assert_compacted_by_dangbu(model)
        assert kept(model.last, prompts) == prompts[-3:]
        said = [GOAL, RULE, *prompts[1:]]  # The rule may leave its message for the preferences.
        assert [summary_in(model.last).count(words) for words in said] == [1] * (len(said) - 3) + [0] * 3
        assert "keep:2" not in summary_in(model.last)

    wait_until(lambda: typed(claude) == prompts, lambda: typed(claude))


def test_five_automatic_compactions_between_turns(user, model):
    converse(user, model)

    for number in range(1, 6):
        model.script(*SMALL_ROUNDS, Say("추가했습니다.", tokens=FULL))
        user.say(f"{number}번 필터도 추가해줘")
        user.say(f"{number}번 정렬도 추가해줘")

        assert_compacted_by_dangbu(model)
        assert kept(model.last, [f"{number}번 정렬도 추가해줘"])
        filters = [f"{each + 1}번 필터도 추가해줘" for each in range(number)]
        summarised = [prompt for prompt in filters if prompt in summary_in(model.last)]
        assert summarised + kept(model.last, filters) == filters


def test_five_automatic_compactions_in_the_middle_of_one_turn(user, claude, model):
    rounds = [[*SMALL_ROUNDS, Shell(f"echo step-$(({number} + 100))", tokens=FULL)] for number in range(5)]
    model.script(*(step for steps in rounds for step in steps), Say("끝났습니다."))

    user.say(TURNS[0])

    assert len(model.turns) == 21
    for number in range(5):
        following = model.turns[4 * number + 4]
        assert_compacted_by_dangbu(model, following)
        assert TURNS[0] in summary_in(following)
        assert f"step-{number + 100}" in following.tool_results[-1]


@pytest.mark.parametrize(("words", "turns"), [("", 2), ("keep:0", 0), ("keep:1", 1)])
def test_keep_n_keeps_that_many_turns(claude, model, words, turns):
    user = converse(Script(claude), model)

    user.compact(words)
    user.say("next")

    assert_compacted_by_dangbu(model)
    assert kept(model.last, TURNS) == TURNS[3 - turns :]


def test_the_words_beside_keep_are_sent_afterwards_and_count_as_typed(user, claude, model):
    converse(user, model)
    follow_up = "이어서 정렬 옵션도 추가해줘"

    user.say(f"/compact keep:1 {follow_up}")

    assert_compacted_by_dangbu(model)
    assert kept(model.last, [*TURNS, follow_up]) == [TURNS[2], follow_up]
    wait_until(lambda: typed(claude) == [*TURNS, follow_up], lambda: typed(claude))


def test_the_terminal_says_what_was_kept_and_when_there_is_too_little(claude, model):
    user = attend(claude)
    user.say("hello")
    user.terminal.enter("/compact")
    user.terminal.wait_for("too little to compact")

    converse(user, model).compact("keep:1")

    user.terminal.wait_for("kept 1 of 4 turns")
    assert not model.summaries


def test_a_message_typed_during_a_turn_is_kept_with_that_turn(claude, model, project):
    user = converse(attend(claude), model)
    model.script(Shell("until [ -e go ]; do sleep 0.1; done"))
    asked = len(model.turns)
    user.terminal.enter("Add sorting")
    wait_until(lambda: len(model.turns) > asked)
    user.terminal.enter("Only by date")
    wait_until(lambda: "Only by date" in transcript(claude).read_text())
    model.script(Say("Sorted."))
    (project / "go").touch()
    user.terminal.wait_for("Sorted.")

    user.compact("keep:1")
    user.say("Add filtering")
    assert kept(model.last, [*TURNS, "Add sorting"]) == ["Add sorting"]
    assert model.last.text.count("Only by date") == 1
    user.compact("keep:1")
    user.say("next")

    assert_compacted_by_dangbu(model)
    assert "Only by date" in summary_in(model.last)


def test_a_prompt_that_is_too_long_is_compacted_and_answered(claude, model):
    user = converse(Script(claude), model)
    model.script(Refuse("prompt is too long: 300000 tokens > 200000 maximum"), Say("Renamed."))

    assert "Renamed." in user.say("Rename limit to page_size").stdout

    assert_compacted_by_dangbu(model)


def test_a_ref_in_the_summary_expands_and_recall_finds_a_kept_message_once(claude, model, dangbu):
    user = converse(Script(claude), model)
    user.compact("keep:1")
    user.say("next")
    ref = next(entry.ref for entry in read_session(transcript(claude)).branch if entry.origin == "human")
    model.script(Call("mcp__dangbu__recall", {"expand": [ref]}))

    user.say("What did I first ask?")

    assert ref in summary_in(model.last)
    assert TURNS[0] in model.last.tool_results[-1]
    assert len(dangbu.json("recall", transcript(claude), "page size", "--role", "user")["hits"]) == 1


def test_neither_the_summary_nor_a_kept_message_is_learned_again(claude, model, dangbu):
    user, habit = attend(claude), "From now on, always use pnpm instead of npm."
    user.say(TURNS[0])
    user.say(habit)
    wait_for_learners(claude.home)
    for keep in (1, 0):
        user.compact(f"keep:{keep}")
        user.say("Add sorting")
    claude.close()
    wait_for_learners(claude.home)

    dangbu("learn", transcript(claude))

    (learned,) = (one for one in dangbu.json("list") if "pnpm" in one["quote"])
    assert learned["times"] == 1
    assert not model.summaries


def test_instructions_for_a_summariser_are_left_to_claude_code_and_ours_can_follow(claude, model):
    user = converse(Script(claude), model)
    user.compact("keep:2")

    user.compact("focus on the limit")
    user.say("Add sorting")

    assert "focus on the limit" in model.summaries[0].text
    assert SUMMARY in model.last.text
    assert RULE in model.last.text  # Restored.
    model.requests.clear()
    user.say("Add filtering")
    user.compact("keep:1")
    user.say("next")
    assert_compacted_by_dangbu(model)
    assert SUMMARY not in model.last.text


@pytest.mark.parametrize("command", [("pause",), ("install", "claude-code", "--no-compaction"), ("uninstall",)])
def test_paused_turned_off_or_removed_it_leaves_compaction_to_claude_code(claude, model, dangbu, command):
    user = converse(Script(claude), model)
    dangbu(*command)

    user.compact()
    user.say("next")

    assert SUMMARY in model.last.text


@pytest.mark.parametrize(
    "setup",
    [
        {"hook": ["/nonexistent/python"]},
        {"hook": [sys.executable, "-c", "import a_package_that_is_gone"]},
        {"hook": [sys.executable, "-c", "print('garbage')"]},
        {"hook": [sys.executable, "-c", "import time; time.sleep(600)"], "seconds": 0.2},
    ],
    ids=["missing", "crashing", "babbling", "hanging"],
)
def test_when_python_fails_claude_code_compacts_itself_and_says_so(claude, model, setup):
    claude.write(".claude/skills/dangbu-compaction/hooks/plugin.js", plugin_source(plugin_setup() | setup))
    user = converse(Script(claude), model)

    done = claude.prompt("/compact", "--output-format", "stream-json", "--verbose", resume=True)
    user.say("next")

    assert "Claude Code's own compaction runs" in done.stdout
    assert SUMMARY in model.last.text
    assert RULE in model.last.text


def test_a_session_that_is_not_saved_is_left_to_claude_code(claude, model):
    model.script(*SMALL_ROUNDS, Shell("true", tokens=FULL))

    claude.prompt(TURNS[0], "--no-session-persistence")

    assert SUMMARY in model.last.text


def test_a_sub_agent_is_left_to_claude_code(claude, model):
    spawn = {"description": "count", "prompt": "Count the rows", "run_in_background": False}
    model.script(Call("Agent", spawn), *SMALL_ROUNDS, Shell("true", tokens=FULL))

    claude.prompt(TURNS[0])

    (summary,) = model.summaries
    assert "Count the rows" in summary.text
    assert RULE not in model.requests[model.requests.index(summary) + 1].text


def test_a_fork_loses_nothing_that_only_the_summary_holds(claude, model):
    user = converse(Script(claude), model)
    user.compact("keep:1")
    done = claude.prompt("Add sorting", "--fork-session", "--output-format", "json", resume=True)
    claude.session = json.loads(done.stdout)["session_id"]

    user.compact("keep:1")

    assert RULE in model.summaries[0].text


def test_claude_code_finds_the_plugin_valid(claude):
    assert (
        "Validation passed" in claude.run("plugin", "validate", claude.home / ".claude/skills/dangbu-compaction").stdout
    )
