"""The summary and the restore block: what gets the budget, and in which order. A branch always gives the same text."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from dangbu.compaction import state, worth
from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.digest import Digest
from dangbu.compaction.page import GOAL, PREFERENCES, Measure, Page
from dangbu.compaction.preferences import Preference, Rulings
from dangbu.compaction.steps import Step
from dangbu.compaction.text import passage, sanitized
from dangbu.compaction.timeline import SHORTEST, Timeline
from dangbu.compaction.work import last_checks, touched_files
from dangbu.home.hosts import Host
from dangbu.home.locale import language_of, tr
from dangbu.language.denoise import DenoiseRules, load_denoise_rules
from dangbu.transcripts.session import Session

DEFAULT_BUDGET = 8000
RECALL_TOOL = "`dangbu_recall`"

_SHORT = 400  # Characters: a paragraph.
_SMALLEST_BUDGET_WITH_A_NOTE = 800
_RECENT, _SEARCHED, _MOST_EXCHANGES = 10, 50, 300
# Codex keeps about 75,000 bytes of the newest prompts. A margin, so that a prompt is repeated rather than lost.
_BYTES_THAT_CODEX_KEEPS = 60_000


def summarize(
    session: Session,
    rules: DenoiseRules,
    budget: int = DEFAULT_BUDGET,
    end: int | None = None,
    recall: str = RECALL_TOOL,
    rulings: Rulings | None = None,
) -> str:
    """At most `budget` characters about the branch, or about its entries before index `end`."""
    digest = Digest(session, rules, rulings or {}, end)
    note = f"\n\n---\n{_recall_note(digest, recall)}"
    if not recall or budget < _SMALLEST_BUDGET_WITH_A_NOTE or len(note) > budget // 3:
        note = ""
    page = Page(budget - len(note))
    if digest.dropped:
        if note and digest.opening.entry.ref:
            page.put(GOAL, (len(digest.exchanges),), f"- {_where_it_stands(digest)}")
        _Budget(page, digest).spend_on_summary()
    return (page.render() + note).lstrip()


def restore_text(session: Session, budget: int, measure: Measure, host: Host, rulings: Rulings) -> str:
    """What a host's own compaction loses, in at most `budget` by the host's own `measure`."""
    digest = Digest(session, load_denoise_rules(), rulings)
    note = "\n\n" + _recall_note(digest, f"`{host.tool_prefix}recall`")
    page = Page(budget - measure(note), measure)
    if digest.exchanges:
        _Budget(page, digest, _kept_by_codex(digest) if host.keeps_prompts else ()).spend_on_restore_block()
    return page.render() + note if page.used else ""


class _Budget:
    """Fills a page, most needed first. Each `spend_on_…` method gives one kind of content its share of the budget.

    `fill(steps, limit, allowance)` shows each step in up to `limit` characters, until the allowance is spent.
    """

    def __init__(self, page: Page, digest: Digest, kept_by_the_host: Iterable[Exchange] = ()) -> None:
        self.page = page
        self.digest = digest
        self.timeline = Timeline(page, digest)
        self.fill = self.timeline.fill
        self.replies = self.timeline.replies
        self.in_hand = digest.in_hand[: -_MOST_EXCHANGES - 1 : -1]  # Newest first, as `newest` is.
        self.newest = digest.exchanges[: -_MOST_EXCHANGES - 1 : -1]
        self.last_sent = {exchange.entry.text: exchange for exchange in reversed(self.newest)}
        self.is_at_work = digest.exchanges[-1].answer is None
        # Messages that the reader has anyway.
        self.elsewhere = {*kept_by_the_host, *(it for it in self.newest if it.entry.ref in digest.kept_refs)}

    def spend_on_summary(self) -> None:
        page, share, fill = self.page, self._share, self.fill
        if not self._spend_on_last_messages():
            return
        self._spend_on_last_steps()
        self._spend_on_checks()
        for plan in (plans := list(worth.plan_in_force(self.timeline, self.newest))):
            is_under_way = self.is_at_work and plan.exchange in self.in_hand
            fill([plan], share(30 if is_under_way else 10), share(35))
        fill(worth.leaned_on(self.timeline, self.newest), share(15), share(30))
        state.put_commits(page, self.digest)
        files = touched_files(self.digest.dropped, self.digest.cwd)
        state.put_files(page, files, min(share(12), max(share(9), 1000)))
        self._spend_on_messages(page.room * 75 // 100)
        commands = worth.commands_that_worked(self.replies(self.newest, "call"), self.digest.preferences)
        state.put_commands(page, commands, self.digest.cwd, page.room * 13 // 100)
        for scale in (1, 1, 1, 2, 4, 64):
            self._spend_on_older_steps(scale)
        # A short session leaves room for what can also be recalled.
        fill(self.replies(self.newest[:_RECENT], "report", "call"), _SHORT, page.room // 2)
        state.put_files(page, files, page.room, every_read=True)
        fill([*self.replies(self.newest[:_RECENT], "answer"), *plans], page.budget, page.room)
        fill(self._messages(self.newest), page.budget, page.room)
        fill(self.replies(self.newest, "report", "call"), page.budget, page.room)

    def spend_on_restore_block(self) -> None:
        self._spend_on_last_messages()
        self._spend_on_last_steps()
        self._spend_on_messages(self.page.room)
        self.fill(self._messages([self.digest.opening, *self.newest]), 3 * _SHORT, self.page.room)

    def _spend_on_last_messages(self) -> bool:
        """False if not even the request fits, as anything else would then pass for it."""
        page, timeline = self.page, self.timeline
        for step in (last := list(self._messages([self.digest.in_hand[0], *self.newest[:3]]))):
            room = page.room - SHORTEST // 3 if step is last[0] else page.room // 2
            limit = min(_typed_length(step) + 2 * _SHORT, max(self._share(40), _SHORT), room)
            if limit >= SHORTEST // 3:
                timeline.show(step, step.text(limit), page.budget)
        ceiling = page.used + self._share(25)
        for rule in (each for each in self.digest.preferences if each.is_sure):
            message, quote = timeline.message(rule.exchange), sanitized(rule.quote)
            is_said = message.ref in self.digest.kept_refs or (quote in (message.shown or "") and not rule.rule)
            place = (rule.exchange.number, rule.exchange.entry.text.find(rule.quote))
            if not is_said and page.put(PREFERENCES, place, f"- {quote} ({message.ref})", ceiling):
                message.listed = [*message.listed, quote]
                if rule.quote == rule.exchange.typed.strip():
                    self.elsewhere.add(rule.exchange)
        return not last or last[0].shown is not None or not last[0].text(SHORTEST)

    def _spend_on_last_steps(self) -> None:
        share, fill, replies = self._share, self.fill, self.replies
        fill(islice(replies(self.in_hand, "answer", "note"), 1), share(20), share(25))
        if self.is_at_work:
            fill(islice(replies(self.in_hand, "answer", "note"), 3), _SHORT, share(8))
            fill(islice(replies(self.in_hand, "call", "report"), 4), _SHORT * 3 // 2, share(15))
            fill(islice(replies(self.in_hand, "call", "report"), 1), share(12), share(10))
        for aside in (each for each in self.in_hand[:5] if each.is_aside):  # Or it would look unanswered.
            fill(list(replies([aside], "answer", "note"))[-1:], _SHORT, share(5))
        state.put_plan(self.page, self.digest)
        state.put_problems(self.page, self.digest)

    def _spend_on_checks(self) -> None:
        """Those of the last requests. An older verdict says little of the code as it is now."""
        recent = self.newest[: len(self.in_hand) + 2]
        checks = last_checks([entry for exchange in reversed(recent) for entry in exchange.replies])
        state.put_checks(self.page, [check for check in checks if check.ref not in self.digest.kept_refs])
        failures = [check.use for check in checks if not check.passed]
        self.fill((step for step in self.replies(recent, "call") if step.use in failures), _SHORT, self._share(8))

    def _spend_on_messages(self, allowance: int) -> None:
        """All that they typed, if it fits. If not, the newest, the first, and any message that may hold a rule."""
        ceiling = self.page.used + allowance
        likely: dict[Exchange, list[Preference]] = {}
        for rule in self.digest.preferences:
            if not (rule.is_sure or rule.exchange in self.elsewhere):
                likely.setdefault(rule.exchange, []).append(rule)
        for exchange, rules in likely.items():
            self._spend_on_likely_rules(exchange, rules, ceiling - allowance // 3)
        spoken = list(self._messages(self.newest))
        pivots = filter(None, [self.digest.scope_change])
        ends = [*spoken[:_RECENT], *self._messages([*pivots, *self.digest.exchanges[:3]])]
        for steps, limit in ((ends, _SHORT), (ends, 3 * _SHORT), (spoken, _SHORT), (spoken, allowance)):
            for step in steps:
                if ceiling - self.page.used > SHORTEST // 4:
                    self.timeline.show(step, step.text(min(limit, _typed_length(step) + _SHORT)), ceiling)

    def _spend_on_likely_rules(self, exchange: Exchange, rules: list[Preference], ceiling: int) -> None:
        """Their message, or the stretch of it that holds most. Never without words that may have lifted one."""
        timeline, message = self.timeline, self.timeline.message(exchange)
        if all(timeline.put(timeline.message(it.lifted_by), _SHORT, ceiling) for it in rules if it.lifted_by):
            scores = {sanitized(rule.quote): rule.score for rule in rules}
            limit = max(_SHORT, min(_SHORT * (3 + len(rules)) // 3, (ceiling - self.page.used) * 2 // 3))
            if timeline.show(message, passage(message.text(_typed_length(message) + _SHORT), scores, limit), ceiling):
                message.keeps = [quote for quote in scores if quote in (message.shown or "")]

    def _spend_on_older_steps(self, scale: int) -> None:
        """Newest first, and each kind with a part of the room, so that none crowds out the others."""
        newest, replies, room, short = self.newest, self.replies, self.page.room, _SHORT * scale
        unfinished = list(takewhile(lambda it: it.answer is None or (self.is_at_work and it in self.in_hand), newest))
        notes = (it for each in newest[:_SEARCHED] for it in islice(worth.findings(replies([each], "note")), 4 * scale))
        unread = takewhile(lambda it: it.kind == "report", replies(unfinished, "report", "answer", "plan"))
        for steps, limit, percent in (
            (islice(replies(newest, "answer"), 3), 6 * short, 25),
            (replies(newest, "answer"), 2 * short, 25),
            (worth.plan_in_force(self.timeline, newest), 8 * short, 15 if self.digest.goal else 5),
            (islice(worth.findings(replies(unfinished, "note")), 6 * scale), 2 * short, 12),
            (islice(replies(unfinished, "report"), 2 * scale), short, 6),
            (islice(unread, 1), 8 * short, 20),  # A report that the agent has not summed up is nowhere else.
            (islice(replies(unfinished, "call"), 4), short, 6),
            (notes, 2 * short, 30),
            (islice(replies(newest[:_RECENT], "plan"), 1), short, 4),  # Also a rejected one.
        ):
            self.fill(steps, limit, room * percent // 100)

    def _messages(self, exchanges: Iterable[Exchange]) -> Iterator[Step]:
        """An old "yes", or an old message that was sent again, comes only with what the agent did about it."""
        first_recent = min(self.digest.in_hand[0].number, len(self.digest.exchanges) - _RECENT)
        for exchange in exchanges:
            is_newest = self.last_sent.get(exchange.entry.text, exchange) is exchange
            is_telling = exchange.number >= first_recent or (is_newest and exchange.wanted)
            if is_telling and exchange not in self.elsewhere and exchange.number >= self.digest.opening.number:
                yield self.timeline.message(exchange)

    def _share(self, percent: int) -> int:
        return self.page.budget * percent // 100


def _typed_length(message: Step) -> int:
    """A plan that was accepted is the agent's writing."""
    return 0 if message.exchange.entry.sets_work else len(message.exchange.typed)


def _where_it_stands(digest: Digest) -> str:
    if digest.kept_refs:
        return tr(
            "The conversation goes on after this summary. Later words override earlier ones.",
            "이 요약 뒤로 대화가 이어집니다. 나중 말이 앞의 말보다 우선합니다.",
            _language(digest),
        )
    if digest.exchanges[-1].answer:
        return tr(
            "The agent has ended its turn on the last message. Below, later words override earlier ones.",
            "에이전트는 마지막 메시지에 답하고 턴을 마쳤습니다. 아래에서는 나중 말이 앞의 말보다 우선합니다.",
            _language(digest),
        )
    return tr(
        "The latest request is not finished: carry on from the last lines. Below, later words override earlier ones.",
        "마지막 요청은 아직 끝나지 않았습니다. 맨 아래에서 이어 가세요. 나중 말이 앞의 말보다 우선합니다.",
        _language(digest),
    )


def _recall_note(digest: Digest, recall: str) -> str:
    return tr(
        f"Use {recall} with a ref (#N) or keywords to get back anything left out. Do not redo finished work.",
        f"빠진 내용은 {recall}에 참조 번호(#N)나 검색어를 주면 되찾을 수 있습니다. 끝난 작업은 다시 하지 마세요.",
        _language(digest),
    )


def _language(digest: Digest) -> str:
    return language_of("".join(exchange.entry.text[:200] for exchange in digest.exchanges[-5:]))


def _kept_by_codex(digest: Digest) -> Iterator[Exchange]:
    size = 0
    for exchange in reversed(digest.exchanges):
        # A prompt that an app or a schedule sent takes up Codex's room just as a typed one does.
        prompts = [exchange.entry, *(entry for entry in exchange.replies if entry.role == "user")]
        size += sum(len(prompt.text.encode()) + prompt.trimmed for prompt in prompts)
        if size > _BYTES_THAT_CODEX_KEEPS:
            return
        if exchange.entry.cue != "answer":  # An answer to a question is a tool's result, which Codex drops.
            yield exchange
