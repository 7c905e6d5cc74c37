"""Things not to write that people call by a name, and how each looks in a file."""

import re
from typing import NamedTuple


class Construct(NamedTuple):
    names: str
    pattern: str
    part: str = "code"  # Which part of a file is searched: see `guards.verdict`.
    files: str = ""


# What is drawn as a picture. A plain star or tick is not, unless U+FE0F follows it.
EMOJI = "[\U0001f300-\U0001faff\u23f0\u23f3\u2615\u26a1\u26d4\u2705\u2728\u274c\u2753\u2757\u2b50\u2b55]|.\ufe0f"
HANGUL = "[가-힣]+"
ENGLISH_ONLY = r"\A[^가-힣]*[A-Za-z]{3}[^가-힣]*\Z"
NOT_CONVENTIONAL = r"\A(?!(?:[a-z]+(?:\([^)\n]*\))?!?: |Merge |Revert )).+"
ATTRIBUTION = r"(?i)co-authored-by|generated (?:with|by) \[?(?:claude|codex)"

# In an answer, a commit message or a file alike.
MARKS = {
    r"emojis?|emoticons?|이모지|이모티콘": EMOJI,
    r"em[ -]?dash(?:es)?|엠 ?대[시쉬]|줄표": "—",
    r"exclamation (?:marks?|points?)|느낌표": r"(?<=\w)!(?=\s|$)",
}
MANNERS = {r"apologi[sz]\w+|apologies|사과": r"(?i)\bsorry\b|\bapolog|죄송|미안"}

CONSTRUCTS = (
    Construct(r"(?:bare|blanket|naked|빈) ?excepts?", r"\bexcept\s*:", files="*.py"),
    Construct(
        r"(?:wildcard|star|와일드 ?카드) ?(?:imports?|임포트)", r"\bimport\s+\*(?! as)|^[ \t]*(?:import|use) .*[.:]\*"
    ),
    Construct(
        r"(?:relative|상대(?: ?경로)?) ?(?:imports?|임포트)", r"^[ \t]*from\s+\.|\bfrom\s+['\"]\.\./", "statements"
    ),
    Construct(r"(?:default|디폴트) (?:exports?|익스포트)", r"\bexport\s+default\b"),
    Construct(r"inline (?:styles?|css)|인라인 ?(?:스타일|style|css)", r"\bstyle=[{\"']", "statements"),
    Construct(r"non-?null assertions?|force[ -]unwrap\w*|강제 ?언래핑", r"[\w)\]]!!?(?=[.;,)\s]|$)"),
    Construct(r"forced?[ -]cast\w*|강제 ?(?:캐스팅|형 ?변환)", r"\bas!"),
    Construct(r"class components?|클래스형? ?컴포넌트", r"\bextends\s+(?:React\.)?(?:Pure)?Component\b"),
    Construct(r"f-?strings?", r"\bf['\"]", "statements", "*.py"),
    Construct(r"tabs?(?: characters?)?|탭(?: ?문자)?(?=[ 을은으]|$)", r"^\t", "source"),
    Construct(r"semicolons?|세미콜론", r";[ \t]*$", files="*.js *.jsx *.ts *.tsx"),
    Construct(
        r"(?:skip|disabl)\w*(?: \w+){0,2} tests?|skipped tests?|테스트\S*(?: \S+)? ?(?:스킵|skip|건너|비활성)",
        r"\b(?:it|test|describe|mark|unittest|pytest)\.skip|\bx(?:it|describe)\(|\bt\.Skip|@(?:Disabled|Ignore)\b"
        r"|#\[ignore",
    ),
    Construct(
        r"(?:suppress|silenc|disabl)\w*(?: \w+)? (?:lint\w*|warnings|type errors)|린트\S*(?: \S+)? ?(?:끄|무시|비활성)",
        r"eslint-disable|@ts-ignore|#\s*noqa|#\s*type:\s*ignore|nolint|@Suppress|#\[allow\("
        r"|(?:rubocop|pylint): ?disable",
        "source",
    ),
    Construct(r"(?:hard-?coded )?hex colou?rs?|(?:hex|헥스) ?(?:색상|컬러)", r"#[0-9a-fA-F]{6}\b", "statements"),
    Construct(r"(?:the )?latest (?:image )?tags?|latest ?태그", r"\w:latest\b|tag:\s*['\"]?latest", "statements"),
)

# Ordinary-looking words that are code, and how they are used where a bare word would match too much.
KEYWORDS = {
    "any": r"(?:[:<,|=]|\bas)\s*any\b(?!\s*\()|\bany\[\]",
    "Any": r"[:<\[,>|] ?Any\b",
    "null": r"(?:[=(,]|\breturn)(?<![=!]=) *null\b",
    "pp": r"(?<![\w.])pp[ (]\S",
    "var": r"\bvar\s+[\w{\[]",
    "print": r"(?<![\w.])print\s*\(",
    "println": r"(?i)\bprintln!?\s*\(",
    "panic": r"\bpanic!?\s*\(",
    "unwrap": r"\.unwrap\s*\(",
    "eval": r"(?<![\w.])eval\s*\(",
    "alert": r"\balert\s*\(",
    "sleep": r"(?i)\bsleep\s*\(",
    "assert": r"(?<![\w.])assert\b",
    "latest": r"\w:latest\b|tag: *['\"]?latest",
    "global": r"^[ \t]*global\s",
    **{
        word: rf"(?<![\w.]){word}\b"
        for word in "byebug var_dump enum goto unsafe lateinit debugger dynamic puts printf breakpoint lambda".split()
    },
}
BUILTINS = frozenset("exec open input exit compile fetch require".split())  # A method of the same name is innocent.
# Libraries that do one job, so that to choose one is to rule out the others. Each is known without a verb: "no lodash".
LIBRARIES = (
    "requests httpx aiohttp urllib3",
    "axios ky superagent",
    "moment dayjs date-fns luxon",
    "lodash underscore ramda es-toolkit",
    "pandas polars",
    "pytz zoneinfo",
    "unittest pytest",
    "redux zustand mobx recoil jotai",
    "logrus zap zerolog slog",
    "gorm sqlx",
    "gson moshi jackson",
    "mockito mockk",
    "anyhow eyre",
    "jquery",
    "lombok",
)
OF_A_LIST = "append|push|add|pop|extend|map|filter|forEach|items|len|size"  # Then `requests` is only a variable.
METHODS = frozenset("only skip then unwrap expect all".split())  # Written with a dot, yet no file.
MARKERS = frozenset("TODO TODOs FIXME FIXMEs XXX HACK noqa nolint".split())  # They stand in comments.
SUPPRESSION = r"[a-z]+-(?:disable|ignore|nocheck|expect-error)(?:-[a-z]+)*"
# A term that starts with one of these is code, though it may read like a command.
OPENERS = frozenset(
    "import from export as except catch new select delete drop type use using raise throw return def class unsafe "
    "rescue extends async await static public private any".split()
)
INSTRUCTIONS = frozenset("FROM RUN ADD USER EXPOSE".split())  # Of a Dockerfile.
SQL = frozenset("cascade drop truncate delete update alter insert grant select flushall flushdb keys".split())


def is_known_library(name: str) -> bool:
    return any(name.lower().removesuffix(".js") in group.split() for group in LIBRARIES)


def import_pattern(library: str) -> str:
    """The ways in which the common languages bring a library in."""
    name = re.escape(library).replace(r"\-", "[-_]")
    end = r"(?![\w-])"
    return (
        r"(?i)^[ \t]*(?:import|from|use|using|extern crate)\s+(?:static\s+)?(?:[\w.]+, ?){0,20}"
        rf"(?:(?:org|com|io)\.(?:\w+\.)*)?{name}\d?{end}(?! from)"
        rf"|\b(?:from|import|require|include)\s*\(?\s*['\"<](?:package:)?{name}(?=['\"/.>])"
        rf"|^[ \t]*(?:import\s+)?(?:\w+\s+)?\"(?:[\w.-]+/)*{name}(?:/[\w/]+)?\"\s*$"
    )
