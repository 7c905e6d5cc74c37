"""Things not to write that people call by a name, and how each looks in a file."""

from typing import NamedTuple


class Construct(NamedTuple):
    names: str
    pattern: str
    part: str = "code"  # Which part of a file is searched: see `guards.texts`.
    files: str = ""


# What is drawn as a picture. A plain star or tick is not, unless U+FE0F follows it.
EMOJI = "[\U0001f300-\U0001faff\u23f0\u23f3\u2615\u26a1\u26d4\u2705\u2728\u274c\u2753\u2757\u2b50\u2b55]|.\ufe0f"
HANGUL = "[가-힣]+"
ENGLISH_ONLY = r"\A[^가-힣]*[A-Za-z]{3}[^가-힣]*\Z"
NOT_CONVENTIONAL = r"\A(?!(?:[a-z]+(?:\([^)\n]*\))?!?: |Merge |Revert )).+"
TRAILER = r"(?i)[a-z-]+-by(?::.*)?"  # Of a commit message.
ATTRIBUTION_NAMES = (
    r"(?:(?:ai|claude(?: code)?|as an?) )?(?:co-?author\w*(?:-by)?|attribution|서명|공동 ?(?:작성자|저자))"
)
ATTRIBUTION = r"(?i)co-authored-by|generated (?:with|by) \[?(?:claude|codex)"

_INJECTED = r"@Autowired\s+(?:@.*\s+)?[^(\n]+$"  # On a field, and not on a constructor.
_SKIPPED = (
    r"\b(?:it|test|describe|mark|unittest|pytest)\.skip|\bx(?:it|describe)\(|\bt\.Skip|@(?:Disabled|Ignore)\b|#\[ignore"
)

# In an answer, a commit message or a file alike.
MARKS = {
    r"emojis?|emoticons?|이모지|이모티콘": EMOJI,
    r"em[ -]?dash(?:es)?|엠 ?대[시쉬]|줄표": "—",
    r"exclamation (?:marks?|points?)|느낌표": r"(?<=\w)!(?=\s|$)",
    r"apologi[sz]\w+|apologies|사과": r"(?i)\bsorry\b|\bapolog|죄송|미안",
}
LANGUAGE_NAMES = {"ko": r"korean|한국어|한글|한국말|우리말", "en": r"english|영어|영문"}

CONSTRUCTS = (
    Construct(r"(?:bare|blanket|naked|빈) ?excepts?|except 단독", r"\bexcept\s*:", files="*.py"),
    Construct(
        r"(?:wildcard|star|와일드 ?카드) ?(?:imports?|임포트)", r"\bimport\s+\*(?! as)|^[ \t]*(?:import|use) .*[.:]\*"
    ),
    Construct(
        r"(?:relative|상대(?: ?경로)?) ?(?:imports?|임포트)", r"^[ \t]*from\s+\.|\bfrom\s+['\"]\.\./", "statements"
    ),
    Construct(r"(?:default|디폴트) (?:exports?|익스포트)", r"\bexport\s+default\b"),
    Construct(r"inline (?:styles?|css)|인라인 ?(?:스타일|style|css)", r"\bstyle=[{\"']", "statements"),
    Construct(r"non-?null assertions?|force[ -]unwrap\w*|강제 ?언래핑", r"[\w)\]]!!?(?=[.;,)\s]|$)"),
    Construct(r"(?:empty|빈) catch", r"\bcatch\s*(?:\([^)]*\)\s*)?\{\s*\}", "source"),
    Construct(r"class components?|클래스형? ?컴포넌트", r"\bextends\s+(?:React\.)?(?:Pure)?Component\b"),
    Construct(r"(?:skip|disabl)\w* (?:failing )?tests?|테스트[를에]? ?(?:스킵|skip|비활성화)", _SKIPPED),
    Construct(r"field injection|필드 ?주입", _INJECTED),
    Construct(r"setters?|세터", r"@Setter\b|\bvoid set[A-Z]\w*\(", files="*.java"),
    Construct(
        r"(?:barrel|배럴) ?(?:files?|exports?|파일)", r"^export (?:\*|\{[^}]*\}) from", files="index.ts index.js"
    ),
    Construct(r"commonjs", r"(?<![\w.])require\(|\bmodule\.exports\b", files="*.js *.jsx *.mjs *.ts *.tsx"),
    Construct(
        r"(?:disabl|suppress)\w* eslint(?: rules| warnings)?|eslint ?(?:규칙 )?비활성화", "eslint-disable", "source"
    ),
    Construct(r"type: ?ignore", r"#\s*type:\s*ignore", "source"),
)
# A way of working that has one other, so that to ask for it is to ban that.
OPPOSITES = {
    r"named exports?|(?:named|네임드) ?(?:export|익스포트)": "default exports",
    r"absolute imports?|절대 ?경로 ?(?:import|임포트)": "relative imports",
    r"function(?:al)? components?|함수형? ?컴포넌트": "class components",
    r"constructor injection|생성자 ?주입": "field injection",
    r"(?:work (?:on|in) |create )?(?:a )?feature branch(?:es)?": "commit to main or master",
    r"(?:all )?changes (?:must )?go through (?:an? )?(?:pull requests?|prs?)": "push to main or master",
}

_RESERVED = "assert byebug enum goto unsafe lateinit debugger puts breakpoint nonlocal try catch else let interface"
# Ordinary-looking words that are code, and how they are used where a bare word would match too much.
KEYWORDS = {
    "any": r"(?:[:<,|=]|\bas)\s*any\b(?!\s*\()|\bany\[\]",
    "Any": r"[:<\[,>|] ?Any\b",
    "null": r"(?:[=(,]|\breturn)(?<![=!]=) *null\b",
    "var": r"\bvar\s+[\w{\[]",
    "println": r"(?i)\bprintln!?\s*\(",
    "panic": r"\bpanic!?\s*\(",
    "unwrap": r"\.unwrap\s*\(",
    "alert": r"\balert\s*\(",
    "xfail": r"\bxfail\b",
    "sleep": r"(?i)\bsleep\s*\(",
    **dict.fromkeys(("skip", ".skip"), _SKIPPED),
    "@Autowired": _INJECTED,
    "global": r"^[ \t]*global\s",
    "type": r"\btype\s+\w+\s*=\s*\{",  # What an interface could be.
    **{word: rf"(?<![\w.]){word}\s*\(" for word in ("print", "eval")},
    **{word: rf"(?<![\w.]){word}\b" for word in _RESERVED.split()},
}
# Libraries that do one job, so that to choose one is to rule out the others. Each is known without a verb: "no lodash".
LIBRARIES = (
    "requests httpx aiohttp urllib3, axios ky superagent, moment dayjs date-fns luxon, pandas polars, pytz zoneinfo, "
    "lodash underscore ramda es-toolkit, unittest pytest, redux zustand mobx recoil jotai, logrus zap zerolog slog, "
    "gorm sqlx, gson moshi jackson, mockito mockk, anyhow eyre, jquery, lombok"
).split(", ")
MARKERS = frozenset("TODO TODOs FIXME FIXMEs XXX HACK noqa nolint".split())  # They stand in comments.
# A term that starts with one of these is code, though it may read like a command.
OPENERS = frozenset(
    "if guard import from export as except catch new select delete drop type use using raise throw return def class "
    "unsafe rescue extends async await static public private any".split()
)
SQL = frozenset("cascade drop truncate delete update alter insert grant select flushall flushdb keys".split())


def is_known_library(name: str) -> bool:
    return any(name.lower().removesuffix(".js") in group.split() for group in LIBRARIES)
