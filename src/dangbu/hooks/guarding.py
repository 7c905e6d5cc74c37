"""Guards in a session: which offences stop the agent, what it is told, and what its calls have done so far."""

from __future__ import annotations

from dangbu.guards.guard import ORDER
from dangbu.home.locale import language_of, tr
from dangbu.hooks.offences import Checker
from dangbu.language.quoting import OPENING, day, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.calls.call import ToolCall
    from dangbu.hooks.events import Event, Reply
    from dangbu.hooks.offences import Offence
    from dangbu.store.enforcement import QuotedGuard

_MOST_QUOTED = 3
_LONGEST_QUOTE = 600
_LONGEST_SUBJECT = 160


def guard(event: Event, reply: Reply) -> None:
    checker = Checker(event.project, event.checkout, event.cwd, event.host.name, event.state)
    if event.kind == "before_tool" and event.call:
        reply.deny = _refuse(event, checker.check_call(event.call))
    elif event.kind == "after_tool" and event.call:
        _note_work(event, event.call, checker)
    elif event.kind == "stop" and not (event.sent_back or event.agent):
        reply.send_back = _refuse(event, checker.check_turn(event.answer))


def _note_work(event: Event, call: ToolCall, checker: Checker) -> None:
    """Edits and checks, for the order guards. A sub-agent's count too, as it works on the same files."""
    if call.kind not in ("shell", "edit") or not (rules := checker.guards([ORDER])):
        return
    from dangbu.guards.verdict import check_passed, edits_project

    if (event.ok is not False or call.kind == "shell") and edits_project(call, checker.place):
        event.state.note_edit()
    for rule in rules:
        if (passed := check_passed(call, rule.guard, event.ok)) is not None:
            event.state.note_check(rule.guard.scope[0], passed=passed)


def _refuse(event: Event, offences: list[Offence]) -> str:
    """What the agent is told, if anything stops it.

    A firm guard on calls denies every time. Any other firm guard has its say once a turn, and a habit's once a session.
    """
    broken: dict[str, tuple[QuotedGuard, str]] = {}
    for offence in offences:
        if offence.rule is None:
            return _own_refusal(offence.subject, language_of(event.state.prompt))
        broken.setdefault(offence.rule.id, (offence.rule, offence.subject))
    refused = [(rule, subject) for rule, subject in broken.values() if _always_denies(rule)]
    outcome = "denied" if refused else "sent back" if event.kind == "stop" else "bounced"
    if not refused:
        refused = [
            (rule, it) for rule, it in broken.values() if event.state.is_first_refusal(rule.id, per_turn=rule.firm)
        ]
    if not refused:
        return ""
    from dangbu.store.activity import note_stop

    language, lines = language_of(refused[0][0].quote), []
    for rule, subject in refused[:_MOST_QUOTED]:
        note_stop(event.project, event.host.name, event.session, rule.id, outcome, subject)
        lines += _lines(rule, subject, language)
    return f"{OPENING} " + "\n".join([*lines, _closing(outcome, language)])


def _always_denies(rule: QuotedGuard) -> bool:
    return rule.firm and rule.guard.kind not in ("order", "answer")


# Hosts label a refusal as a hook's error, so it says plainly that it is the user's rule. Its first line holds the
# quote, as a host may show the user no more.


def _own_refusal(subject: str, language: str) -> str:
    shown = _shown(subject)
    english = f"{shown} was not run: only the user changes dangbu's memory and settings. If it is needed, ask them."
    korean = (
        f"{shown} 호출은 실행되지 않았습니다. dangbu의 기억과 설정은 사용자만 바꿉니다. 필요하면 사용자에게 요청하세요."
    )
    return f"{OPENING} {tr(english, korean, language)}"


def _lines(rule: QuotedGuard, subject: str, language: str) -> list[str]:
    quote, said = quoted(rule.quote, _LONGEST_QUOTE), day(rule.said_at)
    lines = [
        tr(
            f"The user said: {quote} ({said}, id {rule.id})",
            f"사용자가 한 말: {quote} ({said}, ID {rule.id})",
            language,
        )
    ]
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


def _closing(outcome: str, language: str) -> str:
    if outcome == "sent back":
        english = "Put that right before you finish, or say why it does not apply. You will not be sent back again."
        return tr(
            english, "끝내기 전에 바로잡거나, 해당하지 않는 이유를 말하세요. 다시 돌려보내지는 않습니다.", language
        )
    if outcome == "bounced":
        english = "Follow it. If it does not apply here, make the same call again and it will run."
        korean = "이 말을 따르세요. 이번 경우에 해당하지 않으면 같은 호출을 다시 하면 실행됩니다."
    else:
        english = "Do not work around it. If it is really needed, say why: the user can allow it by asking for it."
        korean = "우회하지 마세요. 꼭 필요하면 이유를 설명하세요. 사용자가 그 작업을 직접 요청하면 허용됩니다."
    return tr(
        f"So this call was not run. That is the user's rule, not a malfunction. {english}",
        f"그래서 이 호출은 실행되지 않았습니다. 오류가 아니라 사용자의 규칙입니다. {korean}",
        language,
    )


def _shown(subject: str) -> str:
    from dangbu.language.secrets import redact

    return quoted(redact(subject[: 20 * _LONGEST_SUBJECT]), _LONGEST_SUBJECT)
