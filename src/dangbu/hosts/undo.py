""" "Don't remember that", typed in a host."""

from dangbu.home.locale import language_of, tr
from dangbu.hosts.events import Event, Reply
from dangbu.memory import notices
from dangbu.memory.corrections import Correction, select, with_ids
from dangbu.memory.forgetting import UNDO_REACH, forget
from dangbu.memory.quoting import OPENING
from dangbu.memory.store import HOOK_PATIENCE, Store, StoreError, open_store


def undo_last(event: Event, reply: Reply) -> None:
    """Forget what was just learned. The learner reads the same request later, and does what is too early to do here."""
    language = language_of(event.live.prompt)
    try:
        with open_store(HOOK_PATIENCE) as store:
            meant = _just_learned(store, event)
            forget(store, meant)
    except StoreError as error:
        if error.cause != "locked":
            raise
        meant = []
    for correction in meant:
        reply.tell(notices.line("forgotten", correction))
    if not meant:
        english, korean = "Nothing will be kept of what you just said.", "방금 한 말은 기억하지 않습니다."
        reply.tell(f"{OPENING} {tr(english, korean, language)}")
        return
    reply.context = OPENING + tr(
        " As the user asked, dangbu has forgotten the habit that it had just learned. That needs nothing from you.",
        " 사용자의 요청대로 dangbu가 방금 배운 습관을 지웠습니다. 이를 위해 따로 할 일은 없습니다.",
        language,
    )


def _just_learned(store: Store, event: Event) -> list[Correction]:
    """What came of the last message, else what was last announced, else what came of the message before."""
    said_here = select(store, "WHERE session = ? AND project = ? AND kind != 'task'", (event.session, event.project))
    prompts = reversed(event.live.prompts[-1 - UNDO_REACH : -1])
    by_message = [[one for one in said_here if one.quote in prompt] for prompt in prompts]
    announced = event.live.take("announced", {})
    recent = announced and event.live.turn - announced["turn"] <= UNDO_REACH
    heard_of = with_ids(store, announced["ids"]) if recent else []
    habits_of_last = [one for found in by_message[:1] for one in found if one.kind == "standing"]
    return next((found for found in (habits_of_last, heard_of, *by_message) if found), [])
