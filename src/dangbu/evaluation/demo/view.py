"""The demo in words."""

from collections.abc import Iterator

from dangbu.evaluation.demo.matrix import HOSTS, STORES, Cell, Chosen, Fixture
from dangbu.evaluation.demo.story import Attempt, Story
from dangbu.evaluation.views.blocks import Block, Fold, Prose, Quote, Section, Table, Verbatim, View
from dangbu.evaluation.views.names import host_name
from dangbu.home.locale import tr
from dangbu.memory.quoting import day


def terminal_view(story: Story, is_own: bool) -> View:
    commands = [
        ["dangbu compact latest", tr("compact your own newest session", "내 최근 세션 압축해 보기")],
        ["dangbu report", tr("see what you keep correcting", "내가 자주 지적하는 것 보기")],
        ["dangbu install", tr("set up pi, Claude Code and Codex", "pi, Claude Code, Codex에 연결하기")],
    ]
    return View(
        _title(), _lead(is_own), [*_story(story, is_own), Section(tr("Next", "다음"), [Table(["", ""], commands)])]
    )


def page_view(story: Story, is_own: bool, fixtures: list[Fixture], cells: list[Cell]) -> View:
    requests = dict.fromkeys(cell.request for cell in cells)
    details = [_request([cell for cell in cells if cell.request == request]) for request in requests]
    return View(_title(), _lead(is_own), [*_story(story, is_own), _overview(cells), _fixtures(fixtures), *details])


def _title() -> str:
    return tr("dangbu: say it once", "dangbu(당부): 한 번만 말하세요")


def _lead(is_own: bool) -> str:
    if is_own:
        return tr(
            "Step 1 reads your session; the rest use a sample. No model, no network, nothing stored.",
            "1단계만 내 세션을 읽고 나머지는 예제를 씁니다. 모델도 네트워크도 쓰지 않고 저장하지도 않습니다.",
        )
    return tr(
        "Real runs on a sample session, in a temporary folder. No model, no network, none of your data.",
        "예제 세션을 임시 폴더에서 실제로 돌린 결과입니다. 모델, 네트워크, 내 데이터는 쓰지 않습니다.",
    )


def _story(story: Story, is_own: bool) -> Iterator[Section]:
    done, host = story.compaction, host_name(story.compaction.host)
    size = tr(
        f"{done.entries:,} entries from {host}, {done.characters:,} characters → {len(done.summary):,}.",
        f"{host} 기록 {done.entries:,}개, {done.characters:,}자 → {len(done.summary):,}자.",
    )
    kept = tr("The user's words go first, verbatim.", "사용자의 말을 가장 먼저, 원문 그대로 남깁니다.")
    compacted: list[Block] = [Prose(f"{size} {kept}", "note"), Verbatim(done.summary)]
    yield Section(tr("1  A session is compacted", "1  세션을 압축합니다"), compacted)

    only = tr(
        "Only what lasts: not the lifted “Don't commit yet”, nor the “always retry” in a pasted log.",
        "나중에 풀어 준 “아직 커밋하지 마”와 붙여 넣은 로그 속 “always retry”는 배우지 않습니다.",
    )
    habits: list[Block] = [Quote(habit.quote, habit.ref) for habit in story.habits]
    title = tr("2  Habits are learned from the sample", "2  예제 세션에서 습관을 배웁니다")
    yield Section(
        title if is_own else tr("2  Habits are learned", "2  습관을 배웁니다"), [*habits, Prose(only, "note")]
    )

    later = host_name(story.host)
    asked = tr(
        f"Another day, in {later}: “{story.request}” The model is given:",
        f"다른 날 {later}에서 “{story.request}”라고 하면, 모델은 이것을 함께 받습니다.",
    )
    title = tr("3  A later session gets the quotes", "3  다음 세션이 그 말을 그대로 받습니다")
    yield Section(title, [Prose(asked, "note"), Verbatim(story.block)])

    attempts = [block for attempt in story.attempts for block in _attempt(attempt)]
    yield Section(tr("4  A slip is stopped", "4  그래도 어기려 하면 막습니다"), attempts)


def _attempt(attempt: Attempt) -> list[Block]:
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
        + [_counts(found[request, store, host].quotes) for host in HOSTS]
        for request in dict.fromkeys(cell.request for cell in cells)
        for store in STORES
    ]
    table = Table([tr("Request", "요청"), tr("Store", "저장소"), *map(host_name, HOSTS)], rows)
    return Section(tr("Retrieval matrix", "검색 매트릭스"), [Prose(what), table, Prose(how, "note")])


def _counts(quotes: list[Chosen]) -> str:
    pinned, reminded = (sum(one.moment == moment for one in quotes) for moment in ("start", "prompt"))
    parts = [tr(f"{pinned} pinned", f"고정 {pinned}")] * bool(pinned)
    return ", ".join(parts + [tr(f"{reminded} reminded", f"상기 {reminded}")] * bool(reminded)) or "–"


def _fixtures(fixtures: list[Fixture]) -> Section:
    names = {
        "habit": tr("a habit", "습관"),
        "candidate": tr("a candidate: perhaps a habit", "습관일 수도 있는 후보"),
        "one-off": tr("another task's one-off", "다른 작업의 일회성 지시"),
        "future": tr("a habit dated in the future", "날짜가 미래인 습관"),
    }
    inserted = tr(
        "The filled store holds these records. They were inserted as fixtures, not learned from anyone.",
        "채운 저장소에는 아래 기록이 들어 있습니다. 누군가에게서 배운 것이 아니라 시험용으로 직접 넣었습니다.",
    )
    quotes = [Quote(one.quote, f"{names[one.name]} · {day(one.said_at)}") for one in fixtures]
    return Section(tr("Fixtures", "시험용 기록"), [Prose(inserted), *quotes])


def _request(cells: list[Cell]) -> Section:
    blocks: list[Block] = [Verbatim(cells[0].prompt)]
    for chosen in dict.fromkeys(one for cell in cells for one in cell.quotes):
        moment = tr("pinned", "고정") if chosen.moment == "start" else tr("reminded", "상기")
        asked = tr(f"after asking “{chosen.request}”", f"당시 요청 “{chosen.request}”")
        blocks.append(Quote(chosen.quote, f"{moment} · {chosen.day} · {host_name(chosen.host)} · {asked}"))
    outputs = [Fold(f"{host_name(cell.host)} · {_store_name(cell.store)}", _outputs(cell)) for cell in cells]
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


def _request_name(request: str) -> str:
    return {
        "relevant": tr("relevant", "관련 있는 것"),
        "one-off": tr("like the one-off", "일회성 지시와 닮은 것"),
        "future": tr("like the future record", "미래 기록과 닮은 것"),
        "unrelated": tr("unrelated", "무관한 것"),
    }[request]


def _store_name(store: str) -> str:
    return tr("empty", "빈 저장소") if store == "empty" else tr("filled", "채운 저장소")
