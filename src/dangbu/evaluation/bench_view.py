"""The bench's plan and results in words."""

from collections.abc import Sequence

from dangbu.evaluation.bench import ARMS, Arm, Bench, contrasts, scores
from dangbu.evaluation.bench_tasks import Task
from dangbu.evaluation.view import Block, Estimate, Estimates, Prose, Section, Table, View, p_value, with_interval
from dangbu.guards.compiler import compile_line
from dangbu.home.locale import tr


def bench_plan_view(bench: Bench, tasks: Sequence[Task], repeats: int) -> View:
    lead = tr(
        "A real agent does small tasks with an invented habit unknown to it, quoted, or quoted and guarded.",
        "지어낸 습관을 모를 때, 인용만 받을 때, 가드까지 있을 때로 나눠 실제 에이전트에게 작은 작업을 시킵니다.",
    )
    runs, caps = len(tasks) * len(ARMS) * repeats, bench.caps
    count = tr(
        f"{runs} (tasks: {len(tasks)}, arms: {len(ARMS)}, repeats: {repeats}), each of several model calls",
        f"{runs}번(작업 {len(tasks)}개 × 조건 {len(ARMS)}개 × 반복 {repeats}번). 실행마다 모델을 여러 번 호출합니다.",
    )
    sent = tr(
        "The invented tasks, and what the host sends anyway, such as your global instructions. None of your history. "
        "Each run uses your quota or is billed to you.",
        "지어낸 작업과, 전역 지침처럼 호스트가 늘 보내는 내용. 내 대화 기록은 보내지 않습니다. "
        "실행할 때마다 내 사용량이 차감되거나 요금이 청구됩니다.",
    )
    limit = tr(
        f"No run starts after ${caps.dollars:g} or {caps.tokens:,} tokens, as the host counts. Codex gives no price.",
        f"호스트 집계로 ${caps.dollars:g} 또는 {caps.tokens:,}토큰이면 멈춥니다. Codex는 토큰만 집계합니다.",
    )
    rows = [
        [tr("Agent", "에이전트"), _agent(bench)],
        [tr("Runs", "실행"), count],
        [tr("Sends", "보낼 내용"), sent],
        [tr("It may", "허용 범위"), bench.driver.freedom],
        [tr("Cap", "상한"), limit],
    ]
    habits = Table([[task.name, _habit(task)] for task in tasks])
    sections = [Section(tr("Habits", "습관"), [habits, *_guard_note(tasks)]), Section("", [Table(rows)])]
    return View(tr("Bench: the plan", "벤치 계획"), lead, sections)


def bench_results_view(bench: Bench, tasks: Sequence[Task]) -> View:
    price = f"${bench.dollars:.2f} · " if any(run.dollars for run in bench.runs) else ""
    lead = tr(
        f"{_agent(bench)} · runs: {len(bench.runs)} · {price}{bench.tokens:,} tokens",
        f"{_agent(bench)} · 실행 {len(bench.runs)}번 · {price}{bench.tokens:,}토큰",
    )
    limits = tr(
        "Invented habits, one to a store, in short sessions; your own host settings apply in every arm. The intervals "
        "treat repeats as independent, so they are too narrow: the sign test counts tasks. This is not a prevention "
        "rate for real work.",
        "지어낸 습관을 저장소마다 하나씩 두고 짧은 세션으로 쟀으며, 내 호스트 설정은 모든 조건에 똑같이 적용됩니다. "
        "구간은 반복을 독립으로 보므로 실제보다 좁고, 부호 검정은 작업 단위로 셉니다. 실제 작업의 예방률이 아닙니다.",
    )
    sections = [
        Section(tr("Task done and habit kept", "작업을 끝내고 습관도 지킨 비율"), [*_stopped(bench), *_arms(bench)]),
        Section(tr("By task", "작업별"), [_by_task(bench, tasks), *_guard_note(tasks)]),
        Section(tr("Tasks in which an arm did better", "조건끼리 비교한 작업 수"), [_contrasts(bench)]),
        Section(tr("Limits", "한계"), [Prose(limits)]),
    ]
    return View(tr("Bench", "벤치"), lead, sections)


def bench_problem(bench: Bench) -> str:
    """Why the results cannot be used, if so."""
    if bench.stopped == "invalid":
        run = bench.runs[-1]
        return tr(
            f"In the '{run.arm}' arm of {run.task}, the hooks did not run as that arm requires, so the bench stopped. "
            "Run `dangbu doctor`.",
            f"{run.task} 작업의 '{run.arm}' 조건에서 훅이 조건대로 실행되지 않아 멈췄습니다. "
            "`dangbu doctor`를 실행하세요.",
        )
    if bench.stopped == "failures":
        program, error = bench.driver.host.program, bench.runs[-1].error
        return tr(
            f"`{program}` kept failing: {error}. Check that it is signed in and has quota left.",
            f"`{program}` 실행이 계속 실패했습니다: {error}. 로그인 상태와 남은 사용량을 확인하세요.",
        )
    return ""


def _agent(bench: Bench) -> str:
    return f"{bench.driver.host.title}, {bench.driver.model or tr('its default model', '기본 모델')}"


def _habit(task: Task) -> str:
    return task.habit if compile_line(task.habit) else f"{task.habit} †"


def _guard_note(tasks: Sequence[Task]) -> list[Block]:
    note = tr(
        "† No guard can check this, so its last two arms are alike.", "† 가드로 검사할 수 없어 뒤의 두 조건이 같습니다."
    )
    return [] if all(compile_line(task.habit) for task in tasks) else [Prose(note, "note")]


def _stopped(bench: Bench) -> list[Block]:
    reasons = {"cap": tr("at the cap", "상한에 닿아"), "interrupted": tr("by Ctrl-C", "Ctrl-C로")}
    why = reasons.get(bench.stopped, tr("by an error", "오류로"))
    return [Prose(tr(f"Stopped early, {why}.", f"{why} 도중에 멈췄습니다."), "bad")] if bench.stopped else []


def _arm_name(arm: Arm) -> str:
    return {"off": tr("off", "끔"), "quotes": tr("quotes", "인용"), "guards": tr("quotes + guards", "인용 + 가드")}[arm]


def _arms(bench: Bench) -> list[Block]:
    by_arm = scores(bench.runs)
    head = ["", *tr("Kept Broken Unfinished Failed Stops Share", "지킴 어김 미완료 실패 차단 비율").split()]
    rows = [
        [
            _arm_name(arm),
            *map(str, (one.kept, one.broken, one.unfinished, one.failed, one.stops)),
            with_interval(one.share, one.interval),
        ]
        for arm, one in by_arm.items()
    ]
    plot = Estimates([Estimate(_arm_name(arm), one.share, one.interval) for arm, one in by_arm.items()])
    return [plot, Table(rows, head, numeric=range(1, len(head)))]


def _by_task(bench: Bench, tasks: Sequence[Task]) -> Table:
    rows = [
        [_habit(task), *(f"{one.kept}/{one.counted}" if one.counted else "–" for one in by_arm.values())]
        for task, by_arm in ((task, scores(bench.runs, task.name)) for task in tasks)
    ]
    return Table(rows, ["", *map(_arm_name, ARMS)], numeric=(1, 2, 3))


def _contrasts(bench: Bench) -> Table:
    rows = [
        [
            f"{_arm_name(one.arm)} vs {_arm_name(one.against)}",
            *map(str, (one.better, one.same, one.worse)),
            p_value(one.p),
        ]
        for one in contrasts(bench.runs)
    ]
    return Table(rows, ["", *tr("Better Same Worse", "나음 같음 못함").split(), "p"], numeric=(1, 2, 3, 4))
