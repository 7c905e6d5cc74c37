"""What happens when the user types "don't remember that" in a host."""

from dangbu.home.locale import language_of, tr
from dangbu.hosts.events import Event, Reply
from dangbu.language.quoting import OPENING
from dangbu.memory import notices
from dangbu.memory.corrections import Correction, select, with_ids
from dangbu.memory.forgetting import UNDO_REACH, forget
from dangbu.memory.keeping import revise
from dangbu.memory.store import HOOK_PATIENCE, Store, StoreError, open_store


def undo_last(event: Event, reply: Reply) -> None:
    """Take back what was just learned. The learner reads the same request later, and does what is too early here."""
    language = language_of(event.live.prompt)
    try:
        with open_store(HOOK_PATIENCE) as store:
            lines = [_take_back(store, correction) for correction in _just_changed(store, event)]
    except StoreError as error:
        if error.cause != "locked":
            raise
        lines = []
    if not lines:
        english, korean = "Nothing will be kept of what you just said.", "방금 한 말은 기억하지 않습니다."
        reply.tell(f"{OPENING} {tr(english, korean, language)}")
        return
    reply.tell("\n".join(lines))
    reply.context = OPENING + tr(
        " As the user asked, dangbu has forgotten what it had just learned. That needs nothing from you.",
        " 사용자의 요청대로 dangbu가 방금 배운 것을 지웠습니다. 이를 위해 따로 할 일은 없습니다.",
        language,
    )


def _take_back(store: Store, correction: Correction) -> str:
    if correction.state == "retired":
        # `retired_at` stays: by it the learner knows which message was meant, and looks no further back.
        return notices.line("restored", revise(store, correction, state="active", retired_by=""))
    forget(store, [correction])
    return notices.line("forgotten", correction)


def _just_changed(store: Store, event: Event) -> list[Correction]:
    """What is yet to be announced, else what was last announced, else what came of the last messages unannounced."""
    announced = event.live.take("announced", {})
    is_recent = announced and event.live.turn - announced["turn"] <= UNDO_REACH
    for ids in (notices.changed_ids(notices.take(event.project, event.session)), announced["ids"] if is_recent else []):
        if found := with_ids(store, ids):
            return found
    in_force = "kind != 'task' AND state != 'retired'"
    said_here = select(store, f"WHERE session = ? AND project = ? AND {in_force}", (event.session, event.project))
    for prompt in reversed(event.live.prompts[-1 - UNDO_REACH : -1]):
        if found := [one for one in said_here if one.quote in prompt]:
            return found
    return []
