"""Sentences and clauses as verbatim slices, also of Korean typed without punctuation or spaces."""

import re
from functools import lru_cache

from dangbu.language.phrases import Bilingual

Span = tuple[int, int]

# Code, quotations and addresses are never cut. Each is bounded, so an unclosed one costs little.
_LITERAL = r"`[^`\n]{1,200}`|\"[^\"\n]{1,160}\"|“[^”\n]{1,160}”|/\*[^\n]{1,160}?\*/|https?://[!-~]*[/0-9A-Za-z]"
_STOP = r"\n++|(?<![.!?。…])[.!?。…]++[\"')”]?(?=\s|[^\x00-\x7f])"
_FULL_STOP = r"(?<=[.!?])(?<!\d\.)(?<!\.[ge]\.)(?<!vs\.)(?<!\b[A-D]\.) +(?=\S)"
_BULLET = re.compile(r"\s*(?:(?:[-*•·]|\d{1,2}[.)])\s+)?")
_SHORT = 4000
_ABBREVIATIONS = ("e.g.", "i.e.", " eg.", " ie.", " vs.", " cf.", " etc.", " approx.", " incl.", " esp.")

# Endings that close a Korean sentence even when the next word is glued on, unless it only continues the ending.
_SURE_ENDING = (
    r"(?:지 ?마(?:세요|라|셈|요)?+(?![시십는자다지찬무음이감크스우련]|라[고니는])"
    r"|[해어아여워려춰꿔쳐 ]줘(?:요|라)?+(?![서야도봐 ]?[서야도봐])"
    r"|세요|잖아요?+|잖음|[습합입됩]니다(?!만))(?![고는란,]|라[고는며])"
)
# Endings that close one only before a space, and not when an auxiliary verb or a quoting word follows.
_LIKELY_ENDING = (
    r"(?:[했었았됐졌있없겠싶싫]어|[어아해돼에예네게까나래데든]요|[했었았됐졌겠된한는없있]다|[했었았됐졌겠되하없있]네"
    r"|[해써어아]라|[하쓰가말보]자|[해어아려]봐|거든|어떡해|[거이뭐니]야|안 ?[돼됨]|[했었았됐없있]음|금지|[할될을]까"
    r"|[하되했었았있]냐|더라|[어아]함|[할쓸말] ?것|(?<=[ 게만야로])해|(?<=[도면] )돼|(?<=[로만] )써|[할을볼줄]게)"
    r"(?= +(?!(?:[주줘줄봐보놔놓둬두버달있싶]|하[고는면더길]|했|해[서도]|라[고는]|가지고|갖고|할 |한다|치|그[러랬]"
    r"|아니[고라]|처리|목록|규칙)))"
)
_MOOD_MARK = r"(?<![;ㅋㅎㅠㅜㅡ])[;ㅋㅎㅠㅜㅡ]{2,}+(?= )"
_OUTSIDE_LITERALS = _LITERAL + "|({})"
_SENTENCE_END = Bilingual(_STOP, f"{_SURE_ENDING}[.!?~…]*+|{_LIKELY_ENDING}|{_MOOD_MARK}", _OUTSIDE_LITERALS)
_CLAUSE_END = Bilingual(
    r"[,;:](?=\s)|\s[-–—]{1,2}(?=\s)|—|(?<=\s)(?=(?:but|btw|from now on,|(?:and|but|so) (?:then|also|now|please"
    r"|from now|going forward|next time|in (?:the )?future|never|always|don'?t|do not|stop|remember))\b)",
    r"(?<=\s)(?=(?:그리고|근데|앞으로는|다음부터|담부터|이제부터)\b)"
    r"|(?:(?<=[주치우리꾸들]고)|(?<=[^야려라다자]하고)|(?<=[는은인한]데))(?=\s)",
    _OUTSIDE_LITERALS,
)


def sentences(text: str) -> list[str]:
    """The sentences in order, without the space and the bullets between them."""
    return [text[start:end] for start, end in sentence_spans(text)]


def punctuated_sentences(line: str) -> list[str]:
    """For an agent's prose, where only a full stop ends a sentence, and an item keeps its number or letter."""
    return [part for part in re.split(_FULL_STOP, line) if re.search(r"\w", part)]


def sentence_spans(text: str) -> list[Span]:
    return list(_spans_of_a_short_text(text)) if len(text) < _SHORT else _spans(text)


def _spans(text: str) -> list[Span]:
    stops = _SENTENCE_END.on(text).finditer(text)
    return _between(text, [stop.end() for stop in stops if stop[1] and _closes(text, stop)])


# Compaction splits each message for several purposes.
_spans_of_a_short_text = lru_cache(maxsize=512)(_spans)


def clause_spans(sentence: str) -> list[Span]:
    """The clauses of one sentence: what commas, dashes and connectives set apart."""
    matches = _CLAUSE_END.on(sentence).finditer(sentence)
    return _between(sentence, [match.end() for match in matches if match[1] is not None])


def _closes(text: str, stop: re.Match[str]) -> bool:
    start, end = stop.span()
    before = text[max(0, end - 130) : end]
    if stop[1] == "\n":
        return not _is_wrapped(before[:-1].rpartition("\n")[2].rstrip("\r"), text[end : end + 1])
    if stop[1] == ".":
        is_list_number = before[:-1].rpartition("\n")[2].strip().isdigit()
        is_argument = text[start - 1 : start] == " " and text[end : end + 1] != "\n"  # As in `git add . and`.
        return not (is_list_number or is_argument or before.lower().endswith(_ABBREVIATIONS))
    return True


def _is_wrapped(line: str, next_letter: str) -> bool:
    """Whether an editor broke the line in the middle of a sentence."""
    return 68 <= len(line) <= 120 and next_letter.islower() and (line[-1].islower() or line[-1] == ",")


def _between(text: str, cuts: list[int]) -> list[Span]:
    spans = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        piece = text[start:end].rstrip()
        lead = _BULLET.match(piece)
        skipped = lead.end() if lead else 0
        if any(map(str.isalnum, piece[skipped:])):
            spans.append((start + skipped, start + len(piece)))
    return spans
