import pytest

from support.evidence import Puppet
from support.in_process import InProcess


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


@pytest.fixture
def puppet():
    puppet = Puppet()
    yield puppet
    puppet.close()
