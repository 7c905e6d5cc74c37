"""Guards that the user states exactly, where a sentence would be misread."""

import json
from collections.abc import Sequence

from dangbu.guards.guard import Guard
from dangbu.guards.reading.content import literal_pattern
from dangbu.guards.reading.paths import CHANGES
from dangbu.guards.reading.patterns import pattern_of

_FIELDS = ("command", "path", "content")


def stated_json(commands: Sequence[str], paths: Sequence[str], contents: Sequence[str]) -> str:
    """What is stored and exported is the user's own text, never a pattern. Empty if nothing was stated."""
    given = {name: list(texts) for name, texts in zip(_FIELDS, (commands, paths, contents), strict=True) if texts}
    return json.dumps(given, ensure_ascii=False) if given else ""


def stated_guards(stated: str) -> list[Guard]:
    """With content, the paths say in which files; alone, they must not be changed."""
    commands, paths, contents = (_texts(stated, name) for name in _FIELDS)
    globs = [path.replace("\\", "/") for path in paths]
    guards = [Guard("command", map(pattern_of, commands))] if commands else []
    guards += [Guard("content", [literal_pattern(text)], scope=globs, part="text", label=text) for text in contents]
    return guards + ([Guard("path", globs, scope=CHANGES)] if globs and not contents else [])


def _texts(stated: str, name: str) -> list[str]:
    """It may have come from an imported file, so its shape is not trusted."""
    try:
        texts = json.loads(stated)[name]
    except (ValueError, LookupError, TypeError):
        return []
    return [text.strip() for text in texts if isinstance(text, str) and text.strip()] if isinstance(texts, list) else []
