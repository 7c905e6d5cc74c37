"""A prompt that asks for a hard rule: make it and say what it stops, or, if that is not sure, ask the agent."""

from dangbu.home.locale import language_of, tr
from dangbu.hooks.events import Event, Reply
from dangbu.hooks.take_back import just_changed
from dangbu.language.quoting import OPENING, quoted
from dangbu.language.reversals import repeats
from dangbu.language.secrets import redact
from dangbu.language.sentences import sentences
from dangbu.learning import notices
from dangbu.learning.hard_rules import HardRule, asks_for_hard_rule, hard_rule_in, rule_of
from dangbu.learning.unattended import is_unattended
from dangbu.live.pause import is_learning
from dangbu.store import changes
from dangbu.store.changes import Provenance
from dangbu.store.database import READER_PATIENCE, Store, open_store
from dangbu.store.enforcement import guards_of, possible_guards
from dangbu.store.forgetting import is_forgotten
from dangbu.store.quotes import fingerprints
from dangbu.store.records import Record, first_said_in_session, same_words
from dangbu.store.search import neighbours


def answer_hard_rule(event: Event, reply: Reply, typed: str) -> bool:
    """Whether the prompt asked for one."""
    if not asks_for_hard_rule(typed) or not is_learning():
        return False
    if is_unattended(event.host, event.transcript, event.unattended):
        return False
    # Redacted before the rule is cut out of it, as the name that gives a secret away may stand outside the rule.
    rule, language, record = hard_rule_in(redact(typed)), language_of(typed), None
    if rule and (not rule.words or rule.is_sure):
        with open_store(READER_PATIENCE) as store:
            record = _keep(store, event, rule) if rule.words else _enforce_that(store, event)
    if record:
        _announce(event, reply, record, language)
        return True
    if rule:
        english = (
            "No hard rule was made, as it is not plain that this is one for the agent. If so: `dangbu forbid RULE`"
        )
        korean = "에이전트에 대한 규칙인지 분명하지 않아 강제 규칙으로 만들지 않았습니다. 맞다면: `dangbu forbid 규칙`"
        reply.tell(f"{OPENING} {tr(english, korean, language)}")
    tool = f"{event.host.tool_prefix}remember"
    reply.context = OPENING + tr(
        " Only if the user asks for a hard rule on how you work, beyond this task and not for their product, "
        f"call `{tool}` with the rule in their exact words and `firm: true`. Otherwise do not mention this.",
        " 사용자가 제품이나 이번 작업이 아니라 앞으로의 작업 방식에 대한 강제 규칙을 요청한 경우에만, "
        f"그 규칙을 사용자의 말 그대로 `firm: true`와 함께 `{tool}` 도구에 넘기세요. 아니면 이 안내는 언급하지 마세요.",
        language,
    )
    return True


def _enforce_that(store: Store, event: Event) -> Record | None:
    """The one habit that was just learned; or the last message, if that is one plain rule which learning passed by."""
    changed = just_changed(store, event, turns=1)
    last = "".join(event.state.prompts[-2:-1])
    from_last = [one for one in first_said_in_session(store, event.project, event.session) if one.quote in last]
    said = sentences(last)
    is_a_rule = len(said) == 1 and not asks_for_hard_rule(said[0]) and rule_of(said[0]).is_sure
    # A notice comes a message late, so what was announced may be older than what "that" means.
    announced = [one for one in changed if one.state != "retired" and (one.quote in last or not is_a_rule)]
    if habits := from_last or announced:
        is_sure = len(habits) == 1 and (habits[0].is_in_force or rule_of(habits[0].quote).is_sure)
        return _make_firm(store, habits[0]) if is_sure else None
    return _keep(store, event, rule_of(said[0])) if is_a_rule else None


def _keep(store: Store, event: Event, rule: HardRule) -> Record:
    """The record names its session, so that learning takes the same message for a repeat when it reads it."""
    said = Provenance(event.project, host=event.host.name, session=event.session)
    with store.transaction():
        for known in neighbours(store, said.project, rule.words):
            is_same = repeats(rule.words, known.quote) and repeats(known.quote, rule.words)
            if is_same and known.project == said.project and possible_guards(known):
                return _make_firm(store, known)
        is_known = same_words(store, fingerprints(rule.words), said.project)
        if is_known or is_forgotten(store, rule.words, said.project, said.said_at):
            declare = changes.forbid if rule.forbids else changes.remember
            return _make_firm(store, declare(store, rule.words, said.project))
        kept = changes.add(store, rule.words, "forbidden" if rule.forbids else "standing", said, source="user")
        return _make_firm(store, kept)


def _make_firm(store: Store, record: Record) -> Record:
    """In force on the user's word: firm if anything in it can be checked, and else as advice."""
    with store.transaction():
        record = changes.mark_as_users(store, record)
        return changes.enforce(store, record) if possible_guards(record) else changes.confirm(store, record)


def _announce(event: Event, reply: Reply, record: Record, language: str) -> None:
    # What waits is told first, so that "don't remember that" means this rule alone.
    if waiting := [one for one in notices.take(event.project, None) if one.id != record.id]:
        reply.tell(notices.lines(waiting, event.state.prompt))
    guards = guards_of(record)
    advice = tr(
        ' It is only advice, as nothing in it can be checked. To say what to stop: `dangbu forbid "…" --command "…"`',
        ' 검사할 수 있는 내용이 없어 권고만 합니다. 막을 대상을 지정하려면: `dangbu forbid "…" --command "…"`',
        language,
    )
    reply.tell(f"{OPENING} {notices.line('learned', record, guards)}{'' if guards else advice}")
    event.state.note_announced([record.id])
    reply.context = OPENING + tr(
        f" As the user asked, dangbu keeps this rule for every session: {quoted(record.quote)}. Follow it. "
        "You need not store it anywhere.",
        f" 사용자의 요청대로 dangbu가 이 규칙을 모든 세션에 적용합니다: {quoted(record.quote)}. "
        "따르기만 하면 되고, 따로 저장할 필요는 없습니다.",
        language,
    )
