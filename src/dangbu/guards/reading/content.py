"""What a clause says not to write: code and text in files, and the agent's own words in answers and commit messages."""

import re

from dangbu.guards.guard import Guard
from dangbu.guards.reading import code, files
from dangbu.guards.reading.paths import globs_of
from dangbu.guards.reading.programs import THINGS
from dangbu.guards.reading.terms import Term, tokens_of
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.reading.words import CODE, CONDITION, IMPORTING, LANGUAGE_NAMES, MESSAGE, meanings, says, word
from dangbu.language.grammar import Clause, Words

_MOST_STRAY_WORDS = 2  # Around a term without a verb. More make it a remark about the term.
_HARDCODED = r"hard-?cod\w+|하드 ?코딩|absolute paths?|절대 ?경로"
_SCRIPTS = "|".join(files.SCRIPTS)
_HOLDS_COMMANDS = rf"in(?:to)? (?:the |our |any |a )?(?:{_SCRIPTS})|(?:{_SCRIPTS}) ?(?:안)?에"
_PLACE = r"\b(?:in|inside|within) (?:the |our |any |a |an )?([a-z]+)(?: ([a-z]+))?"
_ATTRIBUTION = r"co-?author\w*(?:-by)?|attribution|signatures?|공동 ?(?:작성자|저자)|서명"
_COMMENTS = r"comments?|docstrings?|주석"
_WORD_ITSELF = r"words?|phrases?|단어|표현|문구|라는 말"


def content_guards(topic: Topic, excepted: Words) -> list[Guard]:
    """Each guard is labelled with what the user called the thing."""
    guards = _constructs(topic)
    outside_tests = topic.take(files.NOT_TESTS)
    imported = _imported_paths(topic)
    for term in topic.having("path") if says(topic.prose, _HARDCODED) else ():
        term.kind = "host" if term.text.startswith(("/", "~")) else term.kind  # Text in a file, not a place.
    scope = scope_of(topic)
    named = [term for term in topic.having("code", "sql", "setting", "host", "name") if _is_written(term, topic)]
    guards += [guard for term in named + imported for guard in _guards_of(term, topic)]
    if _holds_only_sometimes(topic, named):
        return []
    unless = scope_of(Topic("in " + excepted, "edit")) if excepted else []
    if excepted and not unless:
        return []  # An exception that was not understood.
    for guard in guards:
        guard.scope = scope or guard.scope
        guard.unless = unless + (files.TESTS.split() if outside_tests or says(excepted.view, "tests|테스트") else [])
    return guards


def written_commands(topic: Topic) -> list[Guard]:
    """ "No apt-get upgrade in Dockerfiles" is about what those files say, not about what the agent runs."""
    commands, holder = topic.having("command"), word(_HOLDS_COMMANDS).search(topic.view)
    if len(commands) != 1 or not holder or topic.having("flag") or topic.verbs - {"write", "use"}:
        return []
    topic.take(_HOLDS_COMMANDS)
    scope = [glob for globs in meanings(holder[0], files.SCRIPTS) for glob in globs.split()]
    text = commands[0].text
    guard = Guard("content", [literal_pattern(text)], scope=scope, part="statements", label=text)
    return [] if topic.leftover() else [guard]


def speech_guards(clause: Clause) -> list[Guard] | None:
    """None where the clause is about something else."""
    text = _with_its_verbs(clause).view
    is_ban = clause.stance == "ban"
    if is_ban and (marks := _marks(clause.words.view, code.MARKS)) and not _quoted_words(clause.words):
        return [guard for label, pattern in marks for guard in _wherever_meant(label, pattern, clause)]
    if (
        says(text, MESSAGE)
        or says(clause.words.view, _ATTRIBUTION)
        or says(text, r"conventional[ -]commits?|컨벤셔널 ?커밋")
    ):
        is_about_files = is_ban and says(text, "in commits|커밋에") and bool(Topic(clause.words).having("path"))
        return None if is_about_files or clause.is_leave else _message_guards(clause, text)
    if language := _unwanted_language(clause):
        return _language_guards(language, _with_its_verbs(clause))
    if not is_ban:
        return None
    is_spoken = "say" in verbs_in(text) or says(text, _WORD_ITSELF)
    words = _quoted_words(clause.words) if is_spoken and not says(text, CODE) else []
    banned = _marks(clause.words.view, code.MANNERS) + words
    return [Guard("answer", [pattern], label=label) for label, pattern in banned] or None


def scope_of(topic: Topic) -> list[str]:
    """The files in which a ban holds. A layer, as in "in controllers", is known by its word in the path."""
    if globs := globs_of(topic):
        return globs
    layers = [
        layer
        for korean, layer in THINGS.items()
        if topic.take(f"{korean}(?: ?(?:코드|레이어|계층|파일))?(?= ?(?:에|안|$))")
    ]
    layers += re.findall(r"([a-z]\w+) ?(?:코드|쪽)(?:에|은)", topic.prose, re.ASCII)
    places = [place.removesuffix("s") for words in re.findall(_PLACE, topic.prose) for place in words]
    layers += [place.removesuffix("ie").removesuffix("y") for place in places if place in files.LAYERS]
    return [f"*{layer}*" for layer in layers]


def literal_pattern(text: str) -> str:
    """Code as the user wrote it, with spacing left free: `unwrap()` also finds `unwrap( )`, `f(x)` any call of f."""
    if text.endswith("(s)"):
        return f"{literal_pattern(text[:-3])}|{literal_pattern(text[:-3] + 's')}"
    text = re.sub(r"\(\"?(?:\.\.\.|…|\w?)\"?\)$", "(", text)
    if caught := re.fullmatch(r"catch ([A-Z]\w+)", text):
        return rf"\bcatch\s*\(?\s*(?:\w+: *|final )?{caught[1]}\b"
    if family := re.fullmatch(r"([\w.]+)\*", text):
        return rf"(?<!\w){re.escape(family[1])}"
    text = re.sub(r"^(<\w+)>$", r"\1", text)  # A tag may have attributes.
    text = re.sub(r"^(?:e|ex|err|df|obj)(?=\.\w{8})", "", text)  # A stand-in for any variable.
    pieces = re.findall(r"\w+|\S", text)
    pattern = r"(?<!\w)" if text[0].isascii() and (text[0].isalnum() or text[0] == "_") else ""
    if text.removesuffix("(") in code.BUILTINS | code.MARKERS:
        pattern = r"(?<![\w.])"
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        pattern += "['\"]" if piece in "'\"" else re.escape(piece)
        pattern += r"\s+" if piece[-1].isalnum() and following[:1].isalnum() else r"[ \t]*" if following else ""
    return pattern + (r"(?![A-Za-z0-9_])" if text[-1].isascii() and text[-1].isalnum() else "")


def _holds_only_sometimes(topic: Topic, named: list[Term]) -> bool:
    """Under a condition, for one purpose, without something else, or inside some other code."""
    is_nested = any(term.before in ("in", "inside") or term.after.startswith(("안에", "내부")) for term in named)
    if is_nested and len(topic.terms) + len(topic.leftover()) > 1:
        return True
    purpose = word("for|without|없이").search(topic.prose)
    is_narrowed = purpose is not None and (purpose[0] != "for" or bool(topic.leftover(purpose.end())))
    return (is_narrowed and not topic.is_swap) or (says(topic.prose, CONDITION) and bool(topic.leftover()))


def _constructs(topic: Topic) -> list[Guard]:
    guards = []
    for construct in code.CONSTRUCTS:
        if name := word(construct.names).search(topic.view):
            topic.terms = [term for term in topic.terms if not name.start() <= term.start < name.end()]
            topic.blank(*name.span())
            scope, label = construct.files.split(), topic.words.part(name).text
            guards.append(Guard("content", [construct.pattern], scope=scope, part=construct.part, label=label))
    return guards


def _imported_paths(topic: Topic) -> list[Term]:
    """In "don't import from src/legacy/" the path is what is banned, not where."""
    if not says(topic.prose, IMPORTING):
        return []
    paths = topic.having("path")
    imported = [term for term in paths if term.before in ("from", "import")] if not topic.korean else paths[-1:]
    topic.terms = [term for term in topic.terms if term not in imported]
    return imported


def _is_written(term: Term, topic: Topic) -> bool:
    if len(term.text) == 1 and term.text.isascii():
        return False
    if term.kind == "code" and term.after == "에" and topic.having("code", "setting")[-1] is not term:
        return False  # It says where the next thing is not to go.
    if term.kind == "host":
        return bool(topic.verbs & {"write", "use"}) or not topic.verbs or term.text.endswith("/0")
    if term.kind in ("sql", "setting"):
        return "run" not in topic.verbs
    using = {"use", "write", "import", "commit", "create", *(("read", "access") if term.kind == "code" else ())}
    if topic.verbs and not topic.verbs & using:
        return False  # "Don't change parseConfig" bans no word.
    if term.kind == "name" and (term.before in ("in", "of", "on", "for") or term.after.startswith("에")):
        return term.after == "에서" and "import" in topic.verbs  # Otherwise it says where.
    if topic.is_contrast or code.is_known_library(term.text) or says(topic.prose, "install|설치|깔[지면]"):
        return True
    if term.kind == "code" or term.quoted:
        return bool(topic.verbs) or len(topic.leftover()) <= _MOST_STRAY_WORDS
    if topic.korean:
        return bool(topic.verbs - {"commit", "create"}) or not topic.leftover()
    is_verb = not term.before and term.after not in ("imports", "calls", "or", "")  # After "don't".
    return not is_verb and (bool(topic.verbs - {"commit", "create"}) or len(topic.terms) > 1)


def _guards_of(term: Term, topic: Topic) -> list[Guard]:
    text = term.text
    if term.kind == "path":
        folder = re.escape(text.strip("/*").rpartition("/")[2].partition(".")[0])
        pattern, part = (
            rf"^[ \t]*(?:import|from|use)\b.{{0,200}}\b{folder}\b|\b(?:from|require\()\s*['\"].{{0,200}}\b{folder}\b",
            "imports",
        )
    elif term.quoted and says(topic.prose, _WORD_ITSELF):
        pattern, part = f"(?i){literal_pattern(text)}", "text"
    elif _may_be_a_library(term, topic):
        pattern, part = code.import_pattern(text.removesuffix(".js")), "imports"
        is_plain = term.quoted or term.kind == "code" or not topic.leftover()
        if is_plain and not says(topic.prose, IMPORTING) and "/" not in text:
            called = Guard("content", [_use_of(text)], part="calls", label=text)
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


def _may_be_a_library(term: Term, topic: Topic) -> bool:
    """A plain name may, and so may one like `RxSwift`, unless it is spoken of as code."""
    if term.kind == "name":
        return not says(topic.prose, _HARDCODED)
    is_code = term.text in code.MARKERS or says(topic.prose, r"leave|call\w*|inherit|extend|남기|찍|호출|상속")
    return (
        not is_code
        and re.fullmatch(r"[A-Z]\w*[A-Z][A-Za-z]*(?<!Exception)(?<!Error)", term.text) is not None
        and not term.text.isupper()
    )


def _use_of(name: str) -> str:
    """Where a plain word is banned. One that is capitalised is banned anywhere."""
    said = literal_pattern(name)
    if name[0].isupper():
        return said
    if "-" in name:
        return rf"(?<!-){said}(?=[=:])"  # An attribute or a key.
    called = rf"""(?<!def ){said}(?=!?\(|::| ['"])"""
    qualifying = rf"(?<!\.){said}(?=\.(?!{code.OF_A_LIST})[\w.]+\()"
    return rf"{called}|{qualifying}|@(?:\w+\.)*{said}"


def _part_for(text: str, term: Term, topic: Topic) -> str:
    if not text.isascii():
        return "text"
    in_comments = (
        text in code.MARKERS or re.match(r"#(?!\[)|//|/\*|@ts-|<!--", text) or re.search("disable|ignore|lint", text)
    )
    if in_comments or says(topic.prose, _COMMENTS):
        return "source"
    is_data = term.kind == "host" or re.search(r"['\"/:]|^\w+ \w+$|\w-\w", text) or says(topic.prose, _HARDCODED)
    return "statements" if is_data else "code"


def _with_its_verbs(clause: Clause) -> Words:
    return clause.words + " " + clause.verbs_from


def _message_guards(clause: Clause, text: str) -> list[Guard]:
    banned: list[tuple[str, str]] = []
    if language := _unwanted_language(clause):
        banned.append((language, code.HANGUL if language == "ko" else code.ENGLISH_ONLY))
    if clause.stance == "ban":
        banned += _marks(clause.words.view, code.MARKS) + _marks(clause.words.view, {_ATTRIBUTION: code.ATTRIBUTION})
        banned += _quoted_words(clause.words) or _named_words(clause.words, bool(banned))
    elif says(text, r"(?:start|begin|prefix)\w*|시작|접두") and len(words := _quoted_words(clause.words)) == 1:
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
    if says(text, _COMMENTS) or says(text, CODE):
        part = "comments" if says(text, _COMMENTS) else "source"
        is_clear = unwanted == "ko" and (part == "comments" or says(text, "code|source|코드|소스"))
        return [Guard("content", [code.HANGUL], part=part, label="ko")] if is_clear else []
    rest = Topic(words)
    rest.take("|".join(LANGUAGE_NAMES.values()))
    is_about_answers = "say" in rest.verbs or not (rest.leftover() or rest.terms)
    return [Guard("answer", [unwanted], part="language")] if is_about_answers else []


def _marks(text: str, table: dict[str, str]) -> list[tuple[str, str]]:
    return [(name[0], pattern) for names, pattern in table.items() if (name := word(names).search(text))]


def _quoted_words(said: Words) -> list[tuple[str, str]]:
    quoted = [token.text for token in tokens_of(said) if token.quoted]
    unquoted = re.search(r"\bthe word ([a-z]+)|([가-힣A-Za-z]+?)이?라는 (?:말|단어|표현)", said.view)
    banned = quoted or ([unquoted[1] or unquoted[2]] if unquoted else [])
    return [(it, "(?i)" + literal_pattern(it.rstrip(".!,") or it).replace("['\"]", "['’\"]")) for it in banned]


def _named_words(words: Words, understood: bool) -> list[tuple[str, str]]:
    """In "don't mention Claude or WIP in commit messages", the capitalised words; in Korean, the English ones."""
    rest = word(f"(?!signed)(?:{MESSAGE})|{'|'.join(LANGUAGE_NAMES.values())}|{_ATTRIBUTION}|prs?").sub(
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
        "content": bool(scope) or says(text, f"{CODE}|{_COMMENTS}"),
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
