"""The words of a call, by which a hook finds the few guards that could concern it without loading any other."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall

# In capitals, so that no word of a call can be mistaken for one.
ANY_COMMAND, ANY_CHANGE, ANY_READ = "COMMAND", "CHANGE", "READ"
ORDER, DONE, ANSWER = "ORDER", "DONE", "ANSWER"

_LETTERS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))
_CHANGERS = frozenset("rm mv cp tee sed perl touch patch item content file del write writefilesync".split())


def words_in(text: str) -> list[str]:
    """The runs of ASCII letters and digits, in lower case."""
    return text.encode(errors="replace").lower().translate(_LETTERS).decode().split()


def words_of(call: ToolCall, folder: str = "") -> set[str]:
    """`folder` is where the call is made, from the top of the project."""
    texts = [call.name, call.command, call.path, folder]
    texts += [text for change in call.changes for text in (change.path, change.added)]
    words = set(words_in(" ".join(texts)))
    words.update([word.rstrip("0123456789") for word in words if word[-1].isdigit()])  # python3, pip3
    if call.kind == "edit" or ">" in call.command or (call.command and not _CHANGERS.isdisjoint(words)):
        words.add(ANY_CHANGE)
    if call.kind in ("shell", "read", "search"):
        words.update([ANY_READ, ANY_COMMAND] if call.command else [ANY_READ])
    return words
