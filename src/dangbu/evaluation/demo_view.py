"""The demo in words."""

from collections.abc import Iterator

from dangbu.compaction.page import BRIEF, EARLIER
from dangbu.evaluation.demo import MATRIX_HOSTS, STORES, Cell, Fixture, GivenQuote, Story, TriedCommand
from dangbu.evaluation.view import Block, Fold, Prose, Quote, Section, Table, Verbatim, View
from dangbu.home.hosts import host_title, host_titles
from dangbu.home.locale import tr
from dangbu.home.text import shorten
from dangbu.language.quoting import day

_LINES_OF_A_SECTION = 4  # With its heading.
_LONGEST_SUMMARY_LINE = 150


def demo_terminal_view(story: Story, is_own: bool) -> View:
    commands = [
        ["dangbu compact latest", tr("compact your own newest session", "내 최근 세션 압축해 보기")],
        ["dangbu report", tr("see what you keep correcting", "내가 자주 지적하는 것 보기")],
        ["dangbu install", tr(f"set up {host_titles('and')}", f"{host_titles()}에 연결하기")],
    ]
    sections = [
        *_story(story, is_own, _top_of(story.compaction.summary)),
        Section(tr("Next", "다음"), [Table(commands)]),
    ]
    return View(_title(), _lead(is_own), sections)


def demo_page_view(story: Story, is_own: bool, fixtures: list[Fixture], cells: list[Cell]) -> View:
    requests = dict.fromkeys(cell.request for cell in cells)
    details = [_request([cell for cell in cells if cell.request == request], fixtures) for request in requests]
    sections = [*_story(story, is_own, story.compaction.summary), _overview(cells), _fixtures(fixtures), *details]
    return View(_title(), _lead(is_own), sections)


def _title() -> str:
    return tr("dangbu: say it once", "dangbu(당부): 한 번만 말하세요")


def _lead(is_own: bool) -> str:
    if is_own:
        return tr(
            "Step 1 reads your session; the rest use a sample. No model, no network.",
            "1단계만 내 세션을 읽고 나머지는 예제입니다. 모델도 네트워크도 쓰지 않습니다.",
        )
    return tr(
        "Real runs on a sample session. No model, no network, none of your data.",
        "예제 세션을 실제로 돌린 결과입니다. 모델, 네트워크, 내 데이터는 쓰지 않습니다.",
    )


def _top_of(summary: str) -> str:
    """The top of each section, without the rest of the dialogue, so that the story stays short."""
    sections = [section for section in summary.split("\n\n") if not section.startswith((EARLIER, BRIEF))]
    tops = (line for section in sections for line in section.splitlines()[:_LINES_OF_A_SECTION])
    shown = [shorten(line, _LONGEST_SUMMARY_LINE) for line in tops]
    more = sum(map(bool, summary.splitlines())) - len(shown)
    return "\n".join([*shown, tr(f"… and {more} more lines, on the page", f"… 나머지 {more}줄은 웹 페이지에")])


def _story(story: Story, is_own: bool, summary: str) -> Iterator[Section]:
    done, host = story.compaction, host_title(story.compaction.host)
    size = tr(
        f"{host}, {done.entries:,} entries: {done.characters:,} characters → {len(done.summary):,}",
        f"{host} 기록 {done.entries:,}개: {done.characters:,}자 → {len(done.summary):,}자",
    )
    title = tr("1. A session is compacted, and the user's words survive", "1. 세션을 압축해도 사용자의 말은 남습니다")
    yield Section(title, [Prose(size, "note"), Verbatim(summary)])

    title = tr("2. Habits are learned from what the user typed", "2. 사용자가 직접 입력한 말에서 습관을 배웁니다")
    switch = [Prose(tr("From here on, the sample session.", "여기서부터는 예제 세션입니다."), "note")] if is_own else []
    yield Section(title, [*switch, *(Quote(one.quote, f"{one.ref} · {_kind_note(one.kind)}") for one in story.learned)])

    later = host_title(story.host)
    asked = tr(f"Another day, in {later}: “{story.request}”", f"다른 날, {later}에서: “{story.request}”")
    title = tr("3. A later session is given them, verbatim", "3. 다음 세션의 모델이 그 말을 그대로 받습니다")
    yield Section(title, [Prose(asked, "note"), Verbatim(story.block)])

    attempts = [block for attempt in story.attempts for block in _attempt(attempt)]
    yield Section(tr("4. A slip is stopped before it runs", "4. 그래도 어기려 하면 실행 전에 막습니다"), attempts)


def _kind_note(kind: str) -> str:
    if kind == "standing":
        return tr("a habit", "습관")
    return tr("not a habit, so not carried over", "습관이 아니므로 넘기지 않음")


def _attempt(attempt: TriedCommand) -> list[Block]:
    if not attempt.denial:
        return [Prose(f"✓ `{attempt.command}` {tr('goes through', '통과')}", "good")]
    return [Prose(f"✗ `{attempt.command}` {tr('is stopped', '차단')}", "bad"), Verbatim(attempt.denial, "bad")]


def _overview(cells: list[Cell]) -> Section:
    what = tr(
        "Each cell is a real run of the installed hook, in a home and store of its own: a session opens, and one "
        "invented request is sent. It shows how the context is assembled, not that a model obeys it.",
        "칸마다 홈 폴더와 저장소를 따로 만들어 설치된 훅을 실제로 실행했습니다. 세션을 열고, 지어낸 요청 하나를 "
        "보냅니다. 컨텍스트가 어떻게 만들어지는지를 보여 줄 뿐, 모델이 따른다는 증거는 아닙니다.",
    )
    how = tr(
        "A habit is pinned when a session opens, whatever comes next. Anything else is a reminder, sent only with a "
        "request that it matches.",
        "습관은 어떤 요청이 오든 세션을 열 때 고정됩니다. 그 밖의 기록은 요청과 맞을 때만 상기시킵니다.",
    )
    found = {(cell.request, cell.store, cell.host): cell for cell in cells}
    rows = [
        [_request_name(request) if store == STORES[0] else "", _store_name(store)]
        + [_counts(found[request, store, host].quotes) for host in MATRIX_HOSTS]
        for request in dict.fromkeys(cell.request for cell in cells)
        for store in STORES
    ]
    table = Table(rows, [tr("Request", "요청"), tr("Store", "저장소"), *map(host_title, MATRIX_HOSTS)])
    return Section(tr("Retrieval matrix", "검색 매트릭스"), [Prose(what), table, Prose(how, "note")])


def _counts(quotes: list[GivenQuote]) -> str:
    pinned, reminded = (sum(one.moment == moment for one in quotes) for moment in ("start", "prompt"))
    counts = {
        tr(f"{pinned} pinned", f"{pinned}개 고정"): pinned,
        tr(f"{reminded} reminded", f"{reminded}개 상기"): reminded,
    }
    return ", ".join(words for words, count in counts.items() if count) or "–"


def _fixtures(fixtures: list[Fixture]) -> Section:
    inserted = tr(
        "The filled store holds these records. They were inserted as fixtures, not learned from anyone.",
        "채운 저장소에는 아래 기록이 들어 있습니다. 누군가에게서 배운 것이 아니라 시험용으로 직접 넣었습니다.",
    )
    quotes = [Quote(one.quote, f"{_fixture_name(one)} · {day(one.said_at)}") for one in fixtures]
    return Section(tr("Fixtures", "시험용 기록"), [Prose(inserted), *quotes])


def _request(cells: list[Cell], fixtures: list[Fixture]) -> Section:
    blocks: list[Block] = [Verbatim(cells[0].prompt)]
    for chosen in dict.fromkeys(one for cell in cells for one in cell.quotes):
        moment = tr("pinned", "고정") if chosen.moment == "start" else tr("reminded", "상기")
        asked = tr(f"after asking “{chosen.request}”", f"당시 요청 “{chosen.request}”")
        blocks.append(Quote(chosen.quote, f"{moment} · {chosen.day} · {host_title(chosen.host)} · {asked}"))
    given = {one.quote for cell in cells for one in cell.quotes}
    left_out = ", ".join(_fixture_name(one) for one in fixtures if one.quote not in given)
    blocks.append(Prose(tr(f"Not given: {left_out}.", f"보내지 않은 것: {left_out}"), "note"))
    outputs = [Fold(f"{host_title(cell.host)} · {_store_name(cell.store)}", _outputs(cell)) for cell in cells]
    blocks.append(Fold(tr("The hook's raw output", "훅 출력 원문"), outputs))
    return Section(f"{tr('Request', '요청')}: {_request_name(cells[0].request)}", blocks)


def _outputs(cell: Cell) -> list[Block]:
    moments = {
        "start": tr("When the session opens", "세션을 열 때"),
        "prompt": tr("With the request", "요청을 보낼 때"),
    }
    blocks: list[Block] = []
    for moment, output in cell.outputs.items():
        silent = "" if output else tr(": no output", ": 출력 없음")
        blocks += [Prose(moments[moment] + silent, "note"), *([Verbatim(output)] if output else [])]
    return blocks


def _fixture_name(fixture: Fixture) -> str:
    return {
        "habit": tr("a habit", "습관"),
        "candidate": tr("a candidate for a habit", "습관 후보"),
        "one-off": tr("another task's one-off", "다른 작업의 일회성 지시"),
        "future": tr("a habit dated in the future", "날짜가 미래인 습관"),
    }[fixture.name]


def _request_name(request: str) -> str:
    return {
        "relevant": tr("relevant", "관련 있는 것"),
        "one-off": tr("like the one-off", "일회성 지시와 닮은 것"),
        "future": tr("like the future record", "미래 기록과 닮은 것"),
        "unrelated": tr("unrelated", "무관한 것"),
    }[request]


def _store_name(store: str) -> str:
    return tr("empty", "비움") if store == "empty" else tr("filled", "채움")
