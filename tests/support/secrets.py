"""One made-up secret of each common kind, as (the text that holds it, the part that must not survive)."""

_BODY = "Zq7Xw2Lp9Rk4Tn6Vb8Md3Hs5Jf1Gc0YaZq7Xw2Lp9Rk4Tn6Vb8Md3Hs5"
_PREFIXES = "sk-ant-api03- sk-proj- sk_live_ ghp_ github_pat_ glpat- npm_ hf_ pypi- AIza xoxb- 123456789:AA".split()
_FORMS = (
    "curl -H 'Authorization: Bearer {}'",
    "curl -u admin:{} localhost",
    "postgres://app:{}@db/shop",
    "AWS_SECRET_ACCESS_KEY={}",
    '{{"apiKey": "{}"}}',
    "--token {}",
    "비밀번호는 {}",
    "https://hooks.slack.com/services/T0/B0/{}",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}",
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
)
PLANTED = [
    *((prefix + _BODY, _BODY[:12]) for prefix in _PREFIXES),
    *((form.format(_BODY), _BODY[:12]) for form in _FORMS),
    ("AKIA" + "Q7XW2LP9RK4TN6VB", "Q7XW2LP9"),
    ("DB_PASSWORD=opensesame", "opensesame"),
]
