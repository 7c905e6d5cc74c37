import pytest

from support.history import Past


@pytest.fixture
def past(dangbu):
    return Past(dangbu)
