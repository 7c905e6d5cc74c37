"""What to give back after a host's own compaction, which keeps the story but not the user's words."""

from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.digest import Digest
from dangbu.compaction.page import Measure, Page
from dangbu.compaction.sections import FileLists, UserWords, put_plan, put_problems
from dangbu.compaction.summary import recall_note
from dangbu.home.hosts import Host
from dangbu.language.denoise import load_denoise_rules
from dangbu.transcripts.session import Session

_RECENT = 10
# Codex keeps about 75,000 bytes of the newest prompts. A margin, so that a prompt is repeated rather than lost.
_BYTES_THAT_CODEX_KEEPS = 60_000


def restore_text(session: Session, budget: int, measure: Measure, host: Host) -> str:
    """At most `budget` by the host's own `measure`."""
    digest = Digest(session.branch, session.cwd, load_denoise_rules())
    note = "\n\n" + recall_note(digest, f"`{host.tool_prefix}recall`")
    page = Page(budget - measure(note), measure)
    kept = _kept_by_the_host(digest.exchanges) if host.keeps_prompts else set()
    words = UserWords(page, digest, brief_from=len(digest.exchanges))

    request = digest.latest_request or digest.goal
    if request and request not in kept:
        words.put_at_any_length(request, budget * 42 // 100)
    recent = digest.exchanges[-_RECENT:]
    preferences = (
        preference
        for preference in digest.preferences
        if (preference.lasts or (preference.exchange in recent and preference.exchange not in kept))
        and not (preference.exchange is request and request in kept)
    )
    words.put_preferences(preferences, budget * 35 // 100)
    for exchange in digest.opening:
        if exchange not in kept:
            words.put_at_any_length(exchange, budget // 16)
    if digest.scope_change and digest.scope_change[0] not in kept:
        words.put_scope_change()
    put_plan(page, digest)
    put_problems(page, digest)
    FileLists(page, digest).grow(budget // 6)
    for exchange in reversed(recent):
        if exchange not in kept:
            words.put(exchange, 320)
    return page.render() + note if page.used else ""


def _kept_by_the_host(exchanges: list[Exchange]) -> set[Exchange]:
    kept, size = set(), 0
    for exchange in reversed(exchanges):
        size += len(exchange.entry.text.encode()) + exchange.entry.trimmed
        if size > _BYTES_THAT_CODEX_KEEPS:
            break
        if exchange.entry.cue != "answer":  # An answer to a question is a tool's result, which Codex drops.
            kept.add(exchange)
    return kept
