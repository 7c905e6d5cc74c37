"""What a clause says of the agent's own words: in answers, in commit messages and in comments."""

import re

from dangbu.guards.guard import Guard
from dangbu.guards.reading.content import literal_pattern, scope_of
from dangbu.guards.reading.position import tokens_of
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.words import code
from dangbu.guards.words.grammar import (
    ATTRIBUTION,
    CODE,
    COMMENTS,
    LANGUAGE_NAMES,
    MESSAGE,
    WORD_ITSELF,
    says,
    word,
)
from dangbu.language.grammar import Clause, Words


def speech_guards(clause: Clause) -> list[Guard] | None:
    """None where the clause is about something else."""
    text = _with_its_verbs(clause).view
    is_ban = clause.stance == "ban"
    if is_ban and (marks := _marks(clause.words.view, code.MARKS)) and not _words(clause.words):
        return [guard for label, pattern in marks for guard in _wherever_meant(label, pattern, clause)]
    if (
        says(text, MESSAGE)
        or says(clause.words.view, ATTRIBUTION)
        or says(text, r"conventional[ -]commits?|컨벤셔널 ?커밋")
    ):
        is_about_files = is_ban and says(text, "in commits|커밋에") and bool(Topic(clause.words).having("path"))
        return None if is_about_files or clause.is_leave else _message_guards(clause, text)
    if language := _unwanted_language(clause):
        return _language_guards(language, _with_its_verbs(clause))
    if not is_ban:
        return None
    is_spoken = "say" in verbs_in(text) or says(text, WORD_ITSELF)
    words = _words(clause.words) if is_spoken and not says(text, CODE) else []
    banned = _marks(clause.words.view, code.MANNERS) + words
    return [Guard("answer", [pattern], label=label) for label, pattern in banned] or None


def _with_its_verbs(clause: Clause) -> Words:
    return clause.words + " " + clause.verbs_from


def _message_guards(clause: Clause, text: str) -> list[Guard]:
    banned: list[tuple[str, str]] = []
    if language := _unwanted_language(clause):
        banned.append((language, code.HANGUL if language == "ko" else code.ENGLISH_ONLY))
    if clause.stance == "ban":
        banned += _marks(clause.words.view, code.MARKS) + _marks(clause.words.view, {ATTRIBUTION: code.ATTRIBUTION})
        banned += _words(clause.words) or _names(clause.words, bool(banned))
    elif says(text, r"(?:start|begin|prefix)\w*|시작|접두") and len(words := _words(clause.words)) == 1:
        opening = words[0][0]
        is_an_example = re.search(r"[\d<.…]", opening) or says(text, "like|such as|e.g|같은|처럼")
        return (
            []
            if is_an_example
            else [Guard("message", [rf"\A(?!{re.escape(opening)}).+"], part="opening", label=opening)]
        )
    elif says(text, r"conventional|컨벤셔널"):
        return [Guard("message", [code.NOT_CONVENTIONAL], part="commit", label="conventional")]
    part = "" if says(text, r"prs?|pull requests?") else "commit"
    return [Guard("message", [pattern], part=part, label=label) for label, pattern in banned]


def _unwanted_language(clause: Clause) -> str | None:
    named = [language for language, names in LANGUAGE_NAMES.items() if says(clause.words.view, names)]
    if len(named) != 1 or clause.is_leave:
        return None
    if clause.stance == "ban":
        return named[0]
    is_asked = re.search(
        r"(?i)\bin (?:korean|english)|(?:korean|english)[ -]only|(?:use|speak) (?:korean|english)|[어글말문]으?로",
        clause.words.view,
    )
    return ("en" if named == ["ko"] else "ko") if is_asked else None


def _language_guards(unwanted: str, words: Words) -> list[Guard]:
    text = words.view
    if says(text, COMMENTS) or says(text, CODE):
        part = "comments" if says(text, COMMENTS) else "source"
        is_clear = unwanted == "ko" and (part == "comments" or says(text, "code|source|코드|소스"))
        return [Guard("content", [code.HANGUL], part=part, label="ko")] if is_clear else []
    rest = Topic(words)
    rest.take("|".join(LANGUAGE_NAMES.values()))
    is_about_answers = "say" in rest.verbs or not (rest.leftover() or rest.terms)
    return [Guard("answer", [unwanted], part="language")] if is_about_answers else []


def _marks(text: str, table: dict[str, str]) -> list[tuple[str, str]]:
    return [(name[0], pattern) for names, pattern in table.items() if (name := word(names).search(text))]


def _words(said: Words) -> list[tuple[str, str]]:
    quoted = [token.text for token in tokens_of(said) if token.quoted]
    unquoted = re.search(r"\bthe word ([a-z]+)|([가-힣A-Za-z]+?)이?라는 (?:말|단어|표현)", said.view)
    banned = quoted or ([unquoted[1] or unquoted[2]] if unquoted else [])
    return [(it, "(?i)" + literal_pattern(it.rstrip(".!,") or it).replace("['\"]", "['’\"]")) for it in banned]


def _names(words: Words, understood: bool) -> list[tuple[str, str]]:
    """In "don't mention Claude or WIP in commit messages", the capitalised words; in Korean, the English ones."""
    rest = word(f"(?!signed)(?:{MESSAGE})|{'|'.join(LANGUAGE_NAMES.values())}|{ATTRIBUTION}|prs?").sub(
        " ", words.view.replace("클로드", "Claude")
    )
    name = "[A-Za-z][A-Za-z-]+" if words.is_korean else "[A-Z][A-Za-z-]+|wip|claude|codex|fixup"
    names = [] if understood else re.findall(rf"(?<![A-Za-z-])(?:{name})(?![A-Za-z-])", rest)
    return [(name, rf"(?i){literal_pattern(name)}(?!\.md)") for name in names]


def _wherever_meant(label: str, pattern: str, clause: Clause) -> list[Guard]:
    """A bare "no emoji" is meant of all that the agent writes."""
    text = _with_its_verbs(clause).view
    scope = [] if says(text, CODE) and says(text, "docs|문서") else scope_of(Topic(clause.words))
    places = {
        "content": bool(scope) or says(text, f"{CODE}|{COMMENTS}"),
        "message": says(text, f"{MESSAGE}|commits|커밋"),
        "answer": "say" in verbs_in(text),
    }
    meant = [place for place, is_named in places.items() if is_named]
    guards = [
        Guard("content", [pattern], scope=scope, part="text", label=label),
        Guard("message", [pattern], label=label),
        Guard("answer", [pattern], label=label),
    ]
    return [
        guard for guard in guards if guard.kind in (meant or (places if pattern in (code.EMOJI, "—") else ["answer"]))
    ]
