"""Optional: a real Ollama and a real llama-server, with a model too small to obey anything. It proves the plumbing.

DANGBU_TEST_MODEL=FOLDER pytest tests/models/test_real_servers.py

FOLDER holds HuggingFaceTB/SmolLM2-135M-Instruct (its JSON files, merges.txt and model.safetensors).
"""

import re
import subprocess

import pytest

from dangbu.chat.conversation import ChatQuestion, Conversation, Listener
from dangbu.chat.history import ChatTurn
from dangbu.home.config import Config
from dangbu.home.errors import DangbuError
from dangbu.models.cancellation import Cancellation, Cancelled
from dangbu.models.discovery import discover
from dangbu.models.server import ServerError
from support import tools
from support.serving import free_port, serving

WEIGHTS = tools.MACHINE.get("DANGBU_TEST_MODEL")
WINDOW = 768

pytestmark = pytest.mark.skipif(not WEIGHTS, reason="optional: set DANGBU_TEST_MODEL to run real model servers")


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """Its address, and the GGUF file that it converted the model to."""
    program = tools.require(tools.conda, "ollama=0.24.0=cpu*") / "ollama"
    folder, address = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    env = {"HOME": str(folder), "OLLAMA_HOST": address, "OLLAMA_CONTEXT_LENGTH": str(WINDOW), "OLLAMA_NO_CLOUD": "1"}
    with serving([program, "serve"], env, f"http://{address}/api/version"):
        with pytest.raises(DangbuError, match="has no chat model"):
            discover(Config(), address).choose()
        (folder / "Modelfile").write_text(f"FROM {WEIGHTS}\nPARAMETER num_thread 1\n")
        subprocess.run([program, "create", "smol"], cwd=folder, env=env, capture_output=True, check=True)
        shown = subprocess.check_output([program, "show", "smol", "--modelfile"], env=env, text=True)
        yield address, re.search(r"^FROM (.*)", shown, re.MULTILINE)[1]


@pytest.fixture(scope="module", params=["ollama", "llama-server"])
def url(request, ollama, tmp_path_factory):
    address, gguf = ollama
    if request.param == "ollama":
        yield address
        return
    programs, folder, port = tools.require(tools.conda, "llama.cpp=9222"), tmp_path_factory.mktemp("llama"), free_port()
    env, small = {"HOME": str(folder), "MKL_NUM_THREADS": "1"}, folder / "smol.gguf"
    subprocess.run([programs / "llama-quantize", gguf, small, "Q8_0"], env=env, capture_output=True, check=True)
    options = f"--alias smol --host 127.0.0.1 --port {port} -c {WINDOW} -t 1 -np 1 --temp 0".split()
    with serving([programs / "llama-server", "-m", small, *options], env, f"http://127.0.0.1:{port}/health"):
        yield f"127.0.0.1:{port}"


def test_a_question_is_answered(dangbu, url):
    dangbu.configure({"chat": {"maxTokens": 12, "temperature": 0}})
    assert "Paris" in dangbu("ask", "What is the capital of France?", "--url", url)


def test_a_long_korean_chat_is_fitted_to_the_real_window(dangbu, url):
    dangbu.configure({"chat": {"maxTokens": 4}})
    turns = [ChatTurn(f"{day}일째 저녁은 뭘 먹을까?", "된장찌개와 고등어구이를 추천합니다. " * 3) for day in range(12)]
    conversation, model = Conversation(str(dangbu.project), turns), discover(Config(), url).choose()
    attempt = conversation.ask(ChatQuestion("내일은?", negative="use tables"), Listener())
    attempt.answer(model)
    assert f"{WINDOW}-token window" in " ".join(attempt.turn.notices)
    assert model.server.complete(model.name, attempt.sent.messages, max_tokens=6).prompt_tokens < WINDOW - 8


def test_an_answer_is_stopped_and_the_server_goes_on(url):
    model, stop = discover(Config(), url).choose(), Cancellation()
    story = [{"role": "user", "content": "Tell a long story."}]
    with pytest.raises(Cancelled):
        model.server.complete(model.name, story, stop=stop, on_progress=lambda so_far: so_far.text and stop.request())
    assert model.server.complete(model.name, story, max_tokens=2).finish_reason == "length"


def test_ollama_says_that_it_lacks_a_model(ollama):
    server = discover(Config(), ollama[0]).choose().server
    with pytest.raises(ServerError, match="Choose another model"):
        server.complete("nope", [{"role": "user", "content": "hello"}])
