"""A JSON Lines file as a stream of records, whatever state it was left in."""

import io
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import orjson

from dangbu.home.links import check_links
from dangbu.home.locale import tr
from dangbu.home.text import clean, decode

JsonObject = dict[str, Any]
Numbered = tuple[int, JsonObject]

SUFFIXES = (".jsonl", ".jsonl.zst")
MAX_LINE_BYTES = 256 * 2**20
MAX_WARNINGS = 20
# Set on a record that shared its line with another, which the host itself cannot read.
SALVAGED = "dangbu.salvaged"

_RECORD_START = re.compile(r'\{"(?:type|timestamp|parentUuid)":')
_MAX_FALSE_STARTS = 20
_ZSTANDARD = b"\x28\xb5\x2f\xfd"


def stem_of(path: str) -> str:
    """A transcript's name without its suffixes. It stays the same when Codex compresses the file."""
    return os.path.splitext(os.path.basename(path).removesuffix(".zst"))[0]


def read_records(path: str, warnings: list[str]) -> Iterator[Numbered]:
    """Each record with its 1-based line. What cannot be read is named in `warnings`."""
    check_links(path)
    with io.BufferedReader(io.FileIO(path), 2**20) as file:
        lines: Iterator[bytes] = iter(lambda: file.readline(MAX_LINE_BYTES), b"")
        if file.peek(4)[:4] == _ZSTANDARD:
            lines = _decompressed(file, path, warnings)
        elif 0 < file.peek(4)[:4].count(0) < 4:  # An editor saved it as UTF-16 or UTF-32, whose lines end otherwise.
            lines = io.BytesIO(decode(file.read(), path).encode())
        for number, line in enumerate(lines, 1):
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError:
                record = None
            if type(record) is dict:
                yield number, record
            elif len(line) >= MAX_LINE_BYTES:
                warn(warnings, path, number, tr("over 256 MB; skipped", "256MB를 넘어 건너뜁니다"))
                while line and not line.endswith(b"\n"):
                    line = next(lines, b"")  # noqa: PLW2901
            else:
                records, problem = _salvage(_decoded(line).strip("\0\t\r\n "))
                if problem:
                    warn(warnings, path, number, tr(f"skipped: {problem}", f"건너뜀: {problem}"))
                yield from ((number, record) for record in records)


def warn(warnings: list[str], path: str, line: int, problem: str) -> None:
    if len(warnings) < MAX_WARNINGS:
        warnings.append(f"{path}:{line}: {problem}")
    elif len(warnings) == MAX_WARNINGS:
        warnings.append(tr(f"{path}: more lines were skipped", f"{path}: 건너뛴 줄이 더 있습니다"))


def text_of(content: object) -> str:
    """The text of a message's content, which every host writes as a string or as a list of blocks."""
    if type(content) is str:
        return content
    return "\n".join(text_blocks(content))


def text_blocks(content: object) -> list[str]:
    if not isinstance(content, list):
        return [content] if isinstance(content, str) else []
    return [block["text"] for block in content if type(block) is dict and type(block.get("text")) is str]


def parsed(text: object) -> JsonObject:
    """The object that a text spells; empty if it spells none."""
    try:
        value = json.loads(text) if isinstance(text, str) and text.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}
    return dict(value)


def _decompressed(file: IO[bytes], path: str, warnings: list[str]) -> Iterator[bytes]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    count = 0
    try:
        with zstd.ZstdFile(file) as plain:
            while line := plain.readline(MAX_LINE_BYTES):
                count += 1
                yield line
    except (EOFError, zstd.ZstdError):
        problem = tr("the compressed file is damaged from here on", "압축 파일이 여기부터 손상되었습니다")
        warn(warnings, path, count + 1, problem)


def _decoded(line: bytes) -> str:
    """Hosts write UTF-8. A whole record that is not UTF-8 was saved again by an editor."""
    text = line.decode("utf-8-sig", "replace")
    if "\ufffd" in text:
        with suppress(OSError, ValueError, RecursionError):
            json.loads(text)
            return decode(line)
    return text


def _salvage(line: str) -> tuple[list[JsonObject], str]:
    """The records in a line that the strict parser refused: a lone surrogate, two records, or one after a torn one."""
    records: list[JsonObject] = []
    problem, position, false_starts = "", 0, 0
    decoder = json.JSONDecoder(strict=False)
    while position < len(line) and false_starts < _MAX_FALSE_STARTS:
        try:
            value, end = decoder.raw_decode(line, position)
            # After damage, only what runs to the end of the line can be a record and not a part of one.
            if not isinstance(value, dict) or (problem and end < len(line)):
                raise ValueError("not a JSON object")
            records.append(json.loads(clean(json.dumps(value, ensure_ascii=False))))
            position = end + line.startswith((" ", "\r"), end)
        except (ValueError, RecursionError) as error:
            problem = problem or getattr(error, "msg", str(error))
            false_starts += 1
            following = _RECORD_START.search(line, position + 1)
            position = following.start() if following else len(line)
    if problem or len(records) > 1:
        records = [record | {SALVAGED: True} for record in records]
    return records, problem
