"""A check as data: what a user states with the options of `forbid`."""

import json
from collections.abc import Sequence

from dangbu.guards.guard import CHANGES, Guard
from dangbu.guards.literals import literal_pattern, pattern_of

_STATED = ("command", "path", "content")  # What `forbid` may state exactly.


def stated_json(commands: Sequence[str], paths: Sequence[str], contents: Sequence[str]) -> str:
    """What is stored and exported is the user's own text, never a pattern. Empty if nothing was stated."""
    given = {name: list(texts) for name, texts in zip(_STATED, (commands, paths, contents), strict=True) if texts}
    return json.dumps(given, ensure_ascii=False) if given else ""


def stated_guards(stated: str) -> list[Guard]:
    """With content, the paths say in which files; alone, they must not be changed."""
    commands, paths, contents = (_stated_texts(stated, name) for name in _STATED)
    globs = [path.replace("\\", "/") for path in paths]
    guards = [Guard("command", map(pattern_of, commands))] if commands else []
    guards += [Guard("content", [literal_pattern(text)], scope=globs, part="text", label=text) for text in contents]
    return guards + ([Guard("path", globs, scope=CHANGES)] if globs and not contents else [])


def _stated_texts(stated: str, name: str) -> list[str]:
    """It may have come from an imported file, so its shape is not trusted."""
    try:
        texts = json.loads(stated)[name]
    except (ValueError, LookupError, TypeError):
        return []
    return [text.strip() for text in texts if isinstance(text, str) and text.strip()] if isinstance(texts, list) else []
