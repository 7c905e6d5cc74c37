"""`dangbu hook HOST`: a payload on stdin, the host's protocol on stdout, and exit code 0 whatever happens.

Exit code 2 would block the user's prompt or tool call. Installed launchers and extensions call `run` by its full name,
so it must never move.
"""

import json
import os
import sys

from dangbu.home.hosts import HOSTS, Host
from dangbu.hosts import part_of


def run(argv: list[str]) -> None:
    """Does not return: skipping the interpreter's clean-up saves a tenth of a hook's time."""
    try:
        if sys.getfilesystemencoding() != "utf-8":
            from dangbu.home.utf8 import restart_in_utf8

            restart_in_utf8()
        if argv and argv[0] in HOSTS:
            sys.stdout.buffer.write(respond(HOSTS[argv[0]], sys.stdin.buffer.read()))
            sys.stdout.buffer.flush()
        else:
            print(f"Usage: dangbu hook {'|'.join(HOSTS)} < PAYLOAD", file=sys.stderr, flush=True)
    finally:
        os._exit(0)


def respond(host: Host, received: bytes) -> bytes:
    """Each host's `answer` writes its JSON in ASCII, as PowerShell re-encodes a hook's output."""
    try:
        output: str = part_of(host, "hook").answer(_payload(received))
    except Exception as error:
        from dangbu.live.health import note_error

        note_error(host.name, error)
        return b""
    return output.encode()


def _payload(received: bytes) -> dict[str, object]:
    """What is not a JSON object is an event that nobody knows."""
    try:
        payload = json.loads(received.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}
