import subprocess

import pytest

from support.in_process import InProcess
from support.systems import new_repository


@pytest.fixture
def repository(tmp_path):
    def make(path, **remotes):
        folder = new_repository(tmp_path / path)
        for name, url in remotes.items():
            subprocess.run(["git", "-C", folder, "remote", "add", name, url], check=True)
        return folder

    return make


@pytest.fixture
def machine(tmp_path, repository):
    """Gives dangbu on another machine: its own home, and its own clone of the shop."""

    def make(name, **remotes):
        (tmp_path / name).mkdir()
        remotes = remotes or {"origin": "git@example.com:acme/shop.git"}
        return InProcess(tmp_path / name, repository(f"{name}/{name}-shop", **remotes))

    return make


@pytest.fixture
def dangbu(machine):
    return machine("mine")


@pytest.fixture
def other(machine):
    return machine("theirs")
