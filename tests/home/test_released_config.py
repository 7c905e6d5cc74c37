import shutil
from pathlib import Path

import pytest

from support.conversation import Conversation


@pytest.mark.parametrize(
    "released", sorted(Path(__file__).with_name("fixtures").glob("config-*.json")), ids=lambda p: p.stem
)
def test_a_released_config_still_means_the_same(dangbu, released):
    dangbu.state.mkdir()
    config = shutil.copy(released, dangbu.state / "config.json")
    (dangbu.project / "personas").mkdir()
    talk = Conversation().turn("자동 알림: build 7").turn("Split the cart module").turn("House style is two spaces")

    compacted = dangbu.json("compact", talk.save(dangbu.home))
    assert compacted["warnings"] == []
    assert "build 7" not in compacted["summary"]
    assert "[User Preferences]\n- House style is two spaces" in compacted["summary"]
    dangbu("remember", "always use tabs")
    assert "always use tabs" not in dangbu("explain")
    dangbu("skill", "create", "critic", stdin="Be blunt.")
    assert (dangbu.project / "personas" / "critic.md").exists()
    assert "eagle" in dangbu("routing")
    assert config.read_bytes() == released.read_bytes()
