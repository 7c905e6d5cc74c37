"""A command in a terminal of its own, with a person's keys."""

import os
import re
import select
import struct
import subprocess

import pytest

from support.processes import wait_until

DOWN, END, PAGE_DOWN, ENTER, ESCAPE, CTRL_C = "\x1b[B", "\x1b[F", "\x1b[6~", "\r", "\x1b", "\x03"


def in_terminal(dangbu, command, keys="", *, after="Esc:", then=None, typed_ahead="", env=None):
    """All that it wrote. The keys are typed once `after` is on the screen; `then` is one more such pair."""
    fcntl, termios = map(pytest.importorskip, ("fcntl", "termios"))  # Windows has no such terminals.
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    os.write(ours, typed_ahead.encode())
    env = dangbu.env | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"} | (env or {})
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=dangbu.project, env=env)
    os.close(theirs)
    written, steps = b"", [step for step in (keys and (after, keys), then) if step]
    try:
        while select.select([ours], [], [], 90)[0] and (more := _read(ours)):
            written += more
            if steps and steps[0][0].encode() in written:
                _wait_until_raw(ours)
                os.write(ours, steps.pop(0)[1].encode())
        assert process.wait(10) == 0, written.decode()
    finally:
        process.kill()
        os.close(ours)
    assert not steps, written.decode()
    return written.decode()


def without_escapes(written):
    return re.sub(r"\x1b\[[0-9;?]*[ -/]*[@-~]", "", written).replace("\r", "")


def _wait_until_raw(terminal):
    """A prompt is printed before the terminal is made ready for its key, and what is typed in between is dropped."""
    import termios

    wait_until(lambda: not termios.tcgetattr(terminal)[3] & termios.ICANON)


def _read(terminal):
    try:
        return os.read(terminal, 65536)
    except OSError:  # The command has ended.
        return b""
