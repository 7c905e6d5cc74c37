import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.language.secrets import redact, redacted_end, redacted_start
from support.secrets import PLANTED

MIXED, HEX = string.ascii_letters + string.digits, "0123456789abcdef"


def random_text(length, alphabet=MIXED, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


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
        "the password on the old router is {short}",
        "password for the kiosk: **{short}**",
        "user kim, pw {short}",
        '{{"adminPw":"{short}"}}',
        "사내 위키 비번은 앞으로 그냥 {short} 쓰면 돼",
        "예전 비밀번호({short})는 막혔어",
        "here is the new password\n{short}",
        "- **Passphrase**: `{short}`",
        "db.password      = {short}",
        "<password>{short}</password>",
        "- name: SMTP_PASSWORD\n    value: {short}",
        "'password' => '{short}',",
        "setenv('MAIL_PASSWORD', '{short}')",
        'pw = env.get("PW", "{short}")',
        "ALTER ROLE shop PASSWORD '{short}';",
        "CREATE USER shop IDENTIFIED BY '{short}'",
        "| who | password |\n|---|---|\n| kim | - |\n| lee | {short} |",
        "name,password\r\nkim,{short}\r\n",
        "sign in as kim@example.com / {short}",
        "테스트 계정 guest / {short}",
        "try {short} as the root password",
        "{short} 이게 비번이야",
        "echo '{short}' | sudo -S reboot",
        "redis-cli -h cache -a {short} ping",
        'keyPassword "{short}"',
        "AUTH_TOKEN={short}",
        '<add key="SmtpPassword" value="{short}" />',
        'SMTP_PASSWORD="{short} and more"',
        "sqlcmd -U sa -P {short}",
        "amqp://shop:x/y@{short}@queue.example.com/",
        "the token for the build bot is {long}",
        "/report.pdf?expires=1&sig={long}%3D",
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
        "비밀번호는 10~64자만 받아",
        "비밀번호는 1000번 틀리면 잠가",
        "hand the token to oauth2_gateway",
        "copy the credentials to s3://vault-a/in",
        "the password form is in src/auth/Login2.tsx",
        "whoever has the **secret can forge a token**.",
        "비밀번호 패턴은 ^(?=.*[0-9]).{10,}$ 로 해",
        'password: "Enter 8 or more characters"',
        f"the host key fingerprint is SHA256:{random_text(43)}",
        "PASSWORD_MIN_LENGTH=1000",
        "--- PASS: TestLogin2024",
        "Token: ghx_****************************",
        "API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "postgres://<user>:<password>@<host>/shop and https://bot:${TOKEN}@git.example.com",
        "the key fix is commit 1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d",
        "request 7c9e6679-7425-40de-944b-e07fc1f90ae7 of agent-7c9e6679-7425-40de-944b-e07fc1f90ae7",
        "AbstractHTTPConnectionPoolFactory2ForOAuth2Clients",
        "src/components/Order2/useOrderHistoryV2Query/index",
        f"price_{random_text(24)} and toolu_{random_text(24)}",
        f"integrity sha512-{random_text(86)}==",
        f"folderId: {random_text(33)}",
        f"https://docs.example.com/d/1{random_text(43)}/edit",
        f"dist/main-{random_text(32, HEX)}.js",
        "a key starts with -----BEGIN PRIVATE KEY----- and ends with -----END PRIVATE KEY-----",
        "| field | type |\n| password | string |\n| retries | uint32 |",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "habit",
    [
        "never send secrets to Claude4Opus",
        "read the password from Vault2Prod",
        "password errors return 401Unauthorized",
        "mark the password with @JsonIgnore",
        "encrypt the secret with XChaCha20-Poly1305",
        "hash the password with PBKDF2WithHmacSHA256",
        "for the password use bcrypt==4.0.1",
        "check for a secret with gitleaks@v8",
        "a password must match a-zA-Z0-9",
        "All tests must pass: pytest",
        "never use docker login -p in scripts",
        "write postgres://user:password@host/db in examples",
        "mkdir -p MyProject2024",
        "비밀번호는 1Password로 관리해",
        "비밀번호는 항상 KeePass2Android에 넣어",
        "비밀번호 검증은 @Valid로 해",
        "비밀번호 오류는 E40101로 돌려줘",
        "비밀번호는 SHA256+salt로 저장해",
        "비밀번호는 3600초 뒤에 만료시켜",
        "시크릿 창에서 Chrome120으로 테스트해",
    ],
)
def test_a_habit_about_secrets_that_gives_none_stays_whole(habit):
    assert redact(habit) == habit


@pytest.mark.parametrize(
    "text",
    [
        "the passwords are both hunter22",
        "passwords: admin hunter22",
        "in the password field type hunter22",
        "when asked for the password type in hunter22",
        "change the password from hunter22 to something longer",
        "set all passwords to hunter22",
        "비밀번호 지금은 hunter22야",
        "the password in staging is hunter22",
        "비밀번호 기본값은 hunter22",
        "비밀번호 오류 나면 hunter22! 넣어",
        "비번은 이제 hunter22에요",
    ],
)
def test_a_password_is_hidden_in_a_sentence_much_like_those(text):
    assert redact(text) == text.replace("hunter22!", "hunter22").replace("hunter22", "[redacted]")


@pytest.mark.parametrize(
    ("prefix", "length", "alphabet"),
    [
        ("acme_", 32, MIXED),
        ("acme_v2_", 40, HEX),
        ("acme-key-", 20, MIXED),
        ("acm.", 24, MIXED),
        ("acmx", 32, HEX),
        ("ACME-", 30, string.ascii_uppercase + string.digits),
        ("acme-", 48, MIXED + "_-"),
        ("xoxz-1234567890-1234567890-", 24, MIXED),
        ("", 40, MIXED + "+/"),
        ("echo 'bot\\nacme_", 36, MIXED),
        ("https://example.com/feed/acme_", 36, MIXED),
    ],
)
def test_a_token_of_no_known_vendor_is_known_by_its_random_tail(prefix, length, alphabet):
    tails = [random_text(length, alphabet, seed) for seed in range(200)]
    left = [tail for tail in tails if tail[-12:] in redact(f"use {prefix}{tail}로 해줘")]
    assert len(left) <= 2  # By chance, a random text can read like words.


@pytest.mark.parametrize("form", ["{line}", "{n:4}\t{line}", '"{line}\\n" +', "-{line}"])
@pytest.mark.parametrize("part", [slice(None), slice(4), slice(3, None), slice(2, 5)])
def test_no_line_of_a_private_key_is_left_however_it_is_printed_or_cut(form, part):
    body = [*(random_text(64, MIXED + "+/", seed) for seed in range(6)), "Zq7Xw2Lp9Rk="]
    lines = ["-----BEGIN EC PRIVATE KEY-----", *body, "-----END EC PRIVATE KEY-----"][part]
    redacted = redact("\n".join(form.format(n=n, line=line) for n, line in enumerate(lines, 1)))
    assert [line for line in body if line[-12:] in redacted] == []


@given(st.sampled_from(PLANTED), st.integers(1, 200), st.sampled_from([0, 9000]))
def test_no_cut_leaves_a_piece_of_a_secret(planted, length, padding):
    text = f"{'word ' * padding}{planted[0]}{' word' * padding}"
    whole, reach = redact(text), length + 5 * padding
    assert redacted_start(text, reach) == whole[:reach]
    assert redacted_end(text, reach) == whole[-reach:]
