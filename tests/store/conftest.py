import pytest

from support.in_process import InProcess


@pytest.fixture
def dangbu(home, project):
    """Commands run in this process, which is many times quicker. Each hook still gets its own."""
    return InProcess(home, project)
