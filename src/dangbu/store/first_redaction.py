"""Redaction as release 0.1 did it. The fingerprints of words forgotten then were made after it, so never edit it."""

import re

from dangbu.language.secrets import REDACTED

# What often follows "password" or "token" and is none: an algorithm, a variable, a call, a placeholder.
_HARMLESS = (
    r"(?!(?i:sha|aes|rsa|md|base|utf|argon|pbkdf|[ehr]s|oauth|uuidv?|ed)-?\d{1,5}(?:id)?(?![\w!@#])"
    r"|[$<{\[/]|(?:process|import\.meta|os|self|this|config|settings)\.|[\w.]{1,80}[(\[])"
)
_WORD = r"[!#-&(-+\--:<-_a-~]"  # Printable, without quotes, commas and semicolons.
_VALUE = rf"{_HARMLESS}(?P<secret>(?=[^\s\"'`]{{0,80}}[0-9]){_WORD}{{%d,}}+)"
_LONG_VALUE = rf"{_HARMLESS}(?P<secret>(?=[\w+%=-]{{0,80}}[0-9])[\w+/%=-]{{20,}}+)"
_SECRET_NAME = r"(?:password|passwd|pwd|secret|token|api[_ -]?key|(?:access|private|secret|auth)[_-]?key|credentials?)"
_IS = r"[\"']? {0,3}(?:(?:is|to)\b:?|[:=]|[은는이가을를]) {0,3}[\"'`]?"

# A pattern applies where one of its hints is in the text. One with a `secret` group keeps the text around that.
PATTERNS = (
    (
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w+/=\s\\:,]|-(?!-))*+(?:-----END [A-Z ]+-----)?",
    ),
    (("sk-",), r"\bsk-(?=[\w-]{0,80}[0-9A-Z])[\w-]{20,}"),
    (("k_live_", "k_test_", "_sk_", "whsec_"), r"\b(?:[sr]k_(?:live|test)|(?:live|test)_sk|whsec)_\w{16,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"\b(?:gh[pousr]|github_pat)_\w{20,}"),
    (("glpat-", "pypi-"), r"\b(?:glpat-[\w.-]{20,}|pypi-[\w-]{50,})"),
    (("npm_", "hf_", "gsk_", "xai-"), r"\b(?:npm_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}"),
    (("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (("aiza", "ya29.", "gocspx-"), r"\b(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    (("xox", "xapp-"), r"\b(?:xox[a-z]|xapp)-[\w-]{10,}"),
    (("sg.",), r"\bSG\.[\w-]{16,64}\.[\w-]{16,}"),
    ((":aa",), r"(?<![0-9])[0-9]{8,10}:AA[\w-]{30,}"),
    (("hooks.slack.com", "/api/webhooks/"), r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{20,})"),
    (("eyj",), r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}"),
    (("://",), r"://[^\s:/@]{0,100}:(?P<secret>[^\s/]{1,200})@(?=[\w\[])"),
    (("://",), r"://(?P<secret>[\w-]{20,200})@(?=\w)"),
    (("bearer ",), r"(?i:\bbearer) +(?P<secret>(?=[\w.~+/-]{0,80}[0-9])[\w.~+/-]{12,}=*)"),
    (("authorization",), r"(?i:authorization[\"']?: *[\"']?(?:basic|token|bearer)) +(?P<secret>[\w.~+/-]{8,}=*)"),
    (("authorization",), r"(?i:authorization[\"']?: *[\"']?(?:[a-z-]{1,20} +)?)" + _LONG_VALUE),
    (("cookie:",), r"(?i:cookie): *(?P<secret>[\w-]{1,60}=[!#-&(-~]{8,}+(?:(?<=;) [!#-&(-~]++)*+)"),
    (("curl",), r"\bcurl\b[^\n]{0,200}? (?:-u|--user) +[\"']?[^\s:]{1,100}:(?P<secret>[^\s\"'$]+)"),
    (
        ("mysql", "mariadb"),
        rf"\b(?:mysql|mariadb)\w{{0,8}} [^\n]{{0,200}}?(?<= )-p[\"']?{_HARMLESS}(?P<secret>{_WORD}{{3,}})",
    ),
    (
        ("login ", "sshpass"),
        rf"\b(?:login|sshpass) [^\n]{{0,200}}?(?<= )-p +[\"']?{_HARMLESS}(?P<secret>{_WORD}{{4,}})",
    ),
    (("--pass", "--token", "--api", "--secret"), rf"(?i:--{_SECRET_NAME}) +[\"']?" + _VALUE % 6),
    (("passw", "pwd", "secret", "token", "key", "credential"), rf"(?i:{_SECRET_NAME}){_IS}(?![\d_.]+\b)" + _VALUE % 6),
    (("key", "secret", "token"), rf"(?:[_-](?i:key)|[a-z]Key|(?:SECRET|TOKEN)_[A-Z_]{{1,20}}){_IS}{_LONG_VALUE}"),
    (("passw",), rf"(?i:passw(?:or)?d){_IS}" + _VALUE % 6),
    (("passw",), r"(?i:passw(?:or)?d)[\"']? {0,3}[:=] {0,3}[\"'](?![$<{\[])(?P<secret>[^\s\"']{4,200})[\"']"),
    (("password: ",), r"(?<![\w(,])(?<![(,] )(?i:password): (?P<secret>(?:[A-Z][a-z]{1,20}){3,}+)(?![\w;,<\[])"),
    (
        ("password=", "secret=", "_pass=", "_pw="),
        r"(?:PASSWORD|SECRET|_PASS|_PW)=[\"']?(?![$<{\[]|(?i:true|false)\b)(?P<secret>[!#-&(-~]{4,})",
    ),
    (
        ("비밀번호", "비번", "패스워드", "암호"),
        r"(?:비밀번호|비번|패스워드|암호)[은는이가을를:= ]{1,4}[\"'`]?" + _VALUE % 4,
    ),
    (("토큰", "키", "시크릿"), r"(?:토큰|키|시크릿)[은는이가을를:= ]{1,4}[\"'`]?" + _LONG_VALUE),
)


def redact_as_at_first(text: str) -> str:
    lowered = text.lower()
    for hints, pattern in PATTERNS:
        if any(hint in lowered for hint in hints):
            text = re.sub(pattern, _hide, text, flags=re.ASCII)
    return text


def _hide(match: re.Match[str]) -> str:
    if "secret" not in match.re.groupindex:
        return REDACTED
    start, end = (position - match.start() for position in match.span("secret"))
    return match[0][:start] + REDACTED + match[0][end:]
