"""The `dangbu` command without a process for each call, for tests that make many. Hooks still get their own."""

import contextlib
import os
import subprocess
from unittest import mock

from click.testing import CliRunner

from dangbu.cli.main import dangbu
from support.command import Dangbu


class InProcess(Dangbu):
    def run(self, *args, stdin="", cwd=None, env=None):
        if args[0] == "hook":
            return super().run(*args, stdin=stdin, cwd=cwd, env=env)
        # Under Wine, OpenSSL does not start in a process whose environment was emptied.
        variables = mock.patch.dict(os.environ, self.env | (env or {}), clear=os.name != "nt")
        with contextlib.chdir(cwd or self.project), variables:
            result = CliRunner().invoke(dangbu, list(map(str, args)), stdin, catch_exceptions=False)
        return subprocess.CompletedProcess(args, result.exit_code, result.stdout, result.stderr)
