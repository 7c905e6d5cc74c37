import pytest

from support.systems import new_repository


@pytest.fixture
def home(tmp_path, home, monkeypatch):
    folder = tmp_path / "홍 길동"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


@pytest.fixture
def project(home):
    return new_repository(home / "내 가게 똠방")  # 똠 is in code page 949, but not in EUC-KR.
