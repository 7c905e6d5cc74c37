"""No kind of planted secret is in anything that the evidence commands print, write or send."""

import json

import pytest

from dangbu.store.database import open_store
from dangbu.store.judge_queue import turn_on
from support.evidence import Dated
from support.model import Say
from support.secrets import PLANTED

REDACTED = "redacted"


@pytest.fixture
def transcripts(home, project):
    """Each secret in a habit, in the agent's words, in a request and in a correction."""
    paths = []
    for number, (secret, _) in enumerate(PLANTED):
        session = Dated("claude-code", project.with_name(f"shop-{number}"), 28 - number)
        session.turn("Set up the shop.", "Done.").turn(f"Remember: sign in with {secret}.", f"I used {secret} now.")
        session.turn(f"Explain why {secret} is refused.", f"Because {secret} has expired.")
        session.turn(f"No, that's not what I meant, I meant {secret} itself.")
        paths.append(session.save_as_the_host_does(home))
    return paths


def leaks(*outputs, folders=(), model=None):
    written = [
        path.read_bytes().decode(errors="replace") for top in folders for path in top.rglob("*") if path.is_file()
    ]
    everything = "".join([*outputs, *written, *(request.text for request in (model.requests if model else ()))])
    assert REDACTED in everything.lower()  # Or nothing that held a secret was looked at.
    return {leak for _, leak in PLANTED if leak in everything}


def test_report(dangbu, project, transcripts):
    printed = [dangbu("report", "--seed", "--html", "report.html")]
    for path in reversed(transcripts):  # Only the newest quotes are shown, so each secret has its turn.
        printed.append(dangbu("report", "--json", "--max", 4))
        path.unlink()
    assert not leaks(*printed, folders=[project, dangbu.state])


@pytest.mark.usefixtures("transcripts")
def test_report_with_the_judge(dangbu, home, project, puppet):
    astride_the_cut = f"{'Go on. ' * 111}{PLANTED[0][0]}".ljust(900)
    Dated("pi", project, 1).turn(astride_the_cut).save_as_the_host_does(home)
    puppet.rule = lambda _: Say('{"corrections": []}')
    with open_store() as store:
        turn_on(store, puppet.name)

    assert not leaks(dangbu("report"), model=puppet)
    assert not any(PLANTED[0][1][:8] in request.text for request in puppet.requests)


@pytest.mark.usefixtures("transcripts")
def test_the_plan_of_a_replay(dangbu, puppet):
    plan = dangbu("replay", "--model", puppet.name, "--json")
    assert len(json.loads(plan)["selection"]["cases"]) >= len(PLANTED) - 1
    assert not leaks(plan)


@pytest.mark.usefixtures("transcripts")
def test_replay_with_a_model_that_answers_with_a_secret(dangbu, project, puppet):
    puppet.rule = lambda _: Say(json.dumps({"why": f"It uses {PLANTED[0][0]}", "better": "A"}))

    printed = dangbu("replay", "--model", puppet.name, "--cases", 1, "--yes", "--html", "replay.html")

    assert not leaks(printed, folders=[project, dangbu.state], model=puppet)


def test_demo_on_a_session_of_ones_own(dangbu, project, tmp_path):
    session = Dated("codex", project, 1)
    for secret, _ in PLANTED:
        session.turn(f"Remember: sign in with {secret}.").run(secret, secret, ok=False)
    printed = dangbu("demo", "--session", session.save(tmp_path), "--html", "demo.html")
    assert not leaks(printed, folders=[project])
