"""The replay's plan and results in words."""

from dangbu.evaluation.replay import Comparison, ReplaySettings, Selection
from dangbu.evaluation.view import (
    Block,
    Estimate,
    Estimates,
    Headline,
    Prose,
    Section,
    Table,
    View,
    p_value,
    percent_range,
)
from dangbu.home.locale import tr
from dangbu.models.responder import Responder

_LEVEL = 0.05
_FEWEST_DECISIVE = 6  # With fewer, not even a clean sweep gets below the level.


def replay_plan_view(selection: Selection, models: tuple[Responder, Responder], calls: tuple[int, int]) -> View:
    lead = tr(
        "Past requests that drew a correction are answered again under five conditions, and judged blind.",
        "지적을 받았던 예전 요청에 다섯 가지 조건으로 다시 답하게 하고, 조건을 가린 채 판정합니다.",
    )
    to_answerer = tr(
        "Each request, the end of the agent's message before it, and the habits that you had stated by then.",
        "각 요청, 그 직전 에이전트 메시지의 끝부분, 그때까지 내가 말한 습관.",
    )
    to_judge = tr("Each request, your correction, and two new answers.", "각 요청, 내가 한 지적, 새로 받은 답 두 개.")
    roles = zip((tr("Answerer", "답변 모델"), tr("Judge", "판정 모델")), (to_answerer, to_judge), strict=True)
    sections = [Section(tr("Cases", "사례"), _case_counts(selection))]
    for (role, sent), model, count in zip(roles, models, calls, strict=True):
        rows = [[tr("Calls", "호출 수"), f"{count:,}"], [tr("Sends", "보낼 내용"), sent]]
        sections.append(Section(role, [Table([*rows, [tr("To", "받는 곳"), model.recipient]])]))
    secrets = tr(
        "Secrets that dangbu recognises are redacted. With --json, the plan holds every case in full.",
        "dangbu가 알아보는 비밀 값은 가립니다. --json을 붙이면 보낼 사례 전문을 볼 수 있습니다.",
    )
    return View(tr("Replay: the plan", "리플레이 계획"), lead, [*sections, Section("", [Prose(secrets, "note")])])


def _case_counts(selection: Selection) -> list[Block]:
    items = [
        (f"{selection.corrections:,}", tr("corrections in your history", "기록에서 찾은 지적")),
        (f"{selection.judgeable:,}", tr("can be judged from text alone", "글만으로 판정할 수 있는 것")),
        (f"{selection.attachable:,}", tr("had an earlier habit to attach", "그 전에 말한 습관이 있는 것")),
        (f"{len(selection.cases):,}", tr("drawn for this run", "이번 실행에 뽑은 것")),
    ]
    few = tr(
        f"With fewer than {_FEWEST_DECISIVE} cases, no result can be told from chance.",
        f"사례가 {_FEWEST_DECISIVE}개보다 적으면 어떤 결과도 우연과 구별할 수 없습니다.",
    )
    return [Headline(items), *([Prose(few, "bad")] if len(selection.cases) < _FEWEST_DECISIVE else [])]


def replay_results_view(settings: ReplaySettings, count: int, comparisons: list[Comparison]) -> View:
    lead = tr(
        f"Cases: {count} · answered by {settings.answerer} · judged by {settings.judge} · seed {settings.seed}",
        f"사례 {count}개 · 답변 {settings.answerer} · 판정 {settings.judge} · 시드 {settings.seed}",
    )
    reading = tr(
        "A win needs the judge to prefer the same answer in both orders. The interval (95%) is that of the share of "
        "wins among wins and losses, and p is an exact two-sided sign test. A failed call is never a tie.",
        "순서를 바꿔 두 번 판정해 두 번 다 이겨야 승입니다. 구간(95%)은 승패가 갈린 사례 중 승의 비율이고, "
        "p는 양측 정확 부호 검정입니다. 실패한 호출은 무승부로 세지 않습니다.",
    )
    blocks: list[Block] = [Prose(_finding(comparisons[0])), _table(comparisons)]
    if any(one.wins or one.losses for one in comparisons):
        blocks.append(Estimates([Estimate(_name(one), _share(one), one.interval) for one in comparisons], mark=0.5))
    blocks.append(Prose(reading, "note"))
    if any(one.failed for one in comparisons):
        again = tr(
            "Run the same command to retry what failed.", "같은 명령을 다시 실행하면 실패한 호출만 재시도합니다."
        )
        blocks.append(Prose(again, "bad"))
    return View(tr("Replay", "리플레이"), lead, [Section(tr("Results", "결과"), blocks), _limits()])


def _finding(main: Comparison) -> str:
    if not main.wins + main.ties + main.losses:
        return tr("No case could be judged.", "판정된 사례가 없습니다.")
    if main.p >= _LEVEL:
        return tr(
            "On these cases, dangbu's block made no difference that can be told from chance.",
            "이 사례들에서는 dangbu 블록의 효과를 우연과 구별할 수 없습니다.",
        )
    if main.wins > main.losses:
        return tr(
            "On these cases, the judge preferred the answers that had dangbu's block.",
            "이 사례들에서 판정 모델은 dangbu 블록을 붙인 답을 더 낫게 봤습니다.",
        )
    return tr(
        "On these cases, the judge preferred the answers that had nothing attached.",
        "이 사례들에서 판정 모델은 아무것도 붙이지 않은 답을 더 낫게 봤습니다.",
    )


def _table(comparisons: list[Comparison]) -> Table:
    head = ["", *tr("Wins Ties Losses Failed Interval", "승 무 패 실패 구간").split(), "p"]
    rows = [
        [_name(one), *map(str, (one.wins, one.ties, one.losses, one.failed))]
        + (["–", "–"] if _share(one) is None else [percent_range(one.interval), p_value(one.p)])
        for one in comparisons
    ]
    return Table(rows, head, numeric=range(1, len(head)))


def _share(comparison: Comparison) -> float | None:
    decided = comparison.wins + comparison.losses
    return comparison.wins / decided if decided else None


def _name(comparison: Comparison) -> str:
    names = {
        "nothing": tr("nothing", "없음"),
        "block": tr("dangbu's block", "dangbu 블록"),
        "plain-block": tr("block without “foresee”", "“예상하라”를 뺀 블록"),
        "rules": tr("short rules", "짧은 규칙"),
        "random-rules": tr("random rules", "무작위 규칙"),
    }
    return f"{names[comparison.condition]} vs {names[comparison.against]}"


def _limits() -> Section:
    limits = tr(
        "One user, and cases selected because they drew a correction. A model judged them, from text alone, and the "
        "answers had no tools and little of the conversation. The first row is the test; the others are not adjusted "
        "for being five. This is not a prevention rate.",
        "사용자 한 명의 기록에서 지적받은 요청만 골랐습니다. 모델이 글만 보고 판정했고, 답할 때는 도구도 없고 "
        "앞선 대화도 거의 없었습니다. 주된 검정은 첫 줄이며 다중 비교 보정은 하지 않았습니다. 예방률이 아닙니다.",
    )
    return Section(tr("Limits", "한계"), [Prose(limits)])
