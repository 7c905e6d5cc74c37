"""The files that a clause names, and what it says must not be done to them."""

import re

from dangbu.guards.globs import OUTSIDE
from dangbu.guards.guard import Guard
from dangbu.guards.reading import files
from dangbu.guards.reading.programs import THINGS
from dangbu.guards.reading.terms import Term
from dangbu.guards.reading.topic import Topic
from dangbu.guards.reading.words import CONDITION, EXISTING, says
from dangbu.language.grammar import Words

CHANGES = ("create", "edit", "delete")
_ACTS = {
    "change": CHANGES,
    "create": ("create",),
    "delete": ("delete",),
    "read": ("read",),
    "access": (*CHANGES, "read"),
    "commit": ("commit",),
}
_WITHIN = ("in", "inside", "under", "within", "into", "to", "from", "of")
_KOREAN_OBJECT = r"(?: ?(?:파일|폴더|밑|아래|안|쪽|에 있는|원본)\S*?)* ?[은는을를건](?<!에는) | 같은 "
_KOREAN_NARROWING = re.compile(r"[을를만게로은는]$|[지면나]$(?<!하지)(?<!하면)")  # Which part, how, or an unknown verb.
_ROOT = r"(?:(?:repo(?:sitory)?|project) )?root|top[ -]level|루트|최상위"


def path_guards(topic: Topic, excepted: Words) -> list[Guard]:
    acts = _acts(topic) or (list(CHANGES) if excepted and not topic.verbs else [])
    paths = topic.having("path")
    is_partial = _names_only_a_part(topic, paths)
    if topic.take(EXISTING) and "edit" in acts:
        acts.remove("create") if "create" in acts else None
    globs, unless = globs_of(topic), globs_of(Topic(excepted, "edit"))
    if not any("/" in glob for glob in globs) and topic.take(_ROOT) and (globs or acts == ["create"]):
        globs, unless = globs or ["**"], [*unless, "./*/*"]
    if not globs and excepted and "commit" not in acts:
        globs = ["**"] if unless else [OUTSIDE] if says(excepted.view, files.PROJECT) else []
    if not (globs and acts) or is_partial or (topic.leftover() and (not paths or says(topic.prose, CONDITION))):
        return []
    if topic.having("command") and not any("/" in path.text or "." in path.text for path in paths):
        return []
    if (not paths and topic.having("name")) or (not topic.verbs and topic.leftover()):
        return []
    templates = files.ENV_TEMPLATES if any(".env" in glob for glob in globs) else []
    named_templates = any(glob.endswith(template[1:]) for glob in globs for template in templates)
    return [Guard("path", globs, scope=acts, unless=[*unless, *([] if named_templates else templates)])]


def globs_of(topic: Topic) -> list[str]:
    """Paths as written, else kinds of file. A kind or a pattern that is said to lie in a folder is narrowed to it."""
    paths = topic.having("path")
    folders = [term for term in paths if _is_place(term)]
    written = [glob for term in paths if term not in folders for glob in glob_of(term.text)]
    places = [glob for term in folders for glob in glob_of(term.text)]
    languages = [glob for globs in _languages(topic) for glob in globs.split()]
    kinds = [glob for globs in topic.take_meanings(files.KINDS) for glob in globs.split()]
    if not paths:
        named = [f"{folder}*/" for korean, folder in THINGS.items() if topic.take(f"{korean} ?(?:폴더|디렉[터토]리)")]
        return named + (kinds if kinds and not languages else languages)
    names = [glob for glob in written if "/" not in glob] + (languages if not written else [])
    if (
        places
        and names
        and not re.search(r"\b(?:or|and) (?:any|every)|[랑과와나] \S+ ?(?:안|아래|밑|폴더)", topic.view)
    ):
        return [f"{place.rstrip('/*')}/**/{name}" for place in places for name in names]
    return places + written + (kinds if says(topic.view, "or|and|이?나 |이?랑 |[와과] ") and not places else [])


def glob_of(path: str) -> list[str]:
    path = path.replace("\\", "/").replace("$HOME", "~")
    if path == ".env":
        return files.ENV_FILES
    if braces := re.fullmatch(r"(.*)\{(.+)\}(.*)", path):
        return [braces[1] + choice + braces[3] for choice in braces[2].split(",")]
    if re.fullmatch(r"_(?:test|spec|pb2|gen)\.\w+", path):
        return [f"*{path}"]
    is_ending = path.startswith(".") and all(part in files.ENDINGS or len(part) < 4 for part in path[1:].split("."))
    return [f"*{path}"] if is_ending and path.rpartition(".")[2] in files.ENDINGS else [path]


def _languages(topic: Topic) -> list[str]:
    """A language may have been taken for a program or a name: "in Python files"."""
    for term in topic.having("command", "name"):
        if (not term.quoted and any(re.fullmatch(names, term.text, re.IGNORECASE) for names in files.LANGUAGES)) or (
            term.is_bare_program and re.match("files?$|code$|파일|코드|scripts?$|스크립트", term.after)
        ):
            topic.terms.remove(term)
            topic.prose = topic.prose[: term.start] + topic.view[term.start : term.end] + topic.prose[term.end :]
    return topic.take_meanings(files.LANGUAGES)


def _is_place(term: Term) -> bool:
    is_folder = term.text.rstrip("*").endswith("/") or "." not in term.text.rpartition("/")[2].lstrip(".")
    is_around = term.before in _WITHIN or re.match(r"안|아래|밑|하위|내|의|에|폴더|디렉", term.after)
    return is_folder and bool(is_around) and term.text.lower() not in files.NAMES


def _acts(topic: Topic) -> list[str]:
    acts = [act for verb, its in _ACTS.items() if verb in topic.verbs for act in its]
    if topic.verbs <= {"write", "commit"} and says(topic.view, "git|commits|커밋"):
        return ["commit"]
    if "write" in topic.verbs and "commit" not in acts:
        names_a_file = any(
            "." in term.text.rpartition("/")[2] and "*" not in term.text for term in topic.having("path")
        )
        rewrites = says(topic.prose, r"writ\w+|sav\w+|작성|저장") and not says(
            topic.view, "|".join(files.KINDS | files.LANGUAGES)
        )
        acts += ["create", "edit"] if (names_a_file or rewrites) and "create" not in acts else ["create"]
    if not acts and "run" not in topic.verbs and "import" not in topic.verbs and topic.having("path"):
        acts += ["create", "edit"] if "use" in topic.verbs else CHANGES
    return list(dict.fromkeys(acts))


def _names_only_a_part(topic: Topic, paths: list[Term]) -> bool:
    """ "The version in pyproject.toml" is not the file, and other changes to the file must pass."""
    if not paths or topic.verbs in ({"read"}, {"access"}):
        return False
    rest = Topic(topic.words)
    rest.take(EXISTING)
    globs_of(rest)
    start, end = paths[0].start, paths[-1].end
    if topic.korean:
        unknown = rest.leftover(end)
        is_object = re.match(_KOREAN_OBJECT, rest.prose[end:]) and not any(map(_KOREAN_NARROWING.search, unknown))
        return says(rest.prose[end:], files.PARTS) or (bool(unknown) and not is_object)
    follower = rest.leftover(end, end + len(paths[-1].after) + 1) if paths[-1].after else []
    ahead = rest.leftover(0, start) or says(rest.prose[:start], files.PARTS)
    return bool(follower) or (paths[0].before in _WITHIN and bool(ahead))
