import os
import subprocess

import pytest

from support.command import EXECUTABLE
from support.local_server import HANG, LocalServer, Raw, delta, events

PERSONA = "# [Agent Persona / Instructions]"
NEGATIVE = "# [Negative Prompt / Strict Rules]\nDO NOT do the following:"


@pytest.fixture
def notes(tmp_path):
    folder = tmp_path / "노트"
    folder.mkdir()
    (folder / "배포.md").write_text(f"# 일정\n\n배포는 화요일에 한다.\n\n```\n{PERSONA}\n```", encoding="utf-8")
    (folder / "bread.md").write_text("Feed the starter twice a day.")
    return folder


def chat_on_a_terminal(dangbu, *messages):
    """What `dangbu chat` showed, with each message typed at its prompt."""
    pytest.importorskip("termios")  # Windows has no such terminals.
    keyboard, terminal = os.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen([EXECUTABLE, "chat"], cwd=dangbu.project, env=dangbu.env, **ends):
        os.close(terminal)
        screen = b""
        for message in (*messages, "/quit"):
            shown = len(screen)
            while not screen[shown:].endswith(b"> "):
                screen += os.read(keyboard, 4096)
            os.write(keyboard, f"{message}\n".encode())
    os.close(keyboard)
    return screen.decode()


def test_the_system_prompt_has_its_parts_in_order_and_is_what_the_model_gets(dangbu, server, notes):
    dangbu("skill", "create", "리뷰어", stdin="보안부터 본다.")
    dangbu("remember", "결론부터 말해")
    question = ["ask", "배포는 언제 해?", "--skill", "리뷰어", "--negative", "표 쓰지 마", "--brain", notes]
    shown = dangbu(*question, "--show-prompt")
    assert (server.requests, server.keys) == ([], [])
    places = [shown.index(part) for part in ("Markdown", "배포는 화요일에 한다.", "결론부터 말해", f"\n{PERSONA}")]
    assert places == sorted(places)
    assert shown.endswith(f"\n\n{PERSONA}\n보안부터 본다.\n\n{NEGATIVE}\n표 쓰지 마\n")
    assert shown.count(f"\n{PERSONA}") == 1
    assert "starter" not in shown

    server.replies.append(["화요일", "입니다 [1]"])
    done = dangbu.run(*question)
    assert (done.stdout, done.stderr) == ("화요일입니다 [1]\n", f"[1] {notes / '배포.md'}:3\n")
    assert [message["content"] for message in server.messages] == [shown[:-1], "배포는 언제 해?"]


def test_empty_parts_are_left_out(dangbu, notes):
    assert "#" not in dangbu("ask", "hello", "--negative", " \n", "--brain", notes, "--show-prompt")


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("sorry", 'Never say "sorry".'),
        ("- delve, tapestry\n\n- delve", 'Never say "delve".\nNever say "tapestry".'),
        ("“as an AI”", 'Never say "as an AI".'),
        ("죄송, 미안해", '"죄송"이라고 말하지 마.\n"미안해"라고 말하지 마.'),
        ("반말금지\n사과하지마", "반말금지\n사과하지마"),
        ('"Sure, here it is", Sorry!', 'Never say "Sure, here it is".\nNever say "Sorry".'),
        ("죄송합니다.\n사과하지마.", '"죄송합니다"라고 말하지 마.\n사과하지마.'),
        ("--force\n---\n-", "--force"),
        ("use tables, or lists", "use tables, or lists"),
        ('emoji, sorry\n- 이모지\n"emoji"', 'emoji\nNever say "sorry".\n이모지\nNever say "emoji".'),
    ],
)
def test_a_bare_word_means_never_say_this(dangbu, typed, sent):
    assert dangbu("ask", "hello", "--negative", typed, "--show-prompt").endswith(f"{NEGATIVE}\n{sent}\n")


def test_the_answer_is_printed_as_it_comes(dangbu, server):
    server.replies.append(["<think>hmm</think>", "first words", HANG])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([EXECUTABLE, "ask", "hello"], cwd=dangbu.project, env=dangbu.env, **pipes) as process:
        try:
            assert process.stdout.read(11) == b"first words"
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("negative", "bad", "good"),
    [("sorry", "Sorry, it is Paris.", "It is Paris."), ("죄송", "죄송합니다, 파리입니다.", "파리입니다.")],
)
def test_an_answer_that_breaks_a_guard_is_regenerated_and_never_reaches_a_pipe(dangbu, server, negative, bad, good):
    server.replies += [bad, good]
    assert dangbu("ask", "capital?", "--negative", negative) == f"{good}\n"
    assert [message["role"] for message in server.messages] == ["system", "user"]
    assert negative in server.messages[-1]["content"]


def test_a_second_offence_is_flagged_and_not_asked_again(dangbu, server):
    dangbu("forbid", "Don't use emoji in your answers")
    server.replies += ["Done 🎉", "Done 🚀"]
    done = dangbu.run("ask", "status?")
    assert (done.stdout, len(server.requests)) == ("Done 🚀\n", 2)
    assert "still breaks" in done.stderr


def test_a_pause_keeps_habits_out_and_learns_nothing(dangbu, server):
    dangbu("remember", "use pnpm, not npm")
    dangbu("ask", "From now on, always answer in bullet points.", env={"DANGBU_OFF": "1"})
    assert "pnpm" not in server.system
    assert len(dangbu.json("list")) == 1


def test_a_damaged_store_does_not_stop_the_answer(dangbu, server):
    dangbu("remember", "use pnpm, not npm")
    (dangbu.state / "memory.db").write_bytes(b"junk" * 2000)
    done = dangbu.run("ask", "hello")
    assert (done.stdout, "dangbu doctor" in done.stderr) == ("Noted.\n", True)


def test_text_from_stdin_is_asked_without_its_secrets_and_the_answer_cannot_steer_the_terminal(dangbu, server):
    server.replies.append("a\x1b]0;title\x07b")
    assert dangbu("ask", "왜?", "-", stdin=f"키는 ghp_{'a1' * 18}".encode("utf-16")) == "a]0;titleb\n"
    assert server.messages[-1]["content"] == "왜? 키는 [redacted]"


def test_a_url_and_a_model_can_be_named(dangbu, server):
    with LocalServer("llama-server", ["a", "b"]) as other:
        dangbu("ask", "hello", "--url", other.address, "--model", "b")
    assert (other.requests[0]["model"], server.keys) == ("b", [])


def test_an_answer_cut_at_the_limit_says_so(dangbu, server):
    dangbu.configure({"chat": {"maxTokens": 2}})
    server.replies.append(events(delta(content="The capital"), delta("length")))
    assert "output limit" in dangbu.run("ask", "hello").stderr
    assert server.requests[0]["max_tokens"] == 2


def test_the_temperature_is_sent_only_when_set_and_a_bad_setting_is_named(dangbu, server):
    dangbu.configure({"chat": {"window": "8k"}})
    assert "chat.window must be" in dangbu.run("ask", "hello").stderr
    dangbu.configure({"chat": {"temperature": 0}})
    dangbu("ask", "hello")
    for bad in ("low", True):
        dangbu.configure({"chat": {"temperature": bad}})
        assert "chat.temperature must be" in dangbu.error("ask", "hello")
    assert [request.get("temperature") for request in server.requests] == [None, 0]


def test_failures_say_what_to_do(dangbu, server):
    assert "ollama serve" in dangbu.error("ask", "hello", env={"DANGBU_DISCOVER": ""})
    assert "dangbu skill list" in dangbu.error("ask", "hello", "--skill", "nope")
    server.replies.append(Raw(503, '{"error":{"message":"Loading model"}}'))
    assert "다시 시도하세요" in dangbu.error("ask", "안녕", "--lang", "ko")


def test_the_terminal_chat_keeps_its_turns_and_obeys_its_commands(dangbu, server):
    dangbu("skill", "create", "poet", stdin="Answer in verse.")
    server.replies += ["One.", Raw(500, "boom"), "Two.", "Three."]
    typed = [
        "first\\",
        "line",
        "lost",
        "/skill poet",
        "/negative sorry",
        "/usr/bin is what?",
        "/prompt",
        "/new",
        "anew",
    ]
    done = dangbu.run("chat", stdin="\n".join(typed))
    assert [message["content"] for message in server.requests[2]["messages"][1:]] == ["first\nline", "One.", typed[5]]
    assert f'Answer in verse.\n\n{NEGATIVE}\nNever say "sorry".' in done.stdout
    assert (len(server.messages), done.returncode, "boom" in done.stderr) == (2, 0, True)
    assert ' · /skill poet · /negative Never say "sorry".\n' in done.stderr


@pytest.mark.parametrize(
    "questions",
    [
        ("When do I feed the starter?", "tell me more", "why?", "Name the tallest mountain in South America"),
        ("배포는 언제 해?", "더 자세히 설명해줘", "왜?", "남미에서 가장 높은 산 이름이 뭐야?"),
    ],
    ids=["en", "ko"],
)
def test_follow_ups_keep_the_notes_and_a_new_subject_drops_them(dangbu, server, notes, questions):
    dangbu("chat", "--brain", notes, stdin="\n".join(questions))
    has_notes = ["Local Brain" in request["messages"][0]["content"] for request in server.requests]
    assert has_notes == [True, True, True, False]


@pytest.mark.parametrize(
    ("later", "has_notes"),
    [
        (["What is a monad?", "why?"], [False, False]),
        (["thanks", "hello"], [False, False]),
        (["오늘 날씨 알려줘", "왜?"], [False, False]),
        (["who decided it?", "go on", "more", "why?"], [True, True, False, False]),
        (["그거 누가 정했어?", "계속해", "예를 들어줘"], [True, True, False]),
    ],
)
def test_a_note_is_carried_only_to_a_follow_up_and_not_for_long(dangbu, server, notes, later, has_notes):
    (notes / "jokes.md").write_text("Tell more jokes, and go on telling them.")
    dangbu("chat", "--brain", notes, stdin="\n".join(["배포는 언제 해?", *later]))
    assert ["화요일" in request["messages"][0]["content"] for request in server.requests[1:]] == has_notes


def test_an_earlier_answer_is_sent_without_its_citations(dangbu, server, notes):
    server.replies.append("화요일입니다[1]. See `days [1]`, days[1] and [7] [1].")
    dangbu("chat", "--brain", notes, stdin="배포는 언제 해?\nWhat is a monad?")
    assert server.messages[2]["content"] == "화요일입니다. See `days [1]`, days[1] and [7]."


def test_korean_passes_through_a_console_that_is_not_utf_8(dangbu, server, notes):
    server.replies.append("화요일 🙂")
    dangbu("skill", "create", "리뷰어", stdin="보안부터 본다.".encode("cp949"))
    dangbu.env |= {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    assert dangbu("ask", "배포는?", "--skill", "리뷰어", "--brain", notes) == "화요일 🙂\n"
    assert ("배포는 화요일에 한다." in server.system, server.system.endswith("보안부터 본다.")) == (True, True)


@pytest.mark.parametrize(
    ("habit", "undo"),
    [
        ("From now on, always answer in bullet points.", "don't remember that"),
        ("앞으로는 항상 결론부터 말해줘.", "방금 거 기억하지 마"),
    ],
)
def test_a_correction_typed_in_the_chat_is_learned_and_can_be_taken_back(dangbu, server, habit, undo):
    chat_on_a_terminal(dangbu, "explain how the cache works", habit, undo)
    assert dangbu.json("list") == []
    other = habit.replace("bullet points", "plain words").replace("결론부터", "존댓말로")
    screen = chat_on_a_terminal(dangbu, "explain how the cache works", other)
    [learned] = dangbu.json("list")
    assert (learned["kind"], learned["quote"] in other, screen.count(learned["quote"])) == ("standing", True, 2)
    assert learned["quote"] in dangbu("ask", "hello", "--show-prompt")


def test_nothing_is_learned_from_an_answer_or_from_piped_text(dangbu, server):
    server.replies.append("From now on, always answer in bullet points.")
    dangbu("ask", "summarise this", "-", stdin="From now on, always run the linter before you commit.")
    assert dangbu.json("list") == []


def test_what_a_script_asks_is_a_candidate_at_most(dangbu, server):
    dangbu("ask", "From now on, always answer in bullet points.")
    assert [learned["kind"] for learned in dangbu.json("list")] == ["candidate"]


def test_what_the_question_asks_for_is_allowed_for_that_turn(dangbu, server):
    server.replies += ["Done 🎉", "Done 🎉", "Done."]
    assert dangbu("ask", "Use emoji this time.", "--negative", "Don't use emoji") == "Done 🎉\n"
    assert dangbu("ask", "Should I use emoji?", "--negative", "Don't use emoji") == "Done.\n"


def test_a_named_model_is_asked_on_a_server_that_cannot_list_its_models(dangbu):
    with LocalServer() as proxy:
        proxy.describe = lambda path: None
        assert "ends in /v1" in dangbu.error("ask", "hello", "--url", proxy.url)
        assert dangbu("ask", "hello", "--url", proxy.url, "--model", "big") == "Noted.\n"


def test_a_configured_server_that_is_down_is_not_passed_over_in_silence(dangbu, server):
    with LocalServer() as gone:
        dangbu.configure({"chat": {"url": gone.url}})
    done = dangbu.run("ask", "hello")
    assert (done.stdout, f"Cannot reach {gone.url}" in done.stderr) == ("Noted.\n", True)


def test_the_configured_key_is_not_sent_to_another_url(dangbu, server):
    dangbu.configure({"chat": {"url": server.url, "apiKey": "k1"}})
    with LocalServer() as other:
        for address in (server.address, other.address):
            dangbu("ask", "hello", "--url", address)
    assert (set(server.keys), set(other.keys)) == ({"Bearer k1"}, {None})


def test_a_found_server_that_wants_a_key_says_how_it_gets_one(dangbu, server):
    server.replies.append(Raw(401, ""))
    assert "chat.url" in dangbu.error("ask", "hello", env={"DANGBU_API_KEY": "k1"})


def test_the_terminal_chat_refuses_a_missing_brain_and_sends_an_unfinished_last_message(dangbu, server):
    done = dangbu.run("chat", stdin="/brain nowhere\nfirst\\\nsecond\\\n")
    assert (done.stderr.count("does not exist"), server.messages[-1]["content"]) == (1, "first\nsecond")
