"""`dangbu hook HOST`: a payload on stdin, the host's protocol on stdout, and exit code 0 whatever happens.

Exit code 2 would block the user's prompt or tool call.
"""

from __future__ import annotations

import json
import os
import sys

HOSTS = ("claude-code", "codex", "pi")


def run(argv: list[str]) -> None:
    """Does not return: skipping the interpreter's clean-up saves a tenth of a hook's time."""
    try:
        if argv[:1] and argv[0] in HOSTS:
            sys.stdout.buffer.write(respond(argv[0], sys.stdin.buffer.read()))
            sys.stdout.buffer.flush()
        else:
            print("Usage: dangbu hook claude-code|codex < PAYLOAD", file=sys.stderr, flush=True)
    finally:
        os._exit(0)


def respond(host: str, received: bytes) -> bytes:
    """The JSON is ASCII, as PowerShell re-encodes a hook's output in the console's code page."""
    try:
        output = _answer(host, _payload(received))
    except Exception as error:
        from dangbu.memory.health import note_error

        message = note_error(host, error)
        output = {"error": message} if host == "pi" else {}
    if not output and host != "pi":
        return b""
    return (output if isinstance(output, str) else json.dumps(output)).encode()


def _answer(host: str, payload: dict[str, object]) -> dict[str, object] | str:
    if host == "claude-code":
        from dangbu.hosts import claude_code

        return claude_code.answer(payload)
    if host == "codex":
        from dangbu.hosts import codex

        return codex.answer(payload)
    from dangbu.hosts.pi import hook

    return hook.answer(payload)


def _payload(received: bytes) -> dict[str, object]:
    """What is not a JSON object is an event that nobody knows."""
    try:
        try:
            payload = json.loads(received)
        except UnicodeDecodeError:
            from dangbu.home.text import decode

            payload = json.loads(decode(received))
    except (ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}
