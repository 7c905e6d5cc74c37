"""`dangbu skill use`, as the model of the real Claude Code and Codex gets it. pi's own tests cover pi."""

import os

import pytest

pytestmark = pytest.mark.host

PERSONA = "보안 문제부터 지적한다. Review like a careful senior engineer."


@pytest.mark.parametrize(("name", "target"), [("claude", "claude-code"), ("codex", "codex")])
def test_a_used_skill_reaches_the_coding_agent_until_it_is_taken_back(request, dangbu, model, name, target):
    host = request.getfixturevalue(name)
    dangbu("install", target, env={"PATH": os.devnull})
    dangbu("skill", "create", "코드 리뷰어", stdin=PERSONA)
    dangbu("skill", "use", "코드 리뷰어")
    host.prompt("hello")
    assert PERSONA in model.last.text
    dangbu("skill", "use", "--none")
    host.prompt("hello again")
    assert PERSONA not in model.last.text
