"""The part that each word of a clause plays: a verb, a link, a thing that is named, or a word that is not known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dangbu.calls.command import program_name
from dangbu.guards.reading import code, files, programs, words
from dangbu.guards.reading.programs import ALSO_WORDS, GIT_SUBCOMMANDS, PROGRAMS, SUBCOMMANDS
from dangbu.guards.reading.words import says, word
from dangbu.language.grammar import MASK, QUOTES, Words

_TOKEN = re.compile(rf"{MASK}+|[,·]|(?<![!-~])/(?![!-~])|(?<= )\.(?!\S)|[!-+\--~]*[!#-+\-/-9<->@-~]|[^\0-\x7f·{MASK}]+")
_ARGUMENTS = SUBCOMMANDS | GIT_SUBCOMMANDS | programs.LOOKING | code.SQL
_PAIR = r"(?a)(?<![\w./-])[A-Za-z-]+(?:/[A-Za-z-]+)+(?![\w./])"
_NOUN = r"(?:[가-힣]+(?<![을를은는에서]) ){0,2}(?:[가-힣]+?(?=[을를은는] )|파일|정보|명령어?)"
_AND_THE_LIKE = rf"(?<={MASK}) ?(?:등의?|같은) {_NOUN}"  # "`a` 등 민감한 파일을"
# An action is known by its verb and its object, so each verb of "add or upgrade packages" is given the object.
_SHARED_OBJECT = r"(?i)\b(add|install|create)(?:,? or|,) (?=(?:\w+e,? (?:or )?){1,2}(dependencies|packages|branches)\b)"
_SHARED_OBJECT_FIRST = r"(패키지|의존성|라이브러리|브랜치)[을를]? ([가-힣]{2})(?: 또는 | 및 |하거나 |[/·])"

# Kind, names and value. Where several fit, the longest counts, and then the first.
_VOCABULARY = [
    *(("action", action.names, action.commands) for action in programs.ACTIONS),
    *(("construct", construct.names, str(at)) for at, construct in enumerate(code.CONSTRUCTS)),
    *(("mark", names, pattern) for names, pattern in code.MARKS.items()),
    ("attribution", code.ATTRIBUTION_NAMES, code.ATTRIBUTION),
    *(("language", names, language) for language, names in code.LANGUAGE_NAMES.items()),
    *(("speech", names, place) for place, names in words.SPEECH.items()),
    *(("tool", names, tools) for names, tools in programs.TOOLS.items()),
    *(("environment", names, spelled) for names, spelled in programs.ENVIRONMENTS.items()),
    *(("branch", names, branch) for names, branch in words.BRANCHES.items()),
    *(("command", name, program) for name, program in programs.IN_HANGUL.items()),
    *(("verb", names, verb) for verb, names in words.VERBS.items()),
    *(("link", names, link) for link, names in words.LINKS.items()),
    ("joint", words.JOINT, ""),
    ("examples", words.EXAMPLES, ""),
    ("project", words.PROJECT, ""),
    ("untested", files.NOT_TESTS, ""),
    *(("files", names, globs) for names, globs in (files.KINDS | files.LANGUAGES | files.LAYERS).items()),
    *(("class", names, kind) for kind, names in words.CLASSES.items()),
]


@dataclass(slots=True)
class Term:
    kind: str
    value: str
    text: str  # As it was said.
    link: str = ""
    quote: str = ""  # The mark that it stood in.
    item: int = 0  # Its place in the list that the verb governs.


def terms_in(said: Words) -> list[Term]:
    """Without the words that add nothing. A `literal` is one whose kind only the verb can tell."""
    said = without_jobs(said, said.text).sub(words.PERMISSION, " ").sub(_AND_THE_LIKE, "")
    said = said.sub(_PAIR, _unpaired).sub(_SHARED_OBJECT, r"\1 \2, ").sub(_SHARED_OBJECT_FIRST, r"\1 \2, \1 ")
    return _joined(list(_scan(said)))


def without_jobs(said: Words, named: str) -> Words:
    """Less a purpose which is all that something in `named` is for."""
    jobs = "|".join(job for names, job in programs.JOBS.items() if re.search(rf"(?ai)\b(?:{names})\b", named))
    return said.sub(word(jobs), " ") if jobs else said


def _unpaired(pair: re.Match[str]) -> str:
    """`npm/yarn` and `delete/rename` are lists, not paths."""
    known = "|".join([*PROGRAMS, *ALSO_WORDS, *SUBCOMMANDS, *GIT_SUBCOMMANDS, *words.BRANCHES, *words.VERBS.values()])
    is_a_list = pair[0].istitle() or all(says(name, known) for name in pair[0].split("/"))
    return pair[0].replace("/", ", ") if is_a_list else pair[0]


def _scan(said: Words) -> Iterator[Term]:
    at, last = 0, Term("", "", "")
    while token := _TOKEN.search(said.view, at):
        if token[0][0] == MASK:
            shown = said.part(token).text
            text = (shown[1:-1] if shown[0] in QUOTES else shown).strip()
            term, at = Term("literal" if text else "neutral", text, text, quote=shown[0]), token.end()
        else:
            is_run = last.kind == "verb" and last.value in ("run", "use")
            readings = [*_bare_command(said, token, is_run=is_run), *_known(said, token.start())]
            term = max(readings, key=lambda it: len(it.text), default=None) or _plain_word(said, token)
            at = token.start() + len(term.text)
        if term.kind != "neutral":
            yield (last := term)


def _plain_word(said: Words, token: re.Match[str]) -> Term:
    if neutral := word(rf"{words.NEUTRAL}|\.").match(said.view, token.start()):
        return Term("neutral", "", neutral[0])
    is_plain = not token[0].isascii() or re.fullmatch(r"[A-Za-z][a-z'-]*|[A-Z]+s?|[\d%]+|\w+[Cc]ase", token[0])
    is_a_directive = re.search("-(?:disable|ignore)", token[0])
    return Term("word" if is_plain and not is_a_directive else "literal", token[0], token[0])


def _known(said: Words, start: int) -> Iterator[Term]:
    for kind, names, value in _VOCABULARY:
        if found := word(names).match(said.view, start):
            between = " ".join(filter(None, found.groups())).split()  # As "slow" is in "run the slow tests".
            if all(word(f"{words.NEUTRAL}|into").match(it) or it in re.split(r"\W", value) for it in between):
                yield Term(kind, value, said.text[start : found.end()])
    after = said.view[start:].split()[:2]
    if after[0] == "any" and (len(after) == 1 or not after[1].isascii() or says(after[1], "types?|in|or")):
        yield Term("literal", "any", "any ")  # The type, where it describes no other word.


def _bare_command(said: Words, first: re.Match[str], *, is_run: bool) -> Iterator[Term]:
    """A command without quotes: a program, and what can only be its arguments."""
    parts, end = [first[0]], first.end()
    while (following := _TOKEN.match(said.view, end + 1)) and said.view[end] == " " and following[0].isascii():
        if not _is_argument(following[0], parts, korean=said.is_korean):
            break
        parts, end = [*parts, following[0]], following.end()
    name, text = programs.OTHER_NAMES.get(first[0].lower(), program_name(first[0])), said.text[first.start() : end]
    has_flag, has_subcommand = "".join(parts[1:2]).startswith("-"), not SUBCOMMANDS.isdisjoint(parts[1:3])
    could_be_one = re.fullmatch(r"[a-z.][\w./-]*", first[0]) and PROGRAMS.isdisjoint(parts)
    is_unlisted = could_be_one and ("-" in first[0] or not is_prose(first[0]))
    if statement := re.match(r"(?:DROP|DELETE|ALTER|TRUNCATE)(?: [A-Z]+\b)+", said.view[first.start() :]):
        yield Term("sql", statement[0], statement[0])
    elif (
        (name in PROGRAMS and first[0][-1].isalnum())
        or (name in ALSO_WORDS and (has_flag or has_subcommand or (said.is_korean and parts[1:])))
        or (name in GIT_SUBCOMMANDS and has_flag)
        or (name in ALSO_WORDS - code.KEYWORDS.keys() and is_run)
        or (is_unlisted and (has_flag or (has_subcommand and (is_run or said.is_korean or "-" in first[0]))))
    ):
        yield Term("command", text, text)


def _is_argument(text: str, parts: list[str], *, korean: bool) -> bool:
    if text in (",", "/") or (text == "import" and parts[0] not in PROGRAMS):
        return False
    if korean or text.lower() in _ARGUMENTS or not re.fullmatch(r"[A-Za-z][A-Za-z']*", text):
        return True
    expects_one = parts[-1] not in SUBCOMMANDS - {"run", "mod"} and not re.match(r"--(?:no-|force)", parts[-1])
    return expects_one and not is_prose(text)


def is_prose(text: str) -> bool:
    known = (names for kind, names, _ in _VOCABULARY if kind not in ("action", "environment", "files"))
    return any(word(names).fullmatch(text) for names in (*known, words.NEUTRAL, words.LIMIT, words.ORDINARY))


def _joined(terms: list[Term]) -> list[Term]:
    """Terms whose meaning hangs on their neighbour are given it."""
    done: list[Term] = []
    while terms:
        term, last = terms.pop(0), done[-1] if done else Term("", "", "")
        command = done[-2] if last.kind == "joint" and done[1:] and done[-2].kind in ("command", "literal") else None
        if (term.kind, term.value) == ("class", "code"):
            # Beside a thing it only tells its kind. Alone it is a place or a subject: "no `x` in hooks".
            is_alone = all(it.kind in ("", "verb", "link", "joint") for it in [last, *terms[:1]])
            done += [replace(term, kind="word", value=term.text)] if is_alone else []
        elif term.kind == "class":
            done += _classified(last, term)
        elif last.kind == "class":
            done[-1] = Term("phrase", term.text, term.text)  # "the word simply"
        elif command and term.kind != "action" and term.text in SUBCOMMANDS and _ends_item(next(iter(terms), None)):
            # "terraform apply or destroy"
            leading = [it for it in command.value.split() if not it.startswith("-")][:-1]
            done.append(Term("command", " ".join([*leading, term.text]), term.text) if leading else term)
        elif term.kind == "examples" and terms and done:
            _take_examples(done, terms)
        else:
            done.append(term)
    return [term for term in done if term.kind != "class"]


def _take_examples(done: list[Term], coming: list[Term]) -> None:
    """Examples say what unknown words meant. After known ones they add nothing, as a lint rule's name does not."""
    is_a_place = any(term.kind == "link" for term in done[-2:-1])
    if done[-1].kind == "word" or (done[-1].kind == "files" and not is_a_place):
        first = coming[0].text
        are_words = re.fullmatch(r"[a-z][a-z -]*", first) and first.split()[0] not in PROGRAMS  # "like `fix stuff`"
        while not are_words and done and done[-1].kind in ("word", "files") and not says(done[-1].text, words.LIMIT):
            done.pop()
    elif done[-1].kind == "action":
        done.append(Term("joint", "", ","))
    else:
        while coming and coming[0].kind in ("literal", "joint"):
            coming.pop(0)


def _ends_item(following: Term | None) -> bool:
    return following is None or following.kind in ("joint", "link") or not following.text.isascii()


def _classified(last: Term, noun: Term) -> list[Term]:
    """What is left of a noun such as "folder", once it has told the kind of the term before it."""
    is_name = last.kind == "literal" or (last.kind == "word" and last.text.isascii())
    is_name = is_name or (last.kind == "environment" and noun.value in ("branch", "path") and last.text.isascii())
    if noun.value == "phrase":
        if last.kind == "literal" or (last.kind == "word" and "라는" in noun.text):
            last.kind = "phrase"
        return [] if last.kind == "phrase" else [replace(noun, kind="word") if last.kind == "word" else noun]
    is_name = is_name and (last.kind != "word" or not noun.text.endswith("s"))  # Not "feature branches".
    if noun.value != "files" and is_name and not says(last.text, words.LIMIT) and last.text not in code.KEYWORDS:
        last.kind, last.value = noun.value, last.text
    elif noun.value == "files" and (globs := language_globs(last) or (last.text in files.ENDINGS and f"*.{last.text}")):
        last.kind, last.value = "files", globs
    elif noun.value == "files" and is_name and last.kind == "literal" and not says(noun.text, "code|코드"):
        last.kind = "path"
    elif last.kind not in ("files", "path", "branch", "literal", "untested"):
        return [Term("files", "", noun.text) if noun.value == "files" else Term("word", noun.text, noun.text)]
    return []


def language_globs(term: Term) -> str:
    return next((globs for names, globs in files.LANGUAGES.items() if word(names).fullmatch(term.text)), "")
