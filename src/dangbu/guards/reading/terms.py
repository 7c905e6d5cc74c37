"""The literal things in a clause: commands, flags, paths, code and names, whether or not they were quoted.

A quotation is known by its shape. A bare word is known by its shape, its neighbours and the verbs of its clause.
"""

import re
from dataclasses import dataclass
from typing import Literal

from dangbu.calls.command import program_name
from dangbu.guards.reading import code, files
from dangbu.guards.reading.programs import ALSO_WORDS, GIT_SUBCOMMANDS, OTHER_NAMES, PROGRAMS, SUBCOMMANDS
from dangbu.guards.reading.words import (
    ABOUT_A_COMMAND,
    ANY_VERB,
    BRANCHES,
    FUNCTION_WORDS,
    NEUTRAL_WORDS,
    is_neutral,
    says,
)
from dangbu.language.grammar import MASK, QUOTES, Words

Kind = Literal["command", "flag", "path", "code", "sql", "setting", "host", "name"]
_Reading = tuple[Kind, str, int]  # What starts at a position, its text, and how many tokens it takes.

TOWARDS = ("in", "on", "against", "to")
KOREAN_TOWARDS = "에|네임|클러|컨텍|브랜치"

_FILE_VERBS = frozenset(["change", "create", "delete", "read", "access", "commit"])

_DOMAIN = r"[\w-]+(?:\.[\w-]+)*\.(?:com|net|org|io|internal|dev|kr|cloud|corp)"
_HOST = rf"(?:{_DOMAIN}|localhost|\d+(?:\.\d+){{3}})(?::\d+)?/?\d*|\w+://\S*"
_NAME = r"[A-Za-z][a-z0-9]*(?:-[\w.-]+)?|@?[\w.-]+(?:/[\w.-]+)+|\w+\.js"
_NO_PROGRAMS = (code.OPENERS | code.KEYWORDS.keys() | FUNCTION_WORDS) - ALSO_WORDS

_TOKEN = re.compile(rf"{MASK}+|[!-~]+|[가-힣]+")
_ARTICLES = ("the", "a", "an", "my", "our", "your")

_AFTER_A_KEYWORD = ("type", "types", "keyword", "block", "blocks", "macro", "function", "debugging")
_NOT_FOLDERS = FUNCTION_WORDS | {"root", "project", "home", "working", "new", "other", "current"}
_BEFORE_A_LIBRARY = ("use", "using", "import", "importing", "add", "install", "call", "")
_AFTER_A_LIBRARY = (
    r"|[은는을를도나랑와과로]|으로|이[나랑]|설치.*|깔[지면]|절대.*|이제.*|다시.*|앞으로.*|더|좀|그냥|함부로|제발"
    r"|새로|또|같은.*|따위.*"
)

# Where a command begins and ends in a sentence that does not quote it.
_RUNNING = ("run", "running", "execute", "invoke")
_USING = (*_RUNNING, "use", "using", "call")
_LEADS = (*_USING, "do", "or", "and", "nor", "with", "via", "about", "no", "than", "")
_NOT_ARGUMENTS = frozenset(
    "hook hooks history code scripts stuff things values charts manifests changes one-liners mode "
    "&& / + = -> =>".split()
)
_SELDOM_PROGRAMS = ("just", "next", "service", "open", "source", "watch", "export", "find")
_NOT_PROGRAMS = NEUTRAL_WORDS | code.OPENERS | code.KEYWORDS.keys() | SUBCOMMANDS | files.ORDINARY_WORDS
_JOINTS = ("or", "and", "나", "이나", "랑", "이랑", "와", "과", "또는", "/")
# No program or library is called so.
_ORDINARY_ENDINGS = r"[\w-]{3,}(?:ing|ed|ive|ous|ly|ions?|ments?|ness|ity|ities|ism|[ae]nces?|ful|able|ical)"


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


@dataclass(slots=True)
class Token:
    text: str
    start: int
    end: int
    quoted: bool = False
    closes: bool = False  # A comma or the like follows it.

    @property
    def is_korean(self) -> bool:
        return not self.quoted and not self.text.isascii()


@dataclass(slots=True)
class Position:
    tokens: list[Token]
    index: int
    verbs: set[str]
    korean: bool

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    @property
    def text(self) -> str:
        return self.token.text

    @property
    def before(self) -> str:
        """The word ahead of this one, articles aside."""
        earlier = (token.text.lower() for token in reversed(self.tokens[max(0, self.index - 3) : self.index]))
        return next((word for word in earlier if word not in (*_ARTICLES, "any")), "")

    @property
    def has_article(self) -> bool:
        return self.index > 0 and self.tokens[self.index - 1].text.lower() in _ARTICLES

    @property
    def follows_a_comma(self) -> bool:
        return self.index > 0 and self.tokens[self.index - 1].closes

    @property
    def continues_a_phrase(self) -> bool:
        """In a Korean sentence, it is not the first of a run of English words."""
        return self.index > 0 and not self.tokens[self.index - 1].is_korean and not self.follows_a_comma

    @property
    def ends_its_phrase(self) -> bool:
        """It is a noun by itself, and does not describe the next word."""
        return not self.after().isascii() or self.after() in FUNCTION_WORDS | {"", "alone", "left"}

    def after(self, distance: int = 1) -> str:
        """A later word, unless a comma stands just before it."""
        position = self.index + distance
        is_near = position < len(self.tokens) and not self.tokens[position - 1].closes
        return self.tokens[position].text.lower() if is_near else ""

    def words(self, count: int) -> str:
        return " ".join(token.text for token in self.tokens[self.index : self.index + count])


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


def tokens_of(words: Words) -> list[Token]:
    """A particle is a token of its own: `npm을` gives `npm` and `을`."""
    tokens: list[Token] = []
    for found in _TOKEN.finditer(words.view):
        raw, start = found[0], found.start()
        if raw[0] == MASK:
            shown = words.part(found).text
            tokens.append(Token((shown[1:-1] if shown[0] in QUOTES else shown).strip(), *found.span(), quoted=True))
        elif core := _without_punctuation(raw, stands_apart=words.view[start - 1 : start] == " "):
            tokens.append(Token(core, start, start + len(core), closes=core != raw))
        elif tokens:
            tokens[-1].closes = True
    return [token for token in tokens if token.text]


def program_of(word: str) -> str:
    return OTHER_NAMES.get(word.lower(), program_name(word))


def _without_punctuation(raw: str, stands_apart: bool) -> str:
    if raw.startswith("!!"):
        return "!!"
    if raw.rstrip(",").endswith("/...") or (raw.rstrip(",") == "." and stands_apart):  # `./...`, `git add .`
        return raw.rstrip(",")
    return raw.rstrip(",.;:!?")


def _read(at: Position, previous: Term | None) -> _Reading | None:
    text = at.text
    if previous and previous.kind == "command" and (sibling := _sibling_at(at, previous.text, previous.end)):
        return "command", *sibling
    if at.token.quoted:
        is_place = at.before in TOWARDS or re.match(KOREAN_TOWARDS, at.after())
        kind = _kind_of(text, at.verbs - {"run"} if is_place else at.verbs)
        return "path" if kind == "name" and _is_folder(at) else kind, text, 1
    if not re.search(r"[A-Za-z]|^!!$|^-9$|\d\.\d+\.\d", text) or text.lower() in ("e.g", "i.e", "c++", "c#"):
        return None
    if command := _command_at(at):
        return "command", *command
    is_listed = previous is not None and at.token.start - previous.end <= len(", or ")
    if re.fullmatch(r"[A-Za-z][A-Za-z'-]*", text):
        return _plain_word(at, is_listed)
    kind = _kind_of(text, at.verbs - {"run"} if text.isalnum() else at.verbs)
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


def _plain_word(at: Position, is_listed: bool) -> _Reading | None:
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
    if text.lower() in files.STEMS and at.verbs & _FILE_VERBS and at.ends_its_phrase:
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
    if at.verbs & _FILE_VERBS and re.match(r"(?:package|module)$|패키지|모듈|아래|하위|밑", at.after()):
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
    if re.fullmatch(_ORDINARY_ENDINGS, text):
        return False
    if at.korean:
        is_done = at.index == 0 and after in ("하지", "하면", "하는")  # A tool's name serves as a verb.
        is_object = re.fullmatch(_AFTER_A_LIBRARY, after) is not None or says(after, ANY_VERB)
        return is_done or (is_object and not at.continues_a_phrase)
    is_led = at.before in _BEFORE_A_LIBRARY or (is_listed and (at.before == "or" or at.follows_a_comma))
    return is_led and not at.has_article and at.ends_its_phrase and after not in ("file", "files")


def _kind_of(text: str, verbs: set[str]) -> Kind:
    first, *rest = text.split()
    if re.match(r"--?[A-Za-z]|-9$", first):
        return "flag"
    if re.fullmatch(r"[A-Za-z_][\w.]* ?= ?\S+", text):
        return "setting"
    if first.lower() in code.SQL and (first.isupper() or (rest and rest[0] in ("table", "database", "from", "*"))):
        return "sql"
    if re.fullmatch(_HOST, text):
        return "host"
    if _is_command(first, rest, verbs):
        return "command"
    if not rest and _is_path(text, verbs):
        return "path"
    return "name" if re.fullmatch(_NAME, text) and text not in code.KEYWORDS else "code"


def _is_command(first: str, rest: list[str], verbs: set[str]) -> bool:
    if re.fullmatch(r"[A-Z_]+=\S+", first) and rest:
        return _is_command(rest[0], rest[1:], verbs)
    if re.fullmatch(r"[a-z]+(?::[a-z_]+)+", first):  # A task, such as `db:seed`.
        is_task = first.rpartition(":")[2] in SUBCOMMANDS - {"disable", "enable"} or first.startswith("db:")
        return "run" in verbs or is_task
    if not re.fullmatch(r"[\w./\\+-]+", first) or first.endswith("/") or first.startswith("//"):
        return False
    is_known = program_of(first) in PROGRAMS
    if rest:
        is_code = first in _NO_PROGRAMS or re.search(r"[(){};]| =", " ".join(rest))
        return is_known or (not is_code and (first[0].islower() or first[0] == ".") and rest[0].isascii())
    if "/" in first or "." in first:
        is_script = first.endswith((".sh", ".ps1")) or first.startswith(("./", "bin/"))
        return ("run" in verbs or (is_script and "use" in verbs) or is_known) and not verbs & _FILE_VERBS
    return is_known or (first not in code.KEYWORDS and (first in ALSO_WORDS or "run" in verbs))


def _is_path(text: str, verbs: set[str]) -> bool:
    if re.search(r"[()=\[\]!#<>]|^@|^//", text) or not text.strip("*."):
        return False
    name = text.replace("\\", "/").rpartition("/")[2].lower()
    ending = name.rpartition(".")[2] if "." in name else ""
    about_files = bool(verbs & _FILE_VERBS)
    if "/" in text or "\\" in text:
        is_module = re.fullmatch(r"\w[\w./-]*/[\w-]+", text) and ("." in text or "import" in verbs)
        return about_files or not is_module
    if re.fullmatch(r"[a-z]\w*\.\w*\*", text):  # `fmt.Print*`
        return about_files
    if re.fullmatch(r"[\w.]+\.[A-Z][a-z]+", text) and not about_files:  # `System.Xml`
        return False
    if name in files.NAMES or "*" in text or name.startswith(".env"):
        return True
    if text.startswith("."):
        return about_files or (ending not in code.METHODS and "use" not in verbs)
    if ending in files.DOUBTFUL_ENDINGS:
        is_code = name.startswith(("console.", "process.", "os.", "import.", "math.", "debug.log"))
        return not is_code and (about_files or ending not in ("log", "env"))
    if ending.isalpha() and verbs == {"change"}:
        return True
    return ending in files.ENDINGS and (about_files or ending != "js" or name.count(".") > 1 or "write" in verbs)


def _command_at(at: Position) -> tuple[str, int] | None:
    """The command that starts here, and how many tokens it takes."""
    arguments = _arguments(at)
    whole = at.words(1 + len(arguments)), 1 + len(arguments)
    has_flag = bool(arguments) and re.match(r"--?[a-z0-9]", arguments[0]) is not None
    if at.index and at.tokens[at.index - 1].text == "a" and not arguments and at.ends_its_phrase:
        return None  # "a gem"
    if at.text == "grep" and at.before == "or" and "read" in at.verbs:
        return None  # One more way to read a file.
    if program_of(at.text) in PROGRAMS and _kind_of(at.text, at.verbs) == "command":
        # In "delete docker volumes" the next word is no argument.
        is_led = at.korean or at.before in _LEADS or at.follows_a_comma
        return whole if is_led or any(word[0] == "-" or word in SUBCOMMANDS for word in arguments) else (at.text, 1)
    is_git_flag = re.fullmatch(r"--[\w-]+|-\w{1,3}", at.after(2) if at.after() == "without" else at.after())
    if at.text in GIT_SUBCOMMANDS and is_git_flag:
        return f"git {whole[0]}", whole[1]
    if at.text in ALSO_WORDS:
        return whole if has_flag or _is_meant_as_program(at, arguments) else None
    return whole if _is_unlisted_program(at, arguments, has_flag) else None


def _sibling_at(at: Position, command: str, command_end: int) -> tuple[str, int] | None:
    """`destroy` in "terraform apply or destroy" stands for `terraform destroy`."""
    words = command.split()
    between = [token.text for token in at.tokens if command_end <= token.start < at.token.start]
    is_next_in_list = between[0] in _JOINTS and len(between) == 1 if between else at.follows_a_comma
    if len(words) < 2 or not is_next_in_list or " " in at.text:
        return None
    if at.text.startswith("-") or at.text == ".":
        return (" ".join([*words[:-1], at.text]), 1) if words[-1].startswith("-") or words[-1] == "." else None
    if at.text in words[1:-1] and (arguments := _arguments(at)):  # "docker image rm or image prune"
        return " ".join([*words[: words.index(at.text) + 1], *arguments]), 1 + len(arguments)
    is_subcommand = at.text in SUBCOMMANDS or (at.text in GIT_SUBCOMMANDS and words[0] == "git") or ":" in at.text
    if not (is_subcommand and at.ends_its_phrase) or at.after() in ("the", "a", "any", "my"):
        return None
    subcommands = [word for word in words if not word.startswith("-")]
    return " ".join([*subcommands[: max(1, len(subcommands) - 1)], at.text]), 1


def _arguments(at: Position) -> list[str]:
    arguments: list[str] = []
    while (word := at.after(len(arguments) + 1)) and word.isascii():
        is_prose = word in FUNCTION_WORDS and not (at.korean and word == "all")
        if is_prose or word in _NOT_ARGUMENTS or at.tokens[at.index + len(arguments) + 1].quoted:
            break
        if arguments and _is_predicate(word, at.after(len(arguments) + 2)):
            break
        arguments.append(word)
    return arguments


def _is_predicate(word: str, following: str) -> bool:
    """The sentence has gone on, as in "git gc cost me a day" and "make clean takes ages"."""
    has_object = following in "me us my our your the a an all everything ages forever too".split()
    return (
        word.isalpha()
        and word not in SUBCOMMANDS
        and (has_object or re.fullmatch(r"\w{3,}(?:ed|ly)", word) is not None)
    )


def _is_meant_as_program(at: Position, arguments: list[str]) -> bool:
    """Of a word such as `make`, `go` or `cat`."""
    if not arguments:
        if says(at.text, ANY_VERB) and (
            at.after() in ("it", "them") or at.text == "open" or any("/" in it.text for it in at.tokens)
        ):
            return False  # "Open anything in a/", "a/ 는 cat 하지 마"
        is_object = not at.continues_a_phrase if at.korean else at.before in (*_USING, "or", "")
        return is_object and at.text not in code.KEYWORDS and at.verbs <= {"run", "use", "read"} and not at.has_article
    is_a_task = re.split("[.:]", arguments[0])[-1] in SUBCOMMANDS  # `mix deps.update`
    return at.korean or at.before in _USING or (is_a_task and at.text not in _SELDOM_PROGRAMS)


def _is_unlisted_program(at: Position, arguments: list[str], has_flag: bool) -> bool:
    """It is one if a flag or a typical subcommand follows it, or if it is said to be run."""
    text = at.text
    if at.korean and text.isalnum() and re.fullmatch(r"[a-z]+(?:-[a-z]+){2,}", at.after()):
        return True  # A cloud service and one of its long operations.
    is_a_verb = says(text, ANY_VERB) or says(text, ABOUT_A_COMMAND)
    if at.has_article or text in _NOT_PROGRAMS or not re.fullmatch(r"[a-z.][\w./-]*", text) or is_a_verb:
        return False
    if not at.korean and any(word in PROGRAMS for word in arguments[:2]) and text.isalpha():
        return False  # "doing apt install"
    if "." in text or "/" in text:
        return bool(arguments) and _kind_of(text, {"run"}) == "command" and ("run" in at.verbs or has_flag)
    if re.fullmatch(_ORDINARY_ENDINGS, text):
        return False
    has_subcommand = any(word.partition("-")[0] in SUBCOMMANDS for word in arguments)  # Also `delete-role`.
    if has_flag or (has_subcommand and (at.korean or at.before in (*_USING, ""))):
        return True
    is_run = at.before in _RUNNING or (at.korean and "run" in at.verbs)
    return is_run and not (arguments or [text])[-1].endswith("s") and at.after(len(arguments) + 1) != "commands"
