"""Shorter forms of a text, made of its own sentences. An ellipsis marks each gap."""

import re
from collections.abc import Callable, Container, Sequence

from dangbu.home.text import one_line, shorten
from dangbu.language.secrets import redact
from dangbu.language.sentences import sentence_spans

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^()\n]{1,400}\)")
_MARKUP = re.compile(r"^[ \t]*(?:#{1,6} +|> +|[-|: ]{3,}$)|\*\*", re.MULTILINE)
_STOP = re.compile(r"(?<=[.!?])(?<!\d\.)(?<!\.g\.) +(?=\S)")
_TERM = re.compile(r"`([^`\n]{3,80})`")
_LONGEST_READ = 12_000
_LONGEST_SENTENCE = 260


def user_excerpt(text: str, limit: int, worth: Callable[[str], float]) -> str:
    """People say what they want first or last; between those, `worth` chooses."""
    if len(text) <= limit:
        return text
    if len(text) > _LONGEST_READ:
        text = f"{text[: _LONGEST_READ // 2]} …\n{text[-_LONGEST_READ // 2 :]}"
    parts = [text[start:end] for start, end in sentence_spans(text)]
    scores = [worth(part) + 0.5 * (index in (0, len(parts) - 1)) - index / 1000 for index, part in enumerate(parts)]
    return _best([_ends(part, max(limit * 2 // 3, 60)) for part in parts], scores, limit) or shorten(text, limit)


def answer_excerpt(text: str, limit: int, in_play: Container[str]) -> str:
    """An answer's opening, its closing question, and what it says about the names that the work is using."""
    parts = answer_sentences(text)
    scores = []
    for index, part in enumerate(parts):
        terms = _TERM.findall(part)
        score = min(len(terms), 2) * 0.15 + min(sum(term in in_play for term in terms), 2) * 0.4
        score += 2 if index == 0 else 0.6 / index
        score += 0.9 * (index >= len(parts) - 2 and part.endswith(("?", "까요")))
        # A heading or a lead-in says nothing without what follows it.
        scores.append(score - 1.5 * (len(part) < 16 or (part.endswith(":") and len(part) < 40)))
    return _best(parts, scores, limit)


def question_excerpt(text: str, limit: int) -> str:
    """The end of an answer, where its question and the options stand."""
    parts = answer_sentences(text)
    is_option = re.compile(r"(?:[-*] )?(?:option |옵션 )?\(?(?:[A-D]|\d)[.):안]", re.IGNORECASE).match
    scores = [index / len(parts) + ("?" in part) + 0.5 * bool(is_option(part)) for index, part in enumerate(parts)]
    return _best([shorten(part, max(limit // 3, 120)) for part in parts], scores, limit)


def answer_sentences(text: str) -> list[str]:
    """The prose of a Markdown answer, without code blocks and markup."""
    prose = _MARKUP.sub("", _LINK.sub(r"\1", _CODE_BLOCK.sub("", redact(text[:_LONGEST_READ]))))
    lines = (one_line(line).strip("| ") for line in prose.split("\n"))
    return [shorten(part, _LONGEST_SENTENCE) for line in lines if line for part in _STOP.split(line)]


def _best(parts: Sequence[str], scores: Sequence[float], limit: int) -> str:
    chosen: list[int] = []
    room = limit
    for index in sorted(range(len(parts)), key=lambda index: -scores[index]):
        if len(parts[index]) + 3 <= room:
            chosen.append(index)
            room -= len(parts[index]) + 3
        elif not chosen:
            return shorten(parts[index], limit)
    text, previous = "", -1
    for index in sorted(chosen):
        text += (" " if index == previous + 1 else " … ") + parts[index]
        previous = index
    return (text + (" …" if previous < len(parts) - 1 else "")).strip()


def _ends(sentence: str, limit: int) -> str:
    """A run-on sentence by both its ends, as a Korean one has its verb last."""
    if len(sentence) <= limit:
        return sentence
    return f"{shorten(sentence, limit // 2)} {sentence[-limit // 2 + 1 :].partition(' ')[2]}"
