"""Release 0.1 kept the sidebar's chat and negative prompt in files. They move into the store, and only then go."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from dangbu.chat.history import ChatTurn, Citation, as_row, folder_key
from dangbu.chat.negative import literal_rule, rule_in, split_lines
from dangbu.home.choices import drop_choices, load_choices, saved_objects, state_name
from dangbu.home.config import Config
from dangbu.home.files import remove_file
from dangbu.home.project import project_of
from dangbu.home.text import one_line
from dangbu.store import changes, chats, records
from dangbu.store.database import READER_PATIENCE, Store, open_store
from dangbu.store.forgetting import is_forgotten
from dangbu.store.negative import NegativeLine, is_shared, lines_of, save_lines
from dangbu.store.quotes import fingerprints, short_hash
from dangbu.store.records import Record

_CHOICES = ("negativePrompt", "shareNegativePrompt", "sharedText", "shares")
_TAKEN_IN = "negative.takenIn"  # The name of a preference.


def take_in_chats() -> None:
    """Of every workspace. A file that cannot be read is left where it is."""
    for path, saved in saved_objects("chats"):
        try:
            workspace, turns = _read_chat(saved)
        except (LookupError, TypeError):
            continue
        project, chat = project_of(workspace), state_name(workspace)
        with open_store(READER_PATIENCE) as store, store.transaction():
            for turn in turns:
                chats.add_turn(store, project, chat, as_row(turn))
            chats.make_current(store, project, folder_key(workspace, project), chat)
        with suppress(FileNotFoundError):  # Another window may have been first.
            remove_file(path)


def take_in_negative_prompt(project: str) -> None:
    """Until the next `share`, a line that had been a habit is only that habit again."""
    choices = load_choices(project)
    if not choices.values.keys() & _CHOICES:
        return
    mark = short_hash(*(str(choices.get(key)) for key in _CHOICES))
    with open_store(READER_PATIENCE) as store, store.transaction():
        if store.preference(project, _TAKEN_IN) != mark:  # Another window may have been first, or one that was killed.
            store.prefer(project, _TAKEN_IN, mark)
            is_ticked = choices.flag("shareNegativePrompt", False) or is_shared(store, project)
            save_lines(
                store, project, lines_of(store, project) + _read_lines(store, project, choices), shared=is_ticked
            )
    drop_choices(project, *_CHOICES)


def _read_lines(store: Store, project: str, choices: Config) -> list[NegativeLine]:
    shares = choices.get("shares")
    noted = shares if isinstance(shares, dict) else {}
    shared = [(one, _is_added(store, one, project, noted[one.id])) for one in records.with_ids(store, noted)]
    typed, were_shared = (split_lines(choices.text(key)) for key in ("negativePrompt", "sharedText"))
    lines = list(filter(None, (_followed(store, project, line, shared, were_shared) for line in typed)))
    left = [record for record, added in shared if added and record.id not in (line.record for line in lines)]
    return lines + [NegativeLine(one_line(record.quote), 0, record.id, added=True, withdrawn=True) for record in left]


def _read_chat(saved: dict[str, Any]) -> tuple[str, list[ChatTurn]]:
    turns = [ChatTurn(**turn | {"notes": [Citation(**note) for note in turn["notes"]]}) for turn in saved["turns"]]
    return str(saved["workspace"]), turns


def _is_added(store: Store, record: Record, project: str, was: object) -> bool:
    """That release noted what a record had been before it made it a forbidden line. Such a one is given back here.

    For a global habit it added a record, but noted the habit all the same.
    """
    if (record.project, record.kind) != (project, "forbidden"):
        return False
    if not isinstance(was, dict):
        return True
    older = (one for one in records.with_fingerprint(store, record.fingerprint) if one.said_at < record.said_at)
    if any(not one.project and one.kind == was.get("kind") != "forbidden" for one in older):
        return True
    if not (record.stated or record.level):
        changes.overwrite(store, record, **{name: was[name] for name in ("kind", "state", "source") if name in was})
    return False


def _followed(
    store: Store, project: str, line: NegativeLine, shared: list[tuple[Record, bool]], were_shared: list[NegativeLine]
) -> NegativeLine | None:
    """The line as the store has it by now: reworded, or None if it was forgotten. That release shared it literally."""
    if not (rule := literal_rule(line)) or rule not in map(literal_rule, were_shared):
        return line
    marks = fingerprints(rule)
    for record, added in shared:
        if any(sighting.fingerprint in marks for sighting in records.sightings_of(store, record)):
            if record.fingerprint not in marks:
                line = NegativeLine(one_line(record.quote))
            elif rule != rule_in(line):  # Its record says something else, and the next `share` replaces it.
                return line
            return replace(line, record=record.id, added=True) if added else line
    return None if is_forgotten(store, rule, project, 0) else line
