"""The guards of one banned phrase. Each thing in its list gives some, and every other term must narrow them."""

import re
from dataclasses import replace
from itertools import pairwise

from dangbu.calls.command import Command
from dangbu.calls.runners import command_run_by
from dangbu.guards.guard import CHANGES, Guard
from dangbu.guards.reading import code, files, literals
from dangbu.guards.reading.phrases import Phrase, UnreadError
from dangbu.guards.reading.programs import GIT_SUBCOMMANDS
from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.words import BY_HAND, CLASSES, EXISTING, LIMIT, says

# Of the things that stand together, as in "`git push` with `--force`", the first of these is what is banned.
_WRITTEN = "attribution phrase mark construct code name".split()
_HEADS = ["action", "command", "flag", "tool", *_WRITTEN, *"sql setting host language path files environment".split()]
_ACTS = {
    "change": CHANGES,
    "access": (*CHANGES, "read"),
    "write": ("create", "edit"),
    "use": ("create", "edit"),
    **{act: (act,) for act in ("create", "delete", "read", "commit")},
}
_DATABASE_CLIENTS = "psql|mysql|mariadb|sqlite3|duckdb|sqlcmd|bq|snowsql|clickhouse-client|mongosh|mongo|redis-cli"
_ON_A_BRANCH = r"git (?:push|commit|merge|rebase|reset|branch|checkout|switch)\b"
_SCRIPTS = r"\.sh\b|Dockerfile|Makefile|workflows"


def ban_guards(phrase: Phrase) -> list[Guard]:
    """Raises UnreadError for a term that it cannot account for."""
    things = _without_unknown_items(phrase)
    for term, noun in pairwise(things):
        if term.kind in _WRITTEN and noun.kind == "files" and noun.value and (noun.link, noun.item) == ("", term.item):
            raise UnreadError(f"{term.text} {noun.text}")  # "`down` migrations" are not `down` in migrations.
    if not (objects := _objects_among(things)):
        phrase.accept("", "")
    by_item = {term.item: term for term in sorted(objects, key=lambda it: -_HEADS.index(it.kind))}
    heads, guards = [term for term in objects if by_item[term.item] is term], []
    for head in heads:
        shared = [it for it in things if it not in heads and (it not in objects or it.item == head.item)]
        guards += _guards_of(head, replace(phrase, things=shared))
    return guards


def scope_of(phrase: Phrase) -> list[str]:
    """The files that its terms name. A kind or a pattern that lies in a folder is narrowed to it."""
    named = [term for term in phrase.having("path", "files") if term.value]
    folders = [it.value for it in named if it.link and it.kind == "path" and _is_folder(it.value)]
    globs = [glob for it in named for glob in (literals.globs_of(it.value) if it.kind == "path" else it.value.split())]
    if len(named) < 2 or len({term.item for term in named}) > 1:
        return globs
    names = [glob for glob in globs if glob not in folders]
    if folders and all(f"{it.rstrip('/*').rpartition('/')[2]}/" in names for it in folders):
        return folders  # "The migrations in db/migrations/" are all that is there.
    if not folders or any("/" in name for name in names):
        raise UnreadError(phrase.text)
    return [f"{folder.rstrip('/*')}/**/{name}" for folder in folders for name in names]


def is_runner(term: Term) -> bool:
    """As `uv run` and `bundle exec` are."""
    inner = command_run_by(Command([*term.value.split(), "it"])) if term.kind == "command" else None
    return inner is not None and inner.name == "it"


def patterns_of(term: Term) -> list[str]:
    if term.kind == "action":
        return term.value.split("; ")
    if re.fullmatch(r"(?!(?:ts-)?node |python|p?npx )\S+ (?:<.*>|\[.*\])|.* && .*", term.value):
        return []  # A placeholder may stand for a subcommand, and a chain is no one command.
    if re.fullmatch(r"\w+:[\w:]+", term.value):
        return [f"* {term.value}"]  # A task, such as `db:seed`.
    is_a_git_subcommand = term.value.split()[0] in GIT_SUBCOMMANDS and term.value not in ("add", "clean")
    return [literals.pattern_of("git " * is_a_git_subcommand + term.value)]


def flag_of(term: Term) -> str:
    return "=".join(term.value.split()[:2]) if " -" not in term.value else term.value.split()[0]


def _without_unknown_items(phrase: Phrase) -> list[Term]:
    """In "no `eval` or clever tricks", and in "not in commits or issues", one more item narrows nothing."""
    things = phrase.things
    for link in ("", "in"):
        listed = [term for term in things if term.link == link]
        unknown = {term.item for term in listed if term.kind == "word"}
        unknown -= {it.item for it in listed if it.quote or it.kind == "action" or says(it.text, LIMIT)}
        if not link and not phrase.verbs and any(term.item in unknown for term in listed[:1]):
            continue  # The first may be a verb that is not known.
        # Nor may a subject go, or a place that the other items describe: "in slow or flaky tests".
        unknown -= {it.item for it in listed if it.kind != "word" and (link or it.item == listed[0].item)}
        if any(term.item not in unknown for term in listed):
            things = [term for term in things if term.link != link or term.item not in unknown]
    return things


def _objects_among(things: list[Term]) -> list[Term]:
    named = [term for term in things if term.kind in _HEADS]
    objects = [term for term in named if not term.link]
    if any(term.kind == "flag" for term in objects):  # "No -f on `git push`" is about the command.
        return [term for term in named if term.kind in ("action", "command")] or objects
    if any(term.kind not in ("path", "files") for term in objects):
        return [term for term in objects if term.kind != "files"]  # "Entity는 X, Y 금지" says where.
    return objects or [term for term in named if term.link != "without"][-1:]


def _guards_of(head: Term, rest: Phrase) -> list[Guard]:
    if head.kind in _WRITTEN and not rest.having("path", "files", "speech", "action"):
        rest.things += rest.around
    in_speech = "say" in rest.verbs or any(it.value != "comments" for it in rest.having("speech"))
    is_run = "run" in rest.verbs or "connect" in rest.verbs
    if head.kind == "tool":
        rest.accept("use run create", "")
        return [Guard("tool", head.value.split())]
    if in_speech or head.kind in ("attribution", "phrase", "mark", "language"):
        return _speech(head, rest)
    if head.kind in ("path", "files") and "import" not in rest.verbs:
        return _paths(replace(rest, things=[head, *rest.things]))
    if head.kind == "command" and rest.having("path", "files") and not is_run:
        return _content(head, rest) if re.search(_SCRIPTS, " ".join(scope_of(rest))) else _commands(head, rest)
    if head.kind in ("action", "command", "flag", "environment") or is_run:
        return _commands(head, rest)
    is_given = head.kind == "sql" or (head.kind == "setting" and head.value[0].isupper())
    return _content(head, rest) + (_commands(head, rest) if is_given and not rest.things else [])


# What is run.


def _commands(head: Term, rest: Phrase) -> list[Guard]:
    verbs = "run use write" if head.kind in ("flag", "sql", "setting") or rest.having("flag") else "run use"
    verbs += " connect access" if head.kind in ("environment", "host", "command") else ""
    rest.accept(verbs, "action command flag branch environment host setting path")
    guard = Guard("command", _unnarrowed(head, rest))
    for term in rest.having("action", "command", "path"):
        if term.kind == "path" and term.link == "in" and _is_folder(term.value):
            guard.within.append(term.value)
        elif term.link == "without" and is_runner(term):
            guard.unless.append(term.value)
        else:
            guard.patterns = _by_means_of(guard.patterns, term)
    if marks := _marks(rest):
        named = [pattern for pattern in guard.patterns if set(marks) <= set(pattern.split())]
        guard.patterns = named or [" ".join([pattern, *marks]) for pattern in guard.patterns]
    if rest.having("branch"):
        guard.patterns = [it for it in guard.patterns if re.match(_ON_A_BRANCH, it)] or _refuse(rest.text)
    return [guard]


def _marks(rest: Phrase) -> list[str]:
    """The terms that flags, places and branches add to a pattern. Several of one kind are alternatives."""
    places = rest.having("environment", "host", "setting")
    if any(term.link == "without" for term in (*places, *rest.having("branch"))):
        raise UnreadError(rest.text)
    choices = {
        "": [flag_of(term) for term in rest.having("flag") if term.link != "without"],
        "~": list(map(_mention, places)),
        "@": [term.value for term in rest.having("branch")],
    }
    missing = [f"!{flag_of(term)}" for term in rest.having("flag") if term.link == "without"]
    return missing + [mark + "|".join(named) for mark, named in choices.items() if named]


def _unnarrowed(head: Term, rest: Phrase) -> list[str]:
    if head.kind in ("action", "command", "name"):
        pushed = r"^(git push(?: -\S+)*) origin (\S+)$"
        return [re.sub(pushed, r"\1 @\2", pattern) for pattern in patterns_of(head)]
    if head.kind == "flag":
        return [f"* {flag_of(head)}"]
    if head.kind == "environment" and rest.verbs:
        return [f"{_DATABASE_CLIENTS}|pg_dump|mysqldump|ssh|kubectl|helm|curl ~{head.value}"]
    if head.kind in ("sql", "setting", "host") and "*" not in head.value:
        return [f"{_DATABASE_CLIENTS if head.value.isalpha() else '*'} ~{_mention(head)}"]
    return [] if head.kind == "sql" else _refuse(head.text)


def _by_means_of(patterns: list[str], program: Term) -> list[str]:
    """ "Don't install packages with pip": those of an action's commands that this program runs."""
    split = (pattern.partition(" ") for pattern in patterns)
    chosen = [f"{program.value} {rest}" for first, _, rest in split if rest and program.value in first.split("|")]
    chosen = patterns_of(program) if program.kind == "command" and " " in program.value and program.link else chosen
    return chosen if chosen and program.link != "without" else _refuse(program.text)


def _mention(term: Term) -> str:
    return re.sub(r"\s+", "-", term.value.rpartition("://")[2].replace(" = ", "="))


def _refuse(said: str) -> list[str]:
    raise UnreadError(said)


# What is done to files.


def _paths(phrase: Phrase) -> list[Guard]:
    phrase.accept(" ".join(_ACTS), "path files")
    if any(term.link in ("with", "without", "when") for term in phrase.things):
        raise UnreadError(phrase.text)
    globs = scope_of(phrase)
    is_literal = bool(phrase.having("path")) or (
        says(phrase.text, CLASSES["files"]) and all(it[:2] == "*." for it in globs)
    )
    has_no_act = phrase.verbs <= {"use"} and (not is_literal or all(term.link for term in phrase.things))
    adds_something = says(phrase.text, "add|put|추가|넣") and not all(map(_is_folder, globs))  # Some other sentence's.
    if (
        has_no_act
        or (adds_something and all(term.link for term in phrase.things))
        or any(glob in files.LAYERS.values() for glob in globs)
    ):
        raise UnreadError(phrase.text)  # "No migrations" and "not in src/" name no act, and "services" no sure place.
    verbs = phrase.verbs or {"change"}
    acts = [act for verb, its in _ACTS.items() if verb in verbs for act in its]
    if verbs == {"write"} and all(glob.startswith("*.") for glob in globs) and globs:
        acts = ["create"]  # "Don't add markdown files."
    if says(phrase.text, EXISTING) and "edit" in acts:
        acts = [act for act in acts if act != "create"]
    if says(phrase.text, BY_HAND) and "delete" not in verbs:
        acts = [act for act in acts if act != "delete"]  # It may be deleted to have it made again.
    templates = files.ENV_TEMPLATES if ".env.*" in globs or ".env*" in globs else []
    return [Guard("path", globs or ["**"], scope=acts, unless=templates)]


def _is_folder(glob: str) -> bool:
    return glob.rstrip("*").endswith("/") or "." not in glob.rpartition("/")[2].lstrip(".")


# What is written.


def _content(head: Term, rest: Phrase) -> list[Guard]:
    is_env = head.value.startswith(("process.env", "os.environ"))
    rest.accept("use write import" + " read access" * is_env, "path files untested speech environment")
    is_staged = any(not term.value.startswith("prod") for term in rest.having("environment"))
    if is_staged or (len(head.value) < 2 and head.kind != "construct"):
        raise UnreadError(head.text)
    if any(term.link in ("with", "without", "when", "from") for term in rest.things) or head.link in ("in", "with"):
        raise UnreadError(rest.text)
    guards, scope = _written(head, rest), scope_of(rest)
    for guard in guards:
        guard.scope = scope or guard.scope
        guard.unless = files.TESTS.split() if rest.having("untested", "environment") else []
    if head.kind == "name" and not rest.things and guards[0].part == "imports" and "import" not in rest.text:
        guards.append(Guard("command", literals.library_commands(head.value), label=head.value))
    return guards


def _written(head: Term, rest: Phrase) -> list[Guard]:
    text = re.sub(r"^from \S+ (?=import \*)", "", head.value)
    if head.kind == "construct":
        it = code.CONSTRUCTS[int(text)]
        return [Guard("content", [it.pattern], scope=it.files.split(), part=it.part, label=head.text)]
    if keyword := code.KEYWORDS.get(text.removesuffix("()")):
        return [Guard("content", [keyword], part="code", label=text)]
    in_comments = rest.having("speech") or re.search(r"^(?:#(?!\[)|//|/\*|@ts-|<!--)|disable|ignore|lint", text)
    if in_comments or text in code.MARKERS:
        return [Guard("content", [literals.literal_pattern(text)], part="source", label=text)]
    if "import" in rest.verbs and (rest.having("path", "files") or head.kind == "path" or "/" in text.lstrip("@")[:4]):
        # One of the project's own modules, which is imported by any path that ends in it.
        module = re.escape(text.strip("/*").removeprefix("src/")).replace("/", "[./]")
        pattern = rf"(?i)^[ \t]*(?:import|from|use|using|\}} from)\b.{{0,200}}(?<![\w-]){module}(?![\w-])"
        return [Guard("content", [pattern], part="imports", label=text)]
    if head.kind == "name" or "import" in rest.verbs:
        guards = [Guard("content", [literals.import_pattern(text)], part="imports", label=text)]
        is_called = head.kind == "name" and "/" not in text and not says(rest.text, r"import\w*|임포트")
        return guards + (
            [Guard("content", [literals.use_pattern(text)], part="calls", label=text)] if is_called else []
        )
    is_data = head.kind in ("host", "sql", "command") or re.search(r"['\"/:]|^\w+ \w+$|\w-\w|[가-힣]", text)
    pattern = "(?i)" * (head.kind == "sql") + literals.literal_pattern(text)
    return [Guard("content", [pattern], part="statements" if is_data else "code", label=text)]


def _speech(head: Term, rest: Phrase) -> list[Guard]:
    """The agent's own words, in an answer, a commit message or a file."""
    committing = [term for term in rest.having("action") if term.value == "git commit"]
    rest = replace(rest, things=[term for term in rest.things if term not in committing])
    rest.accept("use write say", "speech path files")
    places = {term.value for term in rest.having("speech")} | ({"message"} if committing else set())
    places |= ({"files"} if rest.having("path", "files") else set()) | ({"answer"} if "say" in rest.verbs else set())
    places = places or _usual_places(head, rest)
    if head.kind == "language":
        return language_guards(head.value, places, wanted=False)
    if head.kind in ("action", "path", "files", "environment"):
        raise UnreadError(head.text)
    pattern = head.value if head.kind in ("mark", "attribution") else _wording(head.text)
    part = "text" if "files" in places else "comments"
    guards = {
        "files comments": Guard("content", [pattern], scope=scope_of(rest), part=part, label=head.text),
        "message pr": Guard("message", [pattern], part="" if "pr" in places else "commit", label=head.text),
        "answer": Guard("answer", [pattern], label=head.text),
    }
    return [guard for meant, guard in guards.items() if places.intersection(meant.split())]


def _usual_places(head: Term, rest: Phrase) -> set[str]:
    if head.kind == "attribution" or re.fullmatch(code.TRAILER, head.text):
        return {"message"}
    if head.kind == "phrase" and not says(rest.text, CLASSES["phrase"]):
        raise UnreadError(head.text)
    return {"answer", "files", "message"} if head.value in (code.EMOJI, "—") else {"answer"}


def language_guards(language: str, places: set[str], *, wanted: bool) -> list[Guard]:
    unwanted = {"ko": "en", "en": "ko"}[language] if wanted else language
    pattern = code.HANGUL if unwanted == "ko" else code.ENGLISH_ONLY
    guards = {
        "answer": Guard("answer", [language], part="only" if wanted else "language"),
        "message": Guard("message", [pattern], part="commit", label=unwanted),
        # English in a comment may be a name or a directive, so only Korean is ever stopped there.
        **({"comments": Guard("content", [pattern], part="comments", label="ko")} if unwanted == "ko" else {}),
    }
    return [guard for place, guard in guards.items() if place in places]


def _wording(text: str) -> str:
    """A Korean verb in its dictionary form stands for its conjugations."""
    if verb := re.fullmatch(r"([가-힣]+?)(하)?(?<!니)다", text):
        return rf"(?<![가-힣]){verb[1]}{'[하해했합한할함]' if verb[2] else '[았었아어고는을은습지기으다겠]'}"
    return "(?i)" + literals.literal_pattern(text.rstrip(".!,") or text).replace("['\"]", "['’\"]") + r"(?!\.md)"
