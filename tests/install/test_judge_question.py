"""`install` asks once whether a model may judge."""

import pytest

from support.command import EXECUTABLE
from support.terminal import ENTER, in_terminal

INSTALL = [EXECUTABLE, "install", "pi", "--no-history"]


def test_an_unattended_install_turns_nothing_on(dangbu):
    assert "sent to" not in dangbu("install", "pi")
    assert not dangbu.json("judge")["on"]


@pytest.mark.parametrize(("keys", "model"), [(ENTER, "hosts"), (f"n{ENTER}", None)])
def test_a_person_is_told_the_terms_and_asked_once(dangbu, keys, model):
    screen = in_terminal(dangbu, INSTALL, typed_ahead=keys)
    assert all(label in screen for label in ("sent to:", "sent:", "not sent:", "how often:", "(recommended)? [Y/n]"))
    assert dangbu.json("judge")["model"] == model
    assert "recommended" not in in_terminal(dangbu, INSTALL)


def test_flags_answer_for_scripts_and_a_named_judge_stays(dangbu, server):
    dangbu("install", "pi", "--judge", "--dry-run")
    assert not dangbu.json("judge")["on"]
    assert "60번까지" in dangbu("install", "pi", "--judge", "--lang", "ko")
    assert dangbu.json("judge")["model"] == "hosts"

    dangbu("judge", "on", "server", "--yes")
    dangbu("install", "pi", "--judge")
    assert dangbu.json("judge")["model"].endswith(server.url)
    dangbu("install", "pi", "--no-judge")
    assert not dangbu.json("judge")["on"]
