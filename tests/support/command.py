"""The installed `dangbu` command, run as a user or a host runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

EXECUTABLE = Path(sys.executable).with_name("dangbu.exe" if os.name == "nt" else "dangbu")

# Without these, Windows starts no program and opens no socket.
_FOR_WINDOWS = ("SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "TEMP", "TMP")


class Dangbu:
    def __init__(self, home, project):
        self.home = home
        self.project = project
        self.state = home / ".dangbu"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "DANGBU_DISCOVER": ""}
        if os.name == "nt":
            self.env |= {name: os.environ[name] for name in _FOR_WINDOWS if name in os.environ}
            self.env["USERPROFILE"] = str(home)

    def run(self, *args, stdin="", cwd=None, env=None):
        """The finished process, whatever its exit code."""
        done = subprocess.run(
            [EXECUTABLE, *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=cwd or self.project,
            env=self.env | (env or {}),
            timeout=180,
            check=False,
        )
        printed = (stream.decode().replace(os.linesep, "\n") for stream in (done.stdout, done.stderr))
        return subprocess.CompletedProcess(done.args, done.returncode, *printed)

    def __call__(self, *args, **options):
        """What the command printed. It must succeed."""
        done = self.run(*args, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options))

    def error(self, *args, **options):
        """What the command complained of. It must fail, and without a traceback."""
        done = self.run(*args, **options)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr
        return done.stderr

    def configure(self, settings):
        self.state.mkdir(exist_ok=True)
        (self.state / "config.json").write_text(json.dumps(settings, ensure_ascii=False), encoding="utf-8")
