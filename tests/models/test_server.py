import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.home.config import Config
from dangbu.home.errors import DangbuError
from dangbu.models.cancellation import Cancellation, Cancelled
from dangbu.models.discovery import discover, local_servers
from dangbu.models.server import Completion, ServerError, WindowError, server_at
from support.local_server import HANG, LocalServer, Raw, delta, events

HELLO = [{"role": "user", "content": "hello"}]


@pytest.fixture
def mock():
    with LocalServer() as server:
        yield server


@pytest.fixture
def closed_url():
    with LocalServer() as server:
        return server.url


def complete(mock, reply, messages=HELLO, **options):
    mock.replies.append(reply)
    return server_at(mock.url).complete("smol", messages, **options)


def test_the_answer_is_seen_growing_and_only_portable_fields_are_sent(mock):
    seen = []
    completion = complete(mock, ["안녕", "하세요\u2028!"], on_progress=lambda so_far: seen.append(so_far.text))
    assert list(dict.fromkeys(seen)) == ["", "안녕", "안녕하세요\u2028!"]
    assert (completion.finish_reason, completion.prompt_tokens) == ("stop", 5)
    assert set(mock.requests[0]) == {"model", "messages", "stream", "stream_options"}


@pytest.mark.parametrize(
    "reply",
    [
        events(delta(reasoning="hmm"), delta(content="Paris")),
        events(delta(reasoning_content="hmm", content=None), delta(content="Paris")),
        ["\n<th", "ink>hmm</th", "ink>\n\n", "Paris"],
        ["hmm\n</think>\n\nParis"],
        Raw(200, json.dumps({"choices": [{"message": {"content": "<think>hmm</think>Paris"}}]})),
    ],
)
def test_thinking_stays_out_of_the_answer(mock, reply):
    assert complete(mock, reply).text == "Paris"


def test_an_answer_about_think_tags_keeps_them(mock):
    answer = "It looks like this:\n```\n<think>\nhmm\n</think>\n```"
    assert complete(mock, answer).text == answer


@given(st.text(), st.integers(0, 60))
def test_no_part_of_a_streamed_reply_shows_its_thinking(thought, length):
    content = f"<think>{thought.replace('<', '')}</think>\nanswer"
    assert "answer".startswith(Completion(content[:length]).text)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Raw(404, '{"error":{"message":"model \'x\' not found","code":null}}'), "not found. Choose another model"),
        (Raw(503, '{"error":{"message":"Loading model","code":503}}'), "when the model has loaded"),
        (Raw(404, "404 page not found", "text/plain"), "ends in /v1"),
        (Raw(200, '{"error":"Unexpected endpoint or method."}'), "ends in /v1"),
        (Raw(200, "<html>a web shop</html>", "text/html"), "ends in /v1"),
        (Raw(500, '{"error":{"message":"<think> was never closed"}}'), "<think> was never closed"),
        (Raw(502, '{"error":{"message":"<html><h1>Down</h1></html>"}}'), "a web page came"),
        (Raw(401, ""), "DANGBU_API_KEY"),
        (Raw(500, "[1]"), "server's log"),
        (events(delta(content="Pa"), {"error": {"message": "out of memory"}}), "out of memory"),
        (Raw(200, 'event: error\ndata: {"message":"crashed"}\n\n', "text/event-stream"), "crashed"),
        (events(delta(content=""), delta("stop")), "gave no text"),
        (events(delta(reasoning="hmm"), delta("length")), "on thinking"),
        (events(delta("length")), "output limit before any text"),
        (events(delta(content="Pa"), done=False), "middle of the answer"),
        (events({"choices": [{"delta": {"content": 7}}, None]}, {"choices": "x", "usage": []}), "gave no text"),
    ],
)
def test_a_failure_says_what_to_do(mock, reply, expected):
    with pytest.raises(ServerError, match=expected):
        complete(mock, reply)


@pytest.mark.parametrize(
    ("status", "page", "gist"),
    [
        (
            502,
            "<html>\r\n<head><title>502 Bad Gateway</title></head><body><hr>proxy</body></html>",
            "(502 Bad Gateway)",
        ),
        (503, "<!DOCTYPE html><style>p{}</style><h1>점검 중 &amp; 곧 재개</h1>", "(HTTP 503, 점검 중 & 곧 재개)"),
        (500, "<body><p>no title</p></body>", "(HTTP 500)"),
    ],
)
def test_an_error_page_becomes_a_sentence(mock, status, page, gist):
    with pytest.raises(ServerError) as raised:
        complete(mock, Raw(status, page, "text/html"))
    assert (gist in str(raised.value), "<" in str(raised.value)) == (True, False)


def test_a_failure_is_explained_in_korean(mock, monkeypatch):
    monkeypatch.setenv("DANGBU_LANG", "ko")
    with pytest.raises(ServerError, match="다른 모델을 고르거나"):
        complete(mock, Raw(404, '{"error":{"message":"model not found"}}'))


@pytest.mark.parametrize(
    "reply",
    [
        Raw(400, '{"error":"the input length exceeds the context length"}'),
        Raw(200, '{"error":{"message":"Context size has been exceeded."}}'),
        events({"error": "The number of tokens to keep is greater than the context length"}),
    ],
)
def test_an_overlong_prompt_is_told_apart(mock, reply):
    with pytest.raises(WindowError):
        complete(mock, reply)


def test_secrets_are_not_sent(mock):
    complete(mock, "ok", [{"role": "user", "content": f"키는 ghp_{'a1' * 18}야"}])
    assert mock.messages[0]["content"] == "키는 [redacted]야"


def test_a_proxy_in_the_environment_does_not_catch_local_requests(mock, closed_url, monkeypatch):
    monkeypatch.setenv("http_proxy", closed_url)
    monkeypatch.setenv("no_proxy", "")
    assert complete(mock, "direct").text == "direct"


@pytest.mark.parametrize("reply", [[HANG], ["Pa", HANG]], ids=["while the model loads", "in the middle"])
def test_stopping_hangs_up_on_a_silent_server(mock, reply):
    stop = Cancellation()
    threading.Thread(target=lambda: mock.hanging.wait(60) and stop.request()).start()
    with pytest.raises(Cancelled):
        complete(mock, reply, stop=stop)
    assert mock.hung_up.wait(60)


def test_stopping_does_not_wait_for_a_look_up_to_end(mock):
    mock.silent, stop = True, Cancellation()
    threading.Thread(target=lambda: mock.hanging.wait(60) and stop.request()).start()
    with pytest.raises(Cancelled):
        server_at(mock.url).window("smol", stop=stop)
    assert not mock.hung_up.is_set()


def test_a_silent_server_is_given_up_on(mock):
    with pytest.raises(ServerError, match="sent nothing"):
        complete(mock, [HANG], timeout=0.2)


@pytest.mark.parametrize(
    ("kind", "window"), [("ollama", 2048), ("llama-server", 2048), ("lm-studio", 2048), ("other", None)]
)
def test_the_window_is_asked_of_each_kind_of_server(kind, window):
    with LocalServer(kind, window=2048) as mock:
        assert server_at(mock.url).window("smol:latest", load=True) == window


def test_ollama_loads_a_model_only_when_asked_to(mock):
    assert server_at(mock.url).window("smol") is None
    assert not mock.loaded


@pytest.mark.parametrize(
    "address", ["box.test:9", "http://box.test:9/", " http://box.test:9//v1/ ", "box.test:9/v1/chat/completions"]
)
def test_an_address_is_taken_as_people_write_it(address):
    assert server_at(address).url == "http://box.test:9/v1"


@pytest.mark.parametrize("address", ["ftp://box.test", "http://", "box.test:port", "box.test:99999"])
def test_what_is_no_url_is_refused(address):
    with pytest.raises(DangbuError, match="not a URL"):
        server_at(address)


def test_the_three_local_servers_are_looked_for_by_default(monkeypatch):
    monkeypatch.delenv("DANGBU_DISCOVER")
    assert [server.name for server in local_servers(Config())] == ["Ollama", "LM Studio", "llama-server"]


def test_discovery_lists_chat_models_and_sends_the_key_to_the_configured_server_only(mock, closed_url, monkeypatch):
    with LocalServer("lm-studio", ["text-embedding-small", "qwen"]) as studio:
        monkeypatch.setenv("DANGBU_DISCOVER", f"{closed_url},{studio.url}")
        catalog = discover(Config({"chat": {"url": mock.url, "apiKey": "open-sesame"}}))
    assert [model.name for model in catalog.models] == ["smol:latest", "qwen"]
    assert (set(mock.keys), set(studio.keys), catalog.problems) == ({"Bearer open-sesame"}, {None}, [])
    assert catalog.choose("smol").server.url == mock.url
    assert "open-sesame" not in repr(catalog)


@pytest.mark.parametrize("configured", [False, True])
@pytest.mark.parametrize(
    ("name", "details"),
    [("big:120b-cloud", {}), ("helper:latest", {"remote_host": "https://cloud.test"}), ("unsure", Raw(500, "busy"))],
)
def test_a_model_that_may_run_in_the_cloud_is_never_chosen_unasked(mock, monkeypatch, configured, name, details):
    monkeypatch.setenv("DANGBU_DISCOVER", mock.url)
    mock.models, mock.details = [name, "smol:latest"], {name: details}
    catalog = discover(Config({"chat": {"url": mock.url}} if configured else {}))
    assert catalog.choose().name == "smol:latest"
    assert not catalog.choose(name).is_local


@pytest.mark.parametrize(
    ("kind", "embeds", "chats"),
    [
        ("ollama", {"capabilities": ["embedding"]}, {"capabilities": ["completion", "tools"]}),
        ("lm-studio", {"type": "embeddings"}, {"type": "llm", "capabilities": ["tool_use"]}),
    ],
)
def test_what_the_server_says_of_a_model_outweighs_its_name(kind, embeds, chats):
    with LocalServer(kind, ["vectors-m3", "embedded-c-tutor"]) as mock:
        mock.details = {"vectors-m3": embeds, "embedded-c-tutor": chats}
        assert [model.name for model in discover(Config(), mock.url).models] == ["embedded-c-tutor"]


def test_no_server_no_model_and_a_wrong_name_each_say_what_to_do(mock, closed_url):
    with pytest.raises(DangbuError, match="ollama serve"):
        discover(Config()).choose()
    with pytest.raises(DangbuError, match="Cannot reach"):
        discover(Config(), closed_url).choose()
    with pytest.raises(DangbuError, match="Choose one of: smol:latest"):
        discover(Config(), mock.url).choose("nope")
    mock.models = []
    with pytest.raises(DangbuError, match="ollama pull"):
        discover(Config(), mock.url).choose()
