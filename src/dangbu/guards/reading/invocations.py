"""Where a command begins and ends in a sentence that does not quote it."""

import re

from dangbu.guards.reading.position import Position
from dangbu.guards.reading.shapes import kind_of, program_of
from dangbu.guards.words import code, files
from dangbu.guards.words.grammar import (
    ABOUT_A_COMMAND,
    ANY_VERB,
    FUNCTION_WORDS,
    NEUTRAL_WORDS,
    ORDINARY_ENDINGS,
    says,
)
from dangbu.guards.words.programs import ALSO_WORDS, GIT_SUBCOMMANDS, PROGRAMS, SUBCOMMANDS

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


def command_at(at: Position) -> tuple[str, int] | None:
    """The command that starts here, and how many tokens it takes."""
    arguments = _arguments(at)
    whole = at.words(1 + len(arguments)), 1 + len(arguments)
    has_flag = bool(arguments) and re.match(r"--?[a-z0-9]", arguments[0]) is not None
    if at.index and at.tokens[at.index - 1].text == "a" and not arguments and at.ends_its_phrase:
        return None  # "a gem"
    if at.text == "grep" and at.before == "or" and "read" in at.verbs:
        return None  # One more way to read a file.
    if program_of(at.text) in PROGRAMS and kind_of(at.text, at.verbs) == "command":
        # In "delete docker volumes" the next word is no argument.
        is_led = at.korean or at.before in _LEADS or at.follows_a_comma
        return whole if is_led or any(word[0] == "-" or word in SUBCOMMANDS for word in arguments) else (at.text, 1)
    is_git_flag = re.fullmatch(r"--[\w-]+|-\w{1,3}", at.after(2) if at.after() == "without" else at.after())
    if at.text in GIT_SUBCOMMANDS and is_git_flag:
        return f"git {whole[0]}", whole[1]
    if at.text in ALSO_WORDS:
        return whole if has_flag or _is_meant_as_program(at, arguments) else None
    return whole if _is_unlisted_program(at, arguments, has_flag) else None


def sibling_at(at: Position, command: str, command_end: int) -> tuple[str, int] | None:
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
        return bool(arguments) and kind_of(text, {"run"}) == "command" and ("run" in at.verbs or has_flag)
    if re.fullmatch(ORDINARY_ENDINGS, text):
        return False
    has_subcommand = any(word.partition("-")[0] in SUBCOMMANDS for word in arguments)  # Also `delete-role`.
    if has_flag or (has_subcommand and (at.korean or at.before in (*_USING, ""))):
        return True
    is_run = at.before in _RUNNING or (at.korean and "run" in at.verbs)
    return is_run and not (arguments or [text])[-1].endswith("s") and at.after(len(arguments) + 1) != "commands"
