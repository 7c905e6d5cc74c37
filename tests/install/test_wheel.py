"""A stranger's first minutes: the built wheel, in a new environment without the development packages."""

import json
import os
import subprocess
import sys
import venv

import pytest

from support import tools

RULE = "운영 데이터베이스에는 접속하지 마"
IMPORT_EVERYTHING = """
import dangbu, importlib, pkgutil
for module in pkgutil.walk_packages(dangbu.__path__, "dangbu."):
    importlib.import_module(module.name)
"""


def shipped(package):
    paths = (path for path in package.rglob("[!.]*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(package) for path in paths}


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_works_with_its_own_dependencies_alone(dangbu, tmp_path):
    environment = tmp_path / "새 환경"
    venv.create(environment, symlinks=True)
    python, command = environment / "bin/python", environment / "bin/dangbu"
    options = ["--quiet", "--no-compile", "--constraint", tools.CHECKOUT / "constraints.txt"]
    tools.require(tools.run, sys.executable, "-m", "pip", "--python", python, "install", *options, tools.CHECKOUT)

    def run(*argv, stdin=""):
        done = subprocess.run(argv, input=stdin.encode(), capture_output=True, cwd=dangbu.project, env=env, check=False)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    env = dangbu.env | {"PATH": os.defpath}
    [package] = environment.glob("lib/*/site-packages/dangbu")
    assert shipped(package) == shipped(tools.CHECKOUT / "src/dangbu")
    run(python, "-c", IMPORT_EVERYTHING)

    run(command, "install", "claude-code", "pi")
    run(command, "forbid", RULE)
    hook = json.loads((dangbu.home / ".claude/settings.json").read_bytes())["hooks"]["SessionStart"][0]["hooks"][0]
    output = run("sh", "-c", hook["command"], stdin=json.dumps({"hook_event_name": "SessionStart", "session_id": "s"}))
    assert RULE in json.loads(output)["hookSpecificOutput"]["additionalContext"]
    run(command, "uninstall", "claude-code", "pi")
    assert not (dangbu.home / ".claude/settings.json").exists()
