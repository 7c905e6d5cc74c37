"""An English sentence as clauses: what it bans, wants and allows."""

import re

from dangbu.guards.reading.clause import Clause
from dangbu.guards.words.programs import PROGRAMS

_FINE = (
    r"(?:(?:\bis|\bare|'s) (?:(?!not |never )\w+ )?(?:fine|ok|okay|allowed(?! only)|permitted|fair game"
    r"|(?:the|an) exception|exempt)|\bok$)\b"
)
_NEGATION = (
    r"never(?! mind)|do(?:n'?t| not)|must(?:n'?t| not)|should(?:n'?t| not)|shall not|may not|refrain from"
    r"|not (?:allowed|permitted|supposed) to|aren'?t allowed to|can(?:'?t|not)|not to|under no circumstances"
)
_OPENER = (
    rf"{_NEGATION}|no|avoid|stop|use|always|just|only|prefer|instead|rather|please|we|i|i'll|i'm|it's|its|that'?s|they"
    r"|they're|you|ask|let|go through|stick|tell|leave it|hands off"
)
_BREAK = (
    rf";|(?<!checkout)\s[-–]{{1,2}}\s(?![./*])|—|:\s(?=(?:{_OPENER})\b)|,? (?:and|but|so|then) (?=(?:{_OPENER})\b)"
    r"|,? but (?!not\b)"
)
_GOES_ON = r"(?:in|on|at|to|for|with|without|like|such|including|especially|except|not|nor|or|and|unless|even|ever)\b"
_SETS_THE_SCENE = r"\s*(?:in|for|when|on|under|inside|before|after|outside|instead of)\b[^,]*$"
_REASON = (
    r",? (?:because|since|cause|cuz|so that|otherwise|or else|or you|which|as (?:it|they|we)|it'?s(?= \w+ ?\w*$))\b.*"
)
_FILLER = (
    r"(?:(?:and|also|but|so|please|pls|just|ok|okay|oh|hey|again|really|absolutely|from now on|going forward)\W+)*"
)
_BAN_FORMS = (
    rf"^{_FILLER}(?:avoid|stop|quit|no more|no(?! (?:problem|worries|need))|not(?! even| just| only| sure)"
    r"|enough with)\s+(?P<what>.+)",
    r"^(?:i|we) (?:really )?(?:hate|dislike|banned|forbid)\s+(?P<what>.+)",
    r"\b(?:ask|check with|confirm with|get (?:my )?(?:approval|permission|ok))(?: me| us)?(?: first)? before (?:you )?"
    r"(?P<what>.+)",
    r"^(?P<what>.+?) (?:is|are) (?:\w+ )?(?:forbidden|banned|prohibited|not allowed|disallowed|not permitted|a no-?go)"
    r"(?P<rest>.*)",
    r"^(?P<what>.+?) (?:needs?|requires?) my (?:approval|permission|ok)",
)
_NEGATED = (
    rf"^(?P<before>.*?)\b(?:{_NEGATION})\b(?:,? ever,?)?\s+(?:you |want (?:you to |to see )?|like |accept |allow "
    r"|try to )?(?P<after>.+)"
)
_ADDRESSED = (
    r"\b(?:you|you're|you are|we|i|agents?|claude|codex|please|pls|and|but|so|just|also|ok|now on|forward)"
    r"(?: (?:should|must|really|will))?\W*$|^\W*$|[,:]\s*$"
)
_KEPT_AWAY = (
    r"\b(?:off[ -]limits|read-?only|hands off|stay (?:out of|away from)|leave .+ (?:alone|untouched|as is|as it is)"
    r"|(?:keep|leave) (?:.+ )?out of)\b"
)
_CONTRASTS = (
    r"instead of (?P<banned>[^,]+), (?P<wanted>.+)",
    r"(?P<wanted>.+?),? (?:instead of|rather than|(?:and |but )?(?<!do )not(?! even| just| only)) (?P<banned>.+)",
    r"(?P<wanted>.*\bprefer .+?|(?:use )?\S+) (?:over|>) (?P<banned>.+)",
)
_EXCEPTION = (
    r",? \b(?:(?<!bare )except(?: for)?(?! Exception)|other than|apart from|besides|but not|excluding|outside(?: of)?"
    r"|unless (?:it's|it is|they're|you're) (?=in|under))\s*(?=\S)"
)
_ONLY_FORMS = (
    r"only (?P<what>.+?) (?:in|under|inside|within) (?P<where>.+)",
    r"(?P<what>.+?) (?:(?:is|are) )?(?:allowed only|only allowed|only) (?:in|under|inside|within) (?P<where>.+)",
    r"only (?P<what>edit|modify|change|touch) (?P<where>.+)",
)


def english_clauses(sentence: str) -> list[Clause]:
    pieces = (piece.strip() if piece.rstrip().endswith(" .") else piece.strip(" ,.") for piece in _pieces(sentence))
    return [clause for piece in pieces if piece for clause in _read(piece)]


def _find(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def _pieces(sentence: str) -> list[str]:
    asides: list[str] = []

    def set_aside(aside: re.Match[str]) -> str:
        if _find(f"^{_EXCEPTION}", f" {aside[1]}"):
            return aside[1]
        if not (_starts_a_clause(aside[1], aside[1]) or _find(r"\b(?:is|are)\b|'s\b", aside[1])):
            return f", {aside[1]},"  # Examples, or another name for the same thing.
        asides.append(aside[1])
        return ""

    pieces: list[str] = []
    for stretch in re.split(_BREAK, re.sub(r"(?<!\S)\(([^()]{1,200})\)", set_aside, sentence), flags=re.IGNORECASE):
        first, *rest = stretch.split(", ")
        pieces.append(first)
        for index, piece in enumerate(rest):
            if _starts_a_clause(piece, ", ".join(rest[index:])) and not _find(f"^{_SETS_THE_SCENE}", pieces[-1]):
                pieces.append(piece)
            else:
                pieces[-1] += f", {piece}"
    return pieces + asides


def _starts_a_clause(piece: str, rest: str) -> bool:
    """After a comma comes either a new clause or the next item of a list."""
    if _find(rf"^(?:{_OPENER})\b|{_FINE}|\b(?:only|instead)\W*$", piece):
        return not _find(r"^not\b(?! to)", piece)
    words = piece.split()
    is_listed = _find(r"\b(?:or|nor)\b| --?[a-z]", rest) or _find(f"^{_GOES_ON}", piece)
    return len(words) >= 3 and words[0].isalpha() and words[0] not in PROGRAMS and not is_listed


def _read(piece: str) -> list[Clause]:
    text = re.sub(_REASON, "", piece, flags=re.IGNORECASE)
    if _find(r"\b(?:don'?t|do not|never) (?:forget|hesitate)\b", text):
        return [Clause("want", text, piece)]
    if _find(rf"{_FINE}|^(?:you (?:can|may) (?!not)|feel free|except\b)", text):
        return [Clause("allow", text, piece)]
    if banned := _banned_in(text):
        what, *excepted = re.split(_EXCEPTION, banned, maxsplit=1, flags=re.IGNORECASE)
        return [Clause("ban", what, piece, "".join(excepted))]
    for form in _CONTRASTS:
        contrast = _find(f"^{form}", text)
        if contrast and not _find(
            r"\b(?:must|should|can|is|are|was|does|did|will|it'?s|that'?s|i'?m|if|or|why|let's)$", contrast["wanted"]
        ):
            wanted = contrast["wanted"]
            return [Clause("want", wanted, wanted), Clause("ban", contrast["banned"], piece, verbs_from=wanted)]
    if only := next(filter(None, (_find(form, text) for form in _ONLY_FORMS)), None):
        return [Clause("ban", only["what"], piece, only["where"])]
    exclusive = _find(r"\b(?:only|always|must|exclusively)\b", text) is not None
    wants = exclusive or _find(r"\b(?:use|prefer|stick|instead|should|go through)\b", text)
    return [Clause("want" if wants else "state", text, piece, exclusive=exclusive)]


def _banned_in(text: str) -> str | None:
    if ban := next(filter(None, (_find(form, text) for form in _BAN_FORMS)), None):
        return "".join(ban.groups())
    if not (negated := _find(_NEGATED, text)):
        return text if _find(_KEPT_AWAY, text) else None
    before, after = negated["before"], negated["after"]
    if _find(r"^i can", text) or _find(r"^(?:we|i|think|know|understand|see|get|have|need)\b(?! any)", after):
        return None  # "I can't run docker" and "I don't think so" are reports.
    if _find(_ADDRESSED, before):
        return f"{after} {before}" if _find(f"^{_SETS_THE_SCENE}", before.rstrip(", ")) else after
    # With another subject it is a rule only as "X must never be edited" or "X should not contain Y".
    return f"{before} {after}" if re.match(r"(?:be|contain|include|have|use|import|call|mention)\b", after) else None
