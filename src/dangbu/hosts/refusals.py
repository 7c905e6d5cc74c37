"""What a stopped agent is told. Hosts label it a hook error, so it says plainly that it is the user's rule."""

from __future__ import annotations

from dangbu.home.locale import language_of, tr
from dangbu.language.quoting import OPENING, day, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dangbu.memory.enforcement import Guarded

_LONGEST_QUOTE = 600
_LONGEST_SUBJECT = 160


def refusal(stops: list[tuple[Guarded, str]], outcome: str) -> str:
    """The first line holds the quote, as it is all that Claude Code shows the user."""
    language = language_of(stops[0][0].quote)
    lines = [line for one, subject in stops for line in _lines(one, subject, language)]
    return f"{OPENING} " + "\n".join([*lines, _closing(outcome, language)])


def own_refusal(subject: str, message: str) -> str:
    shown = _shown(subject)
    english = f"{shown} was not run: only the user changes dangbu's memory and settings. If it is needed, ask them."
    korean = (
        f"{shown} 호출은 실행되지 않았습니다. dangbu의 기억과 설정은 사용자만 바꿉니다. 필요하면 사용자에게 요청하세요."
    )
    return f"{OPENING} {tr(english, korean, language_of(message))}"


def _lines(one: Guarded, subject: str, language: str) -> list[str]:
    quote, said = quoted(one.quote, _LONGEST_QUOTE), day(one.said_at)
    lines = [
        tr(f"The user said: {quote} ({said}, id {one.id})", f"사용자가 한 말: {quote} ({said}, ID {one.id})", language)
    ]
    if one.guard.kind == "order":
        from dangbu.guards.wording import check_name

        check = check_name(one.guard, language)
        lines.append(
            tr(f"  Not passed since the last edit: {check}", f"  마지막 수정 뒤 통과하지 않음: {check}", language)
        )
    else:
        lines.append(tr(f"  What breaks it: {_shown(subject)}", f"  어긋난 부분: {_shown(subject)}", language))
    if one.guard.alternative:
        instead = quoted(one.guard.alternative, _LONGEST_SUBJECT)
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
