"""Starting the learner so that the host neither waits for it nor ends it."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.hosts.events import Event


def start_learner(event: Event) -> None:
    # Claude Code writes its transcript late: after a quick first turn, the file is still to come.
    is_due = (
        event.host == "claude-code"
        and os.path.basename(os.path.dirname(os.path.dirname(event.transcript))) == "projects"
    )
    if not (os.path.isfile(event.transcript) or (is_due and event.kind == "stop")):
        return
    # -E and -P: nothing in the user's project or on their PYTHONPATH may be imported in our place.
    argv = [sys.executable, "-E", "-P", "-m", "dangbu.memory.learner"]
    argv += [event.host, os.path.abspath(event.transcript), event.project]
    argv += [flag for flag, holds in (("unattended", event.unattended), ("ended", event.kind == "end")) if holds]
    if hasattr(os, "posix_spawn"):
        streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in (0, 1, 2)]
        try:
            os.posix_spawn(sys.executable, argv, os.environ, file_actions=streams, setsid=True)
            return
        except NotImplementedError:
            pass  # This C library cannot start a new session here; subprocess can, at the cost of its import.
    import subprocess

    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    null = subprocess.DEVNULL
    subprocess.Popen(argv, stdin=null, stdout=null, stderr=null, start_new_session=True, creationflags=hidden)
