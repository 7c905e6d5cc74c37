"""A guard, one check compiled from a user's rule, and the words of a call that trigger it.

A hook imports this at every tool call. It loads only the guards that are filed under one of the call's words.
"""

from __future__ import annotations

import json

from dangbu.calls.call import may_change_files, words_in
from dangbu.calls.links import link_targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal

    from dangbu.calls.call import ToolCall

    Kind = Literal["command", "path", "content", "message", "tool", "order", "answer"]

# Trigger words for a guard that no word of a call gives away. In capitals, so that none is mistaken for one.
ANY_COMMAND, ANY_CHANGE, ANY_READ = "COMMAND", "CHANGE", "READ"
ORDER, DONE, ANSWER = "ORDER", "DONE", "ANSWER"
CHANGES = ("create", "edit", "delete")


class Guard:
    """What the fields hold depends on the kind.

    kind     patterns                    scope                         unless
    command  command patterns                                          command patterns
    path     globs                       acts: read, create, edit…     globs
    content  regular expressions         globs of the files judged     globs
    message  regular expressions
    tool     tool names, as globs
    order    the commands that wait;     the check that must pass:
             none for "when done"        a command pattern
    answer   regular expressions, or
             `ko` or `en` (see `part`)
    """

    __slots__ = ("alternative", "cues", "kind", "label", "part", "patterns", "scope", "unless", "within")

    def __init__(
        self,
        kind: Kind,
        patterns: Iterable[str],
        *,
        scope: Iterable[str] = (),
        unless: Iterable[str] = (),
        part: str = "",
        label: str = "",
        alternative: str = "",
        cues: Iterable[str] = (),
        within: Iterable[str] = (),
    ) -> None:
        self.kind = kind
        self.patterns = list(dict.fromkeys(patterns))
        self.scope = list(dict.fromkeys(scope))
        self.unless = list(dict.fromkeys(unless))
        self.part = part  # Which part of a file, message or answer is judged: see `guards.verdict`.
        self.label = label  # What a person calls it, where the patterns would not say.
        self.alternative = alternative  # What the user wants instead, in their words.
        self.cues = list(cues)  # A message that asks for this action has one of these in it.
        self.within = list(within)  # Globs. If any, it holds only for these files, and for commands that run there.

    def __repr__(self) -> str:
        return f"Guard({self.to_json()})"

    def to_json(self) -> str:
        fields = {name: value for name in self.__slots__ if (value := getattr(self, name)) or name == "patterns"}
        return json.dumps(fields, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Guard:
        return cls(**json.loads(text))


def words_of(call: ToolCall, folder: str = "", project: str = "") -> set[str]:
    """The trigger words of a call that is made in `folder`, and of where its paths lead. The project's own are none."""
    changes = call.changes
    paths = [call.path, call.folder, *call.reads, *(change.path for change in changes)]
    places = [folder, *link_targets(paths, call.command, folder)] if folder else []
    texts = [call.name, call.command, *paths, *(place.removeprefix(project) for place in places)]
    texts += [change.added for change in changes]
    if "\\n" in call.command:
        texts.append(call.command.replace("\\n", " "))  # printf "a\nb"
    words = set(words_in(" ".join(texts)))
    words.update([word.rstrip("0123456789") for word in words if word[-1].isdigit()])  # python3, pip3
    kinds = {ANY_CHANGE: may_change_files(call), ANY_COMMAND: call.command, ANY_READ: call.command or any(paths)}
    return words | {kind for kind, holds in kinds.items() if holds}
