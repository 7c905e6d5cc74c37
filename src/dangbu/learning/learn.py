"""A run of learning: read what is new in some transcripts, decide on each message, and note how far it got."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.language.denoise import DenoiseRules, load_denoise_rules
from dangbu.learning.decide import Decision, decide
from dangbu.learning.messages import Message, messages_of, read_dialogue
from dangbu.live.pause import is_project_paused
from dangbu.store import progress
from dangbu.store.changes import Provenance
from dangbu.store.database import Store
from dangbu.store.enforcement import load_grammars
from dangbu.store.forgetting import age_out, is_forgotten, is_silenced
from dangbu.store.judge_queue import judge_state
from dangbu.store.progress import Unread
from dangbu.transcripts.jsonl import SUFFIXES
from dangbu.transcripts.session import Session

_BATCH = 200  # Messages per transaction: other writers get their turn in between.


@dataclass(slots=True)
class Learned:
    """What one run read, and what came of it."""

    sessions: int = 0
    messages: int = 0
    silenced: int = 0  # Of the messages, those typed in a pause or before a bulk forget.
    decisions: list[Decision] = field(default_factory=list)
    said_again: list[Provenance] = field(default_factory=list)  # Messages with words that the user had forgotten.
    warnings: list[str] = field(default_factory=list)


def learn(
    store: Store,
    transcripts: Sequence[Unread],
    *,
    project: str = "",
    default_project: str = "",
    route: str = "",
    unattended: bool = False,
    by_user: bool = False,
    on_read: Callable[[], object] = lambda: None,
) -> Learned:
    """`project` overrides each session's own; `default_project` is for a session that names no folder.

    A run `by_user` may read history out of order, and `learn --undo` can take it back.
    """
    learned = Learned()
    if not transcripts:
        return learned
    rules, has_judge = load_denoise_rules(), bool(judge_state(store).model)
    messages: list[Message] = []
    done: list[Unread] = []
    for transcript in transcripts:
        on_read()
        try:
            session = read_dialogue(transcript.path)
        except (DangbuError, OSError) as error:
            learned.warnings.append(str(error))
            # A file that could not be opened is tried again next time. One that is no transcript, when it changes.
            if not isinstance(error.__cause__ or error, OSError):
                done.append(transcript)
            continue
        if not (its_project := project or (project_of_session(session) if session.cwd else default_project)):
            english = f"{transcript.path} names no folder. Run `dangbu learn FILE` in its project."
            korean = f"{transcript.path}에 작업 폴더가 없습니다. 그 프로젝트에서 `dangbu learn 파일`을 실행하세요."
            learned.warnings.append(tr(english, korean))
            continue
        session.unattended |= unattended
        messages += messages_of(session, its_project, rules, transcript.line, route, brief=not has_judge)
        # One line back: the last may have been half written, and reading a message twice is harmless.
        line = max((entry.line for entry in session.entries), default=1) - 1
        if not is_project_paused(its_project):  # What was said before the pause is learned after it.
            done.append(replace(transcript, line=line))
        learned.sessions += 1
    learned.messages = len(messages)
    learned.silenced = sum(is_silenced(store, one.said.project, one.said.said_at) for one in messages)
    learned.said_again = [one.said for one in messages if _has_forgotten_words(store, one)]
    if by_user:
        messages += _later_messages(store, messages, rules)
    learned.decisions = learn_messages(store, messages, done, undoable=by_user)
    return learned


def learn_messages(
    store: Store, messages: Iterable[Message], transcripts: Iterable[Unread] = (), *, undoable: bool = False
) -> list[Decision]:
    """In the order in which they were said. Transcripts are marked as read last, so a killed run loses nothing."""
    in_order = sorted(messages, key=lambda message: message.said.said_at)
    trusted = load_config().flag("memory.trustUnattended", False)
    if habits := [one.quote for message in in_order for one in message.findings if one.kind == "standing"]:
        load_grammars(habits)
    decisions: list[Decision] = []
    changed = False
    for start in range(0, len(in_order), _BATCH):
        with store.transaction():
            batch = in_order[start : start + _BATCH]
            new = [decision for message in batch for decision in decide(store, message, trust_unattended=trusted)]
            if undoable and new:
                steps = [(one.change, one.record.id, one.said.turn) for one in new]
                progress.log_last_run(store, steps, anew=not changed)
                changed = True
        decisions += new
    with store.transaction():
        progress.mark_read(store, transcripts, in_last_run=changed)
        age_out(store)
    return _not_taken_back(decisions)


def learn_session(store: Store, session: Session, project: str) -> list[Decision]:
    """From a session that has no file, such as a chat. It may be given again as it grows."""
    return learn_messages(store, messages_of(session, project, load_denoise_rules(), brief=True))


def project_of_session(session: Session) -> str:
    """Its folder may have moved since, and another project may have that path now."""
    return project_of(session.cwd, next((entry.time for entry in session.entries if entry.origin == "human"), None))


def transcripts_in(paths: Iterable[str]) -> list[str]:
    """The files named, and the transcripts anywhere in the folders named."""
    found = []
    for named in paths:
        if not os.path.exists(path := os.path.abspath(named)):
            raise DangbuError(tr(f"{named}: no such file or folder", f"{named}: 파일이나 폴더가 없습니다"))
        inside = (
            os.path.join(top, name) for top, _, names in os.walk(path) for name in names if name.endswith(SUFFIXES)
        )
        found += sorted(inside) if os.path.isdir(path) else [path]
    return list(dict.fromkeys(found))


def _has_forgotten_words(store: Store, message: Message) -> bool:
    said, habits = message.said, [one.quote for one in message.findings if one.kind == "standing"]
    if not habits or progress.is_turn_marked(store, said.turn) or is_silenced(store, said.project, said.said_at):
        return False
    return any(is_forgotten(store, quote, said.project, said.said_at) for quote in habits)


def _later_messages(store: Store, history: list[Message], rules: DenoiseRules) -> list[Message]:
    """Those typed after this history, but read in an earlier run. They may reverse a habit that only now turns up."""
    habits = [message.said for message in history if any(one.kind != "task" for one in message.findings)]
    projects, since = {said.project for said in habits}, min((said.said_at for said in habits), default=inf)
    later: list[Message] = []
    for path in progress.read_transcripts(store, changed_since=since):
        try:
            session = read_dialogue(path)
        except (DangbuError, OSError):
            continue
        if session.cwd and (project := project_of_session(session)) in projects:
            later += [message for message in messages_of(session, project, rules, brief=True) if not message.findings]
    return [replace(message, is_reread=True) for message in later if message.said.said_at > since]


def _not_taken_back(decisions: list[Decision]) -> list[Decision]:
    """Without those that a "don't remember that" of the same run has undone."""
    gone = {one.record.id for one in decisions if one.change == "withdrawn"}
    back = {one.record.id: at for at, one in enumerate(decisions) if one.change == "restored"}
    return [
        one
        for at, one in enumerate(decisions)
        if one.record.id not in gone and not (one.change == "retired" and at < back.get(one.record.id, 0))
    ]
