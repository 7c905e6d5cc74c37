import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.detection.detect import Context, find_corrections, rule_likelihood
from dangbu.detection.traits import category, is_about_role, leans_on_context

REPLY = Context(request="add the export", answer="Done.")


def habits(text, context=REPLY):
    return [finding.quote for finding in find_corrections(text, context) if finding.kind == "standing"]


def kinds(text, context=REPLY):
    return {finding.kind for finding in find_corrections(text, context)}


@pytest.mark.parametrize(
    "text",
    [
        "always use tabs",
        "never pass --no-verify",
        "Never use npm in this repo.",
        "From now on always use npm.",
        "Write commit messages in French going forward",
        "don’t use curl in this project",
        "Don't deploy without asking",
        "we use ruff here, not flake8",
        "앞으로는 항상 npm 말고 pnpm 써",
        "항상 한국어로 답해줘",
        "main에는 절대 푸시하지 마",
        "앞으로커밋메시지는영어로써",
        "우리 레포는 세미콜론 안씀",
        "pip 말고 uv 써",
    ],
)
@pytest.mark.parametrize("context", [REPLY, Context()], ids=["as a reply", "up front"])
def test_a_plain_rule_is_a_habit(text, context):
    assert habits(text, context) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "remember that staging is on port 5433",
        "Please remember: the VPN drops at noon",
        "The staging box has no GPU. Remember that.",
        "releases go out on Tuesdays, remember this",
        "save to memory: invoices are in euros",
        "스테이징 포트는 5433이야. 기억해둬",
        "배포는 화요일에만 한다는 거 기억해 줘",
        "기억해둬: 정산은 원 단위야",
    ],
)
def test_a_request_to_remember_is_a_habit_in_a_message_of_any_length(text):
    assert habits(text) == [text]
    assert habits("The report has many columns.\n" * 20 + text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "remember what we did?",
        "remember that bug we had last week?",
        "Remember the last tab that was open",
        "the form should remember that choice",
        "remember that we skip the docs for now",
        "어제 고친 거 기억해?",
        "그건 캐시 문제였던 걸로 기억해",
        "마지막 탭을 다시 열 수 있게 위치를 기억해 줘",
        "use kubectl to look at the prod logs",
        "use blue, not green",
        "Always center the dialog",
        "never got the mail",
        "always fails on the second run",
        "never touch the schema in this task",
        "버튼은 항상 보이게 해줘",
        "이번 작업에서는 절대 스키마 건드리지 마",
        "항상 두 번째에 실패했어",
        "Build a parser. It reads CSV. It writes JSON. Never drop a line. Add tests.",
    ],
)
def test_what_only_looks_plain_is_no_habit(text):
    assert habits(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "don't touch the migrations folder",
        "ask me before you install anything",
        "commit messages go in English",
        "sudo 쓰지 마",
        "main에 직접 푸시 금지",
        "커밋하기 전에 린터를 돌려",
    ],
)
def test_what_may_be_a_habit_is_a_candidate(text):
    assert [(finding.kind, finding.quote) for finding in find_corrections(text, REPLY)] == [("candidate", text)]


@pytest.mark.parametrize(
    "text",
    [
        "From now on you may use the shell. But:\n1. don't leave this folder\n2. log each command.",
        "Never touch the prod cluster. From now on you can run kubectl.",
        "앞으로 셸은 마음대로 써도 돼. 단:\n1. 이 폴더 밖으로 나가지 마\n2. 명령은 기록해 둬.",
    ],
)
def test_a_permission_is_kept_only_with_its_limits(text):
    assert [finding.quote for finding in find_corrections(text, REPLY)] == [text]


def test_a_permission_whose_limit_is_for_now_is_not_kept():
    found = find_corrections("From now on you can push to any branch. Don't push to main yet.", REPLY)
    assert {finding.kind for finding in found} == {"task"}


@pytest.mark.parametrize(
    "text",
    [
        "no problem",
        "never mind",
        "the modal should never close",
        "the list always comes back empty",
        "should we force push?",
        "Cache the first response. Subsequent calls will be served from Redis",
        "ok now delete the old XML exporter",
        "read src/never/always.py and summarize it",
        "run the billing tests and push",
        "we should document the exporter here",
        "the format we use is in the wiki",
        "화면이 갱신되지 않는다.",
        "이 레포 구조 설명해줘",
        "걱정하지 마",
        "이거 하지 말까?",
        "버튼을 맨 앞으로 옮겨줘",
        "로그인하면 500 에러가 나요",
        "좋아 이제는 잘 되네",
        "",
    ],
)
def test_small_talk_questions_and_product_wishes_are_nothing(text):
    assert kinds(text) == set()


@pytest.mark.parametrize(
    "text",
    [
        "only fix the login file",
        "don't write code yet",
        "never run the migrations for now",
        "no, I meant the other config",
        "why did you remove the cache?",
        "구현 아직 하지 마",
        "로그인 파일만 고쳐",
        "일단 커밋은 절대 하지 마",
        "그게 아니라 정렬을 바꾸라고",
        "방금 거 되돌리고 탭 구분자로 바꿔",
    ],
)
def test_a_limit_or_an_objection_belongs_to_its_task(text):
    assert kinds(text) == {"task"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("revert that, and never edit the lockfile by hand", ["never edit the lockfile by hand"]),
        ("No, always use pnpm, never npm.", ["always use pnpm, never npm."]),
        ("Never use sudo, it breaks permissions, now add the footer.", ["Never use sudo, it breaks permissions"]),
        ("Never use npm. Use pnpm. Now add the footer.", ["Never use npm. Use pnpm."]),
        ("Never push to main. Always write tests.", ["Never push to main.", "Always write tests."]),
        ("skip the docs for now, but never commit secrets", ["never commit secrets"]),
        ("이거 고쳐주고 앞으로는 any 쓰지 마", ["앞으로는 any 쓰지 마"]),
        ("npm은 절대 쓰지 마. pnpm 써. 이제 푸터 추가해줘", ["npm은 절대 쓰지 마. pnpm 써."]),
    ],
)
def test_a_quote_has_its_reason_but_not_the_order_beside_it(text, expected):
    assert habits(text) == expected


@pytest.mark.parametrize(
    ("job", "habit", "limit"),
    [
        ("Add a wishlist.", "Never edit anything in migrations/.", "Don't commit yet."),
        ("찜 기능 추가해줘.", "migrations/ 폴더는 절대 수정하지 마.", "아직 커밋하지 마."),
    ],
)
def test_a_job_a_habit_and_a_limit_in_one_message_stay_apart(job, habit, limit):
    found = find_corrections(f"{job} {habit} {limit}", Context())
    assert [(finding.kind, finding.quote) for finding in found] == [("standing", habit), ("task", limit)]


@pytest.mark.parametrize(
    "text",
    [
        "what does this mean?\n```\nalways run this script first\n```",
        "<pasted_content>always run this script first</pasted_content> 이거 요약해줘",
        "> Always run this script first.\nis that still true?",
        'the banner says "always run this script first" in red',
    ],
)
def test_a_rule_in_someone_elses_words_is_no_habit(text):
    assert not kinds(text) & {"standing", "candidate"}


def test_words_copied_from_the_agents_answer_are_not_the_users():
    text = "Always run the formatter before committing.\nwhere did you read that"
    assert habits(text) == ["Always run the formatter before committing."]
    assert habits(text, Context(answer="Note: **always** run the formatter before committing.")) == []


def test_a_long_specification_is_not_a_pile_of_habits():
    lines = [
        "입력 파일은 UTF-8로 읽는다",
        "빈 줄은 건너뛰어라",
        "결과는 json으로 저장해라",
        "로그는 stderr로 보낸다",
        "cwd",
    ]
    assert habits("변환기를 만들어줘\n" + "".join(f"- {line}\n" for line in lines * 8)) == []


def test_stopping_the_agent_makes_a_correction_likelier():
    [calm] = find_corrections("not that one, the other file", REPLY)
    [stopped] = find_corrections("not that one, the other file", Context("add the export", "Done.", cue="interrupt"))
    assert stopped.score > calm.score
    assert "came right after stopping the agent" in stopped.reasons


def test_reasons_name_the_words_in_the_users_language(monkeypatch):
    assert 'holds from now on ("from now on")' in find_corrections("from now on use uv", REPLY)[0].reasons
    monkeypatch.setenv("DANGBU_LANG", "ko")
    assert '앞으로도 적용됨 ("앞으로")' in find_corrections("앞으로 uv 써", REPLY)[0].reasons


def test_decomposed_hangul_is_read():
    assert habits(unicodedata.normalize("NFD", "앞으로 main에 푸시 금지")) == ["앞으로 main에 푸시 금지"]


def test_a_request_at_the_end_of_a_huge_message_is_found():
    assert habits("The sky is blue. " * 60_000 + "\nRemember: never push to main.") == ["Remember: never push to main."]


def test_habits_rank_above_limits_and_limits_above_requests():
    for ranked in (
        ["never push to main", "don't touch that file yet", "add a footer"],
        ["앞으로 main에 푸시하지 마", "그 파일은 아직 건드리지 마", "푸터 추가해줘"],
    ):
        assert sorted(ranked, key=rule_likelihood, reverse=True) == ranked


@given(
    st.lists(
        st.sampled_from(
            [
                "never use npm",
                "앞으로 커밋하지 마",
                "fix this",
                "you may push",
                "remember that",
                "no",
                ". ",
                ", ",
                "\n",
                " ",
                "```",
                "日本語",
                "?",
            ]
        )
    )
)
def test_quotes_are_verbatim_and_in_order(pieces):
    text, position = "".join(pieces), 0
    for finding in find_corrections(text, REPLY):
        position = text.index(finding.quote, position) + len(finding.quote)
        assert finding.quote.strip()
        assert finding.reasons
        assert 0 <= finding.score <= 1


@pytest.mark.parametrize(
    ("quote", "leans"),
    [
        ("never do that again", True),
        ("don't touch this file", True),
        ("always run it first", True),
        ("그거 쓰지 마", True),
        ("앞으로 이렇게 해", True),
        ("in this repo we use pnpm", False),
        ("never use sudo, it breaks permissions", False),
        ("write tests that fail first", False),
        ("이 프로젝트는 pnpm 써", False),
        ("로그 파일은 지우지 마", False),
    ],
)
def test_a_quote_that_points_needs_its_context(quote, leans):
    assert leans_on_context(quote) is leans


@pytest.mark.parametrize(
    ("quote", "is_role"),
    [
        ("you are the orchestrator, never write code", True),
        ("delegate searches to subagents", True),
        ("너는 리뷰어야", True),
        ("구현은 서브에이전트한테 시켜", True),
        ("you are not allowed to push", False),
        ("give the admin role no delete rights", False),
        ("넌 커밋하지 마", False),
    ],
)
def test_a_habit_about_the_agents_role_is_told_apart(quote, is_role):
    assert is_about_role(quote) is is_role


@pytest.mark.parametrize(
    ("expected", "english", "korean"),
    [
        ("stopped", "why did you stop? keep going", "왜 멈췄어 끝까지 해"),
        ("scope", "I didn't ask for a refactor", "시키지 않은 건 하지 마"),
        ("unverified", "did you actually run it?", "돌려보지도 않고 됐다고 하지 마"),
        ("misunderstood", "I meant the other page", "그게 아니라 목록 화면"),
        ("slow", "this is taking too long", "너무 오래 걸려"),
        ("wrong", "the total is wrong", "합계가 틀렸어"),
        ("ignored", "I told you to use uv", "uv 쓰라고 했잖아"),
        ("other", "no emojis", "이모지 쓰지 마"),
    ],
)
def test_a_correction_is_sorted_by_its_complaint(expected, english, korean):
    assert (category(english), category(korean)) == (expected, expected)


@pytest.mark.parametrize(
    "text",
    [
        "Never use npm. Except in the legacy folder.",
        "From now on commit without asking. Only on feature branches.",
        "Always delete old branches without asking, but never main.",
        "절대 npm 쓰지 마. legacy 폴더는 예외야.",
        "Remember this. Staging is on port 5433.",
        "이거 기억해둬. 우리 서버는 서울 리전이야",
    ],
)
def test_a_habit_comes_with_its_exception_and_with_what_it_points_at(text):
    assert habits(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "절대 경로로 바꿔줘",
        "앞으로 할 일 정리해줘",
        "앞으로 남은 작업 알려줘",
        "앞으로 잘 부탁해",
        "이제부터 리팩토링 시작해",
        "다음부터 진행해줘",
        "마지막으로 선택한 탭을 기억해줘",
        "remember that file you deleted, bring it back",
        "Remember that error from before, it is happening again",
        "Going forward is disabled after step 2.",
    ],
)
def test_the_words_of_a_plain_rule_in_another_sense_pin_nothing(text):
    assert habits(text) == []
