"""Whether the user asked for the very thing that a guard stops.

A guard is stored with its cues: the ways to name that thing. A cue's first line is the command pattern or the glob that
it stands for, if any. Each further line is a regular expression that must match, and the first of those is the name.
"""

from __future__ import annotations

import re

from dangbu.calls.call import words_in
from dangbu.guards.globs import covered
from dangbu.guards.guard import Guard
from dangbu.guards.patterns import spellings
from dangbu.guards.verdict import offending_acts, offending_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dangbu.calls.call import ToolCall
    from dangbu.calls.command import Command
    from dangbu.guards.globs import Place

_SAID = "{}"  # In a cue's pattern: any word of the step.
_REMOVE = r"delete|remove|nuke|get\srid\sof|blow\saway|삭제|지[우워]|제거|날[리려]|없애"
# Other spellings of a command's word or flag.
_ALSO_CALLED = dict(
    pair.split("=")
    for pair in rf"""prod=운영|프로덕션|실서버 staging=스테이징 main=메인 master=마스터 push=푸[시쉬]|올[리려]|밀[어고]
    force=force|강제|포스 install=설치|깔 add=(?:pull|bring)\sin|추가 table=테이블 migration=마이그레이션
    package-lock=lock|락 pnpm-lock=lock|락 emoji=이모지 console.log=console\slog|콘솔\s?(?:로그)? print=프린트
    branch=브랜치 pod=파드 drop=드[롭랍] reset=리셋 hard=hard|하드 update=업데이트 skip=스킵
    테스트=test\w* dockerfile=도커\s?파일 delete={_REMOVE}""".split()
)
# Words that together name a command, though none is its own.
_ALSO_SAID = {
    "git push": ("send|올[리려]", "origin|remote|github|원격|리모트|깃 ?[허헙]브?|커밋"),
    "git tag *": ("tag|태그",),
    "npm publish": ("publish|퍼블리[시쉬]",),
    "terraform apply": ("apply|적용", "plan|플랜"),
}
_DELETE = r"delet|remov|destroy|drop|wipe|prune|purge|clear|uninstall|\brm|" + _REMOVE
_LOOK = r"look|read|open|check|show|see|view|list|inspect|cat|grep|print|읽|열어|확인|보여|(?<!\S)봐|조회"
_EDIT = r"edit|fix|change|update|modify|patch|touch|rewrite|bump|tweak|correct|수정|고[치쳐]|바[꾸꿔]|변경|편집|건드"
_WRITE = (
    rf"{_EDIT}|{_DELETE}|add|put|set|write|create|make|append|resolve|rename|swap|replace|switch|flip|turn|comment"
    r"|uncomment|insert|stick|paste|adjust|increase|raise|lower|pin|enable|disable|clean|take out|overwrite|alter|hack"
    r"|직접|손으로|손[봐보]|추가|넣|만들|작성|생성|올려|내려|적어|써 ?[줘주놔둬]|빼|늘[려리]|줄[여이]|교체|^에 반영"
    r"|충돌.* 해결|업데이트|주석| [꺼켜]|잡아| \S+로 해|loosen|relax|extend|refactor|reword|clarify|translate|fill"
)
_READ = rf"{_LOOK}|{_EDIT}|use|get|grab|find|peek|compare|tell|(?:have|take) a look|참고|보고|까봐"
# The verbs that ask for each act on a file, and those that do so even if the file is named by a bare word.
_VERBS = {"read": _READ, "edit": _WRITE, "create": _WRITE, "delete": _DELETE, "commit": "commit|stage|커밋"}
_ONLY_FOR_FILES = {"read": "read|open|읽", "edit": "edit|modify|touch|update|수정|편집"}
_CALLED_A_FILE = r"\S+? ?(?:folder|dir|file|config|폴더|디렉|파일|설정)"
_LOOKING = "get describe logs log status diff show list ls ps plan view top"  # Subcommands that change nothing.
# What a command may do only if the message says that too.
_NEEDS_SAYING = {
    r"^\S+ (?:\S+ )?(?:delete|destroy|drop|prune|purge|uninstall|remove|rm)(?: |$)": _DELETE,
    r"\b(?:prod|production)\b": f"prod|{_ALSO_CALLED['prod']}",
    r"^git push .*\b(?:main|master)$": "main|master|메인|마스터",
}


def cues_of(guard: Guard, quote: str) -> list[str]:
    from dangbu.guards.reading.code import LANGUAGE_NAMES
    from dangbu.guards.reading.programs import CHECKS, TOOLS

    cues: list[str] = []
    if guard.kind == "order":
        check = "|".join(names for names, it in CHECKS.items() if it in guard.scope) or _spelled(guard.scope[0])
        return [_cue("", rf"(?:skip\w*|without) (?:\S+ ){{0,2}}(?:{check})|(?:{check})\S* ?(?:없이|건너|생략|스킵)")]
    if guard.part == "only":
        return [_cue("", names) for language, names in LANGUAGE_NAMES.items() if language not in guard.patterns]
    if language := LANGUAGE_NAMES.get(guard.patterns[0] if guard.part == "language" else guard.label):
        return [_cue("", language)]
    if guard.kind == "command":
        cues = [cue for pattern in guard.patterns for cue in _cues_of_command(pattern, quote)]
    elif guard.kind == "path":
        cues = list(map(_cue_of_path, guard.patterns))
    elif guard.kind == "tool":
        known = [names for names, tools in TOOLS.items() if tools.split() == guard.patterns]
        cues = [_cue("", name) for name in known or [_spelled(tool.split("__")[-1]) for tool in guard.patterns]]
    if words := [re.sub(r"(?<=...)[에을를은는s]$", "", it) for it in re.findall(r"\w[\w.-]*", guard.label.lower())]:
        cues.append(_cue("", *(rf"{_spelled(word)}(?:s|-[a-z-]+)?" for word in reversed(words))))
    return list(dict.fromkeys(cues))


def stored_cues(guard: Guard, quote: str) -> list[str]:
    """Those of an earlier release are bare words, and a guard that was never stored has none."""
    return guard.cues if "\n" in "".join(guard.cues) else cues_of(guard, quote)


def is_named(text: str, cues: list[str]) -> bool:
    """A quick look, which spares most messages the grammar."""
    return any(all(re.search(part, text.lower()) for part in cue.split("\n")[1:]) for cue in cues)


def asks_for(steps: list[str], cues: list[str], guard: Guard, call: ToolCall | None, place: Place) -> bool:
    """Whether all that offends in the call is asked for by one of the steps of `language.requests`."""
    from dangbu.language.steps import without_exceptions

    if guard.kind == "order":
        return any(is_named(step, cues) for step in steps)
    if guard.kind == "path":  # "Without changing the test" spares the file, though the step names it.
        steps = [step for step in steps if not is_named(step.partition(" without ")[2], cues)]
    named = [(it, *cue.split("\n")) for it in map(without_exceptions, steps) for cue in cues if is_named(it, [cue])]
    if guard.kind == "path" and call:
        return all(
            any(covered(list(_globs_asked(step, glob, name, act)), path, place) for step, glob, name, *_ in named)
            for act, path in offending_acts(call, guard, place)
        )
    in_call = set(words_in(" ".join([call.command, *(it.added for it in call.changes)]))) if call else set()
    ordered = [(step, pattern) for step, pattern, *parts in named if _is_ordered(step, pattern, parts, in_call)]
    if guard.kind != "command" or not call:
        return bool(ordered)
    allowed: list[Command] = []
    message = " ".join(steps)
    for step, pattern in ordered:
        said = "|".join(re.findall(r"\w[!-~]*", step))
        wished = Guard("command", [pattern.replace(_SAID, said)]) if pattern else guard
        allowed += (it for it in offending_commands(call, wished, place) if _is_no_more_than_asked(it, step, message))
    return all(command in allowed for command in offending_commands(call, guard, place))


def _cue(pattern: str, *parts: str) -> str:
    return "\n".join([pattern, *(rf"(?<![a-z0-9_./-])(?:{part})(?![a-z0-9_/-]|\.[a-z])" for part in parts)])


def _cues_of_command(pattern: str, quote: str) -> Iterator[str]:
    """The command as it is typed, and its everyday name. A wider goal, such as "deploy" for a push, names nothing."""
    from dangbu.guards.reading.programs import ACTIONS

    whole = terms = _terms_of(pattern)
    if telling := [term for term in terms if re.match(r"--\w+-", term)]:  # `--no-verify` needs no `git commit`.
        whole, terms = [*terms, "git"], telling + [term for term in terms if term[0] in "@~"]
    words = [term for term in terms if term[0] not in "-@~<"]
    needless = words[:-1] if any(term[0] in "-@" for term in terms) else []  # Nor does `reset --hard` need `git`.
    needless = words if "|" in "".join(words[:1]) and terms[-1][0] == "~" else needless  # Nor TRUNCATE its client.
    if parts := _parts_of([term for term in terms if term not in needless], pattern):
        yield _cue(pattern, *parts)
    if "*" in pattern.split()[1:] and words[1:] and not is_named(quote, [_cue("", *_parts_of(words[:1], pattern))]):
        yield _cue(pattern.replace(" *", f" {_SAID}", 1), *_parts_of(words[-1:], pattern))  # "Install dayjs."
    elif words[1:] and whole == terms and re.match(rf"(?:--)?(?:{_DELETE}|close)", terms[-1]) and "*" not in pattern:
        yield _cue(f"{pattern} {_SAID}", *_parts_of(terms[-1:], pattern))  # "Delete that pod."
    if words == terms and (words[2:] or re.fullmatch(r"\w\S* (?:\w+:\w+|[A-Z]{4,})", pattern)):
        yield _cue(pattern, " ".join(f"(?:{part})" for part in _parts_of(words[1:], pattern)))  # "db push", "FLUSHALL"
    if pattern in _ALSO_SAID:
        yield _cue(pattern, *_ALSO_SAID[pattern])
    ranked = []
    for action in ACTIONS:
        commands = list(map(_terms_of, action.commands.split(";")))
        for own in (own for own in commands if own and all(_is_among(term, whole) for term in own)):
            rest = [term for term in terms if not _is_among(term, own)]
            cue = _cue(pattern, f"(?:--)?(?:{action.names})", *_parts_of(rest, pattern))
            yield from [cue] if is_named(quote, [_cue("", action.names)]) else []
            ranked += [(len(rest), len(commands), cue)] if own is commands[0] else []
    yield from (cue for *_, cue in sorted(ranked)[:1])


def _terms_of(pattern: str) -> list[str]:
    return [term for term in pattern.lower().lstrip("=").split() if term[0] not in "!$" and term != "*"]


def _is_among(term: str, others: list[str]) -> bool:
    return any(not set(term.split("|")).isdisjoint(other.split("|")) for other in others)


def _parts_of(terms: list[str], pattern: str) -> list[str]:
    program, subcommand, *_ = *pattern.split(), ""
    parts: list[str] = []
    for term in terms:
        choices = [it for choice in term.lstrip("~@<:").split("|") for it in spellings(choice, program, subcommand)]
        names = "|".join(_spelled(it.lower()) for it in choices if "*" not in it.strip("*") and it.strip("*+:?"))
        if term[0] == "@":  # Where the work goes. Not where it comes from, nor the base of a pull request.
            korean = rf"(?:{names})(?: ?브랜치)?(?:에(?!서)|으?로|(?= 직?푸| push))(?!.*(?:\bpr|풀 ?리퀘))"
            parts.append(rf"(?<!pr )(?:to|into|onto|on|origin|push) (?:the |origin/)?(?:{names})|{korean}")
        elif names:
            parts.append(names)
    return parts


def _spelled(word: str) -> str:
    from dangbu.guards.reading.programs import IN_HANGUL

    if re.fullmatch(r"-\w", word):
        return rf"-[a-z]{{0,3}}{word[1]}[a-z]{{0,3}}"
    if re.match(r"--\w+-", word):
        return f"(?:--)?{re.escape(word[2:])}"
    others = [_ALSO_CALLED.get(word.lstrip("-")), *(korean for korean, program in IN_HANGUL.items() if program == word)]
    return "(?:{})".format("|".join(filter(None, [re.escape(word.strip("*")), *others])))


def _cue_of_path(glob: str) -> str:
    """Any path with the glob's last fixed part in it, or that part as a word: "the readme", "the env file"."""
    if not (fixed := re.findall(r"[^*?/]*\w[^*?/]*", glob.lower())):
        return _cue(glob, r"[a-z0-9_~-]*[./][a-z0-9_./-]+")
    word = _spelled(fixed[-1].strip(".").partition(".")[0].removesuffix("s"))
    return _cue(glob, rf"[a-z0-9_./~-]*?{re.escape(fixed[-1])}(?:[./][a-z0-9_./-]*?)?|{word}(?:s|file)?")


def _is_ordered(step: str, pattern: str, parts: list[str], in_call: set[str]) -> bool:
    """The rest of the name, and the call's own words, may stand around it."""
    from dangbu.language.steps import is_everyday_use, is_to_be_done, object_of

    for name in re.finditer(parts[0], step):
        before, after = step[: name.start()], step[name.end() :]
        if not parts[1:] and is_everyday_use(before, name[0], after, in_call):
            continue
        if _SAID in pattern and in_call.isdisjoint(words_in("".join(object_of(before, after)[-1:]))):
            continue
        for part in parts[1:]:
            before, after = re.sub(f"{part} ?", "", before), re.sub(part, "", after)
        while before.split() and before.split()[-1] in pattern.split():
            before = before.rstrip().removesuffix(before.split()[-1])
        while (word := re.match(r" *[!-~]+", after)) and in_call.issuperset(words_in(word[0])):
            after = after[word.end() :]
        is_a_verb = bool(pattern) and name[0] not in pattern.split()[0]
        if is_to_be_done(before, name[0], after, is_a_command=bool(pattern), is_a_verb=is_a_verb):
            return True
    return False


def _is_no_more_than_asked(command: Command, step: str, message: str) -> bool:
    """Leave to look is no leave to change, and leave for one flag or place is none for another."""
    line = " ".join([command.program, *command.operands[:2], *(it for it in command.arguments if " " not in it)])
    if any(re.search(done, line.lower()) and not re.search(said, message) for done, said in _NEEDS_SAYING.items()):
        return False
    only_looks = re.search(rf"^(?:{_LOOK})\b.* (?:with|using|via) | to (?:{_LOOK})\b|로 .*(?:{_LOOK})", step)
    looks = command.program == "sudo" or command.subcommand in (*_LOOKING.split(), *words_in(step))
    return (looks or not only_looks) and all(flag in line for flag in re.findall(r"--\w+-[a-z-]+", step))


def _globs_asked(step: str, glob: str, name: str, act: str) -> Iterator[str]:
    """What the step asks that this act be done to. A bare word needs a verb for files: "fix prod" names no folder."""
    from dangbu.language.steps import is_worked_on, name_ends

    for found in re.finditer(name, step):
        before, after = step[: found.start()], step[found.end() :]
        is_typed = "/" in found[0] or "." in found[0]
        is_a_place = "." in glob.rpartition("/")[2] and (re.search(r"\bin (?:the )?$", before) or after[:1] == "에")
        is_a_file = is_typed or is_a_place or re.match(_CALLED_A_FILE, found[0] + after)
        verbs = _VERBS[act] if is_a_file else name_ends(after) and _ONLY_FOR_FILES.get(act)
        if verbs and is_worked_on(before, after, verbs):
            yield found[0] if is_typed else glob
