"""The summary: what gets the budget, and in which order. The same branch always gives the same text."""

from itertools import pairwise

from dangbu.compaction.digest import Digest
from dangbu.compaction.page import Page
from dangbu.compaction.sections import Brief, FileLists, UserWords, put_commits, put_plan, put_problems
from dangbu.home.locale import language_of, tr
from dangbu.language.denoise import DenoiseRules
from dangbu.transcripts.session import Session

DEFAULT_BUDGET = 8000
RECALL_TOOL = "`dangbu_recall`"

_SHORT = 240  # Characters: two or three sentences.
_RECENT = 10  # Exchanges that the brief tells from both sides.
_SMALLEST_BUDGET_WITH_A_NOTE = 800
_MISSES_UNTIL_FULL = 8
_OLDER_WEIGHED = 150


def summarize(
    session: Session,
    rules: DenoiseRules,
    budget: int = DEFAULT_BUDGET,
    end: int | None = None,
    recall: str = RECALL_TOOL,
) -> str:
    """At most `budget` characters about the branch, or about its entries before index `end`."""
    return summary_of(Digest(session.branch[:end], session.cwd, rules), budget, recall)


def summary_of(digest: Digest, budget: int = DEFAULT_BUDGET, recall: str = RECALL_TOOL) -> str:
    note = f"\n\n---\n{recall_note(digest, recall)}"
    if not recall or budget < _SMALLEST_BUDGET_WITH_A_NOTE or len(note) > budget // 3:
        note = ""
    page = Page(budget - len(note))
    if digest.exchanges:
        _Spending(page, digest).spend()
    return (page.render() + note).lstrip()


def recall_note(digest: Digest, recall: str) -> str:
    language = language_of("".join(exchange.entry.text[:200] for exchange in digest.exchanges[-5:]))
    return tr(
        f"Use {recall} with a ref (#N) or keywords to get back anything left out. Do not redo finished work.",
        f"빠진 내용은 {recall}에 참조 번호(#N)나 검색어를 주면 되찾을 수 있습니다. 끝난 작업은 다시 하지 마세요.",
        language,
    )


class _Spending:
    def __init__(self, page: Page, digest: Digest) -> None:
        self.page = page
        self.digest = digest
        self.older = digest.exchanges[:-_RECENT]
        self.recent = digest.exchanges[-_RECENT:][::-1]  # Newest first.
        self.words = UserWords(page, digest, brief_from=len(self.older))
        self.brief = Brief(page, digest)
        self.files = FileLists(page, digest)

    def spend(self) -> None:
        self._on_what_the_agent_cannot_do_without()
        self._on_the_recent_conversation()
        self._on_older_messages(_SHORT, self.page.room * 70 // 100)
        self.files.grow(self.page.room // 3)
        for exchange in self.recent[1:]:
            self.brief.put_conclusion(exchange, _SHORT)
        self.brief.put_findings(self.recent[0], 3, _SHORT)
        for exchange in self.recent[:3]:
            self.brief.put_asides(exchange)
        self._on_older_messages(_SHORT, self.page.room)
        put_commits(self.page, self.digest, 8)
        self.files.grow(self._share(5))
        for limit in (3 * _SHORT, 8 * _SHORT, self.page.budget):
            if self.page.room > _SHORT // 2:
                self._on_longer_forms(limit)

    def _on_what_the_agent_cannot_do_without(self) -> None:
        digest, words = self.digest, self.words
        if request := digest.latest_request or digest.goal:
            words.put_at_any_length(request, self._share(42))
        words.put_preferences((each for each in digest.preferences if each.lasts), self._share(25))
        for exchange in [*self.recent[:3], *digest.opening]:
            words.put_at_any_length(exchange, max(self._share(5), _SHORT // 2))
        words.put_scope_change()
        put_problems(self.page, digest)
        put_plan(self.page, digest)
        self.files.grow(max(self._share(14), _SHORT))
        self.brief.put_conclusion(self.recent[0], self._share(9))
        put_commits(self.page, digest, 3)

    def _on_the_recent_conversation(self) -> None:
        words, recent = self.words, self.recent
        for exchange in recent:
            words.put(exchange, _SHORT * 5 // 4)
        corrections = (each for each in self.digest.preferences if each.exchange in recent)
        words.put_preferences(
            (each for each in corrections if each.quote not in words.shown.get(each.exchange, "")), self._share(8)
        )
        self.brief.put_calls(recent[0], 4)
        for age, (reply, exchange) in enumerate(pairwise(recent)):
            if age < 2 or reply.question:
                self.brief.put_conclusion(exchange, _SHORT)
        if not self.older:
            words.put_headlines(recent)

    def _on_older_messages(self, limit: int, allowance: int) -> None:
        """All of them where they fit. Where not, what reads like a rule goes ahead of its age."""
        ceiling, misses = self.page.used + allowance, 0
        if allowance < _SHORT // 4:
            return
        # A skill that was only invoked, thirty times over perhaps, waits until the typed messages are whole.
        weighed = [each for each in self.older[-_OLDER_WEIGHED:] if each.entry.origin == "human" or limit > 3 * _SHORT]
        for exchange in sorted(weighed, key=lambda each: -self.words.worth(each) - each.number / len(self.older) / 8):
            misses += not self.words.put(exchange, limit, ceiling)
            if misses >= _MISSES_UNTIL_FULL:
                return

    def _on_longer_forms(self, limit: int) -> None:
        for exchange in [*self.recent, *self.digest.opening]:
            self.words.put(exchange, limit)
        self.brief.put_conclusion(self.recent[0], 2 * limit)
        self._on_older_messages(limit, self.page.room)
        for age, exchange in enumerate([*self.recent[1:], *self.older[:-_OLDER_WEIGHED:-1]]):
            if not self.brief.put_conclusion(exchange, limit if age < 3 else max(limit // 3, _SHORT)):
                break
        for exchange in self.recent[:3]:
            self.brief.put_calls(exchange, 8)

    def _share(self, percent: int) -> int:
        return self.page.budget * percent // 100
