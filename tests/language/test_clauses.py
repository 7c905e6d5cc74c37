import pytest

from dangbu.language.clauses import can_be_habit


@pytest.mark.parametrize("quote", ["Never rebase a shared branch.", "로그는 항상 영어로 남겨"])
def test_a_lasting_wish_can_be_a_habit(quote):
    assert can_be_habit(quote)


@pytest.mark.parametrize("quote", ["should we always squash?", "don't tag it yet", "일단 배포하지 마"])
def test_a_question_or_words_for_now_cannot_be_a_habit(quote):
    assert not can_be_habit(quote)
