import os

import pytest


@pytest.fixture
def dangbu(dangbu):
    """The command, on a machine with no host on its PATH."""
    dangbu.env["PATH"] = os.devnull
    return dangbu
