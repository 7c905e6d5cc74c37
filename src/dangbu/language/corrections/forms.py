"""The forms that a habit or a correction must have, whatever the model makes of its words.

Talk about code is full of words that habits use too. These checks keep a pile of them from passing for a rule.
"""

from dangbu.language.corrections.features import OBJECTION_CUES, RULE_CUES, Reading

_EXPLICIT = frozenset("lasting always insists house".split())
_ORDERS = frozenset("command later_command clipped asking".split())
_GENERALISING = frozenset("talk order generic every reason".split())
_LIMITS = frozenset("only for_now until negation but already".split())
_REPROACHES = frozenset("ban halt mistaken undo you_did why_you scorn said keeps again doubt instead already".split())
_LONGEST_HEADING = 100


def is_explicit(reading: Reading) -> bool:
    """Whether the sentence itself says that it lasts."""
    return not _EXPLICIT.isdisjoint(reading.cues)


def can_be_habit(text: str, reading: Reading, as_it_stands: bool = True) -> bool:
    """Unless `as_it_stands`, a part of the text may be the habit, so a limit or a question in it does not rule it out."""
    cues = reading.cues
    if _is_heading(text) or (len(reading.words) < 2 and text.isascii()):
        return False
    if as_it_stands and "for_now" in cues and "lasting" not in cues:
        return False
    if (
        as_it_stands
        and "question_mark" in cues
        and not any(cue in cues for cue in ("said", "keeps", "asking", "insists"))
    ):
        return False
    is_general_order = not _ORDERS.isdisjoint(cues) and not _GENERALISING.isdisjoint(cues)
    return is_general_order or "generic_topic" in cues or not RULE_CUES.isdisjoint(cues)


def can_be_task(text: str, reading: Reading) -> bool:
    cues = reading.cues
    if text.startswith("#"):
        return False
    if "question_mark" in cues or "question" in cues:
        return not _REPROACHES.isdisjoint(cues)
    if not OBJECTION_CUES.isdisjoint(cues):
        return True
    return not _LIMITS.isdisjoint(cues) and not (
        _ORDERS.isdisjoint(cues) and "wish" not in cues and "for_now" not in cues
    )


def opens_a_list_of_rules(text: str, reading: Reading) -> bool:
    """A heading such as "Ground rules:" or "From now on:", or an order to write down rules for the agent."""
    cues = reading.cues
    if len(text) > _LONGEST_HEADING or "for_now" in cues or "product" in cues:
        return False
    if "instructions" in cues:
        return "build" in cues
    return ("rules" in cues or "lasting" in cues) and (_is_heading(text) or len(reading.words) <= 3)


def _is_heading(text: str) -> bool:
    return text.startswith("#") or text.endswith(":")
