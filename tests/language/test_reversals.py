import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.language.reversals import asks_to_forget, repeats, reverses


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("커밋하지 마", "이제 커밋해도 돼"),
        ("커밋하지마", "이제커밋해도돼"),
        ("main에 직접 푸시 금지", "앞으로는 main에 직접 푸시해도 됩니다"),
        ("migrations 폴더는 건드리지 마", "테스트 통과했네. 이제 migrations 폴더 수정해도 돼"),
        ("아직 구현하지 마", "좋아 구현해줘"),
        ("항상 탭 써", "아까 말은 취소, 스페이스로 가자"),
        ("답변은 영어로 해", "이제부터 답변은 한국어로 해줘"),
        ("npm 말고 pnpm 써", "pnpm 말고 npm 써"),
        ("항상 주석 달아줘", "이제 주석 안 달아도 돼"),
        ("항상 주석 달아줘", "앞으로 주석 달지 마"),
        ("주석 달지 마", "앞으로는 주석 달아줘"),
        ("lodash 쓰지 마", "이제 lodash 써도 돼"),
        ("always use tabs", "scratch that, spaces from here on"),
        ("always indent with tabs", "Scratch that. Spaces."),
        ("don't commit", "you can commit now"),
        ("don't commit yet", "ok, go ahead and commit"),
        ("never use lodash", "lodash is fine now"),
        ("never use lodash", "lodash is fine after all"),
        ("main에 직접 푸시 금지", "main 푸시 금지는 해제할게"),
        ("don't touch the migrations folder", "Tests pass. You can edit the migrations directory from now on."),
        ("use pnpm, not npm", "use npm instead of pnpm"),
        ("always use pnpm", "we switched to bun"),
        ("always run the linter", "you don't need to run the linter anymore"),
        ("always add docstrings", "from now on, don't add docstrings"),
        ("never add docstrings", "always add docstrings"),
        ("never force push, it rewrites history", "I changed my mind, you can force push"),
        ("write commit messages in Korean", "write commit messages in English from now on"),
    ],
)
def test_later_words_lift_a_rule(earlier, later):
    assert reverses(later, earlier)


@pytest.mark.parametrize(
    ("ban", "wish", "again"),
    [
        *(
            (ban, "going forward, use yarn", "never use yarn")
            for ban in ("you can't use yarn", "You cannot use yarn.", "yarn is forbidden", "we no longer use yarn")
        ),
        *(
            (ban, "이제부터 yarn 써", "yarn 쓰지 마")
            for ban in ("yarn 사용은 삼가 주세요", "yarn은 자제해", "yarn 사용 불가", "yarn 쓰면 안 돼")
        ),
    ],
)
def test_a_ban_in_any_words_is_ended_by_a_wish_and_repeated_by_a_ban(ban, wish, again):
    assert reverses(wish, ban)
    assert not repeats(wish, ban)
    assert repeats(again, ban)
    assert not reverses(again, ban)


@pytest.mark.parametrize(
    ("rule", "leave", "waiver"),
    [
        ("always ask before merging", "you can merge now", "no need to ask before merging anymore"),
        ("머지 전에 물어봐", "이제 머지해도 돼", "이제 머지 전에 안 물어봐도 돼"),
    ],
)
def test_leave_that_a_rule_asks_for_does_not_end_it(rule, leave, waiver):
    assert not reverses(leave, rule)
    assert reverses(waiver, rule)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Don't push until I say so", "ok push it"),
        ("Don't touch the schema file", "go ahead and edit the schema file now"),
        ("푸시하지 마", "이제 푸시해"),
        ("내가 말할 때까지 푸시하지 마", "푸시해줘"),
    ],
)
def test_an_order_ends_a_limit_on_the_same_task_but_not_a_habit(earlier, later):
    assert reverses(later, earlier, same_task=True)
    assert not reverses(later, earlier)


def test_an_order_does_not_end_never_even_in_the_same_task():
    assert not reverses("now force push", "never force push", same_task=True)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("never force push", "force push it"),
        ("never force push", "now force push"),
        ("never force push", "go ahead and force push"),
        ("never force push", "you can force push this once"),
        ("never force push", "you can push now"),
        ("never force push", "should we force push?"),
        ("never force push", "is it ok to force push now"),
        ("never force push", "the wiki says you can force push now"),
        ("never force push", "it's not ok to force push now"),
        ("never force push", "never force push"),
        ("never commit to main", "you can commit to feature branches now"),
        ("never commit without asking", "you can commit now"),
        ("don't commit and don't push", "you can commit now"),
        ("always run the tests", "don't run the tests"),
        ("always run the tests", "no need to run the tests for now"),
        ("always run the tests", "don't forget to run the tests from now on"),
        ("always use pnpm", "never use npm"),
        ("always use pnpm", "I can't use pnpm now"),
        ("only use npm in scripts", "from now on use npm in scripts"),
        ("npm은 scripts에서만 써", "앞으로 scripts에서 npm 써"),
        ("never use lodash", "you can use lodash now, but only for tests"),
        ("write commit messages in English", "from now on answer in Korean"),
        ("always use tabs", "scratch that, make the button blue"),
        ("always use tabs", "the parser chokes on spaces now"),
        ("커밋하지 마", "커밋해줘"),
        ("배포하지 마", "배포 가능한지 봐줘"),
        ("배포하지 마", "이제 배포해도 되는지 알려줘"),
        ("빌드하지 마", "이제 빌드는 괜찮아"),
        ("항상 빌드해", "이제 빌드는 안 돼"),
        ("커밋하지 마", "이번만 커밋해도 돼"),
        ("커밋하지 마", "커밋해도 돼?"),
        ("커밋하지 마", "이제 푸시해도 돼"),
        ("커밋하지 마", "이제 커밋 안 해도 돼"),
        ("절대 강제 푸시하지 마", "이제 푸시해도 돼"),
        ("허락 없이 커밋하지 마", "이제 커밋해도 돼"),
        ("항상 테스트 돌려", "오늘은 테스트 안 돌려도 돼"),
        ("커밋 메시지는 영어로", "앞으로 답변은 한국어로"),
        ("", ""),
    ],
)
def test_an_exception_a_question_or_another_subject_lifts_nothing(earlier, later):
    assert not reverses(later, earlier)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("never use npm", "I told you, don't use npm"),
        ("never use npm", "don't use npm, it breaks the lockfile"),
        ("use pnpm, not npm", "use pnpm instead of npm"),
        ("use pnpm, not npm", "stop using npm"),
        ("use ruff and mypy", "use mypy and use ruff"),
        ("don't touch the vendor folder", "Never edit the vendor directory!"),
        ("always run the tests before committing", "remember to run tests before you commit"),
        ("주석 달지 마", "주석 달지 말라고 했잖아"),
        ("커밋 메시지는 한글로 써줘", "앞으로 커밋 메시지 한국어로 써"),
        ("main에 푸시 금지", "main에 절대 푸시하지 마"),
        ("main에 푸시 금지", "또 말하는데 main에 푸시하지 마"),
        ("never push to main", "how many times: never push to main"),
    ],
)
def test_the_same_habit_in_other_words_is_a_repeat(earlier, later):
    assert repeats(later, earlier)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("never use npm", "always use npm"),
        ("never use npm", "never use npm or yarn"),
        ("never force push", "never push"),
        ("use pnpm, not npm", "use npm, not pnpm"),
        ("use pnpm, not npm", "use yarn, not npm"),
        ("lint before testing", "test before linting"),
        ("keep lines under 80 columns", "keep lines under 120 columns"),
        ("don't commit", "don't commit yet"),
        ("use tabs in Go, use spaces in YAML", "use spaces in Go, use tabs in YAML"),
        ("주석 달지 마", "주석 달아줘"),
        ("커밋 메시지는 한글로", "PR 설명은 한글로"),
    ],
)
def test_a_habit_that_differs_in_one_point_is_no_repeat(earlier, later):
    assert not repeats(later, earlier)


def test_habits_made_of_overlapping_words_stay_apart():
    words = "cache queue router schema token worker 배포 결제 주문 캐시 알림 정산".split()
    picks = random.Random(1).sample(list(itertools.combinations(words, 8)), 60)
    habits = ["always " + " ".join(pick) for pick in picks]
    assert not any(repeats(*pair) or reverses(*pair) for pair in itertools.permutations(habits, 2))


@given(st.lists(st.sampled_from("never always use npm pnpm not , you can now 커밋 하지 마 해도 돼 말고 이제".split())))
def test_any_text_repeats_itself(words):
    text = " ".join(words)
    assert repeats(text, text)


@pytest.mark.parametrize(
    "text",
    [
        "don't remember that",
        "No, don’t remember that. Now fix the build",
        "forget that rule",
        "please forget what I just said",
        "that's not a rule",
        "방금 거 기억하지 마",
        "방금거기억하지마",
        "아 그건 기억 안 해도 돼",
        "그 규칙은 잊어줘",
    ],
)
def test_asking_to_forget_is_understood(text):
    assert asks_to_forget(text)


@pytest.mark.parametrize(
    "text",
    [
        "don't forget to run the tests",
        "I don't remember that",
        "don't remember that password in the browser",
        "forget that file and look at the other one",
        "the login form should not remember this",
        "잊지 말고 테스트 돌려",
        "로그인 정보는 기억하지 마",
        "그거 잊어버렸어",
        "방금 거 기억해",
        "",
    ],
)
def test_other_talk_of_memory_forgets_nothing(text):
    assert not asks_to_forget(text)
