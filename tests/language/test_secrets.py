import pytest

from dangbu.language.secrets import redact
from support.secrets import PLANTED


@pytest.mark.parametrize(("text", "secret"), PLANTED)
def test_each_kind_of_secret_goes_and_the_words_around_it_stay(text, secret):
    redacted = redact(f"여기 {text}을 써줘")

    assert secret not in redacted
    assert (redacted[:3], redacted[-4:]) == ("여기 ", "을 써줘")
    assert redact(redacted) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "max_tokens: 100000",
        "token = read_token(v2)",
        "api_key=$OPENAI_KEY_2",
        "password: str",
        "the secret is out",
        "git@example.com:shop/api.git and http://localhost:8080/a@b",
        "pip install scikit-learn task-runner-for-the-whole-team",
        "commit 1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d",
        "비밀번호 8자 이상으로 검사해줘",
        "암호화는 AES256으로 해",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text
