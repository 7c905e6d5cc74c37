"""Testing a check that the user did not state: it comes with calls that it must stop, and calls that it must allow.

A call is written `run COMMAND`, `read PATH`, `create PATH` or `edit PATH` with the added text on the lines below, or
`finish` with the command that was run last, if any.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from dangbu.calls.call import ToolCall, words_in
from dangbu.guards.globs import Place
from dangbu.guards.guard import Guard, words_of
from dangbu.guards.indexing import triggers_of
from dangbu.guards.stated import ACTS, OPTIONS, Check, fault, stated_guards
from dangbu.guards.verdict import check_passed, offence_of, waiting_command
from dangbu.home.text import clean
from dangbu.language.secrets import redact
from dangbu.language.user_patterns import check_fault

_FIELDS = (*OPTIONS, "stops", "allows")
_MOST_TEXTS, _LONGEST_TEXT = 40, 600
_PLACE = Place("/nowhere/project", home="/nowhere/home")  # No file of this machine may sway a test.
_VERBS = ("run", "read", "create", "edit", "finish")
_PLAIN_TEXT = "total = 1\nready"
# Everyday calls, in groups. A check may well stop one or two, but one that stops over a third of a group is too broad.
_EVERYDAY = (
    [
        f"run {line}"
        for line in "pwd;ls -la;cd src;echo done;date;wc -l notes.txt;mkdir -p build;which make;git status;git diff;"
        "git log --oneline;git show HEAD;make;node --check app.js;python report.py".split(";")
    ],
    [f"run git {words}" for words in ("status", "diff", "log -3", "show", "blame notes.txt")],
    *(
        [
            f"{verb} {path}\n{_PLAIN_TEXT}"
            for path in "README.md notes.txt src/app.py web/page.ts lib/util.go core/Main.java app/user.rb "
            "tests/test_app.py styles/site.css".split()
        ]
        for verb in ("read", "create", "edit")
    ),
)


def tested(written: object) -> Check | None:
    """The check, cleaned and redacted, if it is well formed and passes."""
    if not isinstance(written, Mapping) or not all(name in _FIELDS and are_texts(it) for name, it in written.items()):
        return None  # An option that is unknown here may be one that narrows it.
    check = {name: [redact(clean(text)) for text in written[name]] for name in _FIELDS if written.get(name)}
    stops, allows = check.get("stops", []), check.get("allows", [])
    if not (stops and allows) or any(call.split()[0] not in _VERBS for call in stops + allows) or fault(check):
        return None
    guards = stated_guards(check)
    if any(guard.kind == "content" and guard.part != "path" for guard in guards):
        files = (_parts(call)[1] for call in stops if call.startswith(("create", "edit")))
        allows = allows + [f"edit {path}\n{_PLAIN_TEXT}" for path in files]
    is_right = all(is_stopped(guards, call) for call in stops) and not any(is_stopped(guards, it) for it in allows)
    return check if is_right and not _is_too_broad(guards) else None


def are_sound(specs: list[object]) -> bool:
    """Whether these are guards as an earlier release made them, which hooks can run. They come with no calls."""
    written = json.dumps(specs, ensure_ascii=False)
    return written == redact(clean(written)) and all(isinstance(spec, dict) and _is_sound(spec) for spec in specs)


def _is_sound(spec: dict[str, Any]) -> bool:
    lists, words = ("patterns", "scope", "unless"), ("kind", "part", "label", "alternative")
    if not all(name in lists + words and are_texts(it if name in lists else [it]) for name, it in spec.items()):
        return False
    patterns, scope, unless = (spec.get(name, []) for name in lists)
    match spec.get("kind") if "patterns" in spec else None:
        case "command" | "order" as kind:
            terms = " ".join(patterns + scope + unless).split()
            return bool(scope if kind == "order" else patterns) and all(term.strip("!|") for term in terms)
        case "content" | "message" | "answer":
            return bool(patterns) and not any(map(check_fault, patterns))
        case "path":
            return bool(patterns and scope) and all(ACTS.get(act) == (act,) for act in scope)
        case "tool":
            return bool(patterns) and all(map(words_in, patterns))
    return False


def is_stopped(guards: Sequence[Guard], example: str) -> bool:
    """Whether a hook would stop the call. Like a hook, it tries only the guards that the call's words trigger."""
    verb, subject, text = _parts(example)
    if verb == "finish":
        last = ToolCall("bash", {"command": subject})
        return any(it.kind == "order" and not it.patterns and not check_passed(last, it, True) for it in guards)
    call = {
        "run": ToolCall("bash", {"command": f"{subject}\n{text}".strip()}),
        "read": ToolCall("read", {"path": subject}),
        "create": ToolCall("write", {"path": subject, "content": text}),
        "edit": ToolCall("edit", {"path": subject, "old_string": "before", "new_string": text}),
    }[verb]
    words = words_of(call)
    return any(
        (waiting_command if guard.kind == "order" else offence_of)(call, guard, _PLACE)
        for guard in guards
        if not words.isdisjoint(triggers_of(guard))
    )


def _is_too_broad(guards: Sequence[Guard]) -> bool:
    # A rule on how files are named may refuse most names, and keeps no file from being made.
    judged = [guard for guard in guards if guard.part != "path"]
    return any(3 * sum(is_stopped(judged, call) for call in calls) > len(calls) for calls in _EVERYDAY)


def _parts(example: str) -> tuple[str, str, str]:
    head, _, text = example.lstrip().partition("\n")
    verb, *subject = head.split(maxsplit=1)
    return verb, "".join(subject).strip(), text


def are_texts(value: object) -> bool:
    if not isinstance(value, list) or len(value) > _MOST_TEXTS:
        return False
    return all(isinstance(text, str) and clean(text).strip() and len(text) <= _LONGEST_TEXT for text in value)
