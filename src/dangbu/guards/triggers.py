"""The words of a call, by which a hook finds the few guards that could concern it without loading any other."""

from __future__ import annotations

from dangbu.calls.hints import may_change_files, words_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall

# In capitals, so that no word of a call can be mistaken for one.
ANY_COMMAND, ANY_CHANGE, ANY_READ = "COMMAND", "CHANGE", "READ"
ORDER, DONE, ANSWER = "ORDER", "DONE", "ANSWER"


def words_of(call: ToolCall, folder: str = "") -> set[str]:
    """`folder` is where the call is made, as a path in it may be relative."""
    texts = [call.name, call.command, call.path, folder]
    texts += [text for change in call.changes for text in (change.path, change.added)]
    if "\\n" in call.command:
        texts.append(call.command.replace("\\n", " "))  # printf "a\nb"
    words = set(words_in(" ".join(texts)))
    words.update([word.rstrip("0123456789") for word in words if word[-1].isdigit()])  # python3, pip3
    kinds = {ANY_CHANGE: may_change_files(call), ANY_COMMAND: call.command, ANY_READ: call.command or call.path}
    return words | {kind for kind, holds in kinds.items() if holds}
