"""What is forgotten also leaves the replay runs, and the other files that were saved with it."""

import json

import pytest

from dangbu.live import health
from support.evidence import said
from support.hooks import HostSession, files_holding
from support.model import Say

HABITS = {"zebrafish": 'Always call me "zebrafish" in your answers.', "얼룩말": "앞으로 답은 항상 얼룩말 말투로 해줘"}
PARAPHRASE = "Mind the striped one."


@pytest.fixture
def replay(dangbu, puppet):
    def rule(request):
        system = request.body["messages"][0]["content"]
        if "`correction`" in system:
            return Say(json.dumps({"why": "so", "better": "tie"}))
        return Say(PARAPHRASE if any(word in json.dumps(request.body, ensure_ascii=False) for word in HABITS) else "ok")

    puppet.rule = rule
    return lambda *options: dangbu.json("replay", "--model", puppet.name, "--yes", *options)


def corrected(dangbu, folder, habit, days_ago=50):
    """A habit, and a later session that makes a case. Returns the transcript of the latter."""
    said(dangbu.home, folder, days_ago, "Set up the skeleton.", habit)
    return said(dangbu.home, folder, days_ago - 1, "Explain how the cart works.", "No, that's not what I meant.")


def learned(dangbu, word):
    dangbu("learn")
    return dangbu.json("list", word)[0]["id"]


ROUTES = {
    "command": lambda dangbu, id: dangbu("forget", id),
    "review": lambda dangbu, id: dangbu("review", id, stdin="f"),
    "in-a-host": lambda dangbu, id: HostSession(dangbu).prompt(f"/dangbu forget {id}"),
    "reworded-first": lambda dangbu, id: [dangbu("edit", id, "Be kind."), dangbu("forget", id)],
    "project": lambda dangbu, _: dangbu("forget", "--project", "--yes"),
    "all": lambda dangbu, _: dangbu("forget", "--all", "--yes"),
}


@pytest.mark.parametrize("word", HABITS)
@pytest.mark.parametrize("route", ROUTES)
def test_the_words_and_what_a_model_made_of_them_leave_every_run(dangbu, project, replay, route, word):
    corrected(dangbu, project, HABITS[word])
    record, out = learned(dangbu, word), project / "내 실험 [1]"
    replay()
    replay("--out", out)
    (out / "case-9-notes.json").write_text(json.dumps([HABITS[word]]))
    assert all(files_holding(folder, word) for folder in (dangbu.state / "replay", out))

    ROUTES[route](dangbu, record)

    assert [name for text in (word, PARAPHRASE) for name in files_holding(dangbu.state, text)] == []
    assert [path.name for path in out.iterdir()] == ["case-9-notes.json"]


def test_the_other_cases_keep_their_answers_and_the_run_goes_on_without_the_words(dangbu, project, puppet, replay):
    (other := dangbu.home / "other" / ".git").mkdir(parents=True)
    corrected(dangbu, other.parent, "Always keep your answers short.", days_ago=80)
    corrected(dangbu, project, HABITS["zebrafish"])
    assert replay()["cases"] == 2
    calls = len(puppet.requests)

    dangbu("forget", learned(dangbu, "zebrafish"))

    assert replay()["cases"] == 1
    assert len(puppet.requests) == calls
    assert not files_holding(dangbu.state, "zebrafish")


def test_a_forgotten_session_takes_its_case_along_and_makes_no_new_one(dangbu, project, puppet, replay):
    transcript = corrected(dangbu, project, HABITS["zebrafish"])
    replay()

    dangbu("forget", "--session", transcript, "--yes")

    assert not files_holding(dangbu.state, "how the cart works")
    assert "no case" in dangbu.error("replay", "--model", puppet.name)


@pytest.mark.parametrize(("option", "link"), [("--out", "run"), ("--out", "run/plan.json"), ("--html", "run")])
def test_a_repositorys_link_does_not_lead_a_saved_file_out_of_it(dangbu, project, puppet, replay, option, link):
    corrected(dangbu, project, HABITS["zebrafish"])
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(outside := dangbu.home / "outside")

    assert "link" in dangbu.error("replay", "--model", puppet.name, "--yes", option, "run")
    assert not outside.exists()


def test_the_log_and_the_last_compaction_go_only_if_they_hold_the_words(dangbu):
    first, second = (dangbu("remember", habit).strip() for habit in HABITS.values())
    health.log(f"judge: the model refused: {HABITS['얼룩말']}")
    (dangbu.state / "last-compaction.json").write_text(json.dumps({"summary": f"- {HABITS['zebrafish']} (#3)"}))

    dangbu("forget", first)
    assert (files_holding(dangbu.state, "zebrafish"), (dangbu.state / "dangbu.log").exists()) == ([], True)
    dangbu("forget", second)
    assert not files_holding(dangbu.state, "얼룩말")
