"""The commands that a clause names: literally, by an everyday name, or by a program and what is done with it.

Each becomes a pattern: see `guards.patterns`.
"""

import re

from dangbu.calls.command import Command, program_name
from dangbu.calls.runners import command_run_by
from dangbu.guards.patterns import twins
from dangbu.guards.reading.files import LANGUAGES
from dangbu.guards.reading.programs import ACTIONS, ALSO_WORDS, ENVIRONMENTS, OPERATIONS, OTHER_NAMES, PROGRAMS, THINGS
from dangbu.guards.reading.terms import KOREAN_TOWARDS, TOWARDS, Term
from dangbu.guards.reading.topic import Topic, verbs_in
from dangbu.guards.reading.words import ABOUT_A_COMMAND, BRANCHES, CODE, CONDITION, says, word
from dangbu.language.grammar import MASK

_DATABASE_CLIENTS = "psql|mysql|mariadb|sqlite3|duckdb|sqlcmd|bq|snowsql|clickhouse-client|mongosh|mongo|redis-cli"
_REMOTE_TOOLS = f"{_DATABASE_CLIENTS}|pg_dump|mysqldump|ssh|kubectl|helm|curl"
_TASK_RUNNERS = "npm|pnpm|yarn|bun|make|just|gradle|mvn|rake|rails|mix|artisan"
_UNQUALIFIED = r"blanket|without (?:naming|arg\w+|a name)(?: \w+)*|인자 ?없이|전체로|통째로"

_ABOUT_GIT = r"(?:push|commit|merg|rebas|branch)\w*|git|푸[시쉬]|커밋|(?<!나)머지|병합|리베이스|올[리려]|브랜치"
_ON_A_BRANCH = ("push", "commit", "merge", "rebase", "reset", "branch", "checkout", "switch")
_NAMED_BRANCH = r"(?<![\w/*-])([a-z][\w/*.-]*)`? ?(?:branch(?:es)?\b|브랜치)"
_NOT_A_BRANCH = (
    r"the|a|any|new|or|this|that|my|your|our|other|remote|local|current|shared|protected|feature|to|on|delete"
    r"|switch|change|create"
)
_PROTECTED = r"(?:shared|protected|default) branch(?:es)?|(?:공유|공용|보호된?|기본) ?브랜치"

_CLUSTERING = ("rm", "git", "cp", "docker", "ls", "chmod", "rsync", "grep")  # `-rf` is two flags, `-race` one.
_INSTALLERS = (
    "npm|pnpm|yarn|bun|pip|uv|poetry|conda|cargo|go|bundle|gem|composer|dotnet|flutter|dart|vcpkg"
    " install|add|require|get"
)
_ON_FILES = ("rm", "cp", "mv", "cd", "ls", "cat", "pytest")
_KEEPING_OFF = r"off[ -]limits|hands[ -]off|stay away|touch|건[드들]|손 ?[대댈]|만지|접근|근처"
_SEQUENCE = r"after|before|[후뒤전]에"


def command_patterns(topic: Topic, loosely: bool = False) -> list[str]:
    """Nothing where the clause is narrowed in a way that a command line cannot show, unless it is read `loosely`."""
    commands = [term for term in topic.having("command") if not _is_scenery(term, topic)]
    exact = [pattern_of(term.text) for term in commands if not term.is_bare_program]
    programs = [pattern_of(term.text) for term in commands if term.is_bare_program]
    exact = [f"{pattern} $" for pattern in exact] if exact and topic.take(_UNQUALIFIED) else exact
    branches = _branches_in(topic)
    named, everyday = _actions_in(topic, programs) if not (exact and _has_instrument(topic)) else ([], [])
    narrowing = _narrowing(topic, bool(exact or programs or named or everyday))
    if loosely:
        patterns = exact + named + everyday or programs or _any_program(topic, narrowing)
    elif exact:
        patterns = [*exact, *_under_any_program(exact), *named, *([] if named else _listed(commands, topic))]
    elif named or (everyday and not (topic.having("flag") and topic.leftover())):
        patterns = named + _unless_narrowed(everyday, topic)
    elif programs and topic.is_swap:
        patterns = programs
    else:
        patterns = _with_operation(programs, topic) if programs else _any_program(topic, narrowing)
        patterns += [_as_a_task(name) for name in programs if name in patterns and _is_unlisted(name)]
    is_conditional = says(topic.prose, CONDITION) and topic.leftover() and not topic.is_swap
    if not loosely and (is_conditional or says(topic.view, _SEQUENCE)):
        return []
    return [_on_branches(f"{pattern} {narrowing}".strip(), branches) for pattern in patterns]


def is_only_spoken_of(topic: Topic) -> bool:
    """The clause's own verb, which comes first in English and last in Korean, is not one of running."""
    if not topic.terms or _has_instrument(topic) or not (topic.having("command", "flag") or topic.korean):
        return False
    if topic.korean:
        rest = topic.view[topic.terms[-1].end :]
        return says(rest, ABOUT_A_COMMAND) and "use" not in topic.verbs and "으로 " not in rest
    verb = word(ABOUT_A_COMMAND).match(topic.view.strip())
    return verb is not None and verb.end() <= topic.terms[0].start


def pattern_of(command_line: str) -> str:
    source, piped, target = command_line.rpartition("|")
    if piped and source.split() and target.split():
        program = next(name for name in [*target.split(), "sh"] if name != "sudo")
        fetchers = "curl|wget" if source.split()[0] in ("curl", "wget") else source.split()[0]
        return f"{'sh|bash|zsh' if program.endswith('sh') else program} <{fetchers}"
    words = [text.strip("\"'") for text in command_line.split() if text not in ("...", "…")]
    settings = [f"~{text}" for text in words[:-1] if re.fullmatch(r"[A-Z_]+=\S+", text)]
    any_program = ["*"] if command_line.startswith("-") else []
    command = Command(any_program + [text for text in words if f"~{text}" not in settings])
    inner = command_run_by(command)
    if inner and inner.operands and command.program not in ("sudo", "xargs", "find", "ssh"):
        command = inner
    elif command.program in ("python", "node", "bash", "sh", "php") and re.search(r"\.|artisan", command.subcommand):
        command = Command(command.arguments[command.arguments.index(command.subcommand) :])
    program = twins(OTHER_NAMES.get(command.program, command.program))
    return " ".join([re.sub(r"^[=:]|^$", "?", program), *_pattern_terms(command), *settings])


def library_commands(name: str) -> list[str]:
    """A library or a tool that is not to be used is neither installed nor run."""
    package = name.lower().removesuffix(".js")
    spelled = (
        f"{package}|{package}.*|*/{package}|*/{package}@*|*/{package}/v*"  # Under its vendor's name, or its host's.
    )
    installs = [f"{installer} {spelled}" for installer in (_INSTALLERS, "uv pip install")]
    return installs if "/" in package else [*installs, program_name(package)]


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
    return topic.take(_KEEPING_OFF) and len(topic.terms) == len(programs) and not topic.leftover() and not has_files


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


def _actions_in(topic: Topic, programs: list[str]) -> tuple[list[str], list[str]]:
    """The patterns of the exact actions and of the everyday ones. A program that is named picks among them."""
    text = topic.view
    for term in topic.terms:
        if not term.is_bare_program and term.kind != "name":
            text = text[: term.start] + MASK * (term.end - term.start) + text[term.end :]
    found: tuple[list[str], list[str]] = ([], [])
    for action in ACTIONS:
        if not (name := word(action.names).search(text)):
            continue
        patterns = [pattern.strip() for pattern in action.commands.split(";")]
        if programs and not (patterns := _run_by(patterns, programs)):
            continue
        if action.everyday and _is_only_an_object(name, topic):
            continue
        # In "create branches or PRs" the verb serves the next action too.
        shared = re.match(r"(?:creat|delet|remov|clos|run|open|mak)\w* (?=.*(?:,| or| and) )", text[name.start() :])
        start = name.start() + (name[0].rfind(" ") + 1 if shared else 0)
        text = text[:start] + " " * (name.end() - start) + text[name.end() :]
        _take_action(topic, name)
        found[action.everyday].extend(patterns)
    return found


def _unless_narrowed(everyday: list[str], topic: Topic) -> list[str]:
    """ "Don't commit secrets" forbids no commit. Which test or service is meant, a command line does show."""
    topic.take(r"(?:or|nor) \w+(?= *$)")  # One more thing in the list, which narrows nothing.
    which = (
        topic.take_meanings(THINGS) + topic.leftover() + [term.text for term in topic.having("name", "code", "path")]
    )
    if everyday in ([":test"], ["* restart"]) and len(which) == 1 and which[0].isascii():
        return [f"{everyday[0]} ~{which[0].strip('*/')}"]
    return [] if which else everyday


def _is_only_an_object(name: re.Match[str], topic: Topic) -> bool:
    """As "build" is in "don't delete the build" and "빌드 폴더 지우지 마"."""
    other = topic.prose[name.end() :] if topic.korean else topic.prose[: name.start()]
    is_listed = re.search(r"\b(?:or|nor|and)\b|,|거나|지도|하고", other) is not None
    return not is_listed and bool(verbs_in(other) & {"change", "delete", "read"})


def _take_action(topic: Topic, name: re.Match[str]) -> None:
    """Its first and last words are understood. Those between them, as in "run the slow tests", are not."""
    words = list(re.finditer(r"\S+", name[0]))
    ending = re.match("[가-힣]*", topic.view[name.end() :])
    topic.blank(name.start(), name.start() + words[0].end())
    topic.blank(name.start() + words[-1].start(), name.end() + (ending.end() if ending else 0))
    topic.take("dev|development|local|test(?= )|pull|개발")
    topic.terms = [term for term in topic.terms if term.kind != "name" or not name.start() <= term.start < name.end()]


def _run_by(patterns: list[str], programs: list[str]) -> list[str]:
    chosen = []
    for pattern in patterns:
        first, _, rest = pattern.partition(" ")
        if "<" in rest and any(program in re.split("[ |<]", pattern) for program in programs):
            chosen.append(pattern)
        else:
            chosen += [f"{program} {rest}" for program in programs if program in first.split("|")]
    return chosen


def _branches_in(topic: Topic) -> list[str]:
    """They are taken out of the topic."""
    commands = [term.text for term in topic.having("command")]
    if not says(topic.view, _ABOUT_GIT) and not any(command.startswith("git ") for command in commands):
        return []
    branches = ["main", "master", "develop"] if topic.take(_PROTECTED) else []
    for term in filter(_is_branch, topic.having("name", "path", "code")):
        branches.append(f"{term.text}*" if term.text.endswith("/") else term.text)
        topic.terms.remove(term)
    is_git = all(command.startswith("git") for command in commands)
    usual = f"{BRANCHES}|staging|production|prod|dev|release" if is_git else BRANCHES
    for name in _called_a_branch(topic) + [name.lower() for name in word(usual).findall(topic.prose)]:
        topic.take(re.escape(name))
        branches.append({"메인": "main", "마스터": "master"}.get(name, name))
    branches += [f"{name}/*" for name in branches if name in ("release", "hotfix")]
    return list(dict.fromkeys(branches))


def _is_branch(term: Term) -> bool:
    is_usual = says(term.text, BRANCHES) or term.text.startswith(("release/", "hotfix/"))
    return is_usual or term.after.startswith(("branch", "브랜치"))


def _called_a_branch(topic: Topic) -> list[str]:
    """As `qa` is in "the qa branch"."""
    names = [name for name in re.findall(_NAMED_BRANCH, topic.prose) if name in topic.leftover()]
    is_no_name = "|".join([_NOT_A_BRANCH, *(action.names for action in ACTIONS)])
    return [name for name in names if not word(is_no_name).fullmatch(name)]


def _on_branches(pattern: str, branches: list[str]) -> str:
    words = pattern.split()
    if words[:2] == ["git", "push"] and len(words) > 3 and says(words[-1], BRANCHES):
        return " ".join([*(text for text in words[:-1] if text != "origin"), f"@{words[-1]}"])
    is_on_branch = words[0] == "git" and any(text in _ON_A_BRANCH for text in words[1:2])
    return f"{pattern} @{'|'.join(branches)}" if branches and is_on_branch else pattern


def _pattern_terms(command: Command) -> list[str]:
    terms: list[str] = []
    for argument in command.arguments:
        follows_flag = bool(terms) and terms[-1].startswith("-") and "=" not in terms[-1]
        if re.fullmatch(r"-[A-Za-z]{2,3}", argument) and command.program in _CLUSTERING:
            terms += [f"-{letter}" for letter in argument[1:]]
        elif re.fullmatch(r"<.+>|\$\w+", argument):
            terms += [] if follows_flag else ["*"]
        elif follows_flag and argument not in command.operands and not argument.startswith("-"):
            terms[-1] += f"={argument}"
        elif argument == "--" and command.program != "git":
            continue
        elif not terms and re.fullmatch(r"[a-z-]+(?:/[a-z-]+)+", argument) and command.program not in _ON_FILES:
            terms.append(f"{argument}|{argument.replace('/', '|')}")  # "git log/diff"
        elif argument and argument != "*" and argument[0] not in "!@<|":
            terms.append(argument if argument[0] != "~" else f"?{argument[1:]}")
    is_script = command.program in ("npm", "pnpm", "yarn", "bun") and terms[:1] == ["run"] and len(terms) > 1
    return terms[1:] if is_script else terms
