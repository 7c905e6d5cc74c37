"""What is pi's own about memory and guards: its system prompt, its commands, and who sent a prompt."""

import pytest

from support.model import Say, Shell
from support.processes import wait_until

pytestmark = pytest.mark.host

HABIT = "From now on, always install packages with pnpm, never npm"


@pytest.fixture
def pi(pi, dangbu):
    dangbu("install", "pi")
    return pi


def system_prompt(request):
    return request.body["messages"][0]["content"]


def test_the_pin_stays_the_same_for_a_context_so_that_the_prompt_cache_holds(pi, dangbu, model):
    dangbu("remember", "커밋 메시지는 항상 한국어로 써")
    rpc = pi.rpc()
    rpc.prompt("Show the order date on the receipt")
    dangbu("remember", HABIT)

    rpc.prompt("Show the total too")
    assert system_prompt(model.last) == system_prompt(model.turns[0])
    assert "커밋 메시지는 항상 한국어로 써" in system_prompt(model.last)

    rpc.prompt("/dangbu keep:0")
    rpc.prompt("And the tax")
    assert HABIT in system_prompt(model.last)


@pytest.mark.parametrize("scope", [[], ["--project"]], ids=["everywhere", "project"])
def test_a_pause_takes_the_pin_away_and_leaves_compaction_to_pi(pi, dangbu, model, scope):
    dangbu("remember", HABIT)
    rpc = pi.rpc()
    rpc.prompt("Show the order date on the receipt")

    dangbu("pause", *scope)
    rpc.prompt("Show the total too")
    rpc.compact()

    assert HABIT not in model.last.text
    assert model.summaries


def test_the_negative_prompt_is_set_from_pi_and_takes_effect_at_once(pi, dangbu, model, project):
    (project / "keep.txt").write_text("")
    rpc = pi.rpc()
    rpc.prompt("hello")

    rpc.prompt("/dangbu-forbid keep.txt는 절대 삭제하지 마")
    assert "keep.txt" in rpc.toasts[-1]  # What it will stop.
    model.script(Shell("rm keep.txt"))
    rpc.prompt("정리해줘")

    assert "keep.txt는 절대 삭제하지 마" in system_prompt(model.last)
    assert "keep.txt는 절대 삭제하지 마" in model.last.tool_results[-1]
    assert (project / "keep.txt").exists()

    rpc.prompt("/dangbu-forbid")
    (line,) = dangbu.json("list")
    assert line["id"] in rpc.toasts[-1]
    rpc.prompt(f"/dangbu-forget {line['id']}")
    rpc.prompt("고마워")
    assert "keep.txt" not in system_prompt(model.last)


def test_a_skill_is_chosen_from_pi(pi, dangbu, model):
    dangbu("skill", "create", "리뷰어", stdin="You review code like a careful senior engineer.")
    rpc = pi.rpc()

    rpc.prompt("/dangbu-skill")
    assert "리뷰어" in rpc.toasts[-1]
    rpc.prompt("/dangbu-skill 리뷰어")
    rpc.prompt("hello")
    assert "careful senior engineer" in system_prompt(model.last)
    rpc.prompt("/dangbu-skill none")
    rpc.prompt("hello")
    assert "careful senior engineer" not in model.last.text
    rpc.prompt("/dangbu-skill nobody")
    assert "nobody" in rpc.toasts[-1]


def test_an_answer_that_breaks_a_rule_is_sent_back_once(pi, dangbu, model):
    dangbu("forbid", 'Never say "obviously".')
    model.script(Say("It obviously works."), Say("It obviously still works."))

    pi.rpc().prompt("Does it work?")

    assert len(model.turns) == 2
    assert 'Never say "obviously"' in model.last.body["messages"][-1]["content"][0]["text"]


def test_a_message_typed_while_the_agent_works_gets_its_reminder(pi, dangbu, model, project):
    habit = "체크아웃을 고치면 체크아웃 통합 테스트를 실행하고 종료 코드를 보여줘"
    dangbu.configure({"memory": {"pinBudget": 0}})
    dangbu("remember", habit)
    model.script(Shell("until [ -e go ]; do sleep 0.05; done"))
    rpc = pi.rpc()
    rpc.request("prompt", message="README의 오타를 고쳐줘")
    rpc.until(lambda event: event["type"] == "tool_execution_start")

    rpc.request("prompt", message="체크아웃 통합 테스트에 쿠폰 할인도 추가해줘", streamingBehavior="steer")
    (project / "go").touch()
    rpc.settle()

    first_to_hold_it = next(request for request in model.turns if "쿠폰 할인도" in request.text)
    assert habit in first_to_hold_it.text
    assert len(model.turns) == 2


def test_nothing_is_learned_from_an_extensions_prompt_or_a_templates_body(pi, dangbu, model):
    sender = 'export default (pi) => pi.registerCommand("nag", {handler: (text) => pi.sendUserMessage(text)});'
    pi.write(".pi/agent/extensions/nag.js", sender)
    pi.write(".pi/agent/prompts/review.md", "From now on, always write commit messages in French. Review $1.")
    rpc = pi.rpc()

    rpc.prompt("/nag From now on, always indent with tabs, never spaces")
    rpc.settle()
    rpc.prompt("/review cart.ts")
    rpc.prompt(HABIT)

    assert "tabs" in model.last.text
    assert "French" in model.last.text
    assert [one["quote"] for one in wait_until(lambda: dangbu.json("list"))] == [HABIT]
