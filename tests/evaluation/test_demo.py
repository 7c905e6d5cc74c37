import json
import re
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from rich.cells import cell_len

from dangbu import __version__
from dangbu.home.hosts import HOSTS
from support.command import Dangbu
from support.conversation import Conversation
from support.evidence import Page, said
from support.summary import Summary

SAMPLE = {
    "en": {
        "rule": "Never edit anything in migrations/",
        "habit": "always use pnpm, never npm",
        "lifted": "Don't commit yet",
        "step": "Show the discount on the receipt",
    },
    "ko": {
        "rule": "migrations/ 폴더는 절대 수정하지 마",
        "habit": "npm 말고 항상 pnpm 써",
        "lifted": "아직 커밋하지 마",
        "step": "영수증에 할인 금액 표시",
    },
}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", params=SAMPLE)
def demo(request, tmp_path_factory):
    """One run in each language, at 80 columns, by a user who has a history, a habit and dangbu switched off."""
    home, project, scratch = (tmp_path_factory.mktemp(name) for name in ("home", "project", "scratch"))
    dangbu, words = Dangbu(home, project), SAMPLE[request.param]
    said(home, project, 1, "Always sign as PRIVATE.")
    dangbu("remember", "--global", "Always sign as PRIVATE.")
    (home / ".claude" / "CLAUDE.md").write_text(f"- {words['habit']}.\n", "utf-8")
    dangbu("pause")
    before = files_in(home)

    printed = dangbu("demo", "--lang", request.param, env={"COLUMNS": "80", "TMPDIR": str(scratch), "DANGBU_OFF": "1"})

    path = Path(url2pathname(urlparse(printed.split()[-1]).path))
    changed = dict(files_in(home).items() ^ before.items()) | files_in(project) | files_in(scratch)
    return SimpleNamespace(words=words, printed=printed, path=path, page=Page(path), changed=list(changed))


def test_the_summary_keeps_the_rules_the_plan_and_the_failure_and_calls_no_lifted_limit_a_rule(demo):
    words, page = demo.words, demo.page
    summary = page.data["story"]["compaction"]["summary"]
    for kept in (words["rule"], words["habit"], words["step"], "1 failed", "src/cart/totals.ts"):
        assert kept in summary
    assert words["lifted"] not in Summary(summary)["User Preferences"]


def test_just_the_two_habits_are_learned_and_reach_a_later_session(demo):
    words, page = demo.words, demo.page
    story = page.data["story"]
    first, second = (one["quote"] for one in story["learned"] if one["kind"] == "standing")
    assert words["rule"] in first
    assert words["habit"] in second
    assert first in story["block"]
    assert second in story["block"]
    assert words["lifted"] not in story["block"]


def test_the_slip_is_stopped_with_the_users_words_and_the_remedy_goes_through(demo):
    words, printed, page = demo.words, demo.printed, demo.page
    slip, remedy = page.data["story"]["attempts"]
    assert words["habit"] in slip["denial"]
    assert not remedy["denial"]
    assert "✗ `npm install zod`" in printed
    assert "✓ `pnpm add zod`" in printed


def test_the_terminal_story_is_short_and_fits_the_width(demo):
    *story, _ = demo.printed.splitlines()
    assert re.findall(r"^(\d)\. ", demo.printed, re.MULTILINE) == ["1", "2", "3", "4"]
    assert len(story) < 70
    assert max(map(cell_len, story)) <= 80


def test_the_matrix_pins_the_habit_and_never_gives_the_one_off_or_the_future_record(demo):
    data = demo.page.data
    fixtures = {one["name"]: one["quote"] for one in data["fixtures"]}
    assert len({(cell["request"], cell["store"], cell["host"]) for cell in data["matrix"]}) == 8 * len(HOSTS)
    for cell in data["matrix"]:
        expected = [("start", fixtures["habit"])] if cell["store"] == "filled" else []
        expected += [("prompt", fixtures["candidate"])] if expected and cell["request"] == "relevant" else []
        assert [(one["moment"], one["quote"]) for one in cell["quotes"]] == expected
        raw = str([json.loads(output) for output in cell["outputs"].values() if output])
        assert fixtures["one-off"] not in raw
        assert fixtures["future"] not in raw


def test_the_page_stands_alone_and_shows_prompts_provenance_raw_output_and_version(demo):
    page = demo.page
    assert page.is_inert
    assert page.data["version"] == __version__
    assert __version__ in page.text
    for cell in page.data["matrix"]:
        provenance = [one[key] for one in cell["quotes"] for key in ("quote", "day", "request")]
        assert all(shown in page.text for shown in (cell["prompt"], *cell["outputs"].values(), *provenance))


def test_it_reads_and_writes_nothing_of_the_users_and_leaves_only_its_page(demo):
    assert demo.changed == [demo.path]
    assert "PRIVATE" not in demo.printed + demo.path.read_text("utf-8")


def test_a_long_session_of_ones_own_is_shown_briefly_as_text_and_not_learned_from(dangbu, project):
    request = "Always greet with [bold]<script>hi()</script>\x1b[2J"
    session = Conversation("pi").turn(request)
    for number in range(60):
        session.user(f"Add report {number} to the admin page.").edit(f"reports/r{number}.py").agent("Done.")

    printed = dangbu("demo", "--session", session.save(project), "--html", "page.html")

    page = Page(project / "page.html")
    assert "[bold]<script>hi()</script>" in printed
    assert "[bold]<script>hi()</script>" in page.text
    assert "\x1b" not in printed
    assert "[User Preferences]" in printed
    assert len(printed.splitlines()) < 70
    assert page.is_inert
    assert "greet" not in str(page.data["story"]["learned"])


def test_json_is_what_the_page_embeds(dangbu, project):
    assert dangbu.json("demo", "--html", "page.html") == Page(project / "page.html").data


def test_a_file_that_is_no_session_is_named(dangbu, project):
    (project / "notes.txt").write_text("hello")
    assert "notes.txt: not a transcript" in dangbu.error("demo", "--session", "notes.txt")


@pytest.mark.parametrize("language", SAMPLE)
def test_the_sample_can_be_saved_for_other_commands(dangbu, project, language):
    (project / "sample.jsonl").write_text(dangbu("demo", "--sample", "--lang", language), "utf-8")
    assert SAMPLE[language]["rule"] in dangbu("compact", "sample.jsonl")
