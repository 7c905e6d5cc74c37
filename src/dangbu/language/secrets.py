"""Redaction of credentials, before any text is stored, summarised, quoted or sent."""

import re

REDACTED = "[redacted]"

_VALUE = r"(?P<secret>(?=[^\s\"'`]{0,80}[0-9])[!#-&(-+\--:<-_a-~]{%d,}+)"
_SECRET_NAME = r"(?:password|passwd|pwd|secret|token|api[_ -]?key|(?:access|private|secret|auth)[_-]?key|credentials?)"

# Each pattern is compiled only when one of its lower-case hints is in the text: hooks cannot afford them all.
# A pattern with a `secret` group keeps the text around that group.
_PATTERNS: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w+/=\s\\:,]|-(?!-))*+(?:-----END [A-Z ]+-----)?",
    ),
    (("sk-",), r"\bsk-(?=[\w-]{0,80}[0-9A-Z])[\w-]{20,}"),
    (("k_live_", "k_test_", "whsec_"), r"\b(?:[sr]k_(?:live|test)|whsec)_\w{16,}"),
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
    (("bearer ",), r"(?i:\bbearer) +(?P<secret>(?=[\w.~+/-]{0,80}[0-9])[\w.~+/-]{12,}=*)"),
    (("authorization",), r"(?i:authorization[\"']?: *[\"']?(?:basic|token|bearer)) +(?P<secret>[\w.~+/-]{8,}=*)"),
    (("curl",), r"\bcurl\b[^\n]{0,200}? (?:-u|--user) +[\"']?[^\s:]{1,100}:(?P<secret>[^\s\"'$]+)"),
    (("--pass", "--token", "--api", "--secret"), rf"(?i:--{_SECRET_NAME}) +[\"']?" + _VALUE % 6),
    (
        ("passw", "pwd", "secret", "token", "key", "credential"),
        rf"(?i:{_SECRET_NAME})[\"']? {{0,3}}(?:[:=]|is |[은는]) {{0,3}}[\"'`]?"
        rf"(?![$<{{\[/]|[\w.]{{1,80}}[(\[]|[\d_.]+\b)" + _VALUE % 6,
    ),
    (("passw",), r"(?i:passw(?:or)?d)[\"']? {0,3}[:=] {0,3}[\"'](?![$<{\[])(?P<secret>[^\s\"']{4,200})[\"']"),
    (("password=", "secret="), r"(?:PASSWORD|SECRET)=(?![$<{\[\"'])(?P<secret>[!-~]{4,})"),
    (
        ("비밀번호", "비번", "패스워드", "암호", "토큰", "키"),
        r"(?:비밀번호|비번|패스워드|암호)[은는:= ]{1,4}[\"'`]?" + _VALUE % 4,
    ),
    (("토큰", "키"), r"(?:토큰|키)[은는:= ]{1,4}[\"'`]?(?P<secret>(?=[\w-]{0,80}[0-9])[\w-]{20,})"),
)


def redact(text: str) -> str:
    lowered = text.lower()
    for hints, pattern in _PATTERNS:
        if any(hint in lowered for hint in hints):
            # ASCII word boundaries, so that a key is found with a Korean particle attached.
            text = re.sub(pattern, _hide, text, flags=re.ASCII)
    return text


def _hide(match: re.Match[str]) -> str:
    if "secret" not in match.re.groupindex:
        return REDACTED
    start, end = (position - match.start() for position in match.span("secret"))
    return match[0][:start] + REDACTED + match[0][end:]
