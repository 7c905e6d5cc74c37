"""Shorter forms of a text, made of its own sentences. An ellipsis marks each gap."""

import re
from collections.abc import Callable, Container, Sequence
from functools import lru_cache

from dangbu.home.text import one_line, shorten
from dangbu.language.clauses import is_question
from dangbu.language.secrets import redact
from dangbu.language.sentences import punctuated_sentences, sentences

_FENCE = "```"
_CODE_BLOCK = re.compile(r"```[^\n]*\n?(.*?)(?:```|\Z)", re.DOTALL)
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^()\n]{1,400}\)")
_TABLE_HEAD = re.compile(r"^\|.*\n\|[-|: ]+$|^[-*_]{3,}$", re.MULTILINE)
_MARKUP = re.compile(r"^ *(?:> |[-*] )|\*\*", re.MULTILINE)
_TERM = re.compile(r"`([^`\n]{3,80})`")
_OPTION = re.compile(r"(?:option |옵션 )?\(?([a-d1-9])[.):안]", re.IGNORECASE)
_LONGEST_READ = 12_000
_LONGEST_SENTENCE = 260
_LONGEST_CODE = 160
_SHORTEST_STATEMENT = 24  # In bytes, as Korean says more per character.


def user_excerpt(text: str, limit: int, worth: Callable[[str], float]) -> str:
    """People say what they want first or last; between those, `worth` chooses."""
    if len(text) <= limit:
        return text
    text = _without_its_middle(text, max(_LONGEST_READ, 2 * limit))
    parts = sentences(text)
    scores = [
        2 * worth(part) + 0.5 * (index in (0, len(parts) - 1)) - _is_slight(part) - index / 1000
        for index, part in enumerate(parts)
    ]
    return _best([_ends(part, max(limit * 3 // 4, 60)) for part in parts], scores, limit) or shorten(text, limit)


def answer_excerpt(text: str, limit: int, in_play: Container[str]) -> str:
    """An answer's opening, its closing question, and what it says about the names that the work is using."""
    parts = answer_sentences(text)
    scores, statements = [], 0
    for index, part in enumerate(parts):
        terms = _TERM.findall(part)
        score = min(len(terms), 2) * 0.15 + min(sum(term in in_play for term in terms), 2) * 0.4
        if index >= len(parts) - 2 and is_question(part):
            score += 1.2
        elif _is_slight(part) or (part.endswith(":") and not terms):
            score -= 1  # A pleasantry, or a lead-in that says nothing without what follows it.
        else:
            score += 0.6 / statements if statements else 2
            statements += 1
        scores.append(score - 0.3 * (" | " in part))
    return _best(parts, scores, limit)


def question_excerpt(text: str, limit: int, reply: str) -> str:
    """The question that ends an answer, and the option that the reply picks."""
    parts = answer_sentences(text)
    picked = set(re.findall(r"(?<![a-z0-9])[a-d1-9](?![a-z0-9])", reply.lower()))
    scores = []
    for index, part in enumerate(parts, 1):
        option = _OPTION.match(part)
        as_option = 0 if option is None else 1.5 if option[1].lower() in picked else 0.3
        scores.append(index / len(parts) + is_question(part) + as_option)
    return _best([shorten(part, max(limit // 2, 120)) for part in parts], scores, limit)


@lru_cache(maxsize=64)
def answer_sentences(text: str) -> tuple[str, ...]:
    """The prose of a Markdown answer, without markup, long code, and headings that only organise it."""

    def inline(block: re.Match[str]) -> str:
        code = one_line(block[1])
        return f"`{code}`" if 0 < len(code) <= _LONGEST_CODE else ""

    prose = _CODE_BLOCK.sub(inline, redact(_without_its_middle(text, _LONGEST_READ)))
    prose = _MARKUP.sub("", _TABLE_HEAD.sub("", _LINK.sub(r"\1", prose)))
    lines = [one_line(line).strip("| ") for line in re.sub(r":\n\s*`", ": `", prose).split("\n")]
    kept = (line.lstrip("# ") for line in lines if not line.startswith("#") or _OPTION.match(line.lstrip("# ")))
    return tuple(shorten(part, _LONGEST_SENTENCE) for line in kept for part in punctuated_sentences(line))


def _without_its_middle(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    head, tail = text[: limit // 2], text[-limit // 2 :]
    # Either half may be cut inside a code block.
    return f"{head}{_FENCE * (head.count(_FENCE) % 2)} …\n{_FENCE * (tail.count(_FENCE) % 2)}{tail}"


def _is_slight(sentence: str) -> bool:
    return len(sentence.encode()) < _SHORTEST_STATEMENT


def _best(parts: Sequence[str], scores: Sequence[float], limit: int) -> str:
    """The best parts that fit, in their own order. A poor one is not taken just because it is short."""
    chosen: list[int] = []
    room, passed_over = limit, False
    for index in sorted(range(len(parts)), key=lambda index: -scores[index]):
        if len(parts[index]) + 3 > room:
            if not chosen:
                return shorten(parts[index], limit)
            passed_over = True
        elif scores[index] > 0 or not passed_over:
            chosen.append(index)
            room -= len(parts[index]) + 3
    text, previous = "", -1
    for index in sorted(chosen):
        joint = " " if not text or text[-1] in ".!?:;," else "; "  # Lines of a list must not run together.
        text += (joint if index == previous + 1 else " … ") + parts[index]
        previous = index
    return (text + (" …" if previous < len(parts) - 1 else "")).strip()


def _ends(sentence: str, limit: int) -> str:
    """A run-on sentence by both its ends, as a Korean one has its verb last."""
    if len(sentence) <= limit:
        return sentence
    return f"{shorten(sentence, limit // 2)} {sentence[-limit // 2 + 1 :].partition(' ')[2]}"
