"""Guards in a session: which offences stop the agent, what it is told, and what its calls have done so far."""

from __future__ import annotations

from dangbu.guards.guard import ORDER
from dangbu.home.locale import language_of, tr
from dangbu.hooks.offences import Checker
from dangbu.language.quoting import OPENING, day, inert, printable, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall
    from dangbu.hooks.events import Event, Reply
    from dangbu.hooks.offences import Offence
    from dangbu.store.enforcement import QuotedGuard

    Broken = tuple[QuotedGuard, str]  # With what breaks it.

_MOST_QUOTED = 3
_LONGEST_QUOTE = 600
_LONGEST_SUBJECT = 160
_CLOSINGS = {
    "denied": (
        "Do not work around it. If it is really needed, say why, and end your turn with one question that names it as "
        'you would do it ("May I run …?", "May I edit …?"). A yes allows it.',
        "우회하지 마세요. 꼭 필요하면 이유를 설명하고, 그 작업을 그대로 적은 질문 하나로 턴을 마치세요"
        '("… 실행해도 될까요?", "… 수정해도 될까요?"). 사용자가 동의하면 허용됩니다.',
    ),
    "locked": (
        "Do not work around it. The rule is locked: no message lifts it. If it is really needed, leave it to the user.",
        "우회하지 마세요. 잠긴 규칙이라 어떤 메시지로도 풀리지 않습니다. 꼭 필요하면 사용자가 직접 하게 하세요.",
    ),
    "declined": (
        "The user was asked, and did not allow it. Do not work around it.",
        "사용자에게 물었지만 허용하지 않았습니다. 우회하지 마세요.",
    ),
    "bounced": (
        "Follow it. If it does not apply here, make the same call again and it will run.",
        "이 말을 따르세요. 이번 경우에 해당하지 않으면 같은 호출을 다시 하면 실행됩니다.",
    ),
    "sent back": (
        "Put that right before you finish, or say why it does not apply. You will not be sent back again.",
        "끝내기 전에 바로잡거나, 해당하지 않는 이유를 말하세요. 다시 돌려보내지는 않습니다.",
    ),
}


def guard(event: Event, reply: Reply) -> None:
    """Check a call before it runs and a turn as it ends, and note what a call has done."""
    checker = Checker(event.project, event.checkout, event.cwd, event.host.name, event.state)
    if event.kind == "before_tool" and event.call:
        reply.deny = _refuse(event, reply, checker.check_call(event.call))
    elif event.kind == "after_tool" and event.call:
        _note_outcome(event, event.call)
        _note_work(event, event.call, checker)
    elif event.kind == "stop" and not event.agent:
        event.state.note_last_words(event.answer)
        reply.send_back = "" if event.sent_back else _refuse(event, reply, checker.check_turn(event.answer))


def _note_outcome(event: Event, call: ToolCall) -> None:
    if event.answers:
        event.state.note_answers(event.answers)
    if event.entered:
        from dangbu.home.project import checkout_of

        event.state.note_worktree(checkout_of(event.entered))
    if event.state.is_asking:
        from dangbu.store.activity import note_lift

        for rule, subject in event.state.take_asking(_key_of(call)).items():  # It has run, so the user agreed.
            note_lift(event.project, event.host.name, event.session, rule, subject)


def _note_work(event: Event, call: ToolCall, checker: Checker) -> None:
    """Edits and checks, for the order guards. A sub-agent's count too, as it works on the same files."""
    if not (call.command or call.changes) or not (rules := checker.guards([ORDER])):
        return
    from dangbu.guards.verdict import check_passed, edits_project

    if (event.ok is not False or call.command) and edits_project(call, checker.place):
        event.state.note_edit()
    for rule in rules if call.kind == "shell" and not event.is_unfinished else ():
        if (passed := check_passed(call, rule.guard, event.ok)) is not None:
            event.state.note_check(rule.guard.scope[0], passed=passed)


def _refuse(event: Event, reply: Reply, offences: list[Offence]) -> str:
    """What the agent is told, if anything stops it."""
    broken: dict[str, Broken] = {}
    lifted: dict[str, Broken] = {}
    for offence in offences:
        if offence.rule is None:
            return _own_refusal(offence.subject, language_of(event.state.prompt))
        (lifted if offence.is_lifted else broken).setdefault(offence.rule.id, (offence.rule, offence.subject))
    firm = [(rule, subject) for rule, subject in broken.values() if _always_stops(rule)]
    if denied := [(rule, subject) for rule, subject in firm if rule.level != "ask"]:
        return _stop(event, denied, "denied")
    if bounced := [it for it in broken.values() if it not in firm and _is_first_try(event, it[0])]:
        return _stop(event, bounced, "sent back" if event.kind == "stop" else "bounced")
    if firm and not event.can_ask:
        return _stop(event, firm, "denied")
    _note_lifts(event, reply, list(lifted.values()))
    return _ask(event, reply, firm) if firm else ""


def _always_stops(rule: QuotedGuard) -> bool:
    return rule.firm and rule.guard.kind not in ("order", "answer")


def _is_first_try(event: Event, rule: QuotedGuard) -> bool:
    """A firm rule on order or answers stops the agent once a turn. A habit stops each call once."""
    call = f"-{_key_of(event.call)}" if event.call and not rule.firm else ""
    return event.state.is_first_refusal(rule.id + call, per_turn=rule.firm)


def _key_of(call: ToolCall) -> str:
    """The same for a retry, though the agent may describe that differently."""
    from zlib import crc32

    what = [call.name, call.command, call.path, *(it for one in call.changes for it in (one.path, one.added))]
    return f"{crc32(ascii(what if any(what[1:]) else [call.name, call.arguments]).encode()):x}"


def _stop(event: Event, refused: list[Broken], outcome: str) -> str:
    from dangbu.store.activity import note_stop

    for rule, subject in refused[:_MOST_QUOTED]:
        note_stop(event.project, event.host.name, event.session, rule.id, outcome, subject)
    is_locked = outcome == "denied" and any(rule.level == "locked" for rule, _ in refused)
    return _refusal(refused, "locked" if is_locked else outcome)


def _ask(event: Event, reply: Reply, asked: list[Broken]) -> str:
    """Put the question to the user. Returns what the agent is told if they say no."""
    language = language_of(asked[0][0].quote)
    lines = [
        tr(
            f"Allow {_shown(subject)} this once? It breaks your rule {_cited(rule, language)}",
            f"{_shown(subject)}: 이번만 허용할까요? 어긋나는 규칙: {_cited(rule, language)}",
            language,
        )
        for rule, subject in asked[:_MOST_QUOTED]
    ]
    reply.ask = f"{OPENING} " + "\n".join(lines)
    if event.call:
        event.state.note_asking(_key_of(event.call), {rule.id: _shown(subject)[1:-1] for rule, subject in asked})
    return _refusal(asked, "declined")


def _note_lifts(event: Event, reply: Reply, lifted: list[Broken]) -> None:
    if not lifted:
        return
    from dangbu.store.activity import note_lift

    if event.call:
        event.state.take_asking(_key_of(event.call))  # The user declined it earlier, and it must not count twice.
    for rule, subject in lifted:
        note_lift(event.project, event.host.name, event.session, rule.id, subject)
        if event.state.is_first_lift(rule.id):
            language = language_of(" ".join(words for exchange in event.state.message.exchanges for words in exchange))
            english = "Lifted until your next message, as you asked:"
            opening = tr(english, "요청하신 대로 다음 메시지까지 풀었습니다:", language)
            reply.tell(f"{OPENING} {opening} {_cited(rule, language)}")


# Hosts label a refusal as a hook's error, so it says plainly that it is the user's rule. Its first line holds the
# quote, as a host may show the user no more.


def _own_refusal(subject: str, language: str) -> str:
    shown = _shown(subject)
    english = f"{shown} was not run: only the user changes dangbu's memory and settings. If it is needed, ask them."
    korean = (
        f"{shown} 호출은 실행되지 않았습니다. dangbu의 기억과 설정은 사용자만 바꿉니다. 필요하면 사용자에게 요청하세요."
    )
    return f"{OPENING} {tr(english, korean, language)}"


def _refusal(refused: list[Broken], outcome: str) -> str:
    language = language_of(refused[0][0].quote)
    lines = [line for rule, subject in refused[:_MOST_QUOTED] for line in _lines(rule, subject, language)]
    opening = tr("Stopped by a rule, not by a fault.", "오류가 아니라 규칙에 따라 막았습니다.", language)
    heading = OPENING if outcome == "sent back" else f"{OPENING} {opening}"
    return f"{heading} " + "\n".join([*lines, tr(*_CLOSINGS[outcome], language)])


def _cited(rule: QuotedGuard, language: str) -> str:
    where = f"{printable(rule.file)}:{rule.line}" if rule.file else f"{tr('id', 'ID', language)} {rule.id}"
    return f"{quoted(rule.quote, _LONGEST_SUBJECT)} ({where})"


def _lines(rule: QuotedGuard, subject: str, language: str) -> list[str]:
    quote, said = quoted(rule.quote, _LONGEST_QUOTE), day(rule.said_at)
    if rule.file:
        where = inert(f"{printable(rule.file)}:{rule.line}")
        lines = [tr(f"{where} has the rule: {quote}", f"{where}의 규칙: {quote}", language)]
    else:
        korean = f"사용자가 한 말: {quote} ({said}, ID {rule.id})"
        lines = [tr(f"The user said: {quote} ({said}, id {rule.id})", korean, language)]
    if rule.guard.kind == "order":
        from dangbu.guards.wording import check_name

        check = check_name(rule.guard, language)
        lines.append(
            tr(f"  Not passed since the last edit: {check}", f"  마지막 수정 뒤 통과하지 않음: {check}", language)
        )
    else:
        lines.append(tr(f"  What breaks it: {_shown(subject)}", f"  어긋난 부분: {_shown(subject)}", language))
    if rule.guard.alternative:
        instead = quoted(rule.guard.alternative, _LONGEST_SUBJECT)
        lines.append(tr(f"  Instead: {instead}", f"  대신: {instead}", language))
    return lines


def _shown(subject: str) -> str:
    from dangbu.language.secrets import redacted_start

    return quoted(redacted_start(subject, 4 * _LONGEST_SUBJECT), _LONGEST_SUBJECT)
