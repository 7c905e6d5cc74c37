"""Hosts that stay running: one that talks in JSON lines, and one in a terminal."""

import contextlib
import json
import queue
import shutil
import subprocess
import tempfile
import threading
import time

from support import tools

PATIENCE = 180  # Seconds. Only a broken test waits this long.


def wait_until(condition, explain=lambda: ""):
    """The first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting\n{explain()}"
        time.sleep(0.1)
    return value


class JsonLines:
    def __init__(self, argv, cwd, env):
        self.events = []
        self._lines = queue.Queue()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
        self._process = subprocess.Popen(argv, cwd=cwd, env=env, **pipes)
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message):
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()

    def until(self, wanted):
        """The next event that `wanted` accepts. All that were read on the way are in `events`."""
        while line := self._lines.get(timeout=PATIENCE):
            self.events.append(json.loads(line))
            if wanted(self.events[-1]):
                return self.events[-1]
        self._errors.seek(0)
        raise AssertionError(f"the host ended: {self._errors.read().decode()}")

    def close(self):
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.close()
        try:
            self._process.wait(20)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._errors.close()

    def _read(self):
        with self._process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")


class Terminal:
    """A host's interactive screen, in a tmux server of its own. Only here do all hosts count a run as attended."""

    def __init__(self, argv, cwd, env):
        self._folder = tempfile.mkdtemp()  # A socket's path must be short.
        self._tmux = [tools.require(tools.tmux), "-u", "-f", "/dev/null", "-S", f"{self._folder}/tmux"]
        self._env = env | {"TERM": "xterm-256color"}
        self._run("new-session", "-d", "-x", "200", "-y", "120", "-c", cwd, *argv)

    @property
    def screen(self):
        return self._run("capture-pane", "-p", "-J", "-S", "-500")

    def wait_for(self, text):
        wait_until(lambda: text in self.screen, lambda: self.screen)

    def type(self, text):
        before = self.screen.count(text)
        self._run("send-keys", "-l", text)
        wait_until(lambda: self.screen.count(text) > before, lambda: self.screen)

    def enter(self, text):
        self.type(text)
        time.sleep(0.3)  # Keys that come faster are taken for a paste, Enter included.
        self.press("Enter")

    def press(self, key):
        self._run("send-keys", key)

    def close(self):
        subprocess.run([*self._tmux, "kill-server"], env=self._env, capture_output=True, check=False)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _run(self, *args):
        return subprocess.run([*self._tmux, *args], env=self._env, capture_output=True, check=True).stdout.decode()
