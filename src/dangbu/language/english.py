"""The English grammar: a sentence as clauses, each with its stance."""

import re
from collections.abc import Container

from dangbu.language.grammar import MASK, Clause, Words

DO_NOT = (
    r"never(?! mind)|do(?:n'?t| not)|must(?:n'?t| not)|should(?:n'?t| not)|shall not|may not|refrain from"
    r"|not (?:allowed|permitted|supposed) to|aren'?t allowed to|can(?:'?t|not)|not to|under no circumstances"
    r"|(?<=rather you )didn'?t|(?<=let's )not|(?<=you )not|(?<=rather )not|(?<=please )not|(?<=we )no longer"
)

_FINE = (
    r"(?:(?:\bis|\bare|'s) (?:(?!not |never )\w+ )?(?:fine|ok|okay|allowed(?! only)|permitted|fair game"
    r"|(?:the|an) exception|exempt)|(?<!not )(?<!never )\bok$)\b"
)
_OPENER = (
    rf"{DO_NOT}|no|avoid|stop|use|always|just|only|prefer|instead|rather|please|we|i|i'll|i'm|it's|its|that'?s|they"
    r"|they're|you|ask|let|go through|stick|tell|leave it|hands off|not without|not yours"
)
_BREAK = (
    rf";|(?<!checkout)\s[-–]{{1,2}}\s(?![./*])|—|:\s(?=(?:{_OPENER})\b)|,? (?:and|but|so|then) (?=(?:{_OPENER})\b)"
    rf"|(?<={MASK}) (?=always )|,? and (?={MASK}+ instead of|(?:must|should) never\b)"
    r"|,? but (?!not\b)|,? but (?=not \w+ (?:it|them)\b)"
)
_GOES_ON = (
    r"(?:in|on|at|to|for|with|without|like|such|including|especially|except|not|nor|or|and|unless|even|ever|when"
    r"|whenever|while|is|are)\b"
)
_SETS_THE_SCENE = r"\s*(?:in|for|when|on|under|inside|before|after|outside|instead of)\b[^,]*$"
_REASON = (
    r",? (?:because|since|cause|cuz|so that|otherwise|or else|or you|which|as (?:it|they|we)(?! is$)"
    r"|it (?:breaks|broke|takes|wipes|hangs|kills|costs|will|keeps|messes|ruins)|it'?s(?= \w+ ?\w*$))\b.*"
)
_FILLER = (
    r"(?:(?:and|also|but|so|please|pls|just|ok|okay|oh|hey|again|really|absolutely|from now on|going forward"
    r"|now|actually|yes|yeah|c(?:an|ould) you)[ ,.:!]+)*"
)
_REMINDER = r"\b(?:don'?t|do not|never) (?:forget|hesitate|omit|leave (?:out|off))\b(.*)"
_WAIVING = (
    r"\b(?:no (?:longer )?need (?:to|for)|(?:don'?t|do not|no longer) (?:need|have) to|you can (?:skip|stop))\b"
    r"|^(?:don'?t|do not) (?=ask\b|wait for (?:me|my)\b)"
)
_GRANTING = r"(?:you (?:can|may) (?!not|never)|feel free(?: to)?|you(?:'re| are) (?:now )?(?:allowed|free) to)"
_ALLOWING = (
    rf"^{_FILLER}(?:{_GRANTING}|(?:ok|okay|fine) to\b)|{_FINE}|^(?:except|(?:don'?t|do not) be (?:afraid|shy))\b"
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
    r"^it(?: is|'s) (?:\w+ )??(?:forbidden|prohibited|not (?:allowed|permitted)) to (?P<what>.+)",
    rf"^{_FILLER}(?:avoid|stop|quit|no more|no(?! (?:problem|worries|need|one))|not(?! even| just| only| sure)"
    r"|enough (?:with|of)|we(?:'ve| have)? stopped|there (?:should|must) be no"
    r"|nobody|no one|neither|zero(?: tolerance for)?)\s+(?P<what>.+)",
    r"^(?:ban|banned|forbidden|not allowed): (?P<what>.+)",
    r"^nothing (?P<what>.+?) (?:may|must|should|can|gets|is to)(?P<rest> .+)",
    r"^(?:i|we) (?:really )?(?:hate|dislike|banned|forbid)\s+(?P<what>.+)",
    rf"^(?P<what>.+?),? (?:(?:is|are) (?:\w+ )??(?:{_RULED_OUT})|ha(?:s|ve) no (?:place|business)"
    r"|(?:does|do) not belong)\b(?P<rest>.*)",
    r"^(?:leave|i(?:'ll| will)? (?:do|handle|run)) (?P<what>.+) (?:to me|myself)\b(?P<rest>.*)",
)
_CONSENT = r"(?:(?:my|the|explicit|prior|user(?:'s)?|human) )*(?:approval|permission|confirmation|consent|ok)"
_ASKING_FIRST = (
    rf"\b(?:ask|check with|confirm with|(?:ask for|ask|get|obtain|request|seek|wait for) {_CONSENT})"
    r"(?:(?: from| with)? (?:me|us|(?:the )?user))?(?: first)? before (?:you )?(?P<what>.+)",
    rf"^(?P<what>.+?) (?:needs?|requires?) (?!confirmation){_CONSENT}(?: first)?$",
    r"^(?P<what>.+?) (?:needs?|requires?) my (?:approval|permission|ok)",
    r"^(?=.*\bonly\b)(?:only )?(?P<what>.+?)(?: only)? (?:when|if) (?:\w+ ){0,3}(?:ask(?:s|ed)?|requested|told)\b",
    rf"^(?=.*\bonly\b)(?:only )?(?P<what>.+?)(?: only)? (?:after|with) {_CONSENT}$",
)
_SHUNNING = (
    r"^(?:steer clear of|(?:stay|lay) off|forget about|(?:cut out|stop with|drop the use of|ditch)(?: the)?"
    r"|we(?:'ve| have)? (?:moved (?:off|away from)|dropped|ditched)) (?!\S*/)(.+)"
)
_NEGATED = (
    rf"^(?P<before>.*?)\b(?:{DO_NOT})\b(?:,? ever,?)?\s+(?:you |want (?:you to |to see )?|like |accept |allow "
    r"|try to |get to |see |(?:ok|okay|acceptable) to |even think (?:about|of) |dare )?(?P<after>.+)"
)
_ADDRESSED = (
    r"\b(?:you|you're|you are|we|i|it's|let's|rather|try|agents?|claude|codex|please|pls|and|but|so|just|also|ok"
    r"|now on|forward)(?: (?:should|must|really|will))?[ ,.:!]*$|^[ ,.:!*-]*$|[,:]\s*$"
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
    r"^(?P<what>.+?) (?:(?:is|are) )?(?:allowed only|only allowed|only) (?:in|under|inside|within) (?P<where>.+)",
    r"^(?P<what>.+?) (?:is|are) for (?P<where>.+) only$",
    r"only (?P<what>edit|modify|change|touch) (?P<where>.+)",
)
_EXCLUSIVE = r"\b(?:only|always|must|ha(?:s|ve) to|exclusively)\b"
_WANTING = r"\b(?:us(?:es?|ing)|prefer|stick|instead|should|go(?:es)? through|we(?:'re| are) on|(?:add|create) a)\b"
_UNFINISHED = r"\b(?:must|should|can|is|are|was|does|did|will|it'?s|that'?s|i'?m|if|or|why|let's)$"


def clauses_of(sentence: Words, names: Container[str]) -> list[Clause]:
    pieces = (piece.strip(" ,").sub(r"(?<=[^ .])\.+$", "") for piece in _pieces(sentence, names))  # Not `git add .`
    return [clause for piece in pieces if piece for clause in _read(piece)]


def _find(pattern: str, words: Words) -> re.Match[str] | None:
    return re.search(pattern, words.view, re.IGNORECASE)


def _first(forms: tuple[str, ...], words: Words) -> re.Match[str] | None:
    return next(filter(None, (_find(form, words) for form in forms)), None)


def _pieces(sentence: Words, names: Container[str]) -> list[Words]:
    sentence = sentence.sub(r", (?:under any circumstances|for any reason|ever|i repeat),", "")
    asides: list[Words] = []

    def set_aside(brackets: re.Match[str]) -> Words:
        aside = sentence.part(brackets, 1)
        if _find(f"^{_EXCEPTION}", " " + aside):
            return aside
        if not (_starts_a_clause(aside, aside, names) or _find(r"\b(?:is|are)\b|'s\b", aside)):
            return ", " + aside + ","  # Examples, or another name for the same thing.
        asides.append(aside)
        return Words()

    pieces: list[Words] = []
    for stretch in sentence.sub(r"(?<!\S)\(([^()]{1,200})\)", set_aside).split(f"(?i){_BREAK}"):
        start = 0
        for comma in re.finditer(", ", stretch.view):
            so_far, rest = stretch[start : comma.start()], stretch[comma.end() :]
            if _starts_a_clause(rest.partition(", ")[0], rest, names) and not _waits_for(rest, so_far):
                pieces.append(so_far)
                start = comma.end()
        pieces.append(stretch[start:])
    return pieces + asides


def _starts_a_clause(piece: Words, rest: Words, names: Container[str]) -> bool:
    """After a comma comes either a new clause or the next item of a list."""
    if _find(rf"^(?:{_OPENER})\b|{_FINE}|\b(?:only|instead)[ ,.:!*-]*$", piece):
        return not _find(r"^not\b(?! to| without| yours)", piece)
    words = piece.view.split()
    is_listed = _find(r"\b(?:or|nor)\b|, and | --?[a-z]", rest) or _find(f"^{_GOES_ON}", piece)
    return len(words) >= 3 and words[0].isalpha() and words[0] not in names and not is_listed


def _waits_for(rest: Words, so_far: Words) -> bool:
    """As "in tests" waits for its verb, and so does "tagging" in "tagging, pushing to main and so on are banned"."""
    return bool(_find(f"^{_SETS_THE_SCENE}", so_far) or all(_find(r"^\w+ing\b", it) for it in (so_far, rest)))


def _read(piece: Words) -> list[Clause]:
    text = piece.sub(f"(?i){_REASON}", "").sub(r"\b(is|are|does)n'?t\b", r"\1 not")
    if reminder := _find(_REMINDER, text):
        return [Clause("want", text.part(reminder, 1), piece, exclusive="hesitate" not in text.view)]
    if _find(_WAIVING, text):
        return [Clause("waive", text.sub(f"(?i){_WAIVING}", "").strip(), piece)]
    if _find(_ALLOWING, text):
        allowed, excepted = text.partition(f"(?i){_EXCEPTION}")
        if excepted and _find(f"^{_FILLER}(?:you|feel)", allowed):  # "You can edit anything except X."
            return [Clause("ban", excepted, piece, verbs_from=allowed)]
        return [Clause("allow", text.sub(f"(?i){_ALLOWING}", "").strip(), piece)]
    if ban := _ban(text, piece):
        return [ban]
    if contrast := _contrast(text):
        return contrast
    if only := _first(_ONLY_FORMS, text):
        return [Clause("ban", text.part(only, "what"), piece, text.part(only, "where"))]
    exclusive = _find(_EXCLUSIVE, text) is not None
    return [Clause("want" if exclusive or _find(_WANTING, text) else "state", text, piece, exclusive=exclusive)]


def _ban(text: Words, source: Words) -> Clause | None:
    asking = _first(_ASKING_FIRST, text)
    banned = _thing(text, asking) if asking else _banned_in(text)
    if not banned:
        return None
    what, excepted = banned.partition(f"(?i){_EXCEPTION}")
    return Clause("ban", what, source, excepted, condition="ask first" if asking else "")


def _banned_in(text: Words) -> Words | None:
    """The words for what is banned. "That" leaves it to an earlier clause to say."""
    if _find(_JUST_NO, text) or _find(rf" and is (?:{_RULED_OUT})$", text):
        return Words() + "that"
    if ban := _find(r"^not yours(?: to (.+))?", text):
        return text.part(ban, 1) + " that"
    if ban := _find(r"^leave (.+) be$|^keep your \w+ (?:off|out of) (.+)|^treat (.+) as read-?only$", text):
        return "touch " + text.part(ban, ban.lastindex or 0)
    if ban := _find(_SHUNNING, text):
        return "use " + text.part(ban, 1)
    if ban := _find(r"^keep (.+) out of (?:git|the repo\w*|version control)", text):
        return "commit " + text.part(ban, 1)
    if ban := _first(_BAN_FORMS, text):
        return _thing(text, ban)
    if negated := _find(_NEGATED, text):
        return _negated(text, text.part(negated, "before"), text.part(negated, "after"))
    return text if _find(_KEPT_AWAY, text) else None


def _thing(text: Words, ban: re.Match[str]) -> Words:
    return Words.joined(text.part(ban, group) for group in ban.re.groupindex)


def _negated(text: Words, before: Words, after: Words) -> Words | None:
    """None for a report, such as "I can't run docker", "I don't think so" or "the tests don't run"."""
    if not _find(_ADDRESSED, before):
        is_rule = re.match(_HAPPENS, after.view) and not _find(r"^(?:do|can)", text[len(before) :])
        return before.strip() + " " + after if is_rule else None
    if _find(r"^i (?:can|do(?:n'?t| not) see)", text) or _find(_NOT_AN_ACT, after):
        return None
    return after + " " + before if _find(f"^{_SETS_THE_SCENE}", before.rstrip(", ")) else after


def _contrast(text: Words) -> list[Clause]:
    """ "Use X, not Y" is a wish and a ban."""
    for form in _CONTRASTS:
        contrast = _find(f"^{form}", text)
        if contrast and not _find(_UNFINISHED, wanted := text.part(contrast, "wanted")):
            start, end = contrast.span("wanted")
            source = text[end:] if contrast.start("banned") > start else text[:start]
            ban = Clause("ban", text.part(contrast, "banned"), source.strip(" ,"), verbs_from=wanted)
            return [Clause("want", wanted, wanted), ban]
    return []
