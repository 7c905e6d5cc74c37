import json
import sqlite3
from contextlib import closing

import pytest

from dangbu.detection.detect import Finding
from dangbu.evaluation.report import category_of
from dangbu.store.database import open_store
from dangbu.store.judge_queue import turn_on
from support.conversation import HOSTS
from support.evidence import Dated, Page, said, unwrapped
from support.model import Refuse, Say

REQUEST, HABIT = "Add a search box to the orders page.", "Always use pnpm, never npm."
SCOPE = "I didn't ask you to touch the header."
UNVERIFIED = "테스트 돌려보지도 않고 됐다고 하지 마."


def by_name(rows):
    return {row["name"]: row for row in rows}


def counts(rows):
    return {row["name"]: row["corrections"] for row in rows if row["corrections"]}


@pytest.fixture
def history(home, project):
    said(home, project, 20, REQUEST, HABIT, host="pi")
    said(home, project, 9, "주문 목록에 검색창 추가해줘.", UNVERIFIED, host="codex")
    said(home, project, 2, REQUEST, SCOPE, HABIT, "Thanks, that looks good.")


@pytest.fixture
def judge(puppet):
    with open_store() as store:
        turn_on(store, puppet.name)
    return puppet


@pytest.mark.usefixtures("history")
def test_corrections_are_counted_by_category_host_and_week(dangbu):
    report = dangbu.json("report")

    assert (report["sessions"], report["messages"], report["corrections"], report["habits"]) == (3, 8, 4, 1)
    assert len(report["categories"]) == 8
    assert counts(report["categories"]) == {"scope": 1, "unverified": 1, "other": 2}
    [newest] = by_name(report["categories"])["unverified"]["newest"]
    assert (newest["quote"], newest["host"], newest["project"]) == (UNVERIFIED, "codex", "내 가게")
    assert counts(report["hosts"]) == {"claude-code": 2, "codex": 1, "pi": 1}
    assert list(counts(report["weeks"]).values()) == [1, 1, 2]
    assert [(one["said"]["quote"], one["times"]) for one in report["repeated"]] == [(HABIT, 2)]


@pytest.mark.parametrize(
    ("kind", "english", "korean", "expected"),
    [
        ("task", "No, I told you to use tabs.", "아니, 탭 쓰라고 했잖아.", "ignored"),
        ("task", "No, the button is still not centred.", "아니, 버튼이 아직도 왼쪽에 있어.", "wrong"),
        ("task", "Nope, put it in the footer.", "헤더 말고 푸터에 넣어.", "misunderstood"),
        ("task", "Don't rename the columns.", "컬럼 이름은 바꾸지 마.", "scope"),
        ("standing", "Don't rename the columns.", "컬럼 이름은 바꾸지 마.", "other"),
    ],
)
def test_a_correction_is_sorted_by_its_complaint_or_else_its_form(kind, english, korean, expected):
    assert [category_of([Finding(quote, kind, 1.0)]) for quote in (english, korean)] == [expected] * 2


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(
    ("options", "messages"),
    [(["--days", 10], 6), (["--days", 0], 8), (["--days", 10**9], 8), (["--max", 3], 3), (["--host", "pi"], 2)],
)
def test_the_period_the_number_and_the_host_can_be_narrowed(dangbu, options, messages):
    assert dangbu.json("report", *options)["messages"] == messages


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(("language", "heading"), [("en", "Changed the scope"), ("ko", "범위를 벗어남")])
def test_the_terminal_and_the_page_say_it_in_the_users_language(dangbu, project, language, heading):
    printed = dangbu("report", "--lang", language, "--html", "report.html")

    page = Page(project / "report.html")
    for shown in (heading, SCOPE, "50%", "Claude Code"):
        assert shown in printed
        assert shown in page.text
    assert "svg" in page.tags
    assert ("html", {"lang": language}) in page.elements


@pytest.mark.usefixtures("history")
def test_nothing_is_stored_unless_seeded(dangbu):
    dangbu("report")
    assert not dangbu.state.exists()

    assert dangbu.json("report", "--seed", "--host", "pi")["seeded"] == 1
    assert [(one["quote"], one["times"]) for one in dangbu.json("list")] == [(HABIT, 1)]


@pytest.mark.usefixtures("history")
def test_the_shareable_summary_holds_counts_only(dangbu, project):
    dangbu("learn")
    shared = dangbu("report", "--share", "--html", "share.html") + (project / "share.html").read_text("utf-8")

    assert "Changed the scope" in shared
    for private in ("pnpm", "the header.", "테스트", "내 가게"):
        assert private not in shared


def test_repeats_are_split_at_the_time_a_habit_was_learned(dangbu, home, project):
    for days_ago in (20, 15, 12):
        said(home, project, days_ago, REQUEST, HABIT)
    dangbu("learn")
    with closing(sqlite3.connect(dangbu.state / "memory.db")) as store, store:
        store.execute("UPDATE corrections SET learned_at = learned_at - 10 * 86400")
    said(home, project, 5, REQUEST, HABIT, "Now sort them by date.")
    said(home, project.parent / "elsewhere", 4, REQUEST, "Now sort them by date.")

    [habit] = dangbu.json("report")["learned"]

    assert habit["before"] == {"repeats": 2, "messages": 4}
    assert habit["after"] == {"repeats": 1, "messages": 3}
    assert "not a prevention rate" in unwrapped(dangbu("report"))


def test_stops_and_added_tokens_come_from_the_hooks_and_survive_being_reported(dangbu, project):
    dangbu("forbid", "never force push")

    def hook(**payload):
        return dangbu("hook", "codex", stdin=json.dumps({"session_id": "s", "cwd": str(project), **payload}))

    block = json.loads(hook(hook_event_name="SessionStart"))["hookSpecificOutput"]["additionalContext"]
    hook(hook_event_name="PreToolUse", tool_name="Bash", tool_input={"command": "git push -f"})

    for report in (dangbu.json("report"), dangbu.json("report")):
        assert report["stops"] == 1
        assert report["stoppers"][0]["said"]["quote"] == "never force push"
        assert report["added"] == {"blocks": 1, "bytes": len(block), "tokens": round(len(block) / 4)}
    assert dangbu.json("report", "--host", "pi")["stops"] == 0


@pytest.mark.parametrize("host", HOSTS)
def test_markup_stays_text(dangbu, home, project, host):
    markup = "</script><img src=x onerror=a()> [red]"
    said(home, project, 1, REQUEST, f"No, never write {markup} again \ud83d\x1b[2J", host=host)

    printed = dangbu("report", "--html", "report.html", env={"COLUMNS": "200"})

    page = Page(project / "report.html")
    assert page.is_inert
    assert markup in page.text
    assert "[red]" in printed
    assert "\x1b" not in printed


def test_forks_scripts_the_future_and_forgotten_words_are_not_counted(dangbu, home, project):
    original = said(home, project, 3, REQUEST, SCOPE, HABIT)
    original.with_name("fork.jsonl").write_bytes(original.read_bytes())
    Dated("claude-code", project, 2).user(SCOPE, entrypoint="sdk-cli").save_as_the_host_does(home)
    said(home, project, -5, REQUEST, SCOPE)
    dangbu("forget", dangbu("remember", HABIT).split()[0])

    report = dangbu.json("report")

    assert (report["messages"], report["corrections"]) == (2, 1)
    assert (report["method"]["unattended"], report["method"]["withheld"]) == (1, 1)
    assert "pnpm" not in str(report)


@pytest.mark.usefixtures("history")
def test_a_broken_transcript_is_a_warning(dangbu, home):
    (home / ".claude/projects/p/broken.jsonl").write_bytes(b"\x00\xff{")
    done = dangbu.run("report", "--json")
    assert "broken.jsonl" in done.stderr
    assert json.loads(done.stdout)["messages"] == 8


@pytest.mark.usefixtures("history")
def test_a_page_that_cannot_be_written_is_named_after_the_results(dangbu):
    done = dangbu.run("report", "--html", "nowhere/report.html")
    assert (done.returncode, "Changed the scope" in done.stdout) == (1, True)
    assert "nowhere/report.html" in done.stderr


def test_an_empty_history_says_what_to_try(dangbu):
    assert "--days 0" in dangbu("report", "--html", "report.html")


@pytest.mark.usefixtures("history")
def test_a_judge_that_was_turned_on_gives_the_labels(dangbu, judge):
    verdict = {"message": 8, "quote": "Thanks, that looks good.", "kind": "task", "category": "slow"}
    judge.rule = lambda _: Say(json.dumps({"corrections": [verdict]}))

    done = dangbu.run("report", "--json")

    assert "calls: 1" in done.stderr
    assert counts(json.loads(done.stdout)["categories"]) == {"slow": 1}
    assert dangbu.json("report", "--no-judge")["corrections"] == 4
    assert len(judge.requests) == 1


def test_the_judge_gets_no_answer_to_forgotten_words(dangbu, home, project, judge):
    conversation = Dated("claude-code", project, 2).user(REQUEST).agent("Added the box.")
    conversation.user(HABIT).agent("Fine: pnpm from now on.").user(SCOPE).save_as_the_host_does(home)
    dangbu("forget", dangbu("remember", HABIT).split()[0])
    judge.rule = lambda _: Say('{"corrections": []}')

    dangbu("report")

    [request] = judge.requests
    assert (SCOPE in request.text, "pnpm from now on" in request.text) == (True, False)


@pytest.mark.usefixtures("history")
def test_a_judge_that_is_only_configured_is_not_called(dangbu, model):
    dangbu.configure({"judge": {"model": f"m@{model.url}/v1"}})
    assert dangbu.json("report")["corrections"] == 4
    assert not model.requests


def test_messages_that_the_judge_failed_on_leave_the_denominator(dangbu, home, project, judge):
    said(home, project, 1, *(f"Add column {number} to the table." for number in range(25)))
    judge.rule = lambda request: Refuse("overloaded") if "column 0 " in request.text else Say('{"corrections": []}')

    report = dangbu.json("report")
    assert (report["messages"], report["method"]["unjudged"]) == (5, 20)

    judge.rule = lambda _: Refuse("overloaded")
    assert "--no-judge" in dangbu.error("report")


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("trouble", [[], ["missing"], ["irrelevant"], ["ignored"]])
def test_a_feedback_draft_has_the_facts_and_no_words_paths_or_names(dangbu, home, trouble, language):
    record = dangbu("forbid", "never run zanzibar deploy").split()[0]

    draft = dangbu("feedback", *trouble, "--id", record, "--prompt", "deploy zanzibar now", "--lang", language)

    assert draft.startswith("# ")
    assert draft.count("- [ ]") == (0 if trouble else 3)
    assert "1 forbidden" in draft
    assert "(this quote)" in draft
    for private in ("zanzibar", "deploy", "내 가게", str(home), record):
        assert private not in draft
