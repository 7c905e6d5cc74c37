import os

import pytest


@pytest.fixture
def dangbu(dangbu):
    """The command, with none of the machine's own hosts on its PATH."""
    dangbu.env["PATH"] = os.devnull
    return dangbu
