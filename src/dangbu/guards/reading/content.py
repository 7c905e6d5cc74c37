"""The code and the words that a clause says not to write, and in which files."""

import re

from dangbu.guards.guard import Guard
from dangbu.guards.reading.clause import says, word
from dangbu.guards.reading.paths import globs_of
from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.topic import Topic
from dangbu.guards.words import code, files
from dangbu.guards.words.grammar import COMMENTS, CONDITION
from dangbu.guards.words.programs import THINGS

_MOST_STRAY_WORDS = 2  # Around a term without a verb. More make it a remark about the term.
_PLACE = r"\b(?:in|inside|within) (?:the |our |any |a |an )?(?:\w+ )??([a-z]{4,}?)s?(?: layer| code| files?)?\s*$"


def content_guards(topic: Topic, excepted: str) -> list[Guard]:
    """Each guard is labelled with what the user called the thing."""
    guards = _constructs(topic)
    outside_tests = topic.take(files.NOT_TESTS)
    imported = _imported_paths(topic)
    scope = scope_of(topic)
    named = [term for term in topic.having("code", "sql", "setting", "host", "name") if _is_written(term, topic)]
    guards += [guard for term in named + imported for guard in _guards_of(term, topic)]
    if says(topic.prose, CONDITION) and topic.leftover():
        return []
    unless = scope_of(Topic(f"in {excepted}", "edit")) if excepted else []
    if excepted and not unless:
        return []  # An exception that was not understood.
    for guard in guards:
        guard.scope = scope or guard.scope
        guard.unless = unless + (files.TESTS.split() if outside_tests else [])
    return guards


def scope_of(topic: Topic) -> list[str]:
    """The files in which a ban holds. A layer, as in "in controllers", is known by its word in the path."""
    if globs := globs_of(topic):
        return globs
    layers = [
        layer
        for korean, layer in THINGS.items()
        if topic.take(f"{korean}(?: ?(?:코드|레이어|계층|파일))?(?= ?(?:에|안|$))")
    ]
    if (place := re.search(_PLACE, topic.prose)) and place[1] in files.LAYERS:
        layers.append(place[1].removesuffix("ie").removesuffix("y"))
    return [f"*{layer}*" for layer in layers]


def literal_pattern(text: str) -> str:
    """Code as the user wrote it, with spacing left free: `unwrap()` also finds `unwrap( )`, `f(x)` any call of f."""
    text = re.sub(r"\((?:\.\.\.|…|\w?)\)$", "(", text)
    pieces = re.findall(r"\w+|\S", text)
    pattern = r"(?<!\w)" if text[0].isascii() and (text[0].isalnum() or text[0] == "_") else ""
    if text.removesuffix("(") in code.BUILTINS:
        pattern = r"(?<![\w.])"
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        pattern += "['\"]" if piece in "'\"" else re.escape(piece)
        pattern += r"\s+" if piece[-1].isalnum() and following[:1].isalnum() else r"[ \t]*" if following else ""
    return pattern + (r"(?![A-Za-z0-9_])" if text[-1].isascii() and text[-1].isalnum() else "")


def _constructs(topic: Topic) -> list[Guard]:
    guards = []
    for construct in code.CONSTRUCTS:
        if name := word(construct.names).search(topic.text):
            topic.terms = [term for term in topic.terms if not name.start() <= term.start < name.end()]
            topic.blank(*name.span())
            scope = construct.files.split()
            guards.append(Guard("content", [construct.pattern], scope=scope, part=construct.part, label=name[0]))
    return guards


def _imported_paths(topic: Topic) -> list[Term]:
    """In "don't import from src/legacy/" the path is what is banned, not where."""
    if not says(topic.prose, r"import\w*|임포트"):
        return []
    paths = topic.having("path")
    imported = [term for term in paths if term.before in ("from", "import")] if not topic.korean else paths[-1:]
    topic.terms = [term for term in topic.terms if term not in imported]
    return imported


def _is_written(term: Term, topic: Topic) -> bool:
    if term.kind == "host":
        return "write" in topic.verbs or "use" in topic.verbs
    if term.kind in ("sql", "setting"):
        return "run" not in topic.verbs
    if topic.verbs and not topic.verbs & {"use", "write", "import", "commit", "create"}:
        return False  # "Don't change parseConfig" bans no word.
    if topic.is_contrast or any(term.text.lower() in group.split() for group in code.LIBRARIES):
        return True
    if term.kind == "code" or term.quoted:
        return bool(topic.verbs) or len(topic.leftover()) <= _MOST_STRAY_WORDS
    if topic.korean:
        return bool(topic.verbs - {"commit", "create"}) or not topic.leftover()
    return bool(term.before and topic.verbs - {"commit", "create"})  # The first word after "don't" is a verb.


def _guards_of(term: Term, topic: Topic) -> list[Guard]:
    text = term.text
    if term.kind == "path":
        folder = re.escape(text.strip("/*").rpartition("/")[2].partition(".")[0])
        pattern, part = (
            rf"^[ \t]*(?:import|from|use)\b.{{0,200}}\b{folder}\b|\b(?:from|require\()\s*['\"].{{0,200}}\b{folder}\b",
            "imports",
        )
    elif term.kind == "name":
        pattern, part = code.import_pattern(text.removesuffix(".js")), "imports"
        if term.quoted and not says(topic.prose, r"import\w*|임포트") and "/" not in text:
            called = Guard("content", [_use_of(text)], part="code", label=text)
            return [Guard("content", [pattern], part=part, label=text), called]
    elif text in code.KEYWORDS or text.removesuffix("()") in code.KEYWORDS:
        pattern, part = code.KEYWORDS[text.removesuffix("()")], "code"
    elif term.kind == "sql":
        pattern, part = f"(?i){literal_pattern(text)}", "statements"
    else:
        text = text.removesuffix("s") if text in code.MARKERS else text
        pattern, part = literal_pattern(text), _part_for(text, term, topic)
        if re.fullmatch(r"[\w.]+\.\w+", text) and "import" in topic.verbs:
            pattern += "|" + literal_pattern("from {} import {}".format(*text.rsplit(".", 1)))
    return [Guard("content", [pattern], part=part, label=text)]


def _use_of(name: str) -> str:
    """A quoted plain word is banned where it is called or qualified, or anywhere if it is capitalised."""
    return literal_pattern(name) + ("" if name[0].isupper() else r"(?=!?\s*\(|\.\w|::)")


def _part_for(text: str, term: Term, topic: Topic) -> str:
    if not text.isascii():
        return "text"
    in_comments = (
        text in code.MARKERS or re.match(r"#(?!\[)|//|/\*|@ts-|<!--", text) or re.search("disable|ignore|lint", text)
    )
    if in_comments or says(topic.prose, COMMENTS):
        return "source"
    is_data = (
        term.kind == "host"
        or re.search(r"['\"/:]|^\w+ \w+$|\w-\w", text)
        or says(topic.prose, r"hard-?cod\w+|하드 ?코딩")
    )
    return "statements" if is_data else "code"
