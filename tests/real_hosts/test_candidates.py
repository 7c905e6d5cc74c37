"""With no judge, the running agent is asked about a candidate."""

import pytest

from support.attended import attend
from support.model import Call
from support.processes import wait_until

pytestmark = pytest.mark.host

DOUBTFUL = "커밋은 좀 작게 나눠줘"


@pytest.mark.parametrize("name", ["pi", "claude", "codex"])
def test_the_agent_is_told_of_a_candidate_once_and_can_make_it_a_habit(wired, dangbu, model, name):
    user = attend(wired(name))
    user.say(DOUBTFUL)
    wait_until(lambda: list(dangbu.state.glob("live/candidates.*/*")))
    model.script(Call(user.remember, {"quote": DOUBTFUL}))

    user.say("이제 영수증에 날짜를 보여줘")
    user.say("합계도 보여줘")

    [line] = [line for line in model.last.text.splitlines() if "사용자가 앞서 한 말" in line]
    assert f'"{DOUBTFUL}"' in line
    assert f"`{user.remember}`" in line
    assert not user.was_told("앞서 한 말")
    assert [one["kind"] for one in dangbu.json("list")] == ["standing"]
