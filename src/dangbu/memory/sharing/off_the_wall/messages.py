"""Reading its corrections.jsonl."""

import json
import re
import time
from dataclasses import dataclass
from typing import Any

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.language.clauses import without_last_sentence
from dangbu.language.quoting import day
from dangbu.language.secrets import redact
from dangbu.memory.keeping import LONGEST_QUOTE, Provenance
from dangbu.memory.sharing.lines import UNLABELLED
from dangbu.transcripts.speech import typed_words

LABEL_LENGTH = 12  # Of a directory's hash, as much as the user must type to name it.
_CUT_AT = 800  # UTF-16 units: a message of this length lost its end.


@dataclass(frozen=True, slots=True)
class Message:
    label: str
    text: str
    said: Provenance


def is_corrections_file(text: str) -> bool:
    head = text[:5000].lstrip().partition("\n")[0]
    return all(re.search(rf'[{{,]\s*"{name}"\s*:', head) for name in ("at", "quote"))


def read_messages(text: str, source: str, warnings: list[str]) -> list[Message]:
    """As in Off the Wall, a line that cannot be read is skipped: a crash may have torn one."""
    messages: list[Message] = []
    unread = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            messages += filter(None, [_message(json.loads(line.lstrip("\ufeff")))] if line.strip() else [])
        except (ValueError, RecursionError):
            unread.append(number)
    numbers = ", ".join(map(str, unread[:10])) + ", …" * (len(unread) > 10)
    complaint = tr(f"{source}: could not read line {numbers}", f"{source}: 읽지 못한 줄이 있습니다({numbers})")
    if unread and not messages:
        raise DangbuError(f"{complaint}. {tr('Nothing was imported.', '아무것도 가져오지 않았습니다.')}")
    warnings += [complaint] if unread else []
    return messages


def _message(fields: Any) -> Message | None:
    """None for what no person typed, which its first releases kept too."""
    at, quote = (fields.get("at"), fields.get("quote")) if isinstance(fields, dict) else (None, None)
    if not (isinstance(at, int | float) and 0 < at < 1e14 and isinstance(quote, str)):
        raise ValueError
    said_at = min(at / 1000, time.time())
    strings = {name: clean(value) for name, value in fields.items() if isinstance(value, str)}
    text = typed_words(clean(quote))
    if len(quote.encode("utf-16-le", "surrogatepass")) == 2 * _CUT_AT:
        text = without_last_sentence(text) or f"{text.rpartition(' ')[0]}…"
    host = {"claude": "claude-code", "codex": "codex"}.get(strings.get("host", ""), "")
    # A record from history names no session, and what was said on two days was said in two.
    session = strings.get("sessionId") or f"off-the-wall {day(said_at)}"
    said = Provenance("", said_at, host, session, request=strings.get("about", ""))
    label = strings.get("project", "").removeprefix("cwd:")[:LABEL_LENGTH] or UNLABELLED
    text = redact(text)[:LONGEST_QUOTE].strip()
    return Message(label, text, said) if text else None
