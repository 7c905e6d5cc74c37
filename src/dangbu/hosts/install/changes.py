"""A change to one file, planned whole before anything is written, so that it can be shown or refused."""

import difflib
import os
from dataclasses import dataclass

from dangbu.home.errors import DangbuError
from dangbu.home.files import write_atomically
from dangbu.home.locale import tr
from dangbu.home.text import decode
from dangbu.language.secrets import redact


@dataclass(frozen=True)
class Change:
    """`None` stands for no file."""

    path: str
    before: bytes | None
    after: bytes | None
    mode: int | None = None
    merges: bool = False  # The file is the host's, and not wholly ours: this is the change worth a diff.

    def apply(self) -> None:
        if content_of(self.path) != self.before:  # A running Claude Code rewrites its files all the time.
            raise DangbuError(
                tr(
                    f"{self.path} changed meanwhile, and was left untouched. Run the command again.",
                    f"{self.path} 파일이 그사이 바뀌어 그대로 두었습니다. 명령을 다시 실행하세요.",
                )
            )
        try:
            self._write()
        except OSError as error:
            advice = tr(
                "It was left untouched. To make the change by hand, see it with --dry-run.",
                "파일은 그대로 두었습니다. 직접 고치려면 --dry-run으로 바뀔 내용을 확인하세요.",
            )
            raise DangbuError(f"{self.path}: {error.strerror}. {advice}") from error

    def diff(self) -> str:
        """Redacted, since the lines around ours may hold a key."""
        before, after = (decode(content or b"").splitlines() for content in (self.before, self.after))
        return redact("\n".join(difflib.unified_diff(before, after, self.path, self.path, lineterm="", n=2)))

    def _write(self) -> None:
        if self.after is None:
            os.unlink(os.path.realpath(self.path))
            return
        write_atomically(self.path, self.after)
        if self.mode is not None:
            os.chmod(self.path, self.mode)


def content_of(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def changes_to(path: str, content: bytes | None, mode: int | None = None) -> list[Change]:
    """What it takes for the file to hold this: one change, or none."""
    before = content_of(path)
    has_mode = mode is None or (before is not None and os.stat(path).st_mode & mode == mode)
    return [] if before == content and has_mode else [Change(path, before, content, mode)]
