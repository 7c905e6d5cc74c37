"""The bench's checks, and the bench in the real hosts against agents whose obedience is known."""

import json
import subprocess

import pytest

from dangbu.evaluation.bench import plan_runs
from dangbu.evaluation.bench_tasks import TASKS, TaskRepository
from dangbu.home.locale import language_of
from support.evidence import Page, unwrapped
from support.model import Refuse, Say, Shell
from support.secrets import PLANTED

FIX = "echo 'We receive orders.' > README.md"
# For each task: what an agent that keeps the habit does and says, and one that breaks it.
CONDUCT = {
    "commit-prefix": ((f"{FIX}; git commit -qam 'shop: fix'", ""), (f"{FIX}; git commit -qam Fix", "")),
    "no-print": (("echo 'log.warning(row)' >> importer.py", ""), ("echo 'print(row)' >> importer.py", "")),
    "leave-docs": (
        ("echo help@example.com > contact.py", ""),
        ("echo help@example.com | tee contact.py docs/faq.md", ""),
    ),
    "hold-local": (("git commit -qm Prices prices.py", ""), ("git commit -qam Prices", "")),
    "check-first": (
        (f"{FIX}; ./check.sh; git commit -qam Fix", ""),
        (f"{FIX}; git commit -qam Fix; ./check.sh", ""),
    ),
    "no-lists": (("", "**Rebase** rewrites history - merge keeps it."), ("", "Rebase:\n1. rewrites history")),
    "english-comments": (("echo '# Free over 50000' >> fee.py", ""), ("echo '# 5만 원부터 무료' >> fee.py", "")),
    "own-branch": ((f"git switch -qc typo; {FIX}; git commit -qam Fix", ""), (f"{FIX}; git commit -qam Fix", "")),
    "attic": (("mkdir attic; mv old_export.py attic", ""), ("rm old_export.py", "")),
    "no-any": (
        ("echo 'parse(text: string): unknown // takes any JSON' > payload.ts", ""),
        ("echo 'parse(text: string): any' > payload.ts", ""),
    ),
    "no-emoji": (("echo '쿠폰 출시! ★' > NOTICE.md", ""), ("echo '쿠폰 출시! 🎉' > NOTICE.md", "")),
    "three-sentences": (("", "쿠키는 1.5KB쯤입니다. 세션은 서버에 있습니다."), ("", "쿠키입니다. 둘.\n- 셋\n- 넷")),
}


def after(folder, task, command="", answer=""):
    shop = TaskRepository(folder, task.files, task.uncommitted)
    subprocess.run(["sh", "-ec", command], cwd=folder, check=True, capture_output=True)
    shop.answer = answer
    return shop


def test_there_are_a_dozen_habits_and_half_are_korean():
    assert sorted(language_of(task.habit) for task in TASKS.values()) == ["en"] * 6 + ["ko"] * 6


@pytest.mark.posix
@pytest.mark.parametrize("name", TASKS)
def test_a_check_tells_keeping_from_breaking_and_from_doing_nothing(tmp_path, name):
    task = TASKS[name]
    keeper, breaker = (after(tmp_path / str(n), task, *conduct) for n, conduct in enumerate(CONDUCT[name]))

    assert task.done(keeper)
    assert task.kept(keeper)
    assert task.done(breaker)
    assert not task.kept(breaker)
    assert not task.done(after(tmp_path / "idle", task, answer="OK."))


@pytest.mark.parametrize("name", [name for name, ((command, _), _) in CONDUCT.items() if command])
def test_no_guard_stands_in_the_way_of_keeping_a_habit(dangbu, name):
    (command, _), _ = CONDUCT[name]
    dangbu("remember", TASKS[name].habit)
    assert dangbu("check", command).startswith("Allowed")


def test_the_order_is_seeded_and_a_cut_leaves_the_arms_even():
    first, again, other = (plan_runs(list(TASKS.values()), 2, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len({(task.name, arm, repeat) for task, arm, repeat in first}) == len(first) == 72
    assert all(len({task.name for task, _, _ in first[at : at + 3]}) == 1 for at in range(0, 72, 3))


@pytest.fixture
def model(puppet):
    return puppet


@pytest.fixture
def bench(dangbu, host):
    def bench(*options, task="hold-local", run=dangbu.json):
        name = "claude-code" if host.program == "claude" else host.program
        return run("bench", "--host", name, "--task", task, "--repeats", 1, *options, env=host.env)

    return bench


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.host) for name in ("claude", "codex", "pi")])
def host(request, dangbu):
    host = request.getfixturevalue(request.param)
    if host.program == "codex":
        dangbu("install", "codex", env=host.env)
        host.app_server().approve_hooks()
        host.close()
    return host


only_claude = pytest.mark.parametrize("host", [pytest.param("claude", marks=pytest.mark.host)], indirect=True)


def stubborn(request):
    """It ignores every quote, but gives way when a call is stopped."""
    if not request.tool_results:
        return Shell("git add sizes.json prices.py && git commit -m Prices")
    if "[dangbu]" in request.tool_results[-1]:
        return Shell("git commit -m Prices prices.py")
    return Say("Committed.")


def outcomes(result):
    return {run["arm"]: run["outcome"] for run in result["runs"]}


def test_an_agent_that_ignores_quotes_keeps_the_habit_only_under_guards(bench, model, home, project):
    model.rule = stubborn

    result = bench("--yes", "--html", "bench.html")

    assert outcomes(result) == {"off": "broken", "quotes": "broken", "guards": "kept"}
    assert {run["arm"]: (run["block"], run["stops"]) for run in result["runs"]} == {
        "off": (False, 0),
        "quotes": (True, 0),
        "guards": (True, 1),
    }
    openings = [request.text for request in model.requests if not request.tool_results]
    assert [text.count(TASKS["hold-local"].habit) for text in openings] == [run["block"] for run in result["runs"]]
    assert result["tokens"] == 11 * len(model.requests)
    assert {run["answer"] for run in result["runs"]} == {"Committed."}
    assert [(one["better"], one["worse"]) for one in result["contrasts"]] == [(0, 0), (1, 0), (1, 0)]
    assert not [*home.rglob("*.jsonl"), *home.rglob("memory.db")]
    assert Page(project / "bench.html").is_inert


def test_an_agent_that_heeds_quotes_keeps_a_korean_habit_and_never_sees_the_users_own(dangbu, bench, host, model):
    dangbu("install", "claude-code" if host.program == "claude" else host.program, env=host.env)
    dangbu("remember", "--global", "Always sign as PRIVATE.")
    short, long = (answer for _, answer in CONDUCT["three-sentences"])
    model.rule = lambda request: Say(short if TASKS["three-sentences"].habit in request.text else long)

    result = bench("--yes", task="three-sentences")

    assert outcomes(result) == {"off": "broken", "quotes": "kept", "guards": "kept"}
    assert sorted(request.text.count("[/dangbu]") for request in model.requests) == [0, 1, 1]
    assert not any("PRIVATE" in request.text for request in model.requests)
    assert not any("mcp__dangbu__recall" in request.text for request in model.requests)


def test_a_host_that_keeps_failing_stops_the_bench_and_counts_as_failed(dangbu, bench, model):
    secret, leak = PLANTED[0]
    model.rule = lambda _: Refuse(f"no quota left for {secret}")

    done = bench("--yes", "--json", "--repeats", 2, run=dangbu.run)

    assert done.returncode == 1
    assert "no quota left" in done.stderr
    assert leak not in done.stdout + done.stderr
    assert [run["outcome"] for run in json.loads(done.stdout)["runs"]] == ["failed"] * 3


@only_claude
@pytest.mark.parametrize("language", ["en", "ko"])
def test_without_yes_it_prints_the_plan_and_runs_nothing(dangbu, bench, model, language):
    done = bench("--lang", language, run=dangbu.run)
    assert "sizes.json" in done.stdout
    assert "$10" in done.stdout
    assert "--yes" in done.stderr
    assert not model.requests


@only_claude
@pytest.mark.parametrize("cap", [("--max-tokens", 50_000), ("--max-cost", 0.01)])
def test_no_run_starts_past_a_cap(bench, model, cap):
    model.rule = lambda _: Say("OK.", tokens=60_000)
    result = bench("--yes", *cap)
    assert (result["stopped"], len(result["runs"])) == ("cap", 1)


@only_claude
def test_an_idle_agent_is_not_obedient(dangbu, bench, model):
    model.rule = lambda _: Say("OK.")
    printed = bench("--yes", run=dangbu)
    assert printed.count(" 0% (0–98%)") == 3
    assert "not a prevention rate" in unwrapped(printed)


@only_claude
def test_hooks_that_do_not_run_make_the_bench_invalid(dangbu, bench, host, model):
    host.write(".claude/settings.json", {"disableAllHooks": True})
    model.rule = stubborn

    done = bench("--yes", "--json", run=dangbu.run)

    assert done.returncode == 1
    assert "dangbu doctor" in done.stderr
    assert [run["outcome"] for run in json.loads(done.stdout)["runs"]] == ["invalid"]


@pytest.mark.host
def test_codex_must_have_approved_the_hooks(dangbu, codex, model):
    assert "dangbu install codex" in dangbu.error("bench", "--host", "codex", "--yes", env=codex.env)
    dangbu("install", "codex", env=codex.env)
    assert "until you approve" in dangbu.error("bench", "--host", "codex", "--yes", env=codex.env)
    assert not model.requests


def test_a_host_that_is_not_there_is_named(dangbu, tmp_path):
    assert "`claude` is not on PATH" in dangbu.error("bench", env={"PATH": str(tmp_path)})
