"""Answering pi's compaction. An answer without a `compaction` leaves the job to pi, or to another extension."""

import json
from typing import Any

from dangbu import __version__
from dangbu.compaction.cut import Cut, choose_cut, parse_keep
from dangbu.compaction.summary import DEFAULT_BUDGET, summarize
from dangbu.compaction.trim import trim
from dangbu.home.config import Config, load_layered_config
from dangbu.home.files import make_state_folder, state_path, write_atomically
from dangbu.home.hosts import PI
from dangbu.home.locale import tr
from dangbu.hooks.events import Event
from dangbu.language.denoise import load_denoise_rules
from dangbu.live.pause import is_off
from dangbu.recall.query import Source

_PI_VCC_COMMAND = "__pi_vcc__"  # How pi-vcc marks a compaction that its own command asked for.
_SHARE_OF_WINDOW = 1 / 8  # At worst: Hangul can cost a token a character.
_BUDGET_LIMITS = (1000, 24_000)
_MOST_WARNINGS = 5


def compact(payload: dict[str, Any], source: Source) -> dict[str, object]:
    config = load_layered_config()
    if not _is_ours(payload, config):
        return {}
    keep, follow_up = parse_keep(payload.get("instructions") or "")
    session, window = source.read(trim), int(payload.get("window") or 0)
    overflowed = payload["reason"] == "overflow"
    smart = config.flag("smartKeepTail", True) and not overflowed
    cut = choose_cut(session, keep, int(payload["tokensBefore"]), window, smart)
    if cut is None:
        too_little = tr("[dangbu] There is too little to compact.", "[dangbu] 압축할 내용이 너무 적습니다.")
        return {} if overflowed else {"cancel": True, "warning": too_little}

    rules = load_denoise_rules()
    compaction = {
        "summary": summarize(session, rules, summary_budget(window), cut.end),
        "firstKeptEntryId": cut.first_kept_id,
        "tokensBefore": payload["tokensBefore"],
        "details": {
            "compactor": "dangbu",
            "version": __version__,
            "reason": payload["reason"],
            "sourceMessageCount": cut.summarised,
        },
    }
    if config.flag("debug", False):
        make_state_folder()
        write_atomically(state_path("last-compaction.json"), json.dumps(compaction, ensure_ascii=False, indent=2))
    warnings = [*dict.fromkeys([*config.warnings, *rules.warnings, *session.warnings])][:_MOST_WARNINGS]
    return {
        "compaction": compaction,
        "toast": "\n".join([_toast(cut), *warnings]),
        "followUp": follow_up,
    }


def summary_budget(window: int) -> int:
    """Characters, for a model's window in tokens."""
    least, most = _BUDGET_LIMITS
    return min(most, max(least, int(window * _SHARE_OF_WINDOW))) if window else DEFAULT_BUDGET


def _is_ours(payload: dict[str, Any], config: Config) -> bool:
    if payload.get("byOurCommand"):
        return True
    is_paused = is_off(Event("before_compact", PI, payload.get("session") or "", payload.get("cwd") or "").project)
    if is_paused or (payload.get("instructions") or "").startswith(_PI_VCC_COMMAND):
        return False
    skipped = [provider.lower() for provider in config.strings("skipForProviders")]
    return config.flag("overrideDefaultCompaction", True) and str(payload.get("provider")).lower() not in skipped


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
