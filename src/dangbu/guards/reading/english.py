"""An English sentence as clauses: what it bans, wants and allows."""

import re

from dangbu.guards.reading.clause import Clause
from dangbu.guards.reading.topic import verbs_in
from dangbu.guards.words.grammar import MESSAGE
from dangbu.guards.words.programs import PROGRAMS

_FINE = (
    r"(?:(?:\bis|\bare|'s) (?:(?!not |never )\w+ )?(?:fine|ok|okay|allowed(?! only)|permitted|fair game"
    r"|(?:the|an) exception|exempt)|(?<!not )(?<!never )\bok$)\b"
)
_NEGATION = (
    r"never(?! mind)|do(?:n'?t| not)|must(?:n'?t| not)|should(?:n'?t| not)|shall not|may not|refrain from"
    r"|not (?:allowed|permitted|supposed) to|aren'?t allowed to|can(?:'?t|not)|not to|under no circumstances"
    r"|(?<=rather you )didn'?t|(?<=let's )not|(?<=you )not|(?<=rather )not|(?<=please )not"
)
_OPENER = (
    rf"{_NEGATION}|no|avoid|stop|use|always|just|only|prefer|instead|rather|please|we|i|i'll|i'm|it's|its|that'?s|they"
    r"|they're|you|ask|let|go through|stick|tell|leave it|hands off|not without|not yours"
)
_BREAK = (
    rf";|(?<!checkout)\s[-–]{{1,2}}\s(?![./*])|—|:\s(?=(?:{_OPENER})\b)|,? (?:and|but|so|then) (?=(?:{_OPENER})\b)"
    r"|,? but (?!not\b)|,? but (?=not \w+ (?:it|them)\b)"
)
_GOES_ON = (
    r"(?:in|on|at|to|for|with|without|like|such|including|especially|except|not|nor|or|and|unless|even|ever|when"
    r"|whenever|while|is|are)\b"
)
_SETS_THE_SCENE = r"\s*(?:in|for|when|on|under|inside|before|after|outside|instead of)\b[^,]*$"
_GO_AHEAD = r"(?:don'?t|do not|no need to) (?:ask|wait for (?:me|my)|be (?:afraid|shy))\b"
_REASON = (
    r",? (?:because|since|cause|cuz|so that|otherwise|or else|or you|which|as (?:it|they|we)(?! is$)"
    r"|it (?:breaks|broke|takes|wipes|hangs|kills|costs|will|keeps|messes|ruins)|it'?s(?= \w+ ?\w*$))\b.*"
)
_FILLER = (
    r"(?:(?:and|also|but|so|please|pls|just|ok|okay|oh|hey|again|really|absolutely|from now on|going forward"
    r"|c(?:an|ould) you)[ ,.:!]+)*"
)
_RULED_OUT = (
    r"forbidden|banned|prohibited|disallowed|deprecated|off the table|out(?: of the question| of bounds)?(?! of)|not$"
    r"|mine|my (?:job|call)|none of your business|(?:for |done by )?ci(?:'s job| only)|a (?:\w+ )?no(?:[ -]go|-no)?"
    r"|(?:not|never) (?:allowed|permitted|acceptable|ok|okay|welcome|wanted|an option|yours|your \w+|for you|to be"
    r"|something)"
)
_JUST_NO = (
    r"^(?:never(?: again| ever)?|no (?:thanks|way)|(?:just |you )?do(?:n'?t| not)"
    r"|(?:not|never) without (?:me|my \w+|asking.*))[ ,.!]*$"
)
# After a subject that is not the agent, only these make a rule: "X must never be edited", "X should not contain Y".
_HAPPENS = (
    r"(?:be|get|contain|include|have|use|import|call|mention|say|change|run|appear|show up|end up|land|go|ship"
    r"|make it|start|begin|end)\b"
)
_BAN_FORMS = (
    rf"^{_FILLER}(?:avoid|stop|quit|no more|no(?! (?:problem|worries|need|one))|not(?! even| just| only| sure)"
    r"|enough (?:with|of)|we(?:'ve| have)? stopped|there (?:should|must) be no"
    r"|nobody|no one|neither|zero(?: tolerance for)?)\s+(?P<what>.+)",
    r"^(?:ban|banned|forbidden|not allowed): (?P<what>.+)",
    r"^nothing (?P<what>.+?) (?:may|must|should|can|gets|is to)(?P<rest> .+)",
    r"^(?:i|we) (?:really )?(?:hate|dislike|banned|forbid)\s+(?P<what>.+)",
    r"\b(?:ask|check with|confirm with|get (?:my )?(?:approval|permission|ok))(?: me| us)?(?: first)? before (?:you )?"
    r"(?P<what>.+)",
    rf"^(?P<what>.+?),? (?:(?:is|are) (?:\w+ )??(?:{_RULED_OUT})|ha(?:s|ve) no (?:place|business)"
    r"|(?:does|do) not belong)\b(?P<rest>.*)",
    r"^(?:leave|i(?:'ll| will)? (?:do|handle|run)) (?P<what>.+) (?:to me|myself)\b(?P<rest>.*)",
    r"^(?P<what>.+?) (?:needs?|requires?) my (?:approval|permission|ok)",
)
_SHUNNING = (
    r"^(?:steer clear of|(?:stay|lay) off|forget about|(?:cut out|stop with|drop the use of|ditch)(?: the)?"
    r"|we(?:'ve| have)? (?:moved (?:off|away from)|dropped|ditched)) (?!\S*/)(.+)"
)
_NEGATED = (
    rf"^(?P<before>.*?)\b(?:{_NEGATION})\b(?:,? ever,?)?\s+(?:you |want (?:you to |to see )?|like |accept |allow "
    r"|try to |get to |see |(?:ok|okay|acceptable) to |even think (?:about|of) |dare )?(?P<after>.+)"
)
_ADDRESSED = (
    r"\b(?:you|you're|you are|we|i|it's|let's|rather|try|agents?|claude|codex|please|pls|and|but|so|just|also|ok"
    r"|now on|forward)(?: (?:should|must|really|will))?[ ,.:!]*$|^[ ,.:!*-]*$|[,:]\s*$"
)
_A_NAME = (
    r"([a-z]{3,}(?=$| in (?:this|the|our) (?:repo|project|codebase)$)|[A-Z][a-z]{2,}|[a-z]+(?:[-/][a-z]+)+)"
    r"(?: in .+| here| anywhere)?"
)
_NOT_AN_ACT = r"^(?:we|i|think|know|understand|get|have|need)\b(?! any)"
_KEPT_AWAY = (
    r"\b(?:off[ -]limits|(?<!only )read[ -]?only|hands[ -]off|stay (?:out of|away from)|(?:keep|leave) (?:.+ )?out of"
    r"|(?:stays?|leave .+) (?:alone|untouched|unchanged|as (?:it )?is|as they are)"
    r"|is (?:immutable|frozen|locked|append-only))\b"
)
_CONTRASTS = (
    r"(?:we(?:'ve| have)? )?(?:switch|migrat|mov)(?:e|ed)? from (?P<banned>\S+) to (?P<wanted>\S+)$",
    r"instead of (?P<banned>[^,]+), (?P<wanted>.+)",
    r"(?P<wanted>.+?),? (?:instead of|rather than|(?:and |but )?(?<!do )not(?! even| just| only)) (?P<banned>.+)",
    r"(?P<wanted>.*\bprefer .+?|(?:use )?\S+) (?:over|>) (?P<banned>.+)",
    r"(?P<banned>[a-z]\S*(?: [a-z]+)?) (?:->|→) (?P<wanted>\S+(?: \S+)?)$",
    r"(?P<wanted>.*\bprefer \S+) to (?P<banned>\S+)$",
)
_EXCEPTION = (
    r",? \b(?:(?<!bare )except(?: for)?(?! Exception)\b|other than|apart from|besides|but not|excluding|outside(?: of)?"
    r"|unless (?:it's|it is|they're|you're) (?=in|under))\s*(?=\S)"
)
_ONLY_FORMS = (
    r"only (?P<what>.+?) (?:in|under|inside|within) (?P<where>.+)",
    r"(?P<what>.+?) (?:(?:is|are) )?(?:allowed only|only allowed|only) (?:in|under|inside|within) (?P<where>.+)",
    r"(?P<what>.+?) (?:is|are) for (?P<where>.+) only$",
    r"only (?P<what>edit|modify|change|touch) (?P<where>.+)",
)


def english_clauses(sentence: str) -> list[Clause]:
    pieces = (re.sub(r"(?<=[^ .])\.+$", "", piece.strip(" ,")) for piece in _pieces(sentence))  # Not `git add .`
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

    sentence = re.sub(r", (?:under any circumstances|for any reason|ever|i repeat),", "", sentence)
    if heading := _find(rf"^({MESSAGE}): no (.+)", sentence):
        sentence = f"no {heading[2].replace(', no ', ' or ')} in {heading[1]}"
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
    if _find(rf"^(?:{_OPENER})\b|{_FINE}|\b(?:only|instead)[ ,.:!*-]*$", piece):
        return not _find(r"^not\b(?! to| without| yours)", piece)
    words = piece.split()
    is_listed = _find(r"\b(?:or|nor)\b| --?[a-z]", rest) or _find(f"^{_GOES_ON}", piece)
    return len(words) >= 3 and words[0].isalpha() and words[0] not in PROGRAMS and not is_listed


def _read(piece: str) -> list[Clause]:
    text = re.sub(r"\b(is|are|does)n'?t\b", r"\1 not", re.sub(_REASON, "", piece, flags=re.IGNORECASE))
    if reminder := _find(r"\b(?:don'?t|do not|never) (?:forget|hesitate|omit|leave (?:out|off))\b(.*)", text):
        return [Clause("want", reminder[1], piece, exclusive="hesitate" not in text)]
    if _find(rf"{_FINE}|^(?:you (?:can|may) (?!not)|feel free|except\b|{_GO_AHEAD})", text):
        allowed, *excepted = re.split(_EXCEPTION, text, maxsplit=1, flags=re.IGNORECASE)
        is_a_ban = excepted and allowed.lower().startswith(("you", "feel"))  # "You can edit anything except X."
        return [Clause("ban", excepted[0], piece, verbs_from=allowed) if is_a_ban else Clause("allow", text, piece)]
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
    exclusive = _find(r"\b(?:only|always|must|ha(?:s|ve) to|exclusively)\b", text) is not None
    wants = exclusive or _find(
        r"\b(?:us(?:es?|ing)|prefer|stick|instead|should|go(?:es)? through|we(?:'re| are) on|(?:add|create) a)\b", text
    )
    return [Clause("want" if wants else "state", text, piece, exclusive=exclusive)]


def _banned_in(text: str) -> str | None:
    """The words for what is banned. "That" leaves it to an earlier clause to say."""
    if _find(_JUST_NO, text):
        return "that"
    if ban := _find(r"^not yours(?: to (.+))?", text):
        return f"{ban[1] or ''} that"
    if ban := _find(r"^leave (.+) be$|^keep your \w+ (?:off|out of) (.+)", text):
        return f"touch {ban[1] or ban[2]}"
    if ban := _find(_SHUNNING, text):
        return f"use {ban[1]}"
    if ban := _find(r"^keep (.+) out of (?:git|the repo\w*|version control)", text):
        return f"commit {ban[1]}"
    if ban := next(filter(None, (_find(form, text) for form in _BAN_FORMS)), None):
        what = "".join(ban.groups())
        name = re.fullmatch(_A_NAME, what)
        is_plural = name and name[1].endswith("s") and "/" not in name[1] and text.endswith(what)
        is_a_name = name and not verbs_in(name[1]) and not is_plural
        return f"use {what}" if is_a_name else what  # "No seaborn", but not "no shortcuts".
    if negated := _find(_NEGATED, text):
        return _negated(text, negated["before"], negated["after"])
    return text if _find(_KEPT_AWAY, text) else None


def _negated(text: str, before: str, after: str) -> str | None:
    """None for a report, such as "I can't run docker", "I don't think so" or "the tests don't run"."""
    if not _find(_ADDRESSED, before):
        is_rule = re.match(_HAPPENS, after) and not _find(r"^(?:do|can)", text[len(before) :])
        return f"{before.strip()} {after}" if is_rule else None
    if _find(r"^i (?:can|do(?:n'?t| not) see)", text) or _find(_NOT_AN_ACT, after):
        return None
    return f"{after} {before}" if _find(f"^{_SETS_THE_SCENE}", before.rstrip(", ")) else after
