"""What a sub-agent or a background command reported, in plain words. Any of these texts may have been cut."""

import re

from dangbu.transcripts.jsonl import parsed
from dangbu.transcripts.session import Entry

_POLLS = ("TaskOutput", "AgentOutputTool", "BashOutput")
_WAITS = ("wait_agent", "wait", "close_agent")
# What a call to a sub-agent answers when it has only started one, or could not.
_NO_REPORT = (
    r"Async agent launched|Spawned successfully|Started \d+ background|The user doesn't want to|<tool_use_error>"
    r"|\[Request interrupted|Agent type '|.{0,200}\[dangbu\]"
)
_TRAILER = r"(?s)(?:^|\n)(?:agentId: \w+(?: \(.*)?|<usage>\w+: .*)\Z"
_TRAILER_LENGTH = 700
_STATE = r'(?s)"(completed|errored)": ?"([^"\\]*(?:\\.[^"\\]*)*)'
_HEADING = 2000


def report_in(entry: Entry) -> str:
    """Without the host's tags, ids and advice. Empty for any other entry."""
    text, call = entry.text, entry.cause
    if call is None:
        if entry.label == "agent_message" and entry.role == "custom":
            return _agent_message(text)
        return _notification(text) if entry.role == "user" and entry.origin == "machine" else ""
    if call.name in _POLLS:
        return _fields(text, ("output", "stdout", "stderr", "error"))
    if call.name in _WAITS:
        return _states(text) if text.startswith(('{"status"', '{"previous_status"')) else ""
    if call.kind != "spawn" or call.name.endswith("spawn_agent") or re.match(_NO_REPORT, text):
        return ""
    return _answer(text)


def ending_in(text: str) -> tuple[str, bool] | None:
    """The id of the background command whose exit code this notification or poll gives, and whether that is 0."""
    heading = _heading(text, ("output", "result", "event"))
    said = re.search(r"exit code (-?\d+)\)?$", _element(heading, "summary"))
    code = said[1] if said else _element(heading, "exit_code")
    return (_element(heading, "task-id") or _element(heading, "task_id"), code == "0") if code else None


def _answer(text: str) -> str:
    """Claude Code adds a sub-agent's id and cost. Newer versions also open with a notice, and indent the report."""
    if trailer := re.compile(_TRAILER).search(text, max(0, len(text) - _TRAILER_LENGTH)):
        text = text[: trailer.start()]
    if frame := re.search(r"(?m)^\[Subagent hand-back\].*", text[:_HEADING]):
        text = text[frame.end() :].replace("\n  ", "\n")
    return text.strip()


def _notification(text: str) -> str:
    opening = text[:_HEADING]
    if "<task-notification>" in opening:
        # Several may come as one message. A report that only names the tag has no id after it.
        parts = re.split(r"<task-notification>\s*(?=<task-id>|<status>|<summary>)", text)[1:]
        return "\n\n".join(filter(None, (_fields(part, ("result", "event")) for part in parts)))
    if opening.lstrip().startswith("<subagent_notification>"):
        return _states(text)
    if "<teammate-message " in opening[:100]:
        messages = re.findall(r"(?s)<teammate-message [^>]{0,1000}>(.*?)(?:</teammate-message>|\Z)", text)
        return "\n\n".join(words for each in messages if not (words := each.strip()).startswith('{"type"'))
    return ""


def _fields(text: str, bodies: tuple[str, ...]) -> str:
    """One line on how it ended, then what it said."""
    heading = _heading(text, bodies)
    status, summary, code = (_element(heading, name) for name in ("status", "summary", "exit_code"))
    state = ": ".join(filter(None, ("" if status in summary.rpartition('"')[2] else status, summary)))
    lines = [f"{state} (exit code {code})" if code else state]
    rest = text[len(heading) :]
    for name in bodies:
        if rest.startswith(f"<{name}>"):
            # The last closing tag, as the words themselves may hold one.
            body, closed, after = rest.rpartition(f"</{name}>")
            lines.append((body if closed else rest).removeprefix(f"<{name}>").strip())
            rest = after.lstrip() if closed else ""
    return "\n".join(filter(None, lines))


def _heading(text: str, bodies: tuple[str, ...]) -> str:
    body = re.search(f"<(?:{'|'.join(bodies)})>", text[:_HEADING])
    return text[: body.start() if body else _HEADING]


def _element(heading: str, name: str) -> str:
    return heading.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()


def _states(text: str) -> str:
    """Codex gives each sub-agent's state as JSON, which no parser takes once it is cut."""
    return "\n\n".join(f"{state}\n{_unescaped(words)}".strip() for state, words in re.findall(_STATE, text))


def _unescaped(words: str) -> str:
    whole = re.sub(r"(?:\\u[dD][89abAB]\w\w)?(?:\\u\w{0,3})?$", "", words)  # Not half of a character.
    return str(parsed(f'{{"words": "{whole}"}}').get("words", words))


def _agent_message(text: str) -> str:
    heading, found, payload = text.partition("\nPayload:")
    return (payload if found and heading.startswith("Message Type:") else text).strip()
