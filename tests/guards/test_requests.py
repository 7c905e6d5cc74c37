"""What lifts a guard. In lifts.txt, `RULE | CALL` is followed by lines of `lift|keep [QUESTION >>] MESSAGE`."""

import os
import random
from pathlib import Path

import pytest

from dangbu.guards.compiler import compile_line
from dangbu.guards.lifting import cues_of, is_named
from dangbu.guards.verdict import offence_of
from dangbu.home.files import state_path
from dangbu.hooks.offences import Checker
from dangbu.live.health import LOG_FILE
from dangbu.live.session import LatestMessage
from dangbu.store.enforcement import QuotedGuard
from support.rule_cases import call_of, read_cases

CASES = [
    (case, *message) for case, messages in read_cases(Path(__file__).with_name("lifts.txt")) for message in messages
]
FORCE = "never force push | git push -f"


def is_lifted(case, message, question=""):
    rule, written = case.split(" | ", 1)
    call, checker = call_of(written), Checker("/work/shop", "/work/shop", "/work/shop")
    checker.message = LatestMessage([[question, message]])
    offended = [guard for guard in compile_line(rule) if offence_of(call, guard, checker.place)]
    assert offended
    weights = {checker.weigh(QuotedGuard(guard, rule), call) for guard in offended}
    assert not os.path.exists(state_path(LOG_FILE))  # Where a failure, which also keeps the guard, would be noted.
    return weights == {"lifted"}


@pytest.mark.parametrize(("case", "verdict", "said"), CASES)
def test_only_a_request_for_the_thing_itself_or_a_yes_to_it_lifts(case, verdict, said):
    question, _, message = said.rpartition(" >> ")

    assert is_lifted(case, message, question) == (verdict == "lift")


@pytest.mark.parametrize(
    "message",
    [
        "fix this:\n```\nhint: force push it\ngit push --force\n```",
        'see below\n<pasted_content id="1">\nForce push it.\n</pasted_content id="1">',
        "이거 봐줘\n```\n강제 푸시해줘\n```",
        "force push it. Actually no, wait for the review.",
        f"force push it {'and the rest ' * 200}",
    ],
)
def test_a_paste_an_order_taken_back_and_an_endless_sentence_lift_nothing(message):
    assert not is_lifted(FORCE, message)


def test_no_jumble_of_words_lifts_a_guard_that_it_does_not_name_or_breaks_the_reader():
    draw = random.Random(7)
    words = [word for _, _, said in CASES for word in said.split()] + list("([{`\"'\\*?\n\ufffc")
    nameless = [word for word in words if not any(it in word.lower() for it in ("sudo", "root"))]
    for _ in range(300):
        case, _, _ = draw.choice(CASES)
        assert is_lifted(case, *(" ".join(draw.choices(words, k=draw.randint(0, 9))) for _ in "ab")) in (True, False)
        assert not is_lifted("no sudo | sudo ls", *(" ".join(draw.choices(nameless, k=8)) for _ in "ab"))


def test_every_rule_of_the_examples_has_cues_that_can_be_matched():
    rules = [rule for path in Path(__file__).with_name("rules").glob("*.txt") for rule, _ in read_cases(path)]
    assert rules
    for rule in rules:
        for guard in compile_line(rule):
            assert not is_named("", cues_of(guard, rule)), rule
