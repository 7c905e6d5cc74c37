"""The trigger words under which a guard is filed: every call that offends it has at least one of them."""

import re

from dangbu.calls.call import words_in
from dangbu.guards.guard import ANSWER, ANY_CHANGE, ANY_COMMAND, ANY_READ, DONE, ORDER, Guard
from dangbu.guards.patterns import CALLED_AS, programs_with, spellings
from dangbu.guards.reading.literals import import_pattern, literal_pattern, use_pattern


def triggers_of(guard: Guard) -> list[str]:
    if guard.kind in ("command", "order"):
        found = [trigger for pattern in guard.patterns for trigger in _of_command(pattern)]
        found = [*(found or [DONE]), ORDER] if guard.kind == "order" else found
    elif guard.kind == "path":
        found = [trigger for glob in guard.patterns for trigger in _of_glob(glob, guard.scope)]
    elif guard.kind == "tool":
        found = [words_in(name)[-1] for name in guard.patterns]
    elif guard.kind == "content":
        makers = (literal_pattern, import_pattern, use_pattern) if guard.label.strip() and guard.label.isascii() else ()
        is_literal = any(guard.patterns == [make(guard.label)] for make in makers)
        found = [(is_literal and _whole_word(guard.label.removesuffix(".js"))) or ANY_CHANGE]
    else:
        found = ["commit", "pr", "mr"] if guard.kind == "message" else [ANSWER]
    return list(dict.fromkeys(found))


def _of_command(pattern: str) -> list[str]:
    """A subcommand is rarer than its program, so `git status` does not load the guards about `git push`."""
    programs, *terms = pattern.split()
    names = programs.split("|")
    for term in terms:
        if term[0] not in "-!@<$" and (term[0] != "~" or programs == "*"):
            spelled = [it for word in term.lstrip("~").split("|") for name in names for it in spellings(word, name)]
            if found := _one_of_each(spelled):
                return found
    if programs[0] not in "*:":
        return [*_one_of_each(names), *" ".join(CALLED_AS.get(name, "") for name in names).split()] or [ANY_COMMAND]
    flags = next((term.split("|") for term in terms if term.startswith("--")), [])
    others = [program for flag in flags for program in programs_with(flag)]
    return [*_one_of_each(flags), *others] if _one_of_each(flags) else [ANY_COMMAND]


def _of_glob(glob: str, acts: list[str]) -> list[str]:
    if word := _whole_word(glob):
        # Deleting a folder deletes what is in it, without naming that.
        return [word, *(["rm", "mv", *CALLED_AS["rm"].split()] if "delete" in acts and "/" in glob.strip("/") else [])]
    return [ANY_READ, ANY_CHANGE] if "read" in acts or "commit" in acts else [ANY_CHANGE]


def _one_of_each(choices: list[str]) -> list[str]:
    words = [_whole_word(choice) for choice in choices]
    return words if all(words) else []


def _whole_word(wildcard: str) -> str:
    """The last word that no wildcard can lengthen. One of up to three letters is too common, if there is another."""
    words = [word for word in re.findall(r"[a-z0-9*?]+", wildcard.lower()) if word.isalnum()]
    return max(reversed(words), key=lambda word: len(word) > 3, default="")
