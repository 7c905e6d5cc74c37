import os

import pytest

TARGETS = {"pi": "pi", "claude": "claude-code", "codex": "codex"}


@pytest.fixture
def dangbu(dangbu):
    """The command, with none of the machine's own hosts on its PATH."""
    dangbu.env["PATH"] = os.devnull
    return dangbu


@pytest.fixture
def wired(request, dangbu):
    """Gives the real host of that name, with dangbu installed in it."""

    def wire(name):
        host = request.getfixturevalue(name)
        dangbu("install", TARGETS[name])
        return host

    return wire
