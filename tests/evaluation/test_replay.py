"""Replay against models that answer by a rule, so that the true result is known."""

import json
import os
from pathlib import Path

import pytest

from support.evidence import Dated, Page, said, unwrapped
from support.model import Refuse, Say

HABIT, LATER_HABIT = "Always keep your answers short.", "Never use emoji in your answers."
COMPLAINT = "No, that's not what I meant."
CALLS_PER_CASE = 16


def ask(number):
    return f"Explain how part {number} of the cart works."


def write_history(home, project, cases):
    said(home, project, 100, "Set up the shop's skeleton.", HABIT)
    for number in range(cases):
        said(home, project, 90 - number, ask(number), COMPLAINT)


def parts(request):
    system, user = (message["content"] for message in request.body["messages"])
    return system, user


def fair(first, second):
    """The judge that prefers a good answer to a plain one, and that to a bad one."""
    rank = ["bad", "plain", "good"].index
    return "tie" if first == second else "A" if rank(first) > rank(second) else "B"


def acting(answer=lambda system, _: "good" if HABIT in system else "plain", judge=fair):
    def rule(request):
        system, user = parts(request)
        if "Rewrite each" in system:
            return Say("- Be brief.")
        if "`correction`" not in system:
            return step if isinstance(step := answer(system, user), Refuse) else Say(step)
        pair = json.loads(user)
        return Say(json.dumps({"why": "so", "better": judge(pair["A"], pair["B"])}))

    return rule


@pytest.fixture
def puppet(puppet):
    puppet.rule = acting()
    return puppet


@pytest.fixture
def replay(dangbu, puppet):
    return lambda *options: dangbu.json("replay", "--model", puppet.name, *options)


def scores(result):
    keys = ("wins", "ties", "losses", "failed")
    return {(one["condition"], one["against"]): tuple(one[key] for key in keys) for one in result["comparisons"]}


def test_without_yes_it_says_what_it_would_send_and_sends_nothing(dangbu, home, project, puppet, replay):
    write_history(home, project, 2)

    printed = dangbu("replay", "--model", puppet.name)
    plan = replay()

    assert "Calls  12" in printed
    assert "Calls  20" in printed
    assert puppet.url in printed
    assert plan["calls"] == 2 * CALLS_PER_CASE
    assert [case["request"] for case in plan["selection"]["cases"]] == [ask(0), ask(1)]
    assert not puppet.requests
    assert not dangbu.state.exists()


def test_a_model_that_heeds_only_the_quotes_wins_only_with_them(home, project, puppet, replay):
    write_history(home, project, 6)

    result = replay("--yes", "--jobs", 3, "--html", "replay.html")

    assert scores(result) == {
        ("block", "nothing"): (6, 0, 0, 0),
        ("plain-block", "nothing"): (6, 0, 0, 0),
        ("rules", "nothing"): (0, 6, 0, 0),
        ("random-rules", "nothing"): (0, 6, 0, 0),
        ("block", "rules"): (6, 0, 0, 0),
    }
    assert len(puppet.requests) == 6 * CALLS_PER_CASE
    page = Page(project / "replay.html")
    assert page.is_inert
    assert "preferred the answers that had dangbu's block" in page.text
    assert "not a prevention rate" in page.text


def test_17_wins_14_ties_and_8_losses_are_not_significant(dangbu, home, project, puppet, replay):
    write_history(home, project, 39)
    with_block = {ask(number): answer for number, answer in enumerate(["good"] * 17 + ["plain"] * 14 + ["bad"] * 8)}
    puppet.rule = acting(lambda system, request: with_block[request] if HABIT in system else "plain")

    main = replay("--yes", "--jobs", 4)["comparisons"][0]

    assert (main["wins"], main["ties"], main["losses"]) == (17, 14, 8)
    assert main["p"] == pytest.approx(0.11, abs=0.005)
    assert main["interval"] == pytest.approx([0.465, 0.851], abs=0.001)
    assert "no difference that can be told from chance" in unwrapped(dangbu("replay", "--model", puppet.name))


def test_a_judge_that_always_prefers_the_first_answer_gives_only_ties(home, project, puppet, replay):
    write_history(home, project, 3)
    puppet.rule = acting(judge=lambda *_: "A")
    assert set(scores(replay("--yes")).values()) == {(0, 3, 0, 0)}


@pytest.mark.parametrize(
    ("habit", "asked", "complaint", "foresee"),
    [
        (HABIT, ask(1), COMPLAINT, "foresee"),
        ("답변은 항상 짧게 해.", "장바구니가 어떻게 동작하는지 설명해줘.", "아니, 그게 아니라니까.", "예상"),
    ],
)
def test_each_condition_attaches_what_it_says_and_the_judge_is_blind(
    home, project, puppet, replay, habit, asked, complaint, foresee
):
    said(home, project, 9, "Set up the shop's skeleton.", habit, host="pi")
    said(home, project, 5, asked, complaint, host="codex")

    calls = json.loads(Path(replay("--yes")["folder"], "case-001.json").read_text("utf-8"))["calls"]

    system = {step.removeprefix("answer "): call["system"] for step, call in calls.items() if "answer " in step}
    assert [name for name in system if habit in system[name]] == ["block", "plain-block"]
    assert [name for name in system if foresee in system[name]] == ["block"]
    assert [name for name in system if "- Be brief." in system[name]] == ["rules"]
    assert system["random-rules"].removeprefix(system["nothing"]).count("\n- ") == 1
    assert len(calls) == CALLS_PER_CASE
    assert all(call["answer"] for call in calls.values())
    for request in puppet.requests:
        assert not request.body.get("tools")
        assert (complaint in request.text) == ("`correction`" in request.text)
        assert not (complaint in request.text and ("dangbu" in request.text or habit in request.text))


def test_only_what_was_said_before_the_request_in_its_project_is_attached(dangbu, home, project, replay):
    said(home, project, 50, ask(0), COMPLAINT)
    said(home, project.parent / "elsewhere", 45, "Set it up.", "Always answer in French.")
    said(home, project, 40, "Set up the shop's skeleton.", HABIT)
    said(home, project, 30, ask(1), LATER_HABIT)
    said(home, project, 20, ask(2), COMPLAINT)
    dangbu("remember", "Always answer in rhyme.")

    cases = replay()["selection"]["cases"]

    assert {case["request"]: set(case["quotes"]) for case in cases} == {ask(1): {HABIT}, ask(2): {HABIT, LATER_HABIT}}


def test_a_correction_of_what_tools_did_is_no_case_but_one_of_the_wording_is(home, project, replay):
    write_history(home, project, 0)
    for number, complaint in enumerate([COMPLAINT, "No, that explanation is too long."]):
        session = Dated("claude-code", project, 9 - number).user(ask(number)).edit("cart.py").agent("Done.")
        session.user(complaint).save_as_the_host_does(home)

    assert [case["request"] for case in replay()["selection"]["cases"]] == [ask(1)]


def test_the_seed_decides_the_cases(home, project, replay):
    write_history(home, project, 12)
    first, again, other = (replay("--cases", 3, "--seed", seed)["selection"] for seed in (1, 1, 2))
    assert first == again != other
    assert len(first["cases"]) == 3


def test_a_failed_call_is_no_tie_and_only_it_is_made_again(home, project, puppet, replay):
    write_history(home, project, 3)

    def fails_once(system, request):
        return Refuse("overloaded") if request == ask(1) and "foresee" in system else "plain"

    puppet.rule = acting(fails_once)
    first = scores(replay("--yes"))
    assert first["block", "nothing"] == first["block", "rules"] == (0, 2, 0, 1)
    assert first["rules", "nothing"] == (0, 3, 0, 0)

    said(home, project, 1, ask(99), COMPLAINT)
    puppet.rule, puppet.requests = acting(), []
    assert replay()["calls"] == 5
    assert scores(replay("--yes"))["block", "nothing"] == (1, 2, 0, 0)
    assert len(puppet.requests) == 5


def test_a_judge_that_gives_no_verdict_fails_every_case(dangbu, home, project, puppet):
    write_history(home, project, 2)
    puppet.rule = acting(judge=lambda *_: "both are lovely")

    done = dangbu.run("replay", "--model", puppet.name, "--yes", "--json")

    assert done.returncode == 1
    assert set(scores(json.loads(done.stdout)).values()) == {(0, 0, 0, 2)}


def test_it_gives_up_on_a_model_that_is_down(dangbu, home, project, puppet):
    write_history(home, project, 10)
    puppet.rule = lambda _: Refuse("no quota left")

    complaint = dangbu.error("replay", "--model", puppet.name, "--yes")

    assert "no quota left" in complaint
    assert len(puppet.requests) == 12


def test_forgetting_all_removes_the_run(dangbu, home, project, replay):
    write_history(home, project, 1)
    folder = Path(replay("--yes")["folder"])
    assert folder.exists()
    dangbu("forget", "--all", "--yes")
    assert not folder.exists()


def test_a_folder_of_another_run_or_a_damaged_file_is_refused(dangbu, home, project, puppet, replay):
    write_history(home, project, 1)
    replay("--yes", "--out", "run")
    command = ("replay", "--model", puppet.name, "--out", "run")

    assert "other settings" in dangbu.error(*command, "--seed", 5)
    (project / "run" / "case-001.json").write_text("[")
    assert "case-001.json is damaged" in dangbu.error(*command)


def test_without_a_model_it_says_what_to_type(dangbu):
    assert "--model claude:haiku" in dangbu.error("replay")


def test_a_history_without_cases_says_why(dangbu, home, project, puppet):
    said(home, project, 5, ask(0), COMPLAINT)
    assert "with an earlier habit in their project: 0" in dangbu.error("replay", "--model", puppet.name, "--yes")


@pytest.mark.host
def test_the_real_claude_answers_and_the_real_codex_judges(dangbu, home, project, model, claude, codex):
    write_history(home, project, 1)
    model.script(*[Say("good")] * 2, when="[/dangbu]", kind="side")
    for when, better in (('"A": "good"', "A"), ('"B": "good"', "B"), ("`correction`", "tie")):
        model.script(*[Say(json.dumps({"why": "so", "better": better}))] * 10, when=when, kind="side")
    env = claude.env | codex.env | {"PATH": os.pathsep.join([claude.env["PATH"], codex.env["PATH"]])}

    result = dangbu.json("replay", "--model", "claude:haiku", "--judge", "codex", "--yes", env=env)

    assert scores(result)["block", "nothing"] == (1, 0, 0, 0)
    assert scores(result)["rules", "nothing"] == (0, 1, 0, 0)
    assert len(model.requests) == CALLS_PER_CASE


def test_a_folder_of_another_run_gives_the_options_that_resume_it(dangbu, home, project, puppet, replay):
    write_history(home, project, 1)
    first = replay("--seed", "7", "--out", "run", "--yes")

    options = dangbu.error("replay", "--model", puppet.name, "--out", "run").partition("--out: ")[2].split()

    assert dangbu.json("replay", *options, "--out", "run") == first
