"""The literal things in a clause: commands, flags, paths, code and names, whether or not they were quoted."""

import re
from dataclasses import dataclass
from typing import Literal

from dangbu.calls.command import program_name
from dangbu.guards.reading.clause import HIDDEN, QUOTES, reveal, says
from dangbu.guards.words import code, files
from dangbu.guards.words.grammar import BRANCHES, FOLDER, FUNCTION_WORDS, NEUTRAL_WORDS, VERBS
from dangbu.guards.words.programs import ALSO_WORDS, GIT_SUBCOMMANDS, OTHER_NAMES, PROGRAMS, SUBCOMMANDS

Kind = Literal["command", "flag", "path", "code", "sql", "setting", "host", "name"]

_TOKEN = re.compile(rf"{HIDDEN}+|[!-~]+|[가-힣]+")
_HOST = r"(?:\w+://)?(?:[\w-]+(?:\.[\w-]+)*\.(?:com|net|org|io|internal|dev|kr|cloud|corp)|localhost|\d+(?:\.\d+){3})(?::\d+)?/?|\w+://\S+"
_ORDINARY = r"\w{3,}(?:ing|ed|ive|ous|ly|ions?|ments?|ness|ity|ities|ism|[ae]nces?|ful|able|ical)"
_FILE_VERBS = frozenset(["change", "create", "delete", "read", "access", "commit"])
_LEADS_TO_A_COMMAND = ("run", "running", "use", "using", "do", "call", "execute", "or", "and", "nor", "with", "via", "")
_NOT_ARGUMENTS = ("hook", "hooks", "history", "code", "scripts", "cli")
_AFTER_A_KEYWORD = ("type", "types", "keyword", "block", "blocks", "macro", "function", "debugging")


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
class Term:
    kind: Kind
    text: str
    start: int = 0
    end: int = 0
    before: str = ""  # The word ahead of it, articles aside, and the one behind it.
    after: str = ""
    quoted: bool = False

    @property
    def is_bare_program(self) -> bool:
        return self.kind == "command" and " " not in self.text


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text):
        raw = found[0]
        if re.match(HIDDEN, raw):
            shown = reveal(raw)
            tokens.append(Token((shown[1:-1] if shown[0] in QUOTES else shown).strip(), *found.span(), quoted=True))
            continue
        core = raw if raw == "." or raw.endswith("/...") else raw.rstrip(",.;:!?") or raw.rstrip(",;:")
        core = "!!" if raw.startswith("!!") else core
        if core.strip(",;:") and not (raw == "." and text[found.start() - 1 : found.start()] != " "):
            tokens.append(Token(core, found.start(), found.start() + len(core), closes=core != raw))
        elif tokens:
            tokens[-1].closes = True
    return [token for token in tokens if token.text]


def terms_in(text: str, verbs: set[str]) -> list[Term]:
    tokens, terms, index = tokens_of(text), list[Term](), 0
    while index < len(tokens):
        reader = _Position(tokens, index, verbs, not text.isascii() and says(text, "[가-힣]"))
        kind, length = reader.read(terms[-1] if terms else None)
        if kind:
            span = tokens[index : index + length]
            words = reader.sibling or " ".join(token.text for token in span)
            terms.append(
                Term(kind, words, span[0].start, span[-1].end, reader.before, reader.word(length), span[0].quoted)
            )
        index += length
    return terms


def kind_of(text: str, verbs: set[str]) -> Kind:
    """Of a quotation or a single word."""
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
    is_name = re.fullmatch(r"@?[A-Za-z][a-z0-9]*(?:[/-][\w.-]+)*|[\w.-]+(?:/[\w.-]+)+|\w+\.js", text)
    return "name" if is_name and text not in code.KEYWORDS and not re.fullmatch(r"@[\w-]+", text) else "code"


def _is_command(first: str, rest: list[str], verbs: set[str]) -> bool:
    program = OTHER_NAMES.get(first.lower(), program_name(first))
    if re.fullmatch(r"[A-Z_]+=\S+", first) and rest:
        return _is_command(rest[0], rest[1:], verbs)
    if not re.fullmatch(r"[\w./\\+-]+", first) or first.endswith("/"):
        return False
    if rest:
        is_code = first in code.OPENERS or first in code.KEYWORDS or re.search(r"[(){};]| =", " ".join(rest))
        return program in PROGRAMS or (not is_code and (first[0].islower() or first[0] == ".") and rest[0].isascii())
    if "/" in first or "." in first:
        is_script = first.endswith((".sh", ".ps1")) or first.startswith(("./", "bin/"))
        return ("run" in verbs or (is_script and "use" in verbs) or program in PROGRAMS) and not verbs & _FILE_VERBS
    return program in PROGRAMS or (first not in code.KEYWORDS and (program in ALSO_WORDS or "run" in verbs))


def _is_path(text: str, verbs: set[str]) -> bool:
    if re.search(r"[()=\[\]!#<>]|^@", text) or not text.strip("*."):
        return False
    name = text.replace("\\", "/").rpartition("/")[2].lower()
    ending = name.rpartition(".")[2] if "." in name else ""
    about_files = bool(verbs & _FILE_VERBS)
    if "/" in text or "\\" in text:
        is_module = not name.endswith(("*", f".{ending}")) and name and text[0] not in "./~" and "." in text
        return about_files or not (is_module or (name.isalpha() and "import" in verbs and text[0].isalpha()))
    if name in files.NAMES or "*" in text or name.startswith(".env"):
        return True
    if text.startswith("."):
        return ending not in ("only", "skip", "then", "unwrap") and (about_files or "use" not in verbs)
    if ending in files.DOUBTFUL_ENDINGS:
        is_code = name.startswith(("console.", "process.", "os.", "import.", "math."))
        return not is_code and (about_files or ending not in ("log", "env"))
    return ending in files.ENDINGS and (about_files or ending != "js" or "write" in verbs)


class _Position:
    """One place in a clause, with the words around it."""

    def __init__(self, tokens: list[Token], index: int, verbs: set[str], korean: bool) -> None:
        self.tokens, self.index, self.verbs, self.korean = tokens, index, verbs, korean
        self.token = tokens[index]
        self.sibling = ""
        earlier = [token.text.lower() for token in tokens[max(0, index - 3) : index]]
        self.has_article = earlier[-1:] in (["the"], ["a"], ["an"], ["my"], ["our"], ["your"])
        self.before = next(
            (word for word in reversed(earlier) if word not in ("the", "a", "an", "any", "our", "my")), ""
        )

    def word(self, ahead: int) -> str:
        position = self.index + ahead
        is_near = position < len(self.tokens) and not self.tokens[position - 1].closes
        return self.tokens[position].text.lower() if is_near else ""

    def read(self, previous: Term | None) -> tuple[Kind | None, int]:
        """The kind of the term that starts here, and how many tokens it has."""
        token = self.token
        if token.is_korean:
            return None, 1
        if previous and (sibling := self._sibling_of(previous)):
            self.sibling = sibling
            return "command", 1
        if token.quoted:
            is_place = self.before in ("in", "on", "against", "to") or re.match(
                "에|네임|클러|컨텍|브랜치", self.word(1)
            )
            kind = kind_of(token.text, self.verbs - {"run"} if is_place else self.verbs)
            return ("path" if kind == "name" and self._names_a_folder() else kind), 1
        if not re.search(r"[A-Za-z]|^!!$|^-9$|\d\.\d+\.\d", token.text) or token.text.lower() in ("e.g", "i.e"):
            return None, 1
        if length := self._command_length():
            return "command", length
        if token.text.replace("'", "").replace("-", "").isalpha() and token.text[0] != "-":
            return self._plain_word()
        kind = kind_of(token.text, self.verbs - {"run"} if token.text.isalnum() else self.verbs)
        return (kind if kind != "name" or "/" in token.text or self._is_object() else None), 1

    def _sibling_of(self, previous: Term) -> str:
        """`destroy` in "terraform apply or destroy" stands for `terraform destroy`."""
        words, text = previous.text.split(), self.token.text
        between = [token.text for token in self.tokens if previous.end <= token.start < self.token.start]
        joined = between in (["or"], ["and"], ["나"], ["이나"], ["랑"], ["이랑"], ["와"], ["과"], ["또는"], ["/"])
        if previous.kind != "command" or len(words) < 2 or not (joined or not between) or " " in text:
            return ""
        if not between and not self.tokens[self.index - 1].closes:
            return ""
        if text.startswith("-") or text == ".":
            return " ".join([*words[:-1], text]) if words[-1].startswith("-") or words[-1] == "." else ""
        is_subcommand = text in SUBCOMMANDS or (text in GIT_SUBCOMMANDS and words[0] == "git")
        if not is_subcommand or (
            self.word(1).isascii() and self.word(1) not in ("", "or", "and", "on", "in", "against")
        ):
            return ""
        subcommands = [word for word in words if not word.startswith("-")]
        return " ".join([*subcommands[: max(1, len(subcommands) - 1)], text])

    def _arguments(self) -> int:
        """How many of the next tokens could be this program's arguments."""
        count = 0
        while (word := self.word(count + 1)) and word.isascii() and not self.tokens[self.index + count + 1].quoted:
            is_subcommand = count == 0 and word in ("run", "exec")
            if (word in FUNCTION_WORDS and not is_subcommand) or word in _NOT_ARGUMENTS or word in ("&&", "/", "+"):
                break
            count += 1
        return count

    def _command_length(self) -> int:
        text, count = self.token.text, self._arguments()
        program = OTHER_NAMES.get(text.lower(), text.lower() if text.isalpha() else program_name(text))
        arguments = [self.word(ahead + 1) for ahead in range(count)]
        has_flag = bool(arguments) and re.match(r"--?[a-z0-9]", arguments[0]) is not None
        is_led = self.korean or self.before in _LEADS_TO_A_COMMAND or self.tokens[self.index - 1].closes
        if program in PROGRAMS and kind_of(text, self.verbs) == "command":
            return 1 + count if is_led or any(word[0] == "-" or word in SUBCOMMANDS for word in arguments) else 1
        if text in GIT_SUBCOMMANDS and has_flag:
            self.sibling = " ".join(
                ["git", *(token.text for token in self.tokens[self.index : self.index + count + 1])]
            )
            return 1 + count
        if text.lower() in NEUTRAL_WORDS - ALSO_WORDS or not re.fullmatch(r"[a-z.][\w./-]*", text):
            return 0
        if text in ALSO_WORDS:
            is_alone = not count and text not in code.KEYWORDS and self._is_object() and self.verbs <= {"run", "use"}
            is_run = count and (self.korean or self.before in ("run", "running", "use", "using"))
            return 1 + count if has_flag or is_alone or is_run or SUBCOMMANDS.intersection(arguments[:1]) else 0
        return 1 + count if self._is_unlisted_program(arguments, has_flag) else 0

    def _is_unlisted_program(self, arguments: list[str], has_flag: bool) -> bool:
        text = self.token.text
        if self.has_article or re.fullmatch(_ORDINARY, text) or says(text, "|".join(VERBS.values())):
            return False
        if "." in text or "/" in text:
            return bool(arguments) and kind_of(text, {"run"}) == "command" and ("run" in self.verbs or has_flag)
        if text in code.OPENERS or text in code.KEYWORDS or text in SUBCOMMANDS or text in files.ORDINARY_WORDS:
            return False
        if has_flag or (
            SUBCOMMANDS.intersection(arguments) and (self.korean or self.before in _LEADS_TO_A_COMMAND[:4])
        ):
            return text not in ("force", "hard", "direct")
        is_run = "run" in self.verbs and (self.korean or self.before in ("run", "running", "execute", "invoke"))
        is_plural = (arguments or [text])[-1].endswith("s") or self.word(len(arguments) + 1) == "commands"
        return is_run and not is_plural and not says(text, "prod|production|staging|dev|db|ci|e2e|lint|test")

    def _plain_word(self) -> tuple[Kind | None, int]:
        text, following = self.token.text, self.word(1)
        if text.isupper() and text.lower() in code.SQL:
            length = 1
            while self.word(length).isalpha() and self.tokens[self.index + length].text.isupper():
                length += 1
            return "sql", length
        if text.lower() in files.NAMES or self._names_a_folder():
            return "path", 1
        if text in code.KEYWORDS:
            stands_alone = not following.isascii() or following in (*FUNCTION_WORDS, *_AFTER_A_KEYWORD, "")
            is_verb = self.index == 0 and following in ("the", "a", "my", "any", "or", "anything", "it")
            return (
                "code"
                if stands_alone and not is_verb and not self.has_article or following in _AFTER_A_KEYWORD
                else None
            ), 1
        if text in code.MARKERS or (re.search("[a-z][A-Z]", text) and text.lower() not in files.ORDINARY_WORDS):
            return (None if says(text, "|".join(files.LANGUAGES)) or text.endswith("PRs") else "code"), 1
        return ("name" if self._is_object() else None), 1

    def _names_a_folder(self) -> bool:
        text = self.token.text
        if not self.verbs & (_FILE_VERBS | {"write"}) and "use" not in self.verbs:
            return False
        if re.match(r"folder|director|dir$|폴더|디렉", self.word(1)) or (
            says(self.word(1), FOLDER) and self.verbs & _FILE_VERBS
        ):
            return text.lower() not in FUNCTION_WORDS | {
                "root",
                "project",
                "home",
                "working",
                "new",
                "other",
                "current",
            }
        stands_alone = self.word(1) in FUNCTION_WORDS or not self.word(1).isascii() or self.word(1) in ("", "alone")
        is_folder = self.token.quoted or text in files.FOLDERS
        return is_folder and stands_alone and bool(self.verbs & {"change", "read", "access"})

    def _is_object(self) -> bool:
        """A lone name that is used or imported: a library or a tool."""
        text, following = self.token.text.lower(), self.word(1)
        is_named = says(following, "librar(?:y|ies)|package|module|crate|라이브러리|패키지|모듈")
        if (
            text in NEUTRAL_WORDS
            or text in files.ORDINARY_WORDS
            or says(text, f"{BRANCHES}|{'|'.join(VERBS.values())}")
        ):
            return False
        if is_named or re.fullmatch(_ORDINARY, text):
            return is_named
        if self.korean:
            is_phrase = (
                self.index and not self.tokens[self.index - 1].is_korean and not self.tokens[self.index - 1].closes
            )
            return (
                not is_phrase
                and re.fullmatch(
                    r"|[은는을를도나랑와과]|이[나랑]|(?:쓰|써|사용|추가|설치|임포트|import|절대).*", following
                )
                is not None
            )
        leads = ("use", "using", "import", "importing", "add", "install", "or", "")
        is_listed = self.before in leads or self.tokens[self.index - 1].closes
        return is_listed and not self.has_article and (following in FUNCTION_WORDS or not following)
