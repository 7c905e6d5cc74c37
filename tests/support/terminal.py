"""A command in a terminal of its own, with a person's keys."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios

DOWN, END, PAGE_DOWN, ENTER, ESCAPE, CTRL_C = "\x1b[B", "\x1b[F", "\x1b[6~", "\r", "\x1b", "\x03"


def in_terminal(dangbu, command, keys="", *, after="Esc:", typed_ahead="", env=None):
    """All that it wrote, escapes included. The keys are typed once `after` is on the screen."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    os.write(ours, typed_ahead.encode())
    env = dangbu.env | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"} | (env or {})
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=dangbu.project, env=env)
    os.close(theirs)
    written = b""
    try:
        while select.select([ours], [], [], 90)[0] and (more := _read(ours)):
            written += more
            if keys and after.encode() in written:
                os.write(ours, keys.encode())
                keys = ""
        assert process.wait(10) == 0, written.decode()
    finally:
        process.kill()
        os.close(ours)
    assert not keys, written.decode()
    return written.decode()


def without_escapes(written):
    return re.sub(r"\x1b\[[0-9;?]*[ -/]*[@-~]", "", written).replace("\r", "")


def _read(terminal):
    try:
        return os.read(terminal, 65536)
    except OSError:  # The command has ended.
        return b""
