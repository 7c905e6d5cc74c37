"""What a quotation or a single word is, by its shape and by the verbs of its clause."""

import re
from typing import Literal

from dangbu.calls.command import program_name
from dangbu.guards.words import code, files
from dangbu.guards.words.grammar import FUNCTION_WORDS
from dangbu.guards.words.programs import ALSO_WORDS, OTHER_NAMES, PROGRAMS, SUBCOMMANDS

Kind = Literal["command", "flag", "path", "code", "sql", "setting", "host", "name"]

FILE_VERBS = frozenset(["change", "create", "delete", "read", "access", "commit"])

_DOMAIN = r"[\w-]+(?:\.[\w-]+)*\.(?:com|net|org|io|internal|dev|kr|cloud|corp)"
_HOST = rf"(?:{_DOMAIN}|localhost|\d+(?:\.\d+){{3}})(?::\d+)?/?\d*|\w+://\S*"
_NAME = r"[A-Za-z][a-z0-9]*(?:-[\w.-]+)?|@?[\w.-]+(?:/[\w.-]+)+|\w+\.js"
_NO_PROGRAMS = (code.OPENERS | code.KEYWORDS.keys() | FUNCTION_WORDS) - ALSO_WORDS


def kind_of(text: str, verbs: set[str]) -> Kind:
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


def program_of(word: str) -> str:
    return OTHER_NAMES.get(word.lower(), program_name(word))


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
        return ("run" in verbs or (is_script and "use" in verbs) or is_known) and not verbs & FILE_VERBS
    return is_known or (first not in code.KEYWORDS and (first in ALSO_WORDS or "run" in verbs))


def _is_path(text: str, verbs: set[str]) -> bool:
    if re.search(r"[()=\[\]!#<>]|^@|^//", text) or not text.strip("*."):
        return False
    name = text.replace("\\", "/").rpartition("/")[2].lower()
    ending = name.rpartition(".")[2] if "." in name else ""
    about_files = bool(verbs & FILE_VERBS)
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
