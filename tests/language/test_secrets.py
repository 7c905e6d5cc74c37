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
    "form",
    [
        "DB_PASS={short}",
        "MAPS_KEY={long}",
        "SECRET_KEY_BASE={long}",
        "/v1/list?serviceKey={long}",
        "AccountKey={long};",
        "live_sk_{long}",
        "Authorization: ShopAK {long}",
        "Cookie: theme=darkblue; sessionid={long}",
        "https://{long}@git.example.com",
        "mysql -u root -p{short} shop",
        "docker login -u me -p {short}",
        "my api key is: {long}",
        "set the password to {short}",
        "비밀번호가 {short}야",
        "비밀번호를 {short}로 바꿔줘",
        "시크릿은 {long}이야",
    ],
)
def test_a_secret_is_known_by_what_stands_before_it(form):
    text = form.format(short="Q7xhorse!", long="Q7x" + "9f3c" * 7)
    assert "Q7x" not in redact(text)
    assert redact(redact(text)) == redact(text)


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
        "비밀번호는 sha256으로 해시하지 마",
        "암호는 AES-256으로 저장해",
        "the token is base64-encoded",
        "token: process.env.OAUTH2_TOKEN",
        "password: PasswordInputProps;",
        "mysql -u root -p shop && mkdir -p build2024",
        "sort_key=created_at and cacheKey: user1",
        "SKIP_PASS=true",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text
