""" "Make it a hard rule that…", typed as an ordinary prompt."""

import pytest

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.learning.hard_rules import asks_for_hard_rule, hard_rule_in
from dangbu.learning.remember import remember_quote
from support.hooks import HostSession, files_holding
from support.systems import named

REQUESTS = [
    ("make it a hard rule that we never force push", "we never force push", "don't remember that"),
    ("force push 금지를 강제 규칙으로 해줘", "force push 금지", "방금 거 기억하지 마"),
]


def kept(dangbu):
    return [one["quote"] for one in dangbu.json("list") if one["kind"] != "task"]


def denials(session, command="git push -f"):
    """Of two tries: a habit that is not firm lets the second through."""
    return sum(session.shell(command).specific.get("permissionDecision") == "deny" for _ in range(2))


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("Please make it a hard rule to never force push, thanks", "never force push"),
        ("make it a firm rule not to force push", "not to force push"),
        ("Let's make this a hard rule — no force pushes", "no force pushes"),
        ("Make it a hard rule:\nnever edit vendor/", "never edit vendor/"),
        ("Fix the header. Also make it a hard rule that you don't touch .env.", "you don't touch .env"),
        ("make it a hard rule that tests must pass before committing", "tests must pass before committing"),
        ("make it a hard rule that nobody force pushes, then fix the header", "nobody force pushes"),
        ("make it a hard rule that we never push without asking me", "we never push without asking me"),
        ("don't use npm — make it a hard rule", "don't use npm"),
        ("Never force push and make that a hard rule.", "Never force push"),
        ("Never force push. Make that a hard rule.", "Never force push"),
        ('make "never force push" a hard rule', "never force push"),
        ("New hard rule: use pnpm, not npm", "use pnpm, not npm"),
        ("hard rule: never force push", "never force push"),
        ("강제 푸시 금지를 강제규칙으로 만들어 줘", "강제 푸시 금지"),
        ("force push 하지 마 이거 강제 규칙으로 등록해줘", "force push 하지 마"),
        ("force push 안 하는 걸 강제 규칙으로 해주세요", "force push 안 하는 걸"),
        ("force push는 강제 규칙으로 막아줘", "force push는"),
        (".env 수정 금지는 하드 룰로 하자", ".env 수정 금지"),
        ('"main에 직접 푸시하지 마"를 강제 규칙으로 해줘', "main에 직접 푸시하지 마"),
        ("커밋 전에 테스트 돌리는 걸 강제 규칙으로 해줘", "커밋 전에 테스트 돌리는 걸"),
        ("강제 규칙으로 해줘: force push 금지", "force push 금지"),
    ],
)
def test_the_rule_is_cut_from_its_request(message, words):
    rule = hard_rule_in(message)
    assert (rule.words, rule.is_sure) == (words, True)


@pytest.mark.parametrize(
    "message",
    [
        "should we make it a hard rule that we never force push",
        "I don't want you to make it a hard rule that we never force push",
        "never force push, but don't make that a hard rule",
        'The guide says: "Be careful. Make it a hard rule that we never force push. Thanks."',
        "> make it a hard rule that we never force push",
        "look:\n```\nmake it a hard rule that we never force push\n```",
        "force push 금지를 강제 규칙으로 할까?",
        "force push 금지를 강제 규칙으로 하지 마",
        '"force push 금지를 강제 규칙으로 해줘"라고 치면 어떻게 돼',
    ],
)
def test_a_question_a_negation_a_quotation_and_a_paste_ask_for_nothing(message):
    assert not asks_for_hard_rule(message)
    assert hard_rule_in(message) is None


@pytest.mark.parametrize(
    "message",
    [
        "make it a hard rule that invoices above the limit need approval",
        "make it a hard rule that guests can never delete files in uploads/",
        "make it a hard rule that the app never reads .env",
        "make it a hard rule in eslint that we never use console.log",
        "make it a hard rule that we don't touch tests/ for this task",
        "make it a hard rule that we never force push. Except on my own branches.",
        "if it happens again, make it a hard rule that we never force push",
        "Refactor the parser. Hard rule: don't touch tests/.",
        "The ticket reads:\nmake it a hard rule that we never force push",
        "Make this a hard rule. Never force push.",
        "미성년자 주문 금지를 강제 규칙으로 해줘",
        "사용자는 uploads/ 삭제 금지를 강제 규칙으로 해줘",
        "주문 금액 검증해줘. 강제 규칙으로 해줘",
        "오늘만 force push 금지를 강제 규칙으로 해줘",
        "force push 금지를 AGENTS.md에 강제 규칙으로 추가해줘",
        "예시: force push 금지를 강제 규칙으로 해줘",
        "force push 금지를 강제 규칙으로 해줘 라고 하던데",
    ],
)
def test_what_may_be_meant_otherwise_is_not_sure(message):
    rule = hard_rule_in(message)
    assert rule is None or (rule.words and not rule.is_sure)


@pytest.mark.parametrize(("message", "words", "undo"), REQUESTS)
def test_it_is_firm_at_once_says_what_it_stops_and_can_be_undone(dangbu, message, words, undo):
    session = HostSession(dangbu)

    told = session.prompt(message)

    assert "git push --force" in told.notice
    assert undo in told.notice
    assert words in told.context
    assert denials(session) == 2
    session.prompt(undo)
    assert (kept(dangbu), denials(session)) == ([], 0)
    session.prompt(message)  # Asked for again, it outranks the forgetting.
    assert denials(session) == 2


@pytest.mark.parametrize("host", ["claude-code", "codex"])
@pytest.mark.parametrize(("message", "words", "undo"), REQUESTS)
def test_learning_reads_the_same_message_and_leaves_one_record(dangbu, host, message, words, undo):
    session = HostSession(dangbu, host)
    session.turn(message)
    assert [(one["quote"], one["times"]) for one in dangbu.json("list") if one["kind"] != "task"] == [(words, 1)]
    assert denials(session) == 2


@pytest.mark.parametrize(("message", "words", "undo"), REQUESTS)
def test_undoing_it_spares_the_habit_of_the_message_before(dangbu, message, words, undo):
    session = HostSession(dangbu)
    for text in ("From now on, always use pnpm.", message, undo):
        session.turn(text)
    assert kept(dangbu) == ["From now on, always use pnpm."]


def test_a_habit_that_is_already_kept_is_enforced(dangbu):
    dangbu("remember", "Never force push.")
    session = HostSession(dangbu)
    session.prompt("make it a hard rule that we never force push")
    assert (kept(dangbu), denials(session)) == (["Never force push."], 2)


def test_what_cannot_be_checked_is_advice_and_the_notice_says_how_to_state_it(dangbu):
    told = HostSession(dangbu, "codex").prompt("make it a hard rule that you keep things simple")
    assert "only advice" in told.notice
    assert '`$dangbu forbid "…" --command' in told.notice
    assert kept(dangbu) == ["you keep things simple"]


@pytest.mark.parametrize(
    ("habit", "message"),
    [
        ("From now on, never force push.", "make that a hard rule"),
        ("앞으로 force push 하지 마", "그거 강제 규칙으로 해줘"),
    ],
)
def test_that_is_the_habit_which_was_just_learned(dangbu, habit, message):
    session = HostSession(dangbu)
    session.turn(habit)
    assert habit.rstrip(".") in session.turn("ok").notice

    session.turn(message)

    assert (kept(dangbu), denials(session)) == ([habit], 2)


def test_that_is_the_last_message_if_it_was_one_rule_and_else_nothing(dangbu):
    session = HostSession(dangbu)
    session.prompt("Refunds need a receipt")
    assert "No hard rule was made" in session.prompt("make that a hard rule").notice
    session.prompt("don't force push")
    session.prompt("make that a hard rule")
    assert (kept(dangbu), denials(session)) == (["don't force push"], 2)


def test_a_products_rule_is_not_kept(dangbu):
    told = HostSession(dangbu).prompt("make it a hard rule that guests never delete uploads/")
    assert "No hard rule was made" in told.notice
    assert kept(dangbu) == []


def test_a_script_a_sub_agent_and_a_user_who_turned_learning_off_make_none(dangbu):
    message = REQUESTS[0][0]
    HostSession(dangbu, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}).prompt(message)
    HostSession(dangbu, "codex").fire("UserPromptSubmit", prompt=message, agent_id="child")
    dangbu.configure({"memory": {"capture": False}})
    HostSession(dangbu).prompt(message)
    assert kept(dangbu) == []


@pytest.mark.parametrize(
    ("message", "quote"),
    [
        ("could you make it a hard rule that we never force push?", "we never force push"),
        ("Never force push. I mean that as a hard rule.", "Never force push"),
        ("force push 하지 마. 강제 규칙으로 해줄래?", "force push 하지 마"),
        ("force push 금지를 강제 규칙으로 해줄래?", "force push 금지"),
    ],
)
def test_another_wording_is_left_to_the_agents_tool(dangbu, message, quote):
    session = HostSession(dangbu)
    assert "`firm: true`" in session.prompt(message).context
    assert kept(dangbu) == []

    assert "hard rule" in remember_quote(HOSTS[session.host], session.id, named(session.cwd), quote, firm=True)

    assert "git push --force" in session.shell("ls").notice
    assert denials(session) == 2


def test_the_agent_cannot_make_a_rule_firm_unasked(dangbu):
    session = HostSession(dangbu)
    session.prompt("never force push")
    with pytest.raises(DangbuError, match="did not ask for a hard rule"):
        remember_quote(HOSTS[session.host], session.id, named(session.cwd), "never force push", firm=True)
    assert kept(dangbu) == []


@pytest.mark.parametrize(
    ("earlier", "last", "message"),
    [
        ("never use yarn", "don't touch the migrations folder", "make that a hard rule"),
        ("절대 yarn 쓰지 마", "main에 직접 푸시 금지", "그거 강제 규칙으로 해줘"),
    ],
)
def test_that_is_the_last_rule_though_an_earlier_one_was_just_announced(dangbu, earlier, last, message):
    session = HostSession(dangbu)
    for text in (earlier, last, message):
        session.turn(text)
    assert [one["quote"] for one in dangbu.json("list") if one["stopsCalls"] == "always"] == [last]


def test_an_undo_leaves_the_habit_that_was_there_before(dangbu):
    dangbu("remember", "never use yarn")
    session = HostSession(dangbu)
    session.turn("make it a hard rule: never use yarn")
    assert "still kept" in session.turn("don't remember that").notice
    assert [(one["quote"], one["stopsCalls"]) for one in dangbu.json("list")] == [("never use yarn", "once")]


def test_a_remembered_fact_stops_nothing(dangbu):
    HostSession(dangbu).turn(fact := "Remember that prod runs python, not node.")
    assert [(one["quote"], one["stopsCalls"]) for one in dangbu.json("list")] == [(fact, None)]


@pytest.mark.parametrize(
    "message",
    [
        "password:\nXk29dLq7zP is never allowed. Make that a hard rule.",
        "password:\nXk29dLq7zP 절대 커밋하지 마. 이거 강제 규칙으로 해줘",
    ],
)
def test_a_secret_whose_name_stands_outside_the_rule_is_not_kept(dangbu, message):
    told = HostSession(dangbu).prompt(message)
    assert "Xk29dLq7zP" not in told.notice + told.context
    assert files_holding(dangbu.state, "Xk29dLq7zP") == []
