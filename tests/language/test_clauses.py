import random

import pytest

from dangbu.language.clauses import (
    LONGEST_SENTENCE,
    can_be_habit,
    is_question,
    read_clauses,
    whole_clauses,
)


def stances(text):
    return [(clause.stance, text[clause.start : clause.end]) for clause in read_clauses(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use ruff, not black.", [("want", "Use ruff"), ("ban", "not black")]),
        ("Instead of black, use ruff", [("ban", "Instead of black"), ("want", "use ruff")]),
        (
            "The cache is warm. You can  skip the build",
            [("state", "The cache is warm"), ("waive", "You can  skip the build")],
        ),
        ("- Rebasing is fine but don't squash", [("allow", "Rebasing is fine"), ("ban", "don't squash")]),
        ("Don’t forget the changelog", [("want", "Don’t forget the changelog")]),
        ("You cannot tag, sign the build, or upload", [("ban", "You cannot tag, sign the build, or upload")]),
        ("I can't reach the server", [("state", "I can't reach the server")]),
        ("btw never edit **vendor** files", [("ban", "never edit **vendor** files")]),
        ("black 말고 ruff 써", [("ban", "black 말고"), ("want", "ruff 써")]),
        ("리베이스는 해도 돼. 스쿼시는 삼가", [("allow", "리베이스는 해도 돼"), ("ban", "스쿼시는 삼가")]),
        ("빌드는 안 돌려도 돼", [("waive", "빌드는 안 돌려도 돼")]),
        ("문서 고치고 배포는 하지 마", [("state", "문서 고치고"), ("ban", "배포는 하지 마")]),
    ],
)
def test_each_clause_has_its_stance_and_its_place_in_the_text(text, expected):
    assert stances(text) == expected


@pytest.mark.parametrize(
    ("text", "durations"),
    [
        ("From now on, sign your commits", ["lasting", "lasting"]),
        ("always lint, but don't tag it yet", ["lasting", "provisional"]),
        ("you can amend this time", ["once"]),
        ("you can amend now", ["now"]),
        ("sign your commits", [""]),
        ("앞으로 커밋에 서명해", ["lasting"]),
        ("아직 태그 달지 마", ["provisional"]),
        ("이번만 건너뛰어도 돼", ["once"]),
    ],
)
def test_a_clause_lasts_as_long_as_it_says_or_else_as_its_sentence(text, durations):
    assert [clause.duration for clause in read_clauses(text)] == durations


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("If the build is green, tag the release", ["if", "if"]),
        ("tag the release, but only on Fridays", ["", "only"]),
        ("check with me before you tag", ["ask first"]),
        ("don't tag, even if it is green", [""]),
        ("빌드가 통과하면 태그 달아줘", ["if"]),
        ("태그 달면 안 돼", [""]),
        ("배포 전에 나한테 물어봐", ["ask first"]),
    ],
)
def test_a_condition_holds_for_its_clause_and_those_after_it(text, conditions):
    assert [clause.condition for clause in read_clauses(text)] == conditions


@pytest.mark.parametrize(
    "sentence", ["ship it?", "should we squash these", "what does the flag do", "지금 배포할까요", "이거 지워도 되나"]
)
def test_a_question_needs_no_mark(sentence):
    assert is_question(sentence)
    assert all(clause.asks for clause in read_clauses(sentence))


@pytest.mark.parametrize(
    "sentence",
    [
        "when you tag, sign it",
        "can you always sign tags",
        "do the docs first",
        "What is left:",
        "하지 말라니까",
        "아니",
    ],
)
def test_a_condition_a_polite_order_or_a_heading_is_no_question(sentence):
    assert not is_question(sentence)
    assert not any(clause.asks for clause in read_clauses(sentence))


@pytest.mark.parametrize("quotation", ['"never mind, don\'t go"', "`하지 마. 금지`", "`a 😀 b`"])
def test_a_quotation_is_kept_and_not_read(quotation):
    (clause,) = read_clauses(f"always print {quotation}")

    assert (clause.stance, clause.negated) == ("want", False)
    assert clause.words.text.endswith(quotation)


@pytest.mark.parametrize("odd", ["\ue000", "\U000f0060npm\U000f0060", "\U000f0041", "\ufffc"])
def test_private_characters_stay_themselves(odd):
    (clause,) = read_clauses(f"never print {odd} or `{odd}`")

    assert clause.words.text == f"print {odd} or `{odd}`"
    assert clause.words.view.count("\ufffc") == len(odd) + 2


@pytest.mark.parametrize(
    ("typed", "quote"),
    [
        ("You can't tag, sign the build, or upload.", "sign the build"),
        ("You cannot tag, sign the build, or upload.", "sign the build"),
        ("It is prohibited to tag, sign the build, upload it.", "sign the build"),
        ("Refrain from tags, signed builds, or uploads.", "signed builds"),
        ("Tagging, signing the build, and uploading are forbidden.", "Tagging"),
        ("Use ruff instead of black, isort, flake8.", "isort"),
        ("No need to tag, sign the build, or upload.", "sign the build"),
        ("태그, 빌드 서명, 업로드는 삼가 주세요", "빌드 서명"),
        ("태그 달고, 빌드 서명하고, 업로드하는 건 자제해", "빌드 서명하고"),
        ("Never ever upload the unsigned build.", "upload the unsigned build"),
        ("서명 없는 빌드 업로드는 하지 마", "서명 없는 빌드 업로드"),
        ("Sign the build with the release key.", "the build"),
        ("오늘은, 서명 없이 올려", "서명 없이 올려"),
    ],
)
def test_a_part_of_a_negated_list_or_of_a_limited_sentence_is_no_quote(typed, quote):
    assert quote in typed
    assert whole_clauses(typed, quote) == ""


@pytest.mark.parametrize(
    ("typed", "quote"),
    [
        ("Looks fine, you cannot upload unsigned builds", "you cannot upload unsigned builds"),
        ("Don't tag, and never upload unsigned builds", "and never upload unsigned builds"),
        ("Use ruff, not black", "Use ruff"),
        ("Instead of black, use ruff", "use ruff"),
        ("black 쓰지 말고, ruff로 정리해", "ruff로 정리해"),
        ("고마워, 서명 없는 업로드는 삼가 줘", "서명 없는 업로드는 삼가 줘"),
    ],
)
def test_a_clause_that_means_the_same_alone_is_a_quote(typed, quote):
    assert whole_clauses(typed, quote) == quote


@pytest.mark.parametrize(
    ("typed", "pointed_at", "quote"),
    [
        (
            "Tag it. But never upload unsigned builds.",
            "never upload unsigned builds",
            "But never upload unsigned builds.",
        ),
        ("Thanks, note that we sign every build", "we sign every build", "note that we sign every build"),
        ("Unless it is a release, skip the signing.", "skip the signing", "Unless it is a release, skip the signing."),
        ("- Sign every\n  build.\n- Tag it.", "- sign every build", "Sign every\n  build."),
        ("참고할 점은 빌드는 항상 서명해야 해", "빌드는 항상 서명해야 해", "참고할 점은 빌드는 항상 서명해야 해"),
    ],
)
def test_a_quote_is_widened_to_whole_clauses_and_their_condition(typed, pointed_at, quote):
    assert whole_clauses(typed, pointed_at) == quote


@pytest.mark.parametrize(
    ("before", "permission", "after"),
    [
        ("", "From now on you may use the shell", ". But:\n1. don't leave this folder\n2. log each command."),
        ("", "You have root access on the box", ". Two conditions:\n\n- back up /etc\n- use apt. It is audited."),
        ("", "Feel free to push", ", but not to main."),
        ("", "You can install packages", ". Ask me about the big ones."),
        ("", "No need to ask before deleting", ". That goes only for build output."),
        ("Never touch the prod cluster. ", "Otherwise you can run kubectl", "."),
        ("", "앞으로 셸은 마음대로 써도 돼", ". 단:\n1. 이 폴더 밖으로 나가지 마\n2. 명령은 기록해 둬."),
        ("", "서버 접근 권한을 줄게", ". 다만 로그는 남겨 줘."),
        ("", "이제 묻지 말고 커밋해", ". 작업 브랜치에서만."),
    ],
)
def test_a_permission_is_quoted_with_its_limits(before, permission, after):
    whole = before + permission + after
    assert whole_clauses(f"Thanks.\n{whole}\n\nNow add the footer.", permission) == whole


def test_a_permission_far_from_its_limits_is_no_quote():
    typed = "You can always use the shell. " + "The report has many columns. " * 30 + "Never leave this folder."
    assert whole_clauses(typed, "You can always use the shell") == ""
    assert whole_clauses(typed, "Never leave this folder") == "Never leave this folder."


@pytest.mark.parametrize("typed", ["You can always use the shell. Add a footer.", "셸은 써도 돼. 푸터 추가해줘."])
def test_a_permission_without_limits_stays_as_it_is(typed):
    permission = typed.partition(". ")[0]
    assert whole_clauses(typed, permission) == permission + "."


@pytest.mark.parametrize("quote", ["Never rebase a shared branch.", "Why tag? Just push.", "로그는 항상 영어로 남겨"])
def test_a_lasting_wish_can_be_a_habit(quote):
    assert can_be_habit(quote)


@pytest.mark.parametrize(
    "quote",
    ["should we always squash?", "don't tag it yet", "skip the docs this time", "일단 배포하지 마", "항상 서명할까"],
)
def test_a_question_or_words_for_now_cannot_be_a_habit(quote):
    assert not can_be_habit(quote)


PIECES = [
    *"never don't can't no not use only if but and or instead of is fine forbidden before yet you can ask me".split(),
    *"하지 마 말고 금지 빼고 전에 물어봐 써 해도 돼 안 만 나머지 고치고 삼가 이제 필요 없어 할까".split(),
    *", ; : . ? ! - — ( ) ` \" ' ** X O ❌ ... a.py src/ x() \\1 😀 \ud83d \ue000 \U000f0041 \ufffc İ".split(),
    *("\n", "\t", "  ", "\n- ", "’t"),
]


def random_texts(count):
    rng = random.Random(7)
    for _ in range(count):
        yield "".join(rng.choice(PIECES) + rng.choice(("", " ", " ", " ")) for _ in range(rng.randrange(24)))


def test_clauses_of_any_text_are_in_order_and_made_of_its_own_characters():
    for text in random_texts(3000):
        clauses = read_clauses(text)

        assert [clause.start for clause in clauses] == sorted(clause.start for clause in clauses), text
        for clause in clauses:
            assert 0 <= clause.start < clause.end <= len(text), text
            for words in (clause.source, clause.words, clause.excepted, clause.verbs_from, clause.sentence):
                assert len(words.text) == len(words.view) == len(words.places), text
                typed = ((char, text[at]) for char, at in zip(words.text, words.places, strict=True) if at >= 0)
                assert all(char == there or (char, there) == ("'", "’") for char, there in typed), text


def test_a_quote_from_any_text_is_verbatim():
    for text in random_texts(500):
        for clause in read_clauses(text):
            assert whole_clauses(text, text[clause.start : clause.end]) in text


@pytest.mark.parametrize("unit", ["never a, ", "a.", "(not ", "가고 ", "`", "and "])
def test_an_endless_sentence_is_not_parsed(unit):
    text = f"push it {unit * 20 * LONGEST_SENTENCE}x"

    assert [clause.stance for clause in read_clauses(text)] == ["state"]
