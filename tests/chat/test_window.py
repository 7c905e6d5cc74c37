import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.chat.brain import Passage
from dangbu.chat.conversation import ChatQuestion, Conversation, Listener
from dangbu.chat.history import ChatTurn
from dangbu.chat.prompt import SystemPrompt, Window, fit
from dangbu.home.config import Config
from dangbu.home.errors import DangbuError
from dangbu.home.project import project_of
from dangbu.models.discovery import discover
from dangbu.skills.library import Skills
from dangbu.store.changes import remember
from dangbu.store.database import open_store
from support.local_server import LocalServer, count_tokens

SKILL = "You are a ship's cook. 항상 뱃사람처럼 말한다."


def ask(conversation, mock, text, **choices):
    attempt = conversation.ask(ChatQuestion(text, **choices), Listener())
    attempt.answer(discover(Config(), mock.url).choose())
    return attempt.turn


@pytest.fixture
def conversation(project):
    Skills(str(project), Config()).create("cook", SKILL)
    return Conversation(str(project))


@pytest.mark.parametrize(
    ("limit", "question", "answer"),
    [
        ("Plan this week's meals, but leave out peanuts.", "What about day {}?", "Boil the rice slowly. " * 70),
        ("이번 주 식단 짜줘. 땅콩은 빼고.", "{}일째는 뭐 먹지?", "밥은 천천히 뜸을 들입니다. " * 20),
    ],
    ids=["en", "ko"],
)
def test_in_a_long_chat_we_drop_old_turns_and_say_so(conversation, limit, question, answer):
    with LocalServer("ollama", window=4096) as mock:
        for text in (limit, *map(question.format, range(16))):
            mock.replies.append(answer)
            turn = ask(conversation, mock, text, skill="cook", negative="sorry")
    assert mock.overflows == 0
    assert all(SKILL in request["messages"][0]["content"] for request in mock.requests)
    assert mock.system.endswith('Never say "sorry".')
    assert limit in mock.messages[1]["content"]
    assert "recall" not in mock.messages[1]["content"]
    assert [message["content"] for message in mock.messages[-3:]] == [question.format(14), answer, question.format(15)]
    assert "4,096-token window, earlier turns summarised" in turn.notices[-1]


@pytest.mark.parametrize("kind", ["ollama", "llama-server"])
def test_when_our_estimate_was_too_low_the_prompt_is_fitted_again(conversation, kind):
    conversation.turns += [ChatTurn(f"{number}번 질문", "가나다라마바사아자차" * 20) for number in range(12)]
    with LocalServer(kind, window=2048) as mock:
        turn = ask(conversation, mock, "이어서 해줘", skill="cook")
    assert mock.overflows
    assert count_tokens(mock.messages) < 2048
    assert (turn.answer, SKILL in mock.system) == ("Noted.", True)


def test_a_skill_that_alone_does_not_fit_is_not_cut(conversation, project):
    Skills(str(project), Config()).create("long", "Be thorough. " * 300)
    with LocalServer("ollama", window=512) as mock:
        with pytest.raises(DangbuError, match=r"skill and the negative prompt alone need .* window is 512"):
            ask(conversation, mock, "hello", skill="long")
        with pytest.raises(DangbuError, match="The question"):
            ask(conversation, mock, "why " * 600)
    assert mock.requests == []


def test_the_skill_is_read_afresh_for_each_question(conversation, project):
    with LocalServer() as mock:
        ask(conversation, mock, "hello", skill="cook")
        (project / ".agents/skills/cook.md").write_text("You are a baker.")
        ask(conversation, mock, "hello", skill="cook")
    assert mock.system.endswith("You are a baker.")


def test_habits_take_15_percent_at_most_and_those_that_bear_on_the_question_come_first(conversation, project):
    with open_store() as store, store.transaction():
        for quote in ("weigh flour in grams", *(f"keep module {number} free of globals" for number in range(200))):
            remember(store, quote, project_of(str(project)))
    with LocalServer() as mock:
        turn = ask(conversation, mock, "how much flour?")
    habits = mock.system[mock.system.index("# [User Habits]") :]
    assert 4096 * 0.1 < Window().cost(habits) <= 4096 * 0.15
    assert "weigh flour in grams" in habits
    assert "habits left out" in turn.notices[-1]


texts = st.builds(str.__mul__, st.sampled_from(["word ", "한글 ", "{1:2}\n"]), st.integers(1, 300))


@given(
    st.integers(300, 5000), texts, st.lists(texts, max_size=8), st.lists(st.builds(ChatTurn, texts, texts), max_size=8)
)
def test_any_request_fits_whole_in_strict_turns_or_is_refused(size, skill, extras, history):
    passages = [Passage(f"/{number}.md", f"{number}.md", 1, "", text) for number, text in enumerate(extras)]
    wanted, window = SystemPrompt("en", skill, ["no tables"], extras, passages), Window(size)
    if window.cost(skill) > size - 150:
        return
    messages = fit(wanted, history, "why?", window).messages
    assert window.total(messages) < size
    assert skill in messages[0]["content"]
    assert messages[0]["content"].endswith("no tables")
    assert messages[-1]["content"].endswith("why?")
    roles = [message["role"] for message in messages]
    assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]
