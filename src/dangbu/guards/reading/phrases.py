"""Terms as phrases: which verbs govern which things, and so what kind of thing each literal is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dangbu.calls.command import program_name
from dangbu.guards.reading import code, files, words
from dangbu.guards.reading.programs import ALSO_WORDS, PROGRAMS, SUBCOMMANDS
from dangbu.guards.reading.terms import Term, is_prose, language_globs, terms_in
from dangbu.guards.reading.words import says, word
from dangbu.language.grammar import Words

_FILE_VERBS = frozenset(["change", "create", "delete", "read", "access", "commit"])
_BRANCH = r"[a-z][a-z0-9/*-]*[a-z0-9*]"
_HOST = r"(?:[\w.-]+\.(?:com|net|org|io|internal|dev|kr)|localhost|\d+(?:\.\d+){3})(?::\d+)?/?\d*|\w+://\S*"


class UnreadError(Exception):
    """These words may narrow a rule in a way that a call does not show."""

    def __init__(self, said: str) -> None:
        self.words = said.strip()


@dataclass(slots=True)
class Phrase:
    """Verbs, and the things that they share: "edit or delete go.sum"."""

    text: str
    verbs: set[str] = field(default_factory=set)
    things: list[Term] = field(default_factory=list)
    around: list[Term] = field(default_factory=list)  # The place that its heading names.

    def having(self, *kinds: str) -> list[Term]:
        return [term for term in self.things if term.kind in kinds]

    def accept(self, verbs: str, kinds: str) -> None:
        """Refuse any other verb, and any other kind of thing."""
        if unread := [term for term in self.things if term.kind not in kinds.split()]:
            start, end = self.text.find(unread[0].text), self.text.rfind(unread[-1].text) + len(unread[-1].text)
            raise UnreadError(self.text[start:end] if 0 <= start < end else unread[0].text)
        if not self.verbs <= set(verbs.split()):
            raise UnreadError(self.text)


def phrases_of(said: Words, verbs: Iterable[str] = ()) -> list[Phrase]:
    """`verbs` serve where the words have none, as in the second half of "use X, not Y"."""
    terms = terms_in(said)
    phrases = _grouped(terms[::-1] if said.is_korean else terms, said)
    for phrase in phrases:
        phrase.verbs = phrase.verbs or set(verbs)
        _settle(phrase)
    return phrases


def _grouped(terms: list[Term], said: Words) -> list[Phrase]:
    """Korean comes in reverse, and then has English's order: verb, object, link, place."""
    phrases, link, item, last = [Phrase(said.text)], "", 0, ""
    for term, following in zip(terms, [*terms[1:], None], strict=False):
        phrase = phrases[-1]
        last_thing = phrase.things[-1].kind if phrase.things else ""
        is_an_act = term.kind == "verb" or (term.kind == "action" and phrase.verbs - {"run", "use"})
        # "Push to main or force push". A single word, such as "deploy", could be one more branch.
        follows_a_branch = term.kind == "action" and last_thing == "branch" and re.search("[ -]", term.text)
        if (is_an_act or (follows_a_branch and not said.is_korean)) and phrase.things and last == "joint":
            phrases.append(phrase := Phrase(said.text))
            link = "" if follows_a_branch else link
        if term.kind == "verb":
            if phrase.things and (link or said.is_korean):
                phrase.things.append(replace(term, kind="word", link="in"))  # A purpose: "use sed to edit files".
            for subject in phrase.having("literal", "files") if term.value == "import" and following else ():
                subject.link = "in"  # "api/ must never import X"
            phrase.verbs.add(term.value)
            link = ""
        elif term.kind == "link":
            link = "" if term.value == "from" and "import" in phrase.verbs else term.value
        elif term.kind == "joint":
            item += 1
        elif term.kind == "project":
            link = ""
        else:
            link = "" if said.is_korean and last not in ("link", "joint") else link
            phrase.things.append(replace(term, link=link, item=item))
        last = term.kind
    for phrase in phrases if said.is_korean else ():
        phrase.things.reverse()
    return phrases


def _settle(phrase: Phrase) -> None:
    """With the verbs known, tell what each literal and each lone word is."""
    storing = [it for it in phrase.having("action") if it.value in ("git commit", "git push") and not it.link]
    if storing and any(_kind_of(it, {"commit"}) in ("path", "files") and not it.link for it in phrase.things):
        phrase.verbs.add("commit")
        phrase.things = [term for term in phrase.things if term not in storing]
    if phrase.verbs == {"work"} and any(word("|".join(words.BRANCHES)).fullmatch(it.text) for it in phrase.things):
        phrase.verbs, phrase.things = set(), [Term("action", "git commit", "", item=-1), *phrase.things]
    is_git = any(re.match(r"git (?:push|commit|merge)\b", it.value) for it in phrase.having("action") if not it.link)
    is_spoken = any(term.value != "comments" for term in phrase.having("speech"))
    for term in phrase.things:
        beside = [it for it in phrase.things if it is not term and (it.item, it.link) == (term.item, term.link)]
        is_alone = not beside or ("import" in phrase.verbs and all(it.kind == "files" for it in beside))
        if term.kind == "command" and term.link == "in" and language_globs(term):
            term.kind, term.value = "files", language_globs(term)
        elif is_git and is_alone and term.link == "in" and term.kind != "action" and re.fullmatch(_BRANCH, term.text):
            term.kind, term.value = "branch", term.text.removeprefix("origin/")
        elif term.kind == "word" and is_spoken and re.fullmatch(r"[A-Z]\w+|wip|claude|codex", term.text):
            term.kind = "phrase"
        elif term.kind != "word" or is_alone or term.text in (*code.KEYWORDS, *code.MARKERS, "enums"):
            is_a_place = term.link == "in" and not re.fullmatch(r"\w+\.\w+", term.text)
            term.kind = _kind_of(term, {"change"} if is_a_place else phrase.verbs)
        if term.kind == "path" and not term.link and says(phrase.text, r"hard-?cod\w+|하드 ?코딩"):
            term.kind = "host"  # Text in a file, and no place.


def _kind_of(term: Term, verbs: set[str]) -> str:
    text, about_files = term.value, bool(verbs & _FILE_VERBS)
    if term.kind not in ("literal", "word") or (term.kind == "word" and not text.isascii()):
        return term.kind
    first, *rest = text.split()
    if text.lower() in files.NAMES or (about_files and text in files.FOLDERS):
        return "path"
    is_keyword = text.removesuffix("s") in (*code.MARKERS, *code.KEYWORDS) or text in code.KEYWORDS
    if is_keyword and (term.quote or text.removesuffix("s") not in "else try catch let interface type skip".split()):
        term.value = text if text in code.KEYWORDS else text.removesuffix("s")
        return "code"
    if first.lower() in code.SQL and (first.isupper() or rest[:1] in (["table"], ["database"], ["*"])):
        return "sql"
    if term.kind == "word":
        return _kind_of_word(term, verbs)
    if any(word(names).fullmatch(text) for names in words.BRANCHES):
        return "branch"
    shapes = {"phrase": code.TRAILER, "flag": r"--?[A-Za-z9].*", "setting": r"[A-Za-z_][\w.]* ?= ?\S+", "host": _HOST}
    if kind := next((kind for kind, shape in shapes.items() if re.fullmatch(shape, text)), ""):
        return kind
    if _is_command(text.split(), verbs) and (term.quote in "`" or program_name(first) in PROGRAMS):
        return "command"
    if rest and term.quote in ('"', "“", "'") and re.fullmatch(r"[\w' ]+", text):
        return "phrase"
    if not rest and _is_path(text, about_files=about_files):
        return "path"
    if not term.quote and re.fullmatch(r"[a-z]+/[a-z]+", text):
        return "word"  # "inline/local"
    return "name" if re.fullmatch(r"[a-z][a-z0-9]*(?:-[\w.-]+)?|@?[\w.-]+(?:/[\w.*-]+)+|\w+\.js", text) else "code"


def _kind_of_word(term: Term, verbs: set[str]) -> str:
    """A plain word names a library only where it is said to be used, and does not look like prose."""
    text = term.value
    if verbs & _FILE_VERBS and len(text) > 5 and text in files.ENDINGS:
        term.value = f"*.{text}"
        return "files"
    is_used = verbs and verbs <= {"use", "import", "run", *(["write"] if text.istitle() else [])}
    if is_used and text in ALSO_WORDS:
        return "command"
    is_a_name = is_used and not is_prose(text) and text not in SUBCOMMANDS
    return "name" if is_a_name or code.is_known_library(text) else "word"


def _is_command(parts: list[str], verbs: set[str]) -> bool:
    first, *rest = parts
    if re.fullmatch(r"[A-Z_]+=\S+", first) and rest:
        return _is_command(rest, verbs)
    if not re.fullmatch(r"[a-z.][\w./:\\+-]*", first) or first.endswith(("/", ":")) or verbs & _FILE_VERBS:
        return False
    if program_name(first) in PROGRAMS:
        return True
    if rest:
        is_code = first in code.OPENERS or first in code.KEYWORDS or re.search(r"[(){};]| =", " ".join(rest))
        return not is_code and (bool(verbs & {"run", "use"}) or any(it[0] == "-" or it in SUBCOMMANDS for it in rest))
    return "run" in verbs or first in ALSO_WORDS or first.partition(":")[2] in SUBCOMMANDS - {"disable"}


def _is_path(text: str, *, about_files: bool) -> bool:
    if re.search(r"[()=!#<>:](?!\\)|^@|^//|^(?:console|process|os|import)\.", text) or not text.strip("*."):
        return False
    if text.startswith((".env", "*", "~", "/")) or text.endswith(("/", "*")):
        return "/" in text or about_files or not text.endswith("*")
    has_ending = "." in text and text.rpartition(".")[2] in files.ENDINGS - {"js", "m", "c", "h", "sum", "mod"}
    return has_ending or (about_files and re.search(r"[./\\]", text) is not None)
