"""Answering pi's compaction, or giving back what pi's own has lost.

An answer without a `compaction` leaves the job to pi, or to another extension.
"""

from typing import Any

from dangbu import __version__
from dangbu.compaction.cut import choose_cut, parse_keep
from dangbu.compaction.summary import restore_text
from dangbu.compaction.trim import trim_for_a_summary
from dangbu.home.config import Config, load_layered_config
from dangbu.home.hosts import PI
from dangbu.home.locale import language_of, tr
from dangbu.hooks.events import Event
from dangbu.hosts.compacting import compact_at, keep_for_debugging, summary_budget, too_little
from dangbu.language.quoting import block, inert
from dangbu.live.pause import is_off
from dangbu.recall.query import Source
from dangbu.store.activity import note_injection
from dangbu.store.rulings import rulings_of

_PI_VCC_COMMAND = "__pi_vcc__"  # How pi-vcc marks a compaction that its own command asked for.
_LONGEST_RESTORE = 10_000  # pi takes any size. This is what the other hosts take.


def compact(payload: dict[str, Any], source: Source) -> dict[str, object]:
    config = load_layered_config()
    if not _is_ours(payload, config):
        return {}
    keep, follow_up = parse_keep(payload.get("instructions") or "")
    session, window = source.read(trim_for_a_summary(), inner=True), int(payload.get("window") or 0)
    overflowed = payload["reason"] == "overflow"
    smart = config.flag("smartKeepTail", True) and not overflowed
    cut = choose_cut(session, keep, int(payload["tokensBefore"]), window, smart)
    if cut is None:
        return {} if overflowed else {"cancel": True, "warning": too_little()}

    compacted = compact_at(cut, session, PI, window, config)
    compaction = {
        "summary": compacted.summary,
        "firstKeptEntryId": cut.first_kept_id,
        "tokensBefore": payload["tokensBefore"],
        "details": {
            "compactor": "dangbu",
            "version": __version__,
            "reason": payload["reason"],
            "sourceMessageCount": cut.summarised,
        },
    }
    keep_for_debugging(compaction, config)
    return {"compaction": compaction, "toast": compacted.toast, "followUp": follow_up}


def restore(payload: dict[str, Any], source: Source) -> dict[str, object]:
    """A message, and no part of the pin: pi takes up a changed system prompt only when its next run starts."""
    project = _project(payload)
    if is_off(project):
        return {}
    budget = min(_LONGEST_RESTORE, summary_budget(int(payload.get("window") or 0)))
    session = source.read(trim_for_a_summary(), inner=True)
    restored = inert(restore_text(session, budget, lambda text: len(inert(text)), PI, rulings_of(session.id)))
    if not restored:
        return {}
    language = language_of(restored)
    introduction = tr(
        "What this user said before the compaction, kept verbatim by dangbu.",
        "이 사용자가 압축 전에 한 말을 dangbu가 그대로 옮긴 것입니다.",
        language,
    )
    context = block(introduction, [restored], language)
    note_injection(project, PI.name, payload["session"], "restore", 0, context)
    return {"context": context}


def _is_ours(payload: dict[str, Any], config: Config) -> bool:
    if payload.get("byOurCommand"):
        return True
    if is_off(_project(payload)) or (payload.get("instructions") or "").startswith(_PI_VCC_COMMAND):
        return False
    skipped = [provider.lower() for provider in config.strings("skipForProviders")]
    return config.flag("overrideDefaultCompaction", True) and str(payload.get("provider")).lower() not in skipped


def _project(payload: dict[str, Any]) -> str:
    return Event("before_compact", PI, payload.get("session") or "", payload.get("cwd") or "").project
