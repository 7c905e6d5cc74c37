"""Answering a host's compaction, as far as that is the same in every host: the summary, and what the user is told."""

import json
from dataclasses import dataclass

from dangbu.compaction.cut import Cut
from dangbu.compaction.summary import DEFAULT_BUDGET, summarize
from dangbu.home.config import Config
from dangbu.home.files import make_state_folder, state_path, write_atomically
from dangbu.home.hosts import Host
from dangbu.home.locale import tr
from dangbu.language.denoise import load_denoise_rules
from dangbu.store.rulings import rulings_of
from dangbu.transcripts.session import Session

_SHARE_OF_WINDOW = 1 / 8  # At worst: Hangul can cost a token a character.
_BUDGET_LIMITS = (1000, 24_000)
_MOST_WARNINGS = 5


@dataclass(frozen=True)
class Compacted:
    summary: str
    toast: str  # For the user.


def compact_at(cut: Cut, session: Session, host: Host, window: int, config: Config) -> Compacted:
    rules = load_denoise_rules()
    recall = f"`{host.tool_prefix}recall`"
    summary = summarize(session, rules, summary_budget(window), cut.end, recall, rulings_of(session.id))
    warnings = [*dict.fromkeys([*config.warnings, *rules.warnings, *session.warnings])][:_MOST_WARNINGS]
    return Compacted(summary, "\n".join([_toast(cut), *warnings]))


def summary_budget(window: int) -> int:
    """Characters, for a model's window in tokens."""
    least, most = _BUDGET_LIMITS
    return min(most, max(least, int(window * _SHARE_OF_WINDOW))) if window else DEFAULT_BUDGET


def keep_for_debugging(compaction: object, config: Config) -> None:
    if config.flag("debug", False):
        make_state_folder()
        write_atomically(state_path("last-compaction.json"), json.dumps(compaction, ensure_ascii=False, indent=2))


def too_little() -> str:
    return tr("[dangbu] There is too little to compact.", "[dangbu] 압축할 내용이 너무 적습니다.")


def _toast(cut: Cut) -> str:
    tokens = f"{cut.kept_tokens:,}"
    if cut.mid_turn:
        kept = tr(f"kept the last ~{tokens} tokens, cut mid-turn", f"턴 중간에서 잘라 마지막 약 {tokens}토큰 유지")
    else:
        kept = tr(
            f"kept {cut.kept_turns} of {cut.total_turns} turns (~{tokens} tokens{', smart tail' * cut.smart})",
            f"{cut.total_turns}턴 중 {cut.kept_turns}턴 유지(약 {tokens}토큰{', 스마트 유지' * cut.smart})",
        )
    return tr(
        f"[dangbu] Summarised {cut.summarised} messages; {kept}.", f"[dangbu] 메시지 {cut.summarised}개 요약, {kept}."
    )
