"""The literal things in a clause: commands, flags, paths, code and names, whether or not they were quoted."""

import re
from dataclasses import dataclass

from dangbu.guards.reading.invocations import command_at, sibling_at
from dangbu.guards.reading.position import Position, tokens_of
from dangbu.guards.reading.shapes import FILE_VERBS, Kind, kind_of
from dangbu.guards.words import code, files
from dangbu.guards.words.grammar import (
    ANY_VERB,
    BRANCHES,
    FUNCTION_WORDS,
    NEUTRAL_WORDS,
    ORDINARY_ENDINGS,
    is_neutral,
    says,
)
from dangbu.guards.words.programs import SUBCOMMANDS
from dangbu.language.grammar import Words

Reading = tuple[Kind, str, int]  # What starts at a position, its text, and how many tokens it takes.

TOWARDS = ("in", "on", "against", "to")
KOREAN_TOWARDS = "에|네임|클러|컨텍|브랜치"
_AFTER_A_KEYWORD = ("type", "types", "keyword", "block", "blocks", "macro", "function", "debugging")
_NOT_FOLDERS = FUNCTION_WORDS | {"root", "project", "home", "working", "new", "other", "current"}
_BEFORE_A_LIBRARY = ("use", "using", "import", "importing", "add", "install", "call", "")
_AFTER_A_LIBRARY = (
    r"|[은는을를도나랑와과로]|으로|이[나랑]|설치.*|깔[지면]|절대.*|이제.*|다시.*|앞으로.*|더|좀|그냥|함부로|제발"
    r"|새로|또|같은.*|따위.*"
)


@dataclass(slots=True)
class Term:
    kind: Kind
    text: str
    start: int
    end: int
    before: str  # The word ahead of it, articles aside, and the one behind it.
    after: str
    quoted: bool

    @property
    def is_bare_program(self) -> bool:
        return self.kind == "command" and " " not in self.text


def terms_in(words: Words, verbs: set[str], korean: bool) -> list[Term]:
    at, terms = Position(tokens_of(words), 0, verbs, korean), list[Term]()
    while at.index < len(at.tokens):
        length = 1
        if not at.token.is_korean and (reading := _read(at, terms[-1] if terms else None)):
            kind, text, length = reading
            end = at.tokens[at.index + length - 1].end
            terms.append(Term(kind, text, at.token.start, end, at.before, at.after(length), at.token.quoted))
        at.index += length
    return terms


def _read(at: Position, previous: Term | None) -> Reading | None:
    text = at.text
    if previous and previous.kind == "command" and (sibling := sibling_at(at, previous.text, previous.end)):
        return "command", *sibling
    if at.token.quoted:
        is_place = at.before in TOWARDS or re.match(KOREAN_TOWARDS, at.after())
        kind = kind_of(text, at.verbs - {"run"} if is_place else at.verbs)
        return "path" if kind == "name" and _is_folder(at) else kind, text, 1
    if not re.search(r"[A-Za-z]|^!!$|^-9$|\d\.\d+\.\d", text) or text.lower() in ("e.g", "i.e", "c++", "c#"):
        return None
    if command := command_at(at):
        return "command", *command
    is_listed = previous is not None and at.token.start - previous.end <= len(", or ")
    if re.fullmatch(r"[A-Za-z][A-Za-z'-]*", text):
        return _plain_word(at, is_listed)
    kind = kind_of(text, at.verbs - {"run"} if text.isalnum() else at.verbs)
    if kind == "flag" and _has_value(at):
        return kind, at.words(2), 2
    if kind == "path" and re.fullmatch(r"\.(?!env)[a-z]{2,5}", text) and re.match("files|파일", at.after()):
        return kind, f"*{text}", 1
    is_used = at.verbs == {"use"} and (at.before == "use" or at.after().startswith(("쓰", "사용")))
    if kind == "path" and is_used and re.fullmatch(r"[a-z-]+/[a-z-]+", text):
        return "name", text, 1  # A package under its owner's name.
    if kind == "code" and re.fullmatch(r"\w+", text) and _is_folder(at):
        return "path", text, 1
    is_literal = kind != "name" or "/" in text or at.before.startswith("hard")  # "Don't hardcode eu-west-1."
    return (kind, text, 1) if is_literal or _is_library(at, is_listed) else None


def _has_value(flag: Position) -> bool:
    """As in "--profile live", but not in "--force pushes" or "--no-verify again"."""
    value, is_last = flag.after(), not flag.after(2).isascii() or flag.after(2) in FUNCTION_WORDS | {""}
    is_value = re.fullmatch(r"\w[\w./:@-]*", value, re.ASCII) and not is_neutral(value) and not value.endswith("s")
    return bool(is_value) and is_last and re.fullmatch(r"--(?!no-|force)[\w-]+|-[a-z]", flag.text) is not None


def _plain_word(at: Position, is_listed: bool) -> Reading | None:
    text = at.text
    if text.isupper() and text.lower() in code.SQL:
        length = 1
        while at.after(length).isalpha() and at.tokens[at.index + length].text.isupper():
            length += 1
        return "sql", at.words(length), length
    if text in code.INSTRUCTIONS and any(token.text.lower().startswith("dockerfile") for token in at.tokens):
        length = 1 if at.ends_its_phrase else 2
        return "code", at.words(length), length
    if text.lower() in files.NAMES or _is_folder(at):
        return "path", text, 1
    if text.lower() in files.STEMS and at.verbs & FILE_VERBS and at.ends_its_phrase:
        return "path", f"{text}.*", 1
    if _is_ending(at):
        return "path", f"*.{text}", 1
    keyword = text if text in code.KEYWORDS else text.removesuffix("s")
    if keyword in code.KEYWORDS and at.after() in code.KEYWORDS and text != "any":
        return "code", at.words(2), 2  # "lateinit var"
    if keyword in code.KEYWORDS:
        return ("code", keyword, 1) if _is_keyword(at) else None
    if not text.islower() and code.is_known_library(text):
        return "name", text.lower(), 1
    if re.fullmatch(code.SUPPRESSION, text):
        return "code", text, 1
    if text in code.MARKERS or (
        re.search("[a-z][A-Z]|[A-Z]{3}[a-z]{2}", text) and text.lower() not in files.ORDINARY_WORDS
    ):
        return None if says(text, "|".join(files.LANGUAGES)) else ("code", text, 1)
    return ("name", text, 1) if _is_library(at, is_listed) else None


def _is_keyword(at: Position) -> bool:
    """As `any` is in "no any", but not in "any library", and `print` is not in "print the token"."""
    is_verb = at.index == 0 and at.after() in ("the", "a", "my", "any", "or", "anything", "it")
    return at.after() in _AFTER_A_KEYWORD or (at.ends_its_phrase and not is_verb and not at.has_article)


def _is_ending(at: Position) -> bool:
    """As in "csv files". A language's name has its own, fuller list of endings."""
    if at.text not in files.ENDINGS or says(f"{at.text} {at.after()}", "|".join(files.LANGUAGES | files.KINDS)):
        return False
    return at.text.startswith("tf") or at.text.endswith("proj") or re.match("files?$|파일", at.after()) is not None


def _is_folder(at: Position) -> bool:
    if re.match(r"folder|director|dir$|폴더|디렉", at.after()):
        return at.text.lower() not in _NOT_FOLDERS
    if at.verbs & FILE_VERBS and re.match(r"(?:package|module)$|패키지|모듈|아래|하위|밑", at.after()):
        return at.text.lower() not in _NOT_FOLDERS and not says(at.text, ANY_VERB)
    is_all_in = at.before == "in" and at.tokens[at.index - 2].text == "anything" and at.text not in files.ORDINARY_WORDS
    is_entered = (at.before in ("inside", "under") or is_all_in) and not is_neutral(at.text.lower())
    is_known = at.token.quoted or at.text in files.FOLDERS or is_entered
    return is_known and at.ends_its_phrase and bool(at.verbs & {"change", "delete", "read", "access"})


def _is_library(at: Position, is_listed: bool) -> bool:
    """A lone name that is used or imported. It may as well be a tool."""
    text, after = at.text.lower(), at.after()
    is_an_order = text in SUBCOMMANDS and at.after() == "anything"
    if is_an_order or text in NEUTRAL_WORDS or text in files.ORDINARY_WORDS or says(text, f"{BRANCHES}|{ANY_VERB}"):
        return False
    if at.korean and code.is_known_library(text):
        return True
    if re.fullmatch("librar(?:y|ies)|package|module|crate|imports?|calls|(?:라이브러리|패키지|모듈).*", after):
        return True
    if re.fullmatch(ORDINARY_ENDINGS, text):
        return False
    if at.korean:
        is_done = at.index == 0 and after in ("하지", "하면", "하는")  # A tool's name serves as a verb.
        is_object = re.fullmatch(_AFTER_A_LIBRARY, after) is not None or says(after, ANY_VERB)
        return is_done or (is_object and not at.continues_a_phrase)
    is_led = at.before in _BEFORE_A_LIBRARY or (is_listed and (at.before == "or" or at.follows_a_comma))
    return is_led and not at.has_article and at.ends_its_phrase and after not in ("file", "files")
