"""Real servers on loopback, for the length of a test."""

import contextlib
import os
import signal
import socket
import subprocess

import httpx2

from support.processes import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serving(argv, env, health_url):
    """A server in a process group of its own, which ends with the block."""

    def is_healthy():
        assert process.poll() is None, f"{argv[0]} ended with {process.returncode}"
        with contextlib.suppress(httpx2.HTTPError):
            return httpx2.get(health_url, trust_env=False).is_success

    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(argv, env=env, cwd=env["HOME"], start_new_session=True, **quiet) as process:
        try:
            wait_until(is_healthy)
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
