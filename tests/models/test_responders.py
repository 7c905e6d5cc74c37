"""One interface over the real `claude` and `codex`, each against the mock model, and over a server."""

import json
import os
import subprocess
import sys

import pytest

from dangbu.home.config import Config
from dangbu.home.errors import DangbuError
from dangbu.models.naming import responder_named
from dangbu.models.responder import ModelError, one_of, record
from support.local_server import HANG, LocalServer, Raw
from support.model import Call, Refuse, Say
from support.processes import wait_until

SCHEMA = record(winner=one_of("A", "B"), marks={"type": "array", "items": {"type": "integer"}})
VERDICT = {"winner": "B", "marks": [1, 2]}
KEY = "sk-ant-" + "a1B2" * 8


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.host) for name in ("claude", "codex")])
def host(request, monkeypatch):
    """The host, with this process's environment replaced by its own."""
    host = request.getfixturevalue(request.param)
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in host.env.items():
        monkeypatch.setenv(name, value)
    return host


@pytest.fixture
def server():
    with LocalServer() as server:
        yield server


def named(name, **settings):
    return responder_named(name, Config(settings))


def script(model, *steps):
    for kind in ("turn", "side"):
        model.script(*steps, kind=kind)


def test_a_cli_answers_with_no_hook_no_transcript_and_no_secret(host, model, home):
    fired = home / "fired"
    hooks = [{"hooks": [{"type": "command", "command": f"touch '{fired}'"}]}]
    settings = {"hooks": dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop"), hooks)}
    host.write(".claude/settings.json", settings)
    host.write(".codex/hooks.json", settings)
    host.write(".claude/CLAUDE.md", "PRIVATE-INSTRUCTIONS")
    host.write(".codex/skills/mine/SKILL.md", "---\nname: PRIVATE-SKILL\ndescription: Mine.\n---\nMine.")
    if host.program == "codex":
        host.app_server().approve_hooks()
        host.run("mcp", "add", "other", "--", "touch", str(fired))
        host.close()
    script(model, Say("네, 안녕하세요"))

    assert named(host.program).answer("짧게 답해.", f"안녕 {KEY}로 \ud83d") == "네, 안녕하세요"

    [request] = model.requests
    assert "짧게 답해." in request.text
    assert "안녕 [redacted]로" in request.text
    assert "PRIVATE" not in request.text
    assert not fired.exists()
    assert not [*home.glob(".claude/projects/*/*.jsonl"), *home.glob(".codex/sessions/**/*.jsonl")]
    host.run(*(["-p"] if host.program == "claude" else ["exec"]), "an ordinary run does fire them")
    assert fired.exists()


def test_a_cli_gives_json_from_the_model_that_was_named(host, model):
    is_claude = host.program == "claude"
    script(model, Call("StructuredOutput", VERDICT) if is_claude else Say(json.dumps(VERDICT)))
    name = "haiku" if is_claude else "gpt-6-luna"

    assert named(f"{host.program}:{name}").answer_json("Judge.", "A or B?", SCHEMA) == VERDICT
    assert name in model.requests[0].body["model"]


def test_a_cli_that_succeeds_without_json_has_failed(host, model):
    script(model, Say("I prefer B."), Say("B, as I said."))
    with pytest.raises(ModelError, match="did not answer with the JSON"):
        named(host.program).answer_json("Judge.", "A or B?", SCHEMA)


def test_a_refused_call_gives_the_reason_and_not_the_prompt(host, model):
    script(model, *[Refuse("credit balance is too low")] * 5)
    with pytest.raises(ModelError, match="balance is too low") as failure:
        named(host.program).answer("Judge.", "my private words")
    assert "private" not in str(failure.value)


@pytest.mark.parametrize("host", [pytest.param("codex", marks=pytest.mark.host)], indirect=True)
def test_settings_that_this_version_of_codex_lacks_are_dropped(host, model):
    codex = named("codex")
    codex.trims = ["features.of_tomorrow=false", "table.of_tomorrow=1", *codex.trims]

    assert codex.answer("Judge.", "A or B?") == "OK."
    assert len(model.requests) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in program is a shell script")
def test_a_cli_that_hangs_is_ended_with_its_children(tmp_path, monkeypatch):
    program, child = tmp_path / "codex", tmp_path / "child"
    program.write_text(f"#!/bin/sh\nsleep 600 &\necho $! > '{child}'\nwait\n", encoding="utf-8")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.defpath}")

    with pytest.raises(ModelError, match="within 2 seconds"):
        named("codex").answer("", "hello", timeout=2)

    is_asleep = ["grep", "-q", "sleep", f"/proc/{child.read_text().strip()}/cmdline"]
    wait_until(lambda: subprocess.run(is_asleep, check=False).returncode)  # A signal takes a moment to arrive.


def test_a_missing_cli_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ModelError, match="`claude` is not on PATH"):
        named("claude:haiku")


@pytest.mark.parametrize("name", ["", "haiku", "claude:", "claude:--help", "codex:a b", "ftp://x", "claude:a&b"])
def test_what_names_no_model_gets_examples(name):
    with pytest.raises(DangbuError, match="claude:haiku"):
        named(name)


@pytest.mark.parametrize("form", ["server", "server:smol", "{url}", "smol:latest@{url}", "http://{address}"])
def test_each_name_of_a_served_model_comes_to_one_that_pins_it(server, form):
    responder = named(form.format(**vars(server)), chat={"discover": [], "url": server.url})
    assert responder.name == named(responder.name).name == f"smol:latest@{server.url}"
    assert responder.is_local
    assert responder.answer("Be brief.", "hi") == "Noted."


@pytest.mark.parametrize("form", ["server:helper", "helper@{url}"])
@pytest.mark.parametrize(
    ("details", "told"),
    [({"remote_host": "https://cloud.test:443"}, "outside this machine"), (Raw(500, "busy"), "did not say")],
)
def test_consent_never_calls_a_model_local_that_may_be_forwarded(server, form, details, told):
    server.models, server.details = ["helper"], {"helper": details}
    responder = named(form.format(url=server.url), chat={"url": server.url})
    assert (responder.is_local, told in responder.recipient) == (False, True)


def test_chats_key_goes_to_chats_server_alone(server):
    with LocalServer() as other:
        for url in (server.url, other.url):
            named(url, chat={"url": server.url, "apiKey": "k1"})
        assert (set(server.keys), set(other.keys)) == ({"Bearer k1"}, {None})


@pytest.mark.parametrize(
    "reply", ["{}", "```json\n{}\n```", 'Given {{"a": 1}}, here: {} Done.', '<think>{{"winner": "A"}}</think>{}']
)
def test_json_is_found_in_a_servers_chatter(server, reply):
    server.replies = [reply.format(json.dumps(VERDICT))]
    assert named(server.url).answer_json("Judge.", "A or B?", SCHEMA) == VERDICT


@pytest.mark.parametrize(
    "reply",
    ["B", '{"winner": "C", "marks": []}', '{"winner": "A"}', '{"winner": "A", "marks": [true]}', '{"a":' * 5000],
    ids=lambda reply: reply[:32],
)
def test_json_of_another_shape_is_a_failure(server, reply):
    server.replies = [reply]
    with pytest.raises(ModelError, match="JSON"):
        named(server.url).answer_json("Judge.", "A or B?", SCHEMA)


def test_an_ill_formed_item_or_an_extra_field_costs_only_itself(server):
    server.replies = [json.dumps({"winner": "B", "marks": [1, "둘", 1.0, None, 2], "why": "shorter"})]
    assert json.dumps(named(server.url).answer_json("Judge.", "A or B?", SCHEMA)) == json.dumps(VERDICT)


def test_a_server_that_never_finishes_is_hung_up_on(server):
    server.replies = [["Let me see", HANG]]
    with pytest.raises(ModelError, match="within"):
        named(server.url).answer("", "hi", timeout=0.5)
    assert server.hung_up.wait(30)
