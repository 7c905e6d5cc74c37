"""Compaction in a real pi, judged by what the model is sent afterwards."""

import json
import sys
from pathlib import Path

import pytest

from dangbu.hosts.pi.install import extension_setup, extension_source
from support.model import SUMMARY, Call, Refuse, Say, Shell
from support.processes import PATIENCE

pytestmark = pytest.mark.host

RULE = "migrations 폴더는 절대 건드리지 마"
TURNS = [f"주문 API에 페이지네이션을 추가해줘. {RULE}.", "Now add a limit parameter", "Document the limit parameter"]
DROPPED = "rows-7741"  # Only ever in the middle of a long output, of which a summary may keep both ends.
LISTING = "seq -f 'order %g was listed' 600"
OVERFLOW = Refuse("maximum context length is 100000 tokens")


@pytest.fixture
def pi(pi, dangbu):
    dangbu("install", "pi")
    return pi


def converse(pi, model, *args):
    rpc = pi.rpc(*args)
    model.script(Shell(f"{LISTING}; echo rows-$((7740 + 1)); {LISTING}"), Say("페이지네이션을 추가했습니다."))
    for turn in TURNS:
        rpc.prompt(turn)
    assert DROPPED in model.last.text
    return rpc


def sent(request):
    """The text of each user message. The first is the summary, once there is one."""
    contents = [message["content"] for message in request.body["messages"] if message["role"] == "user"]
    return [content if isinstance(content, str) else content[0]["text"] for content in contents]


def toast(rpc, text):
    if not any(text in each for each in rpc.toasts):
        rpc.until(lambda event: event.get("method") == "notify" and text in event["message"])
    return next(each for each in rpc.toasts if text in each)


def assert_compacted_by_dangbu(model):
    summary = sent(model.last)[0]
    assert "`dangbu_recall`" in summary
    assert RULE in summary
    assert DROPPED not in model.last.text
    assert not model.summaries


def test_compact_is_answered_with_no_model_call(pi, model):
    rpc = converse(pi, model)

    assert rpc.compact()["data"]["details"]["compactor"] == "dangbu"
    rpc.prompt("next")

    assert_compacted_by_dangbu(model)
    assert sent(model.last)[1:] == [*TURNS[1:], "next"]
    assert "kept 2 of 3 turns" in toast(rpc, "Summarised")


@pytest.mark.parametrize("keep", [0, 2])
def test_keep_n_keeps_that_many_turns(pi, model, keep):
    rpc = converse(pi, model)

    rpc.prompt(f"/dangbu keep:{keep}")
    rpc.prompt("next")

    assert_compacted_by_dangbu(model)
    assert sent(model.last)[1:] == [*TURNS[3 - keep :], "next"]


@pytest.mark.parametrize("command", ["/dangbu", "/compact"])
def test_a_follow_up_is_sent_afterwards_and_counts_as_typed(pi, model, dangbu, command):
    rpc, follow_up = converse(pi, model), "이어서 정렬 옵션도 추가해줘"

    if command == "/compact":
        rpc.compact(f"{follow_up} keep:1")
    else:
        rpc.prompt(f"/dangbu keep:1 {follow_up}")
    rpc.settle()

    assert_compacted_by_dangbu(model)
    assert sent(model.last)[1:] == [TURNS[2], follow_up]
    assert follow_up in dangbu("compact", rpc.session_file).partition("[Latest request]")[2][:100]


def test_a_cut_in_the_middle_of_a_turn_keeps_the_prompt_whole_and_the_run_goes_on(pi, model):
    prompt = f"세 가지를 해줘. 1) 로그를 읽고 2) 원인을 찾고 3) 고쳐줘. {RULE}."
    noisy = "seq 1 9000"
    model.script(Shell(f"{noisy}; echo rows-$((7740 + 1))"), Shell(noisy), Shell("echo last", tokens=90_000), Say("끝"))
    rpc = pi.rpc()

    rpc.prompt(prompt)

    messages = model.last.body["messages"]
    calls = [call["id"] for message in messages for call in message.get("tool_calls") or ()]
    assert calls
    assert [message["tool_call_id"] for message in messages if message["role"] == "tool"] == calls
    assert prompt in sent(model.last)[0]
    assert len(model.turns) == 4
    assert not model.summaries
    assert "mid-turn" in toast(rpc, "Summarised")


def test_an_overflow_is_compacted_and_the_prompt_is_answered(pi, model):
    rpc = converse(pi, model)
    model.script(OVERFLOW, Say("Renamed."))

    rpc.prompt("Rename limit to page_size")

    assert_compacted_by_dangbu(model)
    assert sent(model.last)[1:] == ["Rename limit to page_size"]
    assert rpc.request("get_last_assistant_text")["data"]["text"] == "Renamed."


def by_command(rpc, model):
    rpc.prompt("Test it")
    rpc.prompt("/dangbu keep:0")


def at_the_threshold(rpc, model):
    model.script(Say("Done.", tokens=90_000))
    rpc.prompt("Test it")


def within_a_turn(rpc, model):
    model.script(Shell("true", tokens=90_000))
    rpc.prompt("Test it")


@pytest.mark.parametrize("compact", [by_command, at_the_threshold, within_a_turn])
def test_a_rule_outlasts_five_compactions_and_its_ref_still_expands(pi, model, compact):
    rpc = converse(pi, model)
    for number in range(1, 6):
        rpc.prompt(f"Add filter number {number} to the orders endpoint")
        compact(rpc, model)
        rpc.prompt("next")
        assert_compacted_by_dangbu(model)
        assert Path(rpc.session_file).read_bytes().count(b'"compactor":"dangbu"') == number

    ref = sent(model.last)[0].partition(RULE)[2].partition("(")[2].partition(")")[0]
    model.script(Call("dangbu_recall", {"expand": [ref]}))
    rpc.prompt("What did I first ask?")

    assert TURNS[0] in model.last.tool_results[-1]


@pytest.mark.parametrize("args", [(), ("--no-session",)], ids=["file", "no-session"])
def test_the_agent_recalls_a_tool_output_that_was_dropped(pi, model, args):
    rpc = converse(pi, model, *args)
    rpc.prompt("/dangbu keep:0")
    model.script(Call("dangbu_recall", {"query": r"rows-\d+", "role": "tool_result"}))

    rpc.prompt("How many rows were there?")

    assert DROPPED not in model.turns[-2].text
    assert DROPPED in model.last.tool_results[-1]


def test_the_recall_command_shows_its_hits_to_the_model(pi, model):
    rpc = converse(pi, model)
    rpc.prompt("/dangbu keep:0")

    rpc.prompt("/dangbu-recall rows role:tool_result")
    rpc.settle()

    assert DROPPED in sent(model.last)[-1]


def test_the_summary_shrinks_with_the_models_window(pi, model):
    sizes = []
    for window in (16_000, 128_000):
        pi.set_up(window)
        rpc = pi.rpc()
        for number in range(4):
            rpc.prompt(f"Task {number}: " + " ".join(f"Rename field{number}x{each}." for each in range(60)))
        sizes.append(len(rpc.compact("keep:0")["data"]["summary"]))

    assert sizes[0] <= 2000 < sizes[1] <= 16_000


PI_VCC = """export default (pi) => pi.on("session_before_compact", ({ preparation: { tokensBefore } }) => ({
  compaction: {
    summary: "[Session Goal]\\n- something else (#0)", firstKeptEntryId: "", tokensBefore,
    details: { compactor: "pi-vcc-ko", version: 3 },
  },
}));"""


@pytest.mark.parametrize("compactor", ["pi", "pi-vcc"])
def test_words_that_another_compactor_dropped_come_back(pi, model, compactor):
    pi.write("vcc.js", PI_VCC)
    earlier = converse(pi, model, "--no-extensions", *(["-e", pi.home / "vcc.js"] if compactor == "pi-vcc" else []))
    earlier.compact()
    earlier.prompt("Add sorting")
    assert RULE not in model.last.text
    earlier.close()
    model.requests.clear()

    rpc = pi.rpc("--continue")
    rpc.prompt("Add filtering")
    rpc.compact("keep:1")
    rpc.prompt("next")

    assert_compacted_by_dangbu(model)
    assert sent(model.last)[1:] == ["Add filtering", "next"]
    assert SUMMARY not in model.last.text


@pytest.mark.parametrize(
    ("hook", "seconds", "cause"),
    [
        (["/nonexistent/python"], PATIENCE, "ENOENT"),
        ([sys.executable, "-c", "import a_package_that_is_gone"], PATIENCE, "a_package_that_is_gone"),
        ([sys.executable, "-c", "print('garbage')"], PATIENCE, "SyntaxError"),
        ([sys.executable, "-c", "import time; time.sleep(600)"], 0.2, "> 0.2 s"),
    ],
    ids=["missing", "crashing", "babbling", "hanging"],
)
def test_when_python_fails_pi_works_on_compacts_itself_and_says_so(pi, model, hook, seconds, cause):
    setup = extension_setup() | {"hook": hook}
    setup["seconds"] |= {"quick": seconds, "slow": seconds}
    pi.write(".pi/agent/extensions/dangbu.js", extension_source(setup))
    rpc = converse(pi, model)

    rpc.compact()
    rpc.prompt("next")

    assert SUMMARY in model.last.text
    failed, fell_back = rpc.toasts
    assert "dangbu did not answer" in failed
    assert "pi's own compaction runs" in fell_back
    assert cause in fell_back
    assert not [event for event in rpc.events if event["type"] == "extension_error"]


@pytest.mark.parametrize("settings", [{"overrideDefaultCompaction": False}, {"skipForProviders": ["MOCK"]}])
def test_pi_vcc_settings_leave_compact_to_pi_but_not_our_own_command(pi, model, settings):
    pi.write(".pi/agent/pi-vcc-ko-config.json", settings)
    rpc = converse(pi, model)

    rpc.compact()
    rpc.prompt("Add sorting")
    assert SUMMARY in model.last.text
    rpc.prompt("Add filtering")
    model.requests.clear()
    rpc.prompt("/dangbu")
    rpc.prompt("next")

    assert_compacted_by_dangbu(model)


def restore_blocks(request):
    return [text for text in sent(request) if text.endswith("[/dangbu]")]


def by_hand(rpc, model):
    rpc.prompt("Test it")
    rpc.compact()
    rpc.prompt("next")


def after_a_run(rpc, model):
    at_the_threshold(rpc, model)
    rpc.prompt("next")


def on_overflow(rpc, model):
    model.script(OVERFLOW)
    rpc.prompt("Test it")


@pytest.mark.parametrize(
    ("compact", "settings", "args"),
    [
        (by_hand, {"overrideDefaultCompaction": False}, ()),
        (by_hand, {"skipForProviders": ["mock"]}, ("--no-session",)),
        (after_a_run, {"skipForProviders": ["mock"]}, ()),
        (within_a_turn, {"overrideDefaultCompaction": False}, ()),
        (on_overflow, {"overrideDefaultCompaction": False}, ()),
    ],
)
def test_after_pis_own_summary_the_very_next_request_has_the_users_words(pi, model, dangbu, compact, settings, args):
    dangbu.configure(settings)
    rpc = converse(pi, model, *args)

    for _ in range(3):
        before = len(model.requests)
        compact(rpc, model)

        (following,) = model.requests[model.requests.index(model.summaries[-1], before) + 1 :]
        assert SUMMARY in following.text
        (restored,) = restore_blocks(following)
        assert RULE in restored
        rpc.prompt("Go on")
        assert restore_blocks(model.last) == [restored]


def test_nothing_is_restored_after_our_own_summary_and_the_block_is_not_summarised(pi, model, dangbu):
    dangbu.configure({"overrideDefaultCompaction": False})
    rpc = converse(pi, model)
    by_hand(rpc, model)
    rpc.prompt("Add filtering")

    rpc.prompt("/dangbu keep:0")
    rpc.prompt("next")

    assert RULE in sent(model.last)[0]
    assert "kept verbatim by dangbu" not in "".join(sent(model.last))


def test_nothing_is_restored_while_paused(pi, model, dangbu):
    rpc = converse(pi, model)
    dangbu("pause")

    by_hand(rpc, model)

    assert SUMMARY in model.last.text
    assert RULE not in model.last.text


def test_the_config_is_read_at_each_compaction_and_a_bad_pattern_is_a_toast(pi, model, dangbu):
    rpc = converse(pi, model)
    rules = {"agentNotices": ["(unclosed", "add a limit"]}
    pi.write(".pi/agent/pi-vcc-ko-config.json", {"rules": rules, "smartKeepTail": False, "debug": True})

    summary = rpc.compact()["data"]["summary"]

    assert "/(unclosed/" in toast(rpc, "kept 1 of 3 turns")
    assert RULE in summary
    assert TURNS[1] not in summary
    assert json.loads(Path(dangbu.state, "last-compaction.json").read_bytes())["summary"] == summary


def test_in_the_terminal_compact_shows_its_toast_and_sends_the_follow_up(pi, model):
    terminal = pi.terminal()
    for number, turn in enumerate(TURNS):
        model.script(Say(f"Answer {number}."))
        terminal.enter(turn)
        terminal.wait_for(f"Answer {number}.")
    model.script(Say("Sorted."))

    terminal.enter("/compact keep:1 이어서 정렬 옵션도 추가해줘")

    terminal.wait_for("Sorted.")
    assert "kept 1 of 3 turns" in terminal.screen
    assert_compacted_by_dangbu(model)


def test_one_exchange_is_too_little_to_compact(pi, model):
    rpc = pi.rpc()
    rpc.prompt("hello")

    assert not rpc.compact()["success"]
    assert toast(rpc, "too little")
    assert not model.summaries
