"""The session that a payload of the extension speaks of."""

from typing import Any

from dangbu.recall.query import Source


def source_of(payload: dict[str, Any]) -> Source:
    """The leaf may not be the file's last line. Under `--no-session` there is no file, and pi sends the entries."""
    return Source(payload.get("file") or "", payload.get("leaf"), payload.get("entries"), payload["cwd"])
