"""A new pin in the middle of a context, after the user has changed their rules with a command that no model sees."""

from copy import copy

from dangbu.home.locale import tr
from dangbu.hooks.events import Event, Reply, config_or_defaults
from dangbu.hooks.pin import compose_pin
from dangbu.language.quoting import OPENING
from dangbu.store.database import read_store

_ROOM_BESIDE_PIN = 2000  # For the other lines that a prompt may bring.


def pin_again(event: Event, reply: Reply, language: str) -> bool:
    """False, and nothing is sent, if the pin would hold the same records as the last."""
    if (store := read_store()) is None:
        return False
    smaller = copy(event)
    smaller.host = copy(event.host)
    if smaller.host.longest_context:
        smaller.host.longest_context -= _ROOM_BESIDE_PIN
    with store:
        pin = compose_pin(smaller, store, config_or_defaults(event, reply))
    if set(pin.ids) == set(sent.ids if (sent := event.state.pin) else ()):
        return False
    english = "The user has changed their rules. Drop the forbidden lines and habits in dangbu's earlier blocks."
    korean = "사용자가 규칙을 바꿨습니다. dangbu의 이전 블록에 있던 금지 사항과 습관은 더 따르지 마세요."
    instead = tr(" These take their place:\n", " 대신 다음을 따르세요.\n", language) + pin.text if pin.text else ""
    reply.context = f"{OPENING} {tr(english, korean, language)}{instead}"
    event.state.note_pin("", pin.ids)
    return True
