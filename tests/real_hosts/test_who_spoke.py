"""What the real hosts write, read back."""

import json

import pytest

from dangbu.transcripts.finder import find_sessions
from dangbu.transcripts.reader import read_session

pytestmark = pytest.mark.host


@pytest.mark.parametrize("is_installed", [False, True])
def test_of_a_template_in_pi_only_the_arguments_are_typed(pi, dangbu, home, is_installed):
    folder = home / ".pi/agent"
    (folder / "prompts").mkdir()
    (folder / "prompts/tidy.md").write_text(
        "---\ndescription: Tidy\n---\nTidy $@ and report. Never leave a TODO behind.\n"
    )
    settings = json.loads((folder / "settings.json").read_text())
    (folder / "settings.json").write_text(json.dumps(settings | {"sessionDir": "~/history"}))
    if is_installed:
        dangbu("install", "pi")
    pi.prompt("/tidy 결제 모듈")
    (path,) = find_sessions("pi")
    (entry,) = (entry for entry in read_session(path).entries if entry.origin == "human")

    assert path.startswith(str(home / "history"))
    assert (entry.text, entry.label, entry.provider) == ("결제 모듈", "tidy", "mock")
    assert "Never leave a TODO" in entry.stored
