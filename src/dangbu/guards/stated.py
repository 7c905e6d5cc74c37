"""A check as data: what a user states with the options of `forbid`, and what a model writes.

It has a list of texts under each option's name; `dangbu forbid --help` and docs/reference.md say what they mean. What
is stored and exported is this form, never the patterns that are made of it.
"""

import re
from collections.abc import Mapping, Sequence

from dangbu.calls.command import program_name
from dangbu.guards.guard import CHANGES, Guard
from dangbu.guards.reading.literals import literal_pattern, pattern_of
from dangbu.home.locale import tr

Check = Mapping[str, Sequence[str]]

_COMMANDS, _TEXTS, _MESSAGES = ("command", "match"), ("content", "regex"), ("message", "message-form")
OPTIONS = (*_COMMANDS, "branch", "first", "path", "act", *_TEXTS, "name", *_MESSAGES, "in", "except")
REGEXES = ("regex", "name", *_MESSAGES)
ACTS = {"change": CHANGES} | {act: (act,) for act in (*CHANGES, "read", "commit")}
FILE_PARTS = {"code": "code", "code-and-strings": "statements", "comments": "comments"}
MESSAGE_PARTS = ("commit", "pr")

_NEEDS = {"branch": _COMMANDS, "act": ("path",), "in": _TEXTS + _MESSAGES}
_NEEDS |= {"except": (*_COMMANDS, "path", *_TEXTS, "name")}
_CLASHES = [("act", (*_TEXTS, "name")), ("first", ("path", *_TEXTS, "name", *_MESSAGES))]
_CHOICES = r"[^\s|]+(?:\|[^\s|]+)*"
_PROGRAM = r":(?:test|suite|build|lint)(?!\S)|(?![-:=!<$])" + _CHOICES
_PATTERN = rf"(?:{_PROGRAM})(?:\s+(?![!~<]+(?![^\s|]))(?!!!){_CHOICES})*"


def stated_guards(check: Check) -> list[Guard]:
    """Of a check that has no `fault`. With text or a name, the paths say in which files."""
    given = {name: [text for text in check.get(name, ()) if text.strip()] for name in OPTIONS}
    return [*_on_commands(given), *_on_files(given), *_on_messages(given)]


def fault(check: Check) -> str:
    """Why it cannot be used, for the user; empty if it can."""
    for name, needed in _NEEDS.items():
        if name in check and check.keys().isdisjoint(needed):
            others = ", ".join(f"--{other}" for other in needed)
            return tr(f"--{name} needs one of: {others}.", f"--{name} 옵션은 다음 중 하나와 함께 씁니다: {others}.")
    if "except" in check and not check.keys().isdisjoint(_COMMANDS):
        clashes = [*_CLASHES, ("except", ("path", *_TEXTS, "name"))]  # It could mean the commands or the files.
    else:
        clashes = _CLASHES
    for name, other in ((name, other) for name, others in clashes for other in others if {name, other} <= set(check)):
        english = f"--{name} and --{other} do not go together here. Give two rules."
        return tr(english, f"여기서는 --{name}, --{other} 옵션을 함께 쓸 수 없습니다. 규칙을 둘로 나누세요.")
    faults = ((name, text, _fault_of(name, text, check)) for name, texts in check.items() for text in texts)
    return next((f"--{name} {text}: {why}" for name, text, why in faults if why), "")


def _fault_of(name: str, text: str, check: Check) -> str:
    if name in REGEXES:
        from dangbu.language.user_patterns import check_fault

        return check_fault(text)
    if name in ("act", "in"):
        parts = MESSAGE_PARTS if check.keys().isdisjoint(_TEXTS) else FILE_PARTS
        choices = ", ".join(ACTS if name == "act" else parts)
        if text not in choices.split(", "):
            return tr(f"choose from {choices}.", f"다음 중에서 고르세요: {choices}.")
        if name == "in" and text in FILE_PARTS and len(check[name]) > 1:
            return tr("give only one.", "하나만 지정하세요.")
    is_pattern = name in ("match", "first") or (name == "except" and not check.keys().isdisjoint(_COMMANDS))
    if is_pattern and (not re.fullmatch(_PATTERN, text.strip()) or "&&" in text):
        return tr("write one program, then its words and flags.", "프로그램 하나와 그 인자, 플래그를 적으세요.")
    if name == "command" and text.strip() and not re.search(r"\w", text):
        return tr("write a command or a flag.", "명령이나 플래그를 적으세요.")
    if name == "branch":
        is_git = all(line.split()[:1] == ["git"] for option in _COMMANDS for line in check.get(option, ()))
        if not (is_git and re.fullmatch(r"\S+", text)):
            return tr("name one branch, for a git command.", "git 명령에 쓸 브랜치 이름 하나를 적으세요.")
    return ""


def _on_commands(given: Check) -> list[Guard]:
    patterns = [*(pattern_of(line.strip()) for line in given["command"]), *map(_pattern, given["match"])]
    if given["branch"]:
        patterns = [f"{pattern} @{'|'.join(given['branch'])}" for pattern in patterns]
    unless = list(map(_pattern, given["except"])) if patterns else []
    if given["first"]:
        return [Guard("order", patterns, scope=[_pattern(first)], unless=unless) for first in given["first"]]
    return [Guard("command", patterns, unless=unless)] if patterns else []


def _pattern(text: str) -> str:
    """Unlike `pattern_of`, it keeps a runner: `uv run pytest` is not `pytest`."""
    programs, *terms = text.split()
    names = programs if programs[0] in ":*" else "|".join(program_name(name) or "?" for name in programs.split("|"))
    # In a pattern `@` marks a branch; here it opens the name of a package.
    return " ".join([names, *(re.sub(r"^(!?)@", r"\1?", term.strip("\"'") or "?") for term in terms)])


def _on_files(given: Check) -> list[Guard]:
    globs, unless = ([path.strip().replace("\\", "/") for path in given[name]] for name in ("path", "except"))
    part = next((FILE_PARTS[name] for name in given["in"] if name in FILE_PARTS), "text")
    looked_for = [([literal_pattern(text)], part, text) for text in map(str.strip, given["content"])]
    looked_for += [([*given[name]], where, "") for name, where in (("regex", part), ("name", "path")) if given[name]]
    if looked_for:
        return [
            Guard("content", patterns, scope=globs, unless=unless, part=where, label=label)
            for patterns, where, label in looked_for
        ]
    acts = [act for name in given["act"] or ["change"] for act in ACTS[name]]
    return [Guard("path", globs, scope=acts, unless=unless)] if globs else []


def _on_messages(given: Check) -> list[Guard]:
    where = [name for name in given["in"] if name in MESSAGE_PARTS] or ["commit"]
    parts = {"message": "", "message-form": "required"}
    return [Guard("message", given[name], scope=where, part=part) for name, part in parts.items() if given[name]]
