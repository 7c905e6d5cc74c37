"""The report in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from dangbu.evaluation.report import CountedHabit, DatedQuote, Figures, Rate, RepeatRate
from dangbu.evaluation.view import Bar, Bars, Block, Headline, Prose, Quote, Section, Table, View, percent
from dangbu.home.hosts import host_title, host_titles
from dangbu.home.locale import tr

_MOST_LEARNED = 8


@dataclass(frozen=True)
class Method:
    """How the figures came about. `judge` is empty for the built-in detector; the counts are of what was left out."""

    days: int
    judge: str
    unattended: int
    withheld: int
    unjudged: int


@dataclass(frozen=True)
class NextSteps:
    """What the user has yet to do."""

    install: bool
    learn: bool


def report_view(figures: Figures, method: Method, steps: NextSteps) -> View:
    title = tr("What you keep telling your agents", "내가 에이전트에게 자꾸 하는 말")
    if not figures.messages:
        effects = _effects(figures, steps) if figures.stops or figures.added.blocks else ()
        return View(title, " ".join(filter(None, (_nothing_found(method), _left_out(method)))), [*effects])
    lead = tr(
        f"{figures.first} to {figures.last} · sessions: {figures.sessions:,}",
        f"{figures.first} ~ {figures.last} · 세션 {figures.sessions:,}개",
    )
    sections = [_headline(figures), *_repeats(figures), *_corrections(figures), *_effects(figures, steps)]
    return View(title, lead, [*sections, _limits(method)])


def _nothing_found(method: Method) -> str:
    if method.days:
        return tr(
            f"No messages to count in the last {method.days} days. Try `dangbu report --days 0` for all time.",
            f"최근 {method.days}일 동안 집계할 메시지가 없습니다. 전체 기간은 `dangbu report --days 0`으로 보세요.",
        )
    return tr(
        f"No messages to count in the history of {host_titles()}. See `dangbu demo` for what dangbu does.",
        f"{host_titles()} 기록에 집계할 메시지가 없습니다. dangbu가 하는 일은 `dangbu demo`에서 볼 수 있습니다.",
    )


def _headline(figures: Figures) -> Section:
    items = [
        (f"{figures.messages:,}", tr("messages typed", "내가 입력한 메시지")),
        (f"{figures.corrections:,}", tr("corrections or rules", "지적이나 규칙")),
        (percent(figures.corrections / figures.messages), tr("of your messages", "메시지 중 비율")),
        (f"{figures.habits:,}", tr("lasting habits", "계속 지킬 습관")),
    ]
    return Section("", [Headline(items)])


def _corrections(figures: Figures) -> Iterator[Section]:
    bars = [
        Bar(_category_name(one.name), one.corrections, f"{one.corrections:,}", [*map(_quote, one.newest)])
        for one in figures.categories
        if one.corrections
    ]
    if bars:
        yield Section(tr("What you corrected", "무엇을 지적했나"), [Bars(bars)])
    yield Section(
        tr("How often, by host", "호스트별 지적 비율"),
        [Bars([_rate(host_title(one.name), one) for one in figures.hosts])],
    )
    if len(figures.weeks) > 1:
        weeks = [_rate(one.name, one) for one in figures.weeks]
        yield Section(tr("How often, by week", "주별 지적 비율"), [Bars(weeks, over_time=True)])


def _rate(label: str, rate: Rate) -> Bar:
    if not rate.messages:
        return Bar(label, 0, "")
    share = rate.corrections / rate.messages
    return Bar(label, share, f"{percent(share)} · {rate.corrections:,}/{rate.messages:,}")


def _quote(said: DatedQuote) -> Quote:
    return Quote(said.quote, " · ".join(filter(None, (said.day, said.project))))


def _repeats(figures: Figures) -> Iterator[Section]:
    none = Prose(tr("No habit was said twice.", "두 번 이상 말한 습관은 없습니다."), "note")
    title = tr("Habits that you had to repeat", "되풀이해야 했던 습관")
    yield Section(title, [_counted(figures.repeated) if figures.repeated else none])
    if not figures.learned:
        return
    head = [tr("Habit", "습관"), tr("Learned", "배운 날"), tr("Before", "배우기 전"), tr("After", "배운 뒤")]
    rows = [
        [_words(one.said, number), one.learned, _repeat_rate(one.before), _repeat_rate(one.after)]
        for number, one in enumerate(figures.learned[:_MOST_LEARNED], 1)
    ]
    caution = tr(
        "Repeats / messages in that project. This is not a prevention rate: the work, the model and your patience "
        "changed too.",
        "되풀이한 횟수 / 그 프로젝트의 메시지 수. 예방률이 아닙니다. 그사이 작업도 모델도 내 인내심도 달라졌습니다.",
    )
    title = tr("Repeats before and after dangbu learned a habit", "dangbu가 배우기 전과 후의 되풀이")
    yield Section(title, [Table(rows, head, numeric=(2, 3)), Prose(caution, "note")])


def _repeat_rate(rate: RepeatRate) -> str:
    return f"{rate.repeats:,}/{rate.messages:,}" if rate.messages else "–"


def _counted(counted: list[CountedHabit]) -> Table:
    rows = [[f"{one.times:,}×", _words(one.said, number)] for number, one in enumerate(counted, 1)]
    return Table(rows, numeric=(0,))


def _words(said: DatedQuote | None, number: int) -> str:
    return f"“{said.quote}”" if said else tr(f"habit {number}", f"습관 {number}")


def _nothing_done(steps: NextSteps) -> str:
    install = tr(" `dangbu install` sets it up.", " `dangbu install`로 연결하세요.")
    learn = tr(
        " `dangbu report --seed` learns from this history.", " `dangbu report --seed`로 이 기록에서 습관을 배웁니다."
    )
    return tr("Nothing in this period.", "이 기간에는 없습니다.") + install * steps.install + learn * steps.learn


def _effects(figures: Figures, steps: NextSteps) -> Iterator[Section]:
    title, added = tr("What dangbu did", "dangbu가 한 일"), figures.added
    if not figures.stops and not added.blocks:
        yield Section(title, [Prose(_nothing_done(steps), "note")])
        return
    items = [
        (f"{figures.stops:,}", tr("calls and answers stopped", "막은 호출과 답변")),
        (f"{added.blocks:,}", tr("blocks given to the model", "모델에 보낸 블록")),
        (f"≈{added.tokens:,}", tr("tokens added, each block counted once", "더한 토큰(블록마다 한 번만 셈)")),
    ]
    stoppers: list[Block] = [_counted(figures.stoppers)] if figures.stoppers else []
    yield Section(title, [Headline(items), *stoppers])


def _limits(method: Method) -> Section:
    if method.judge:
        source = tr(f"Labelled by your judge, {method.judge}.", f"내가 켠 판정 모델({method.judge})이 분류했습니다.")
    else:
        source = tr("Labelled on this machine, with no model.", "모델 없이 이 컴퓨터에서 분류했습니다.")
    doubt = tr(
        "Some corrections are missed, some messages are mislabelled, and the categories are the roughest part.",
        "놓치거나 잘못 분류한 것이 있고, 특히 유형은 대략적인 구분입니다.",
    )
    return Section("", [Prose(f"{source} {doubt} {_left_out(method)}".rstrip(), "note")])


def _left_out(method: Method) -> str:
    counts = {
        tr("unattended sessions", "사람 없이 실행된 세션"): method.unattended,
        tr("messages forgotten or typed in a pause", "지웠거나 일시 중지 중에 입력한 메시지"): method.withheld,
        tr("messages on which the judge failed", "판정에 실패한 메시지"): method.unjudged,
    }
    listed = ", ".join(f"{what} ({count:,})" for what, count in counts.items() if count)
    return tr(f"Left out: {listed}.", f"제외: {listed}") if listed else ""


def _category_name(category: str) -> str:
    return {
        "stopped": tr("Stopped or asked", "멈추거나 되물음"),
        "scope": tr("Changed the scope", "범위를 벗어남"),
        "unverified": tr("Did not verify", "확인 없이 보고함"),
        "misunderstood": tr("Misunderstood", "잘못 알아들음"),
        "slow": tr("Slow or overdone", "느리거나 과함"),
        "wrong": tr("Wrong result", "결과가 틀림"),
        "ignored": tr("Ignored what was said", "한 말을 무시함"),
        "other": tr("Other, and plain rules", "그 밖의 지적과 규칙"),
    }[category]
