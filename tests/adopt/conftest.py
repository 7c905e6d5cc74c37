import pytest

from support.adopting import Repository
from support.in_process import InProcess


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


@pytest.fixture
def repository(dangbu):
    return Repository(dangbu)
