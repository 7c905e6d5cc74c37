"""The commands that a clause names: literally, by an everyday name, or by a program and what is done with it."""

import re

from dangbu.guards.reading.actions import actions_in, unless_narrowed
from dangbu.guards.reading.branches import branches_in, on_branches
from dangbu.guards.reading.patterns import pattern_of
from dangbu.guards.reading.terms import KOREAN_TOWARDS, TOWARDS, Term
from dangbu.guards.reading.topic import Topic
from dangbu.guards.words.files import LANGUAGES
from dangbu.guards.words.grammar import (
    ABOUT_A_COMMAND,
    CODE,
    CONDITION,
    KEEPING_OFF,
    SEQUENCE,
    says,
    word,
)
from dangbu.guards.words.programs import ALSO_WORDS, ENVIRONMENTS, OPERATIONS, PROGRAMS, THINGS

_DATABASE_CLIENTS = "psql|mysql|mariadb|sqlite3|duckdb|sqlcmd|bq|snowsql|clickhouse-client|mongosh|mongo|redis-cli"
_REMOTE_TOOLS = f"{_DATABASE_CLIENTS}|pg_dump|mysqldump|ssh|kubectl|helm|curl"
_TASK_RUNNERS = "npm|pnpm|yarn|bun|make|just|gradle|mvn|rake|rails|mix|artisan"
_UNQUALIFIED = r"blanket|without (?:naming|arg\w+|a name)(?: \w+)*|인자 ?없이|전체로|통째로"


def command_patterns(topic: Topic, loosely: bool = False) -> list[str]:
    """Nothing where the clause is narrowed in a way that a command line cannot show, unless it is read `loosely`."""
    commands = [term for term in topic.having("command") if not _is_scenery(term, topic)]
    exact = [pattern_of(term.text) for term in commands if not term.is_bare_program]
    programs = [pattern_of(term.text) for term in commands if term.is_bare_program]
    exact = [f"{pattern} $" for pattern in exact] if exact and topic.take(_UNQUALIFIED) else exact
    branches = branches_in(topic)
    named, everyday = actions_in(topic, programs) if not (exact and _has_instrument(topic)) else ([], [])
    narrowing = _narrowing(topic, bool(exact or programs or named or everyday))
    if loosely:
        patterns = exact + named + everyday or programs or _any_program(topic, narrowing)
    elif exact:
        patterns = [*exact, *_under_any_program(exact), *named, *([] if named else _listed(commands, topic))]
    elif named or (everyday and not (topic.having("flag") and topic.leftover())):
        patterns = named + unless_narrowed(everyday, topic)
    elif programs and topic.is_swap:
        patterns = programs
    else:
        patterns = _with_operation(programs, topic) if programs else _any_program(topic, narrowing)
        patterns += [_as_a_task(name) for name in programs if name in patterns and _is_unlisted(name)]
    is_conditional = says(topic.prose, CONDITION) and topic.leftover() and not topic.is_swap
    if not loosely and (is_conditional or says(topic.view, SEQUENCE)):
        return []
    return [on_branches(f"{pattern} {narrowing}".strip(), branches) for pattern in patterns]


def is_only_spoken_of(topic: Topic) -> bool:
    """The clause's own verb, which comes first in English and last in Korean, is not one of running."""
    if not topic.terms or _has_instrument(topic) or not (topic.having("command", "flag") or topic.korean):
        return False
    if topic.korean:
        rest = topic.view[topic.terms[-1].end :]
        return says(rest, ABOUT_A_COMMAND) and "use" not in topic.verbs and "으로 " not in rest
    verb = word(ABOUT_A_COMMAND).match(topic.view.strip())
    return verb is not None and verb.end() <= topic.terms[0].start


def _under_any_program(patterns: list[str]) -> list[str]:
    """People leave out the program where its subcommands say enough: "compose down", "iam delete-role"."""
    return [f"* {pattern}" for pattern in patterns if _is_unlisted(pattern.split()[0]) and pattern[0].isalpha()]


def _as_a_task(name: str) -> str:
    """As in "never run dropAll". A name such as `db:seed` is a task whatever runs it."""
    return f"{'*' if ':' in name else _TASK_RUNNERS} {name}"


def _is_unlisted(name: str) -> bool:
    return name not in PROGRAMS | ALSO_WORDS and "." not in name and "|" not in name


def _is_scenery(term: Term, topic: Topic) -> bool:
    """A program's name that only says where: "in Python files", "docker 안에서"."""
    where = term.before in ("in", "inside", "for") or re.match(
        r"에서|안[에의]|파일|코드|(?:files?|code|scripts?|values|charts)$", term.after
    )
    is_language = says(term.text, "|".join(LANGUAGES)) and len(topic.terms) > 1
    is_modifier = term.after in ("hook", "hooks", "훅") or (term.text == "git" and term.before in ("to", "into"))
    return term.is_bare_program and (is_modifier or (bool(where or is_language) and not topic.having("flag")))


def _has_instrument(topic: Topic) -> bool:
    return any(term.before in ("with", "using", "via", "by") or term.after in ("로", "으로") for term in topic.terms)


def _listed(commands: list[Term], topic: Topic) -> list[str]:
    """The bare programs that stand in a list with fuller commands."""
    is_plain = not topic.leftover() and not _has_instrument(topic)
    return [
        pattern_of(term.text) for term in commands if term.is_bare_program and is_plain and term.before not in TOWARDS
    ]


def _with_operation(programs: list[str], topic: Topic) -> list[str]:
    """ "Don't delete pods with kubectl": the program, wherever its arguments say both."""
    if programs == ["sed"] and "change" in topic.verbs:
        return ["sed -i"]
    if _is_shunned(programs, topic):
        return programs
    operations = "|".join(topic.take_meanings(OPERATIONS))
    things = _things(topic, is_just_used=not operations and "use" in topic.verbs)
    is_run = not topic.verbs or topic.verbs & {"run", "use", "connect", "import"} or topic.having("flag")
    is_opened = says(topic.prose, "open|열[지어]") and not things and not topic.having("path")
    if not (operations or is_run or is_opened or (_has_instrument(topic) and (topic.korean or not things))):
        return []
    if "sudo" in programs and programs[1:] and _has_instrument(topic):
        return [f"{program} ~sudo" for program in programs if program != "sudo"]
    if "sudo" in programs or ("rm" in programs and not things):
        return programs
    things = [] if topic.having("flag") and not operations else things
    mentions = [f"~{names}" for names in (operations, "|".join(things)) if names]
    return [" ".join([program, *mentions]) for program in programs]


def _is_shunned(programs: list[str], topic: Topic) -> bool:
    """ "Stay away from kubectl". Said of a program that has files of its own, as terraform has, it may mean those."""
    has_files = any(says(f"{program} files", "|".join(LANGUAGES)) for program in programs)
    return topic.take(KEEPING_OFF) and len(topic.terms) == len(programs) and not topic.leftover() and not has_files


def _things(topic: Topic, is_just_used: bool) -> list[str]:
    """What a program is not to be run on. In "don't use the system gradle" the other word only describes it."""
    start = topic.having("command")[0].start if is_just_used and not topic.korean else 0
    things = topic.take_meanings(THINGS) + [text.removesuffix("s") for text in topic.leftover(start) if text.isascii()]
    return [thing for thing in things if thing != "namespace"] or things  # That word is mostly spelled `-n`.


def _any_program(topic: Topic, narrowing: str) -> list[str]:
    """A flag, a statement, a setting or a host, whichever program is given it."""
    unless = " !~where" if says(topic.view, "where") else ""  # "DELETE without WHERE"
    statements = [term.text.replace(" ", "-") for term in topic.having("sql") if "*" not in term.text]
    given = [f"{'*' if '-' in words else _DATABASE_CLIENTS} ~{words}{unless}" for words in statements]
    given += [f"* ~{term.text.replace(' ', '')}" for term in topic.having("setting") if term.text[0].isupper()]
    if "write" not in topic.verbs and not says(topic.prose, CODE) and not topic.having("path"):
        given += [f"* ~{term.text.rpartition('://')[2]}" for term in topic.having("host")]
    if given and not ("write" in topic.verbs and topic.having("path")):
        return given
    if narrowing.startswith("-"):
        return [] if "delete" in topic.verbs and not topic.korean else ["*"]  # "Don't remove -Wall."
    reaches = topic.verbs & {"connect", "access", "run"} and not topic.leftover()
    return [_REMOTE_TOOLS] if narrowing.startswith("~") and reaches else []


def _narrowing(topic: Topic, has_command: bool) -> str:
    """The flags, environments, hosts and paths that the clause adds to its commands."""
    flags = topic.having("flag")
    missing = [flag for flag in flags if flag.before == "without" or re.match("없|빼|안$", flag.after)]
    topic.take("없이|없는|빼고|안 붙이고" if missing else "(?!)")
    given = [_flag(flag.text) for flag in flags if flag not in missing]
    terms = ["|".join(given)] if given else []
    terms += [f"!{_flag(flag.text)}" for flag in missing]
    places = topic.take_meanings(ENVIRONMENTS) + (["upstream"] if has_command and says(topic.view, "upstream") else [])
    if has_command:
        kinds = ("host", "setting", "sql", "path", "name") if topic.having("command") else ("setting",)
        targets = [term for term in topic.terms if term.kind in kinds and _is_target(term)]
        targets += topic.having("code") if topic.korean and _has_instrument(topic) else []  # "mongosh로 dropDatabase"
        places += [re.sub(r"\s+", "-", term.text.rpartition("://")[2].strip("*/")) for term in targets]
    return " ".join([*terms, *([f"~{'|'.join(places)}"] if places else [])])


def _is_target(term: Term) -> bool:
    return (
        term.kind != "name"
        or term.before in TOWARDS
        or re.match(f"{KOREAN_TOWARDS}|namespace|context", term.after) is not None
    )


def _flag(text: str) -> str:
    return "=".join(text.split()[:2]) if not re.search(r" -", text) else text.split()[0]
