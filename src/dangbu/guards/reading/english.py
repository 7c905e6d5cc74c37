"""An English sentence as clauses: what it bans, wants and allows."""

import re

from dangbu.guards.reading.clause import Clause

_FINE = r"(?:is|are|'s) (?:\w+ )?(?:fine|ok|okay|allowed|permitted|fair game|the exception|an exception|exempt)\b"
_NEGATION = (
    r"never(?! mind)|do(?:n'?t| not)|must(?:n'?t| not)|should(?:n'?t| not)|shall not|may not|refrain from"
    r"|(?:are|'re) not (?:allowed |supposed )?to|(?<=you )can(?:'t|not)|(?<=told you )not to|under no circumstances"
)
_OPENER = (
    rf"{_NEGATION}|no|avoid|stop|use|always|just|only|prefer|instead|rather|please|we|i|i'll|i'm|it|it's|its|that's|they"
    r"|they're|those|you|there|this|ask|let|go through|stick|tell|leave it|ever|even|not even|including"
)
_THEN = r"run|edit|change|write|put|create|add|open|make|regenerate|update|call|return|log|keep|push|import|stage|fix"
_BREAK = re.compile(
    rf";|\s[-–]{{1,2}}\s(?![./*])|—|:\s(?={_OPENER})|,? (?:and |but |so |then )(?=(?:{_OPENER})\b(?<!\bno)(?<!\bit)(?<!\bthis))"
    rf"|,? (?:and|but) (?=no\b)|,\s(?=(?:{_OPENER})\b)|,? but (?!not\b)|,\s(?=[^,;]{{1,60}}{_FINE})"
    rf"|,\s(?=(?:{_THEN})\b(?![^,]*(?:,| or | and )))",
    re.IGNORECASE,
)
_REASON = re.compile(r",? (?:because|since|cause|so that|otherwise|or else|or you|which|as (?:it|they|we))\b.*", re.I)
_FILLER = r"(?:(?:and|also|but|so|please|pls|just|ok|okay|oh|hey|again|really|seriously|from now on|going forward)\W+)*"
_BAN = re.compile(
    rf"^{_FILLER}(?P<scope>)(?:avoid|stop|quit|no more|no(?![,.!]| (?:problem|worries|need))|not(?! even)|enough with)\s+(?P<rest>.+)"
    rf"|^(?P<before>.*?)\b(?:{_NEGATION})\b(?:,? ever,?)?\s+(?P<after>.+)",
    re.IGNORECASE,
)
_BANNED = re.compile(
    r"(?P<what>.+?) (?:is|are) (?:\w+ )?(?:forbidden|banned|prohibited|not allowed|disallowed|not permitted|a no-go)(?P<rest>.*)",
    re.IGNORECASE,
)
_KEPT_AWAY = re.compile(
    r"\b(?:off[ -]limits|read-only|hands off|stay (?:out of|away from)|leave .+ (?:alone|untouched)|keep (?:.+ )?out of)\b",
    re.IGNORECASE,
)
_CONTRAST = re.compile(
    r"instead of (?P<first>[^,]+), (?P<second>.+)|(?P<wanted>.+?)(?:,? (?:instead of|rather than)|,? (?:and |but )?(?<!do )not"
    r"(?! even)|(?P<over> over)) (?P<banned>.+)",
    re.IGNORECASE,
)
_EXCEPTION = re.compile(
    r",? \b(?:(?<!bare )except(?: for)?|other than|apart from|besides|but not|excluding|outside(?: of)?"
    r"|unless (?:it's|it is|they're|you're) (?=in|under))\s*(?=\S)",
    re.IGNORECASE,
)
_ONLY = re.compile(
    r"(?:only (?P<act>.+?) |(?P<thing>.+?) (?:(?:is|are) )?(?:allowed only|only allowed|only) )(?:in|under|inside|within) (?P<where>.+)"
    r"|only (?P<verb>edit|modify|change|touch) (?P<files>.+)",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"(?:^|\W)(?:you|we|i|agents?|claude|codex|please|pls|and|but|so|just|also|on|forward)\W*$|^\W*$|[,:]\s*$", re.I
)
_ASIDE = re.compile(r"(?<!\S)\(([^()]{1,200})\)")


def english_clauses(sentence: str) -> list[Clause]:
    pieces = [
        piece.strip(" ,.!") if not piece.rstrip().endswith(" .") else piece.strip() for piece in _pieces(sentence)
    ]
    return [clause for piece in pieces if piece for clause in _read(piece)]


def _pieces(sentence: str) -> list[str]:
    asides: list[str] = []

    def set_aside(aside: re.Match[str]) -> str:
        if _EXCEPTION.match(f" {aside[1]}"):
            return aside[1]
        if not re.search(rf"^(?:{_OPENER}|{_THEN})\b|\b(?:is|are|instead)\b|'s\b", aside[1], re.IGNORECASE):
            return f", {aside[1]},"  # Examples, or another name for the same thing.
        asides.append(aside[1])
        return ""

    pieces: list[str] = []
    for piece in _BREAK.split(_ASIDE.sub(set_aside, sentence)):
        if pieces and re.match(
            r"\s*(?:in|for|when|on|under|inside|before|after|outside|instead of)\b", pieces[-1], re.I
        ):
            pieces[-1] += f", {piece}"  # "In Go files, never …"
        else:
            pieces.append(piece)
    return pieces + asides


def _read(piece: str) -> list[Clause]:
    text = _REASON.sub("", piece)
    if re.search(r"\b(?:don'?t|do not|never) (?:forget|hesitate)\b", text, re.IGNORECASE):
        return [Clause("want", text, piece)]
    if re.search(rf"{_FINE}|^(?:you (?:can|may) (?!not)|feel free|except\b)", text, re.IGNORECASE):
        return [Clause("allow", text, piece)]
    if banned := _banned_in(text):
        what, *excepted = _EXCEPTION.split(banned, maxsplit=1)
        return [Clause("ban", what, piece, "".join(excepted))]
    contrast = _CONTRAST.fullmatch(text)
    if contrast and (not contrast["over"] or "prefer" in text.lower()):
        wanted = contrast["wanted"] or contrast["second"]
        if not re.search(r"\b(?:is|are|was|does|did|will|it's|that's)$", wanted):
            unwanted = contrast["banned"] or contrast["first"]
            return [Clause("want", wanted, wanted), Clause("ban", unwanted, piece, verbs_from=wanted)]
    if only := _ONLY.search(text):
        return [Clause("ban", only["act"] or only["thing"] or only["verb"], piece, only["where"] or only["files"])]
    exclusive = re.search(r"\b(?:only|always|must|exclusively)\b", text, re.IGNORECASE) is not None
    wants = exclusive or re.search(r"\b(?:use|prefer|stick|instead|should|go through)\b", text, re.IGNORECASE)
    return [Clause("want" if wants else "state", text, piece, exclusive=exclusive)]


def _banned_in(text: str) -> str | None:
    if passive := _BANNED.fullmatch(text):
        return passive["what"] + passive["rest"]
    if not (ban := _BAN.match(text)):
        return text if _KEPT_AWAY.search(text) else None
    if ban["rest"]:
        return ban["rest"]
    before, after = ban["before"], re.sub(r"^(?:you |want (?:you to |to see )?|like |try to |need )", "", ban["after"])
    if _SUBJECT.search(before):
        return f"{after} {before}" if re.match(r"(?:in|for|on|under|inside|when|outside)\b", before, re.I) else after
    # With another subject it is a rule only as "X must never be edited" or "X should not contain Y".
    return f"{before} {after}" if re.match(r"(?:be|contain|include|have|use|import|call|mention)\b", after) else None
