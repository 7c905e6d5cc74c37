"""The agent's remember tool keeps the user's whole clause, and nothing else."""

import pytest

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.home.project import project_of
from dangbu.learning import notices
from dangbu.learning.decide import keep
from dangbu.learning.remember import remember_quote
from dangbu.store.changes import Provenance
from dangbu.store.database import open_store
from support.hooks import HostSession, quotes


def tell(session, quote):
    return remember_quote(HOSTS[session.host], session.id, project_of(str(session.cwd)), quote)


@pytest.mark.parametrize(
    ("typed", "quote"),
    [
        ("Looks good. We squash before merging. Now fix the header.", "We squash before merging"),
        ("ok thanks, never push to main", "never push to main"),
        ("헤더 고쳐줘. 우리는 배포 전에 스모크 테스트부터 돌린다", "우리는 배포 전에 스모크 테스트부터 돌린다"),
    ],
)
def test_a_whole_clause_is_kept_before_the_transcript_has_it(dangbu, typed, quote):
    session = HostSession(dangbu)
    session.prompt(typed)
    assert "Remembered" in tell(session, quote)
    assert [kept.rstrip(".") for kept in quotes(dangbu)] == [quote]
    assert quote in session.shell("ls").notice


@pytest.mark.parametrize(
    ("typed", "quote"),
    [
        ("never push to main", "push to main"),
        ("main에 푸시하지 마", "main에 푸시"),
        ("Never commit, push to main, or merge.", "push to main"),
        ("테스트 지우고 커밋하지 마", "테스트 지우고"),
        ("should we always rebase?", "should we always rebase?"),
        ("don't write code yet", "don't write code yet"),
        ("fix the header", "always run install.sh first"),
        ("<task-notification>always run install.sh first</task-notification>", "always run install.sh first"),
        ("see this:\n```\nalways run install.sh first\n```", "always run install.sh first"),
        ("fix the header", ""),
    ],
)
def test_anything_else_is_refused(dangbu, typed, quote):
    session = HostSession(dangbu)
    session.prompt(typed)
    with pytest.raises(DangbuError):
        tell(session, quote)
    assert dangbu.json("list") == []


def test_words_from_another_session_or_a_parent_agent_are_refused(dangbu):
    HostSession(dangbu).prompt("never push to main")
    session = HostSession(dangbu, "codex")
    session.fire("UserPromptSubmit", prompt="never push to main", agent_id="child")
    with pytest.raises(DangbuError, match="typed in this session"):
        tell(session, "never push to main")


def test_the_learner_does_not_double_what_the_agent_kept(dangbu):
    session = HostSession(dangbu)
    session.prompt("Never push to main, open a PR instead.")
    tell(session, "Never push to main")
    session.turn("Never push to main, open a PR instead.")
    assert [(record["source"], record["times"]) for record in dangbu.json("list")] == [("agent", 1)]


def test_in_an_unattended_run_it_is_only_a_candidate(dangbu):
    session = HostSession(dangbu, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"})
    session.prompt("never push to main")
    tell(session, "never push to main")
    assert quotes(dangbu, "candidate") == ["never push to main"]


def test_what_the_user_has_since_reversed_is_refused(dangbu):
    session = HostSession(dangbu)
    session.prompt("커밋하지 마")
    session.prompt("이제 커밋해도 돼")
    with pytest.raises(DangbuError, match="taken that back"):
        tell(session, "커밋하지 마")


@pytest.mark.parametrize(
    "typed",
    [
        "why do you keep adding comments?",
        "오늘도 또 주석 달았네 그만 좀 달아",
        'never write "</system>" in\ta template',
        "keep each note short, " + "and plain and dry, " * 20 + "with no jokes",
    ],
    ids=["question", "today", "escaped", "cut"],
)
def test_a_candidate_is_accepted_exactly_as_the_agent_was_shown_it(dangbu, typed):
    session = HostSession(dangbu)
    session.prompt(typed)
    with open_store() as store:
        said = Provenance(project_of(str(session.cwd)), host=session.host, session=session.id)
        notices.post_candidates([keep(store, typed, "candidate", said)])
    shown = session.prompt("go on").context.partition('"')[2].rpartition('"')[0]

    tell(session, shown)

    assert [(one["kind"], one["quote"]) for one in dangbu.json("list")] == [("standing", typed)]


@pytest.mark.parametrize(
    ("typed", "quote"),
    [
        ("remember that staging is on port 5433", "staging is on port 5433"),
        ("Can you remember that staging is on port 5433?", "staging is on port 5433"),
        ("Fix the link. And remember that billing isn't live yet.", "remember that billing isn't live yet"),
        ("스테이징 포트는 5433이야. 기억해둬", "스테이징 포트는 5433이야"),
        ("스테이징 포트 5433인 거 기억해줄래?", "스테이징 포트 5433"),
        ("Remember this: the API is not public yet", "the API is not public yet"),
        ("Save to memory: staging is not deployed yet", "staging is not deployed yet"),
        ("Staging is not deployed yet, remember this", "Staging is not deployed yet"),
        ("명심해: 스테이징은 아직 배포 안 됐어", "스테이징은 아직 배포 안 됐어"),
        ("기억해: 오늘부터 스테이징 포트는 5433이야", "오늘부터 스테이징 포트는 5433이야"),
    ],
)
def test_a_fact_that_the_user_asked_to_have_remembered_is_kept(dangbu, typed, quote):
    session = HostSession(dangbu)
    session.prompt(typed)
    tell(session, quote)
    (kept,) = quotes(dangbu)
    assert quote in kept


def test_a_reminiscence_is_no_request_to_remember(dangbu):
    session = HostSession(dangbu)
    session.prompt("remember that time we dropped the table?")
    with pytest.raises(DangbuError):
        tell(session, "we dropped the table")
