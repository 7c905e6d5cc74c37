import contextlib

import pytest

from support.sidebar import Sidebar


@pytest.fixture
def sidebar(dangbu, server):
    with contextlib.closing(Sidebar(dangbu)) as window:
        yield window


@pytest.fixture
def other(dangbu, server):
    """A second window."""
    with contextlib.closing(Sidebar(dangbu)) as window:
        yield window
