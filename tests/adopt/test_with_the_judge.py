"""With the judge on, its model writes the checks that `adopt` offers."""

import json

import pytest

from support.adopting import RULES
from support.judge import lines_sent
from support.local_server import Raw

VAGUE = "Shipping is the release manager's job."
OPTIONS = [{"name": "match", "values": ["make ship"]}]
ANSWER = json.dumps({"checks": [{"rule": 3, "options": OPTIONS, "stops": ["run make ship"], "allows": ["run make"]}]})


@pytest.fixture
def judge(dangbu, server):
    server.window = 100_000
    dangbu("judge", "on", "server", "--yes")
    return server


def texts_sent(server):
    return [[line["text"] for line in lines] for lines in lines_sent(server, "rule")]


def test_a_line_is_asked_about_once_and_guards_only_when_adopted(dangbu, repository, judge):
    judge.replies += [ANSWER, '{"checks": []}']
    repository.write("AGENTS.md", f"{RULES}- {VAGUE}\n")
    assert "make ship" in dangbu("adopt", "--dry-run")
    assert not repository.stops("make ship")
    repository.adopt(f"{RULES}- 배포는 금요일을 피한다.\n- {VAGUE}\n")
    assert (repository.stops("make ship"), repository.stops()) == (True, True)
    assert texts_sent(judge)[1:] == [["배포는 금요일을 피한다."]]
    dangbu("judge", "off")
    assert [rule["state"] for rule in dangbu.json("adopt")["rules"]] == ["adopted", "adopted"]


def test_where_the_model_fails_the_grammar_stands_in_and_it_is_asked_again(dangbu, repository, judge):
    judge.replies += [Raw(400, "no")]
    repository.write("AGENTS.md", f"{RULES}- {VAGUE}\n")
    assert "only the grammar's checks" in dangbu.run("adopt", "--yes").stderr
    assert repository.stops()
    judge.replies[:] = [ANSWER]
    assert len(repository.offered("--yes")) == 2
