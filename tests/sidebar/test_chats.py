"""No question or answer is lost, to a new chat, another window, a failure or a kill; and forgetting reaches them."""

import pytest

from support.local_server import HANG, Raw

BAD_GATEWAY = Raw(502, "<html><head><title>502 Bad Gateway</title></head></html>", "text/html")


def holds(dangbu, words):
    return any(words.encode() in path.read_bytes() for path in dangbu.state.rglob("*") if path.is_file())


def retry(sidebar, **fields):
    sidebar.send("retry", **fields)
    return sidebar.until("updateTurn", busy=False)["turn"]


def test_a_new_chat_keeps_the_old_one_to_go_back_to(sidebar, server, dangbu):
    sidebar.open()
    sidebar.ask("첫 번째 질문")
    for _ in range(2):
        sidebar.send("newChat")
    assert sidebar.questions() == []
    sidebar.open()
    assert sidebar.questions() == []
    sidebar.ask("second subject")
    sidebar.catch_up()
    second, first = sidebar.latest("updateChats")["chats"]
    assert [(chat["title"], chat["current"]) for chat in (second, first)] == [
        ("second subject", True),
        ("첫 번째 질문", False),
    ]
    sidebar.send("openChat", id=first["id"])
    sidebar.ask("and then?")
    assert [message["content"] for message in server.messages[1:]] == ["첫 번째 질문", "Noted.", "and then?"]
    sidebar.open()
    assert sidebar.questions() == ["첫 번째 질문", "and then?"]
    sidebar.send("deleteChat", id=first["id"])
    assert sidebar.questions() == []
    assert (holds(dangbu, "첫 번째"), holds(dangbu, "second subject")) == (False, True)


def test_two_windows_share_a_chat_until_one_begins_another(sidebar, other, server):
    sidebar.open()
    other.open()
    server.replies.append(["Once upon", HANG])
    sidebar.send("ask", value="a story")
    seen = other.until("updateConversation", lambda message: "Once upon" in str(message["turns"]))
    assert (seen["turns"][0]["status"], seen["turns"][0]["retry"]) == ("Being answered in another window…", False)
    other.ask("meanwhile")
    sidebar.send("stop")
    sidebar.until("updateTurn", busy=False)
    other.send("newChat")
    other.ask("elsewhere")
    sidebar.ask("the end")
    assert (sidebar.questions(), other.questions()) == (["a story", "meanwhile", "the end"], ["elsewhere"])


def test_a_killed_process_leaves_what_had_come_and_says_so(sidebar, other, server, dangbu):
    server.replies.append(["Once upon", HANG])
    sidebar.open()
    other.open()
    sidebar.send("ask", value="a story")
    other.until("updateConversation", lambda message: "Once upon" in str(message["turns"]))
    sidebar.kill()
    sidebar.open()
    [turn] = sidebar.latest("updateConversation")["turns"]
    assert ("Once upon" in turn["html"], "dangbu stopped" in turn["warning"], turn["retry"]) == (True, True, True)
    turn = retry(sidebar)
    assert (turn["html"], turn["warning"], turn["retry"]) == ("<p>Noted.</p>\n", "", False)
    assert (sidebar.questions(), len(server.messages)) == (["a story"], 2)
    sidebar.close()
    assert list(dangbu.state.glob("sidebar.*")) == []


@pytest.mark.parametrize(("language", "waiting"), [("en", "Waiting for the model…"), ("ko", "기다리는 중…")])
def test_a_silent_server_shows_the_wait_and_can_be_stopped_and_asked_again(sidebar, server, language, waiting):
    sidebar.open("--lang", language)
    server.silent = True
    sidebar.send("ask", value="hello")
    status = sidebar.until("updateTurn", lambda message: any(map(str.isdigit, message["turn"]["status"])))
    assert waiting in status["turn"]["status"]
    sidebar.send("stop")
    assert sidebar.until("updateTurn", busy=False)["turn"]["retry"]
    server.silent = False
    assert retry(sidebar)["html"] == "<p>Noted.</p>\n"


def test_a_retry_that_fails_leaves_the_answer_that_there_was(sidebar, server):
    server.replies += [["Once upon a time", HANG], BAD_GATEWAY]
    sidebar.open()
    sidebar.send("ask", value="a story")
    sidebar.until("updateTurn", lambda message: message["turn"]["html"])
    sidebar.send("stop")
    sidebar.until("updateTurn", busy=False)
    turn = retry(sidebar)
    assert (turn["html"], turn["retry"]) == ("<p>Once upon a time</p>\n", True)
    assert "a web page came instead of an answer (502 Bad Gateway)" in turn["warning"]


def test_an_answer_that_broke_a_rule_is_kept_and_flagged_if_no_other_comes(sidebar, server):
    server.replies += ["Sorry, it is Paris.", BAD_GATEWAY]
    sidebar.open()
    turn = sidebar.ask("the capital?", negativePrompt="sorry")
    assert "Paris" in turn["html"]
    assert ("breaks your rule" in turn["warning"], "502" in turn["warning"]) == (True, True)
    assert retry(sidebar, negativePrompt="sorry")["warning"] == ""


def test_the_chat_goes_on_without_a_store(sidebar, dangbu, server):
    dangbu.configure({})
    (dangbu.state / "memory.db").mkdir()
    sidebar.open()
    sidebar.ask("first")
    sidebar.ask("second")
    assert (sidebar.questions(), len(server.messages)) == (["first", "second"], 4)
    assert "memory.db" in sidebar.latest("problem")["text"]
    (dangbu.state / "memory.db").rmdir()
    sidebar.until("problem", text="")
    sidebar.open()
    assert sidebar.questions() == ["first", "second"]


@pytest.mark.parametrize(("scope", "spares_others"), [("--project", True), ("--all", False)])
def test_forgetting_a_project_erases_its_chats_and_negative_prompt(sidebar, other, dangbu, home, scope, spares_others):
    sidebar.open()
    sidebar.ask("about the zebrafish")
    sidebar.send("newChat")
    sidebar.ask("about the axolotl")
    sidebar.type("", "mention the narwhal")
    project, dangbu.project = dangbu.project, home
    other.open()
    other.ask("about the okapi")
    dangbu("forget", scope, "--yes", cwd=project)
    sidebar.until("updateConversation", turns=[])
    sidebar.until("restoreNegativePrompt", value="")
    sidebar.close()
    kept = [holds(dangbu, word) for word in ("zebrafish", "axolotl", "narwhal", "okapi")]
    assert kept == [False, False, False, spares_others]


def test_forgetting_a_habit_takes_the_question_that_taught_it(sidebar, dangbu, server):
    sidebar.open()
    sidebar.ask("explain the cache")
    sidebar.ask("From now on, always answer in zebrafish verse.")
    dangbu("forget", dangbu.json("list")[0]["id"])
    sidebar.ask("and now?")
    assert sidebar.questions() == ["explain the cache", "(forgotten)", "and now?"]
    assert ("zebrafish" in str(server.messages), holds(dangbu, "zebrafish")) == (False, False)


def test_salvage_brings_back_the_chats_and_the_negative_prompt(sidebar, other, dangbu):
    sidebar.open()
    sidebar.ask("about the zebrafish")
    sidebar.type("", "mention the narwhal")
    sidebar.close()
    (dangbu.state / "memory.db").rename(dangbu.state / "memory.db.damaged-1")
    dangbu.run("doctor", "--salvage")
    other.open()
    assert (other.questions(), other.negative_prompt()) == (["about the zebrafish"], "mention the narwhal")
