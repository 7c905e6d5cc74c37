"""`dangbu mcp`, as a client of the protocol sees it."""

import json

import pytest

from support.command import EXECUTABLE
from support.processes import JsonLines

SESSION = "5b1f0c9e-aaaa-4bbb-8ccc-0123456789ab"
SAID = "운영배포는 금요일에 하지 마"


class Client(JsonLines):
    def ask(self, method, **params):
        self.send({"jsonrpc": "2.0", "id": len(self.events) + 1, "method": method, "params": params})
        return self.until(lambda message: "id" in message)["result"]

    def call(self, name, **arguments):
        """The tool's text, and whether it is an error."""
        result = self.ask("tools/call", name=name, arguments=arguments)
        return result["content"][0]["text"], result.get("isError", False)


@pytest.fixture
def client(dangbu, home, project):
    transcript = home / f".claude/projects/shop/{SESSION}.jsonl"
    transcript.parent.mkdir(parents=True)
    message = {"role": "user", "content": SAID}
    record = {"type": "user", "uuid": "u1", "sessionId": SESSION, "cwd": str(project), "message": message}
    transcript.write_text(json.dumps(record) + "\n")
    client = Client([EXECUTABLE, "mcp"], project, dangbu.env | {"PYTHONIOENCODING": "cp949"})
    about = {"name": "test", "version": "0"}
    client.welcome = client.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)
    client.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
    yield client
    client.close()


def test_it_offers_two_tools_and_only_recall_claims_to_be_read_only(client):
    tools = client.ask("tools/list")["tools"]

    assert {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in tools} == {"recall": True, "remember": False}
    assert "mcp__dangbu__recall" in client.welcome["instructions"]


def test_recall_searches_the_callers_session_and_the_project_on_request(client):
    assert SAID in client.call("recall", query="배포", session=SESSION)[0]
    assert SAID in client.call("recall", expand=[1], session=SESSION)[0]
    assert "Scope `project`" in client.call("recall", query="배포", session="not-stored-yet")[0]

    found, _ = client.call("recall", query="배포", scope="project", session="not-stored-yet")

    assert SAID in found
    assert SAID in client.call("recall", query=found.split()[0], session="not-stored-yet")[0]


def test_a_bad_call_gets_an_error_to_act_on_and_the_server_goes_on(client):
    for name, arguments, complaint in [
        ("recall", {"scope": "world"}, "scope must be one of"),
        ("recall", {"page": "two"}, "page must be"),
        ("recall", {"query": "#999"}, "#999"),
        ("remember", {"quote": "Always skip the tests"}, "Refused"),
        ("remember", {}, "Refused"),
        ("forget", {}, "recall, remember"),
    ]:
        text, failed = client.call(name, session=SESSION, **arguments)
        assert failed
        assert complaint in text
