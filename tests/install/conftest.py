import os

import pytest

from support.in_process import InProcess


@pytest.fixture
def dangbu(home, project):
    """The command, on a machine with no host on its PATH."""
    dangbu = InProcess(home, project)
    dangbu.env["PATH"] = os.devnull
    return dangbu
