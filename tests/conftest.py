"""Every test runs in an empty home and its own git project."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from dangbu.home.hosts import HOSTS
from support.command import Dangbu
from support.systems import new_repository, skip_what_windows_lacks

pytest_plugins = ["support.hosts", "support.local_server"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

HOST_VARIABLES = ("DANGBU_", "CLAUDE", "ANTHROPIC_", "CODEX_", "OPENAI_", "PI_", "OTW_", "XDG_", "LC_")
HOST_VARIABLES += tuple(host.folder_variable for host in HOSTS.values())

if os.name == "nt":
    sys.addaudithook(skip_what_windows_lacks)


def pytest_addoption(parser):
    parser.addoption("--code-page", type=int, help="Fail unless this is Windows, in this code page.")


def pytest_runtest_setup(item):
    if os.name == "nt" and item.get_closest_marker("posix"):
        pytest.skip("needs a POSIX system")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    for name in [name for name in os.environ if name.startswith(HOST_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("DANGBU_DISCOVER", "")  # Never look for model servers that a test did not start.
    return folder


@pytest.fixture
def project(tmp_path):
    return new_repository(tmp_path / "내 가게")


@pytest.fixture
def dangbu(home, project):
    return Dangbu(home, project)
