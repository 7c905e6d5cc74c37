import pytest

from dangbu.language.tokens import keywords


@pytest.mark.parametrize(
    "forms", ["deploy deploys deployed deploying", "retry retries retried", "note notes", "배포 배포는 배포했던"]
)
def test_the_forms_of_a_word_are_one_keyword(forms):
    found = keywords(forms)
    assert len(found) == len(forms.split())
    assert len(set(found)) == 1
