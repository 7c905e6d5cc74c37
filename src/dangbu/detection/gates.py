"""The forms that a habit or a correction must have, whatever the model makes of its words.

Talk about code is full of words that habits use too. These checks keep a pile of them from passing for a rule.
"""

from dangbu.detection.model import OBJECTION_CUES, RULE_CUES, TOPICS, Reading

_ORDERS = ("command", "later_command", "clipped", "asking", "declares")
_RULE_FORMS = "ban insists house must you_must taste said keeps myself abstains waives".split()
_GENERALISING = ("talk", "manner", "use", "order", "generic", "generic_topic", "every", "reason")
_LIMITS = ("only", "for_now", "for_this", "until", "again", "negation", "but", "already", "hesitates", "excess")
_REPROACHES = (*(OBJECTION_CUES - {"no", "contrast", "taste", "myself"}), "again", "already", "why", "tag_question")
_LONGEST_HEADING = 100


def is_explicit(reading: Reading) -> bool:
    """Whether the sentence itself says that it lasts."""
    return reading.has("lasting", "always", "insists", "house")


def can_be_habit(text: str, reading: Reading) -> bool:
    # Korean may leave its spaces out, but one short word has no room for what a habit would be about.
    is_one_word = len(reading.words) < 2 and (reading.language == "en" or (len(text) < 6 and not reading.has("ban")))
    if _is_heading(text) or is_one_word:
        return False
    return reading.has(*RULE_CUES, *_RULE_FORMS, *_GENERALISING, "only", "should", "we", "negation")


def has_the_form_of_a_rule(reading: Reading) -> bool:
    """Without it, nothing but its subject tells a habit from a job or a remark: "run the linter first"."""
    if reading.has("hedge"):
        return False
    if reading.has(*_RULE_FORMS):
        return True
    if reading.has(*_ORDERS):
        is_a_manner = reading.has("manner", "generic_topic") and not reading.has("definite_object")
        return is_a_manner or reading.has(*RULE_CUES, "every")
    if reading.has("describes", "past", "narrator", "bug"):
        return False
    return reading.has("generic_topic", "instead") or (reading.has(*RULE_CUES) and reading.has(*TOPICS, "use", "you"))


def can_last(reading: Reading) -> bool:
    """What holds for now, or is only asked, is no habit."""
    if reading.has("for_now") and not reading.has("lasting"):
        return False
    return not reading.has("question_mark") or reading.has("said", "keeps", "asking", "insists")


def orders_for_good(reading: Reading) -> bool:
    """An order, and not a forecast, that says "from now on"."""
    return reading.has("lasting") and reading.has(*_ORDERS, "ban", "insists", "must")


def can_be_task(text: str, reading: Reading) -> bool:
    if text.startswith("#"):
        return False
    if reading.has("question_mark", "question"):
        return reading.has(*_REPROACHES)
    if reading.has(*OBJECTION_CUES, "about_the_agent", "waives") or reading.words[0] in ("only", "just"):
        return True
    return reading.has(*_LIMITS) and reading.has(*_ORDERS, "wish", "should", "for_now", "you")


def is_a_plain_limit(reading: Reading) -> bool:
    """A ban on this one thing, for now, or put to the agent's face: it limits the job whatever it is about."""
    return reading.has("bans_this") or (reading.has("ban") and reading.has("for_now", "you"))


def opens_a_list_of_rules(text: str, reading: Reading) -> bool:
    """A heading such as "Ground rules:" or "From now on:", or an order to write down rules for the agent."""
    if len(text) > _LONGEST_HEADING or reading.has("for_now", "product"):
        return False
    if reading.has("instructions"):
        return reading.has("build")
    return reading.has("rules", "lasting") and (_is_heading(text) or len(reading.words) <= 3)


def _is_heading(text: str) -> bool:
    return text.startswith("#") or text.endswith(":")
