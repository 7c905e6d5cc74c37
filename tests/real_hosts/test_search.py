"""History in the real hosts: it is kept after a turn, and the commands under a hit work."""

import shlex
from pathlib import Path

import pytest

from support.attended import attend
from support.hooks import wait_for_learners
from support.model import Call, Say

pytestmark = pytest.mark.host

DECISION = "이미지는 CloudFront로 내보내기로 하자"
ANSWER = "The distribution will cache them for a day."


@pytest.mark.parametrize("name", ["pi", "claude", "codex"])
def test_a_session_that_its_host_deleted_is_found_by_the_user_and_by_an_agent(wired, dangbu, model, name):
    host = wired(name)
    dangbu("history", "on")
    model.script(Say(ANSWER))
    host.prompt(DECISION)
    wait_for_learners(dangbu.home)
    for transcript in dangbu.home.glob(".[cp]*/**/*.jsonl"):
        transcript.unlink()

    (hit,) = dangbu.json("search", "cloudfront")["hits"]
    assert (hit["text"], hit["path"]) == (DECISION, None)
    assert all(words in dangbu("compact", hit["session"]) for words in (DECISION, ANSWER))

    tool = "dangbu_recall" if name == "pi" else "mcp__dangbu__recall"
    model.script(Call(tool, {"query": "cloudfront images", "scope": "project"}))
    attend(host).say("What did we decide last time?")
    assert DECISION in model.last.tool_results[-1]


@pytest.mark.parametrize(("name", "unattended"), [("pi", ["--offline", "-p"]), ("claude", ["-p"]), ("codex", ["exec"])])
def test_the_command_under_a_hit_resumes_that_session(wired, dangbu, model, name, unattended):
    host = wired(name)
    host.prompt(DECISION)
    host.prompt("Something else entirely")
    (line,) = (line for line in dangbu("search", "cloudfront").split("\n") if "resume:" in line)
    _, _, folder, _, program, *arguments = shlex.split(line)

    assert program == host.program
    host.run(*unattended, *arguments, "go on", cwd=Path(folder))
    assert DECISION in model.last.text
    assert "Something else entirely" not in model.last.text
