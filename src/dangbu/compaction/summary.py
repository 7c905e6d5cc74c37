"""The summary: what gets the budget, and in which order. The same branch always gives the same text."""

from collections.abc import Sequence

from dangbu.compaction.brief import Brief
from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.digest import Digest
from dangbu.compaction.page import Page
from dangbu.compaction.words import UserWords
from dangbu.compaction.work import FileLists, put_commits, put_plan, put_problems
from dangbu.home.locale import language_of, tr
from dangbu.language.rules import Rules
from dangbu.transcripts.session import Session

DEFAULT_BUDGET = 8000
RECALL_TOOL = "`dangbu_recall`"

_RECENT = 10  # Exchanges that the brief tells from both sides.
_SMALLEST_BUDGET_WITH_A_NOTE = 800
_MISSES_UNTIL_FULL = 8
_OLDER_WEIGHED = 150


def summarize(
    session: Session, rules: Rules, budget: int = DEFAULT_BUDGET, end: int | None = None, recall: str = RECALL_TOOL
) -> str:
    """At most `budget` characters about the branch, or about its entries before index `end`."""
    return summary_of(Digest(session.branch[:end], session.cwd, rules), budget, recall)


def summary_of(digest: Digest, budget: int = DEFAULT_BUDGET, recall: str = RECALL_TOOL) -> str:
    note = f"\n\n---\n{recall_note(digest, recall)}"
    if not recall or budget < _SMALLEST_BUDGET_WITH_A_NOTE or len(note) > budget // 3:
        note = ""
    page = Page(budget - len(note))
    if digest.exchanges:
        _fill(page, digest)
    return (page.render() + note).lstrip()


def recall_note(digest: Digest, recall: str) -> str:
    language = language_of("".join(exchange.entry.text[:200] for exchange in digest.exchanges[-5:]))
    return tr(
        f"Use {recall} with a ref (#N) or keywords to get back anything left out. Do not redo finished work.",
        f"빠진 내용은 {recall}에 참조 번호(#N)나 검색어를 주면 되찾을 수 있습니다. 끝난 작업은 다시 하지 마세요.",
        language,
    )


def _fill(page: Page, digest: Digest) -> None:
    def share(percent: int) -> int:
        return page.budget * percent // 100

    older, recent = digest.exchanges[:-_RECENT], digest.exchanges[-_RECENT:][::-1]
    words = UserWords(page, digest, brief_from=len(older))
    brief = Brief(page, digest, [name for config in digest.rules.configs for name in config.strings("skipCustomTypes")])
    files = FileLists(page, digest)

    # What the agent cannot go on without.
    if request := digest.latest_request or digest.goal:
        words.put_at_any_length(request, share(55))
    words.put_preferences((each for each in digest.preferences if each.lasts), share(25))
    for exchange in recent[:3]:
        words.put_at_any_length(exchange, share(10))
    if digest.goal:
        words.put_at_any_length(digest.goal, share(6))
    words.put_scope_change()
    put_problems(page, digest)
    put_plan(page, digest)
    brief.put_conclusion(recent[0], share(9))
    files.grow(share(11))
    put_commits(page, digest, 3)

    # The recent conversation.
    for exchange in recent:
        words.put(exchange, 320)
    words.put_preferences(
        (
            each
            for each in digest.preferences
            if each.exchange in recent and each.quote not in words.shown.get(each.exchange, "")
        ),
        share(8),
    )
    brief.put_calls(recent[0], 4)
    for age, exchange in enumerate(recent[1:]):
        if age < 3 or digest.exchanges[exchange.number + 1].question:
            brief.put_conclusion(exchange, 260)
    words.put_headlines(
        [each for each in recent if each in digest.follow_ups[-_RECENT:] and _is_earlier(each, digest)][:2]
        if not older
        else []
    )

    # Everything else that the user typed, then whatever helps the next step.
    _put_older(words, older, 220, page.used + page.room * 65 // 100)
    files.grow(page.room // 4)
    for exchange in recent[1:]:
        brief.put_conclusion(exchange, 260)
    _spend_the_rest(page, words, brief, recent, older)
    put_commits(page, digest, 8)
    files.grow(page.room)


def _spend_the_rest(page: Page, words: UserWords, brief: Brief, recent: list[Exchange], older: list[Exchange]) -> None:
    brief.put_findings(recent[0], 3, 300)
    for exchange in recent[:3]:
        brief.put_asides(exchange)
    _put_older(words, older, 220, page.budget)
    for limit in (700, 2000, page.budget):
        if page.room < 100:
            return
        for exchange in [*recent, *filter(None, [words.digest.goal])]:
            words.put(exchange, limit)
        brief.put_conclusion(recent[0], 2 * limit)
        _put_older(words, older, limit, page.budget)
        for exchange in [*recent[1:], *older[:-_OLDER_WEIGHED:-1]]:
            if not brief.put_conclusion(exchange, limit if exchange in recent else limit // 3):
                break
        for exchange in recent[:3]:
            brief.put_calls(exchange, 8)


def _put_older(words: UserWords, older: Sequence[Exchange], limit: int, ceiling: int) -> None:
    """Newest first while all fit; what reads like a rule goes ahead of its age."""
    misses = 0
    for exchange in sorted(older[-_OLDER_WEIGHED:], key=lambda each: -words.worth(each) - each.number / len(older) / 4):
        misses += not words.put(exchange, limit, ceiling)
        if misses >= _MISSES_UNTIL_FULL:
            return


def _is_earlier(exchange: Exchange, digest: Digest) -> bool:
    return exchange is not digest.latest_request and exchange.is_request and not exchange.question
