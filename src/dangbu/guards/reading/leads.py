"""What stands around a rule: its Markdown, and its leads, which are the headings, parent items and labels above it."""

import re
from dataclasses import replace

from dangbu.guards.reading.phrases import phrases_of
from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.words import CONDITION, PERMISSION, says, word
from dangbu.home.text import clean
from dangbu.language.clauses import read_clauses
from dangbu.language.grammar import MASK, Words

_BULLET = r"^(?:[-*+>] |\d+[.)] |\[[ x]\] |[✅✔⚠\ufe0f ])+"
_MARKUP = r"\*\*(?![/.*])(?<![/*]\*\*)"
_LINK = r"\[([^\[\]]+)\]\([^)\s]+\)"
_PAUSE = r" ?(?:→|=>) |(?<!\S)\| (?=.*\|$)| \|$"  # An arrow, or the edge of a table's cell.
_LABEL = r"(?P<label>[^\s:]+(?: [^\s:]+){0,4}):\s+(?!ignore\b)(?=\S)|(?P<cross>[❌🚫⛔✗])\ufe0f?\s*"
# Brackets with nothing in them but literals, which are examples, or one word, which is another name.
_GLOSS = (
    rf" ?(?<![A-Za-z_{MASK}])\((?:e\.g\.,? |예: ?)?((?:{MASK}++[,/ ]*+(?:or |and |etc\.?|등|…)?+)++|[A-Za-z0-9-]+)\)"
)
_QUOTED_VALUE = r'^"([^"]+ [^"]+)"(?:$|; )'  # As YAML has it.
_FORBIDDING = (
    r"never|don'?ts?|(?:do|must|should) not|forbidden|prohibited|banned|avoid|anti-?patterns?|not to do|ask first"
    r"|[❌🚫⛔]|금지[된됨]?|(?<=지) ?(?:[말마]|않는)[가-힣]*|(?<=면) 안 ?되는"
)
_LISTED = (
    r"what|to|do|agents?|the following|files|paths|patterns?|actions|rules|다음|아래|사항|행위|패턴|목록|경로|파일들?"
)
_NO_RULES = r"examples?|bad|wrong|(?<!not )allowed|예시|예제|나쁜|잘못된"


def plain(text: str) -> Words:
    return Words.of(re.sub(f"{_BULLET}|{_LINK}", r"\1", clean(text).strip())).sub(_MARKUP, "").sub(_PAUSE, " - ")


def is_item(line: str) -> bool:
    return re.match(_BULLET, line) is not None


def without_labels(line: str) -> tuple[str, list[str]]:
    """A label, as in "Forbidden: X", governs its line as a heading would."""
    words, labels = plain(line), []
    while found := re.match(_LABEL, words.view):
        label = words.part(found, found.lastgroup or 0).text
        says_something = re.search(r"[.;] ", found[0]) or any(it.stance != "state" for it in read_clauses(label))
        if (says_something or says(label, "conventional commits?")) and verb_banned_by(label) is None:
            rest = words[found.end() :]  # A reason, or examples: "Never edit build output: `dist/`, `out/`".
            words = words[: len(label)] + (" such as " if re.match(f"{MASK}+(?:[,.]|$)", rest.view) else " - ") + rest
            break
        labels.append(label)
        words = words[found.end() :]
    words = words.sub(_GLOSS, lambda gloss: " such as " + words.part(gloss, 1) if MASK in gloss[1] else "")
    text = re.sub(_QUOTED_VALUE, r"\1. ", words.text) if labels or is_item(line) else words.text
    return text, [label for label in labels if not word(f"{_LISTED}|format|형식").fullmatch(label)]


def puts_in_doubt(lead: str) -> bool:
    return is_a_condition(Words.of(lead)) or says(lead, _NO_RULES)


def is_a_condition(said: Words) -> bool:
    """Whether it says when the rest holds. A reason does not."""
    is_a_reason = re.search(r"(?:니까|므로|라서|때문에?)$", said.view)
    return not is_a_reason and says(said.sub(PERMISSION, "").view, CONDITION)


def verb_banned_by(lead: str) -> Words | None:
    """What "Never edit these files" says of its list, and for "Never" nothing. None if it does not forbid its list."""
    if not says(lead.partition("(")[0], _FORBIDDING):
        return None
    verb = Words.of(lead).sub(r"\(.*\)", " ").sub(word(_FORBIDDING), " ").sub(word(_LISTED), " ").strip(":. ")
    return None if any(phrase.things for phrase in phrases_of(verb)) else verb


def place_in(leads: list[str]) -> list[Term]:
    """Code or text that is banned under "Python", "Commit messages" or a folder's name is banned there."""
    for lead in leads[::-1]:
        named = [term for phrase in phrases_of(Words.of(f"in {lead}")) for term in phrase.things]
        folders = [it for it in named if it.kind == "path" and it.value.endswith("/")]
        kinds = [it for it in named if it.kind == "files" and "*." in it.value]
        messages = [Term("speech", "message", it.text) for it in named if it.value in ("message", "git commit")]
        if places := folders or kinds or messages[:1]:
            return [replace(it, link="in", item=-1 - at) for at, it in enumerate(places)]
    return []
