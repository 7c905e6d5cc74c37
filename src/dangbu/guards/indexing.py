"""The trigger words under which a guard is filed: every call that offends it has at least one of them."""

import re

from dangbu.calls.call import words_in
from dangbu.guards.guard import ANSWER, ANY_CHANGE, ANY_COMMAND, ANY_READ, DONE, ORDER, Guard
from dangbu.guards.patterns import CALLED_AS, programs_with, spellings
from dangbu.guards.reading import code
from dangbu.guards.reading.programs import ACTIONS, IN_HANGUL
from dangbu.guards.reading.topic import verbs_in
from dangbu.language.tokens import keywords

_NAMED_PATTERNS = frozenset([*(it.pattern for it in code.CONSTRUCTS), *code.MARKS.values(), code.HANGUL])


def triggers_of(guard: Guard) -> list[str]:
    if guard.kind in ("command", "order"):
        found = [trigger for pattern in guard.patterns for trigger in _of_command(pattern)]
        found = [*(found or [DONE]), ORDER] if guard.kind == "order" else found
    elif guard.kind == "path":
        found = [trigger for glob in guard.patterns for trigger in _of_glob(glob, guard.scope)]
    elif guard.kind == "tool":
        found = [words_in(name)[-1] for name in guard.patterns]
    elif guard.kind == "content":
        is_literal = _NAMED_PATTERNS.isdisjoint(guard.patterns) and guard.label.isascii()
        is_literal = is_literal and not any(r"\w*" in pattern for pattern in guard.patterns)
        wildcard = guard.label.replace(" *", " ").replace("(s)", "*").removesuffix(".js")
        found = [(is_literal and _whole_word(wildcard)) or ANY_CHANGE]
    else:
        found = ["commit", "pr", "mr"] if guard.kind == "message" else [ANSWER]
    return list(dict.fromkeys(found))


def cues_of(guard: Guard, quote: str) -> list[str]:
    """Pieces of words, one of which is in any message that asks for what the guard stops. Empty if it is not known."""
    words = triggers_of(guard)
    if guard.kind not in ("command", "path", "content") or not all(word == word.lower() for word in words):
        return []
    if guard.kind != "command":
        named = [word for word in words if word in " ".join([*guard.patterns, guard.label]).lower()]
        korean = [word for word in keywords(quote) if not word.isascii() and not verbs_in(word)]
        return [] if any("*" in glob for glob in guard.patterns) and guard.kind == "path" else named + korean
    programs = [word for pattern in guard.patterns for word in words_in(pattern.split()[0])]
    names = [it.names for it in ACTIONS if not set(words).isdisjoint(words_in(it.commands))]
    names += [korean for korean, program in IN_HANGUL.items() if program in programs]
    pieces = re.findall(r"[a-z]{3,}|[가-힣]+(?=\[)|[가-힣]{2,}", re.sub(r"(?<=\[).*?\]|\\.", " ", " ".join(names)))
    return list(dict.fromkeys([*words, *programs, *(piece for piece in pieces if piece not in ("ing", "the"))]))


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
    """The last word that no wildcard can lengthen."""
    words = [word for word in re.findall(r"[a-z0-9*?]+", wildcard.lower()) if word.isalnum()]
    return max(reversed(words), key=lambda word: len(word) > 3, default="")
