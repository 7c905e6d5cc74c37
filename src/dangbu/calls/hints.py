"""What a call's text gives away without being parsed. Hooks import this module for every call."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall

_LETTERS = bytes(byte if byte < 128 and chr(byte).isalnum() else 32 for byte in range(256))
_CHANGERS = frozenset(
    """
    rm rmdir unlink shred trash rimraf delete mv cp rsync ln tee touch truncate dd chmod chown curl wget patch restore
    checkout fmt format black isort rustfmt ktlint swiftformat gofmt gofumpt goimports prettier fix write autocorrect
    place inplace remove rmtree rmsync unlinksync open writefile writefilesync appendfile appendfilesync
    item content file object outfile writealltext writealllines appendalltext del erase rd ri ni mi ac clc ren rni cpi
    move copy xcopy
    """.split()
)
_NOT_REDIRECTS = ("2>&1", ">&2", ">/dev/null", "> /dev/null", "2>$null")


def words_in(text: str) -> list[str]:
    """The runs of ASCII letters and digits, in lower case."""
    return text.encode(errors="replace").lower().translate(_LETTERS).decode().split()


def may_change_files(call: ToolCall) -> bool:
    """False only where `effects_of` would find no change."""
    script = call.command
    words = words_in(script)
    if call.kind == "edit" or not _CHANGERS.isdisjoint(words):
        return True
    if any(editor in words for editor in ("sed", "gsed", "perl", "ruby", "yq")):
        return any(word[0] == "-" and "i" in word for word in script.split()) or _redirects(script)
    return _redirects(script)


def _redirects(script: str) -> bool:
    return script.count(">") > sum(map(script.count, _NOT_REDIRECTS))
