"""What a correction is about. Few name their complaint outright, so the short ones are also sorted by their form."""

from dangbu.detection.detect import Finding
from dangbu.detection.traits import category
from dangbu.language.phrases import Phrases, words_of

_LONGEST_PLAIN = 100  # In a longer quote, such a word is as likely to be about something else.
_FORMS = {  # The first that occurs decides.
    "wrong": """still_not still_no still_doesnt still_getting not_working wont_work fail failed failing crash missing
        messed screwed ruined ugly awkward confusing no_sense looks_off
        여전히 아직도 안_되 안_돼 안_됨 안_나와 안_보여 이상하 이상해 어색 별로 엉망 깨져""",
    "misunderstood": """^no ^nope ^nah instead i_wanted i_asked supposed_to
        ^아니 ^아냐 ^아뇨 아니라 아니고 아닌데 아니야 말고> 대신""",
    "scope": """^dont ^do_not no_need dont_need not_yet leave as_is for_now
        지_마 지는_마 필요_없 그대로_둬 놔둬 놔두 냅둬 빼고 빼줘 만_고쳐 만_수정""",
}
_PHRASES = Phrases(_FORMS)


def category_of(findings: list[Finding]) -> str:
    """A habit that blames nothing is `other`: its "don't" tells nothing of what the agent did."""
    named = category(" ".join(one.quote for one in findings))
    if named != "other":
        return named
    plain = (one.quote for one in findings if one.kind != "standing" and len(one.quote) <= _LONGEST_PLAIN)
    found = {name for quote in plain for name in _PHRASES.find(words_of(quote))}
    return next((name for name in _FORMS if name in found), "other")
