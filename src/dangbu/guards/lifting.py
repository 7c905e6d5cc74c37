"""Whether the user asked for the very thing that a guard stops.

A guard is stored with its cues: the ways to name that thing. Each is a line for the command pattern that it stands for,
if any, and then a line for each regular expression that must match. The first of those is the name itself.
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

_NAMED = "{}"  # In a cue's pattern: any word of the step.
_PRODUCTION = "prod|production|prd|운영|프로덕션|실서버"
_ALSO_CALLED = {"prod": _PRODUCTION, "staging": "스테이징", "main": "메인", "master": "마스터", "table": "테이블"}
_ALSO_CALLED |= {"migration": "마이그레이션", "lock": "락", "package-lock": "lock|락", "readme": "리드미"}
_ALSO_CALLED |= {"install": "설치|깔", "add": "추가"}
_LANGUAGES = {"ko": "korean|한국어|한글", "en": "english|영어|영문"}
_DELETE = r"delet|remov|destroy|drop|wipe|prune|purge|clear|uninstall|\brm|삭제|지[우워]|제거|날[리려]"
_LOOK = r"look|read|open|check|show|see|view|list|inspect|cat|grep|print|읽|열어|확인|보여|(?<!\S)봐|조회"
_EDIT = r"edit|fix|change|update|modify|patch|touch|rewrite|bump|tweak|correct|수정|고[치쳐]|바[꾸꿔]|변경|편집|건드"
_WRITE = rf"{_EDIT}|add|put|set|write|create|make|append|resolve|직접|추가|넣|만들|작성|생성|올려|늘려|줄여"
_VERBS = {"read": f"{_LOOK}|{_EDIT}|use|get|grab|find|(?:have|take) a look", "delete": _DELETE, "commit": "commit|stage|커밋"}
_ON_A_FILE = {"read": "read|open|읽", "edit": "edit|modify|touch|update|수정|편집", "delete": "$^", "commit": "commit"}
_A_FILE = r" ?(?:folder|dir|file|config|폴더|디렉|파일|설정)"
_THE = r"(?:the|my|our|a|that|this|new|old|last|existing|file)"
_LOOKING_COMMANDS = "get describe logs log status diff show list ls ps plan view top"
# What a command must not do unless the message says so too.
_NEEDS_SAYING = {
    r"^\S+ (?:\S+ )?(?:delete|destroy|drop|prune|purge|uninstall|remove|rm)(?: |$)": _DELETE,
    r"\b(?:prod|production)\b": _PRODUCTION,
    r"^git push .*\b(?:main|master)$": "main|master|메인|마스터",
}

# Around the name, in a step: what makes it the thing to do, and what makes it a topic or a thing to leave out.
_DOING = (
    r"(?:^|\b(?:run|rerun|use|using|do|try|with|via|through|pass|make|add|put|stick|leave|write|say|import|include"
    r"|slap|insert|spawn|allow|as|(?:answer|reply|respond|write|throw|drop)\b.* ?in|(?:try|back|switch|cast)\b.* ?to|force) )"
    r"(?:(?:an?|the|some|one|few|plain|quick|temporary|new|git|\w+ly) )*[\"'.@#/ ]*$"
)
_GOES_ON = (
    r"\W*$|\W*(?:its?|this|that|these|those|them|the|an?|my|your|our|all|everything|what\w*|to|on|onto|in|into|for|from"
    r"|with|by|at|over|against|after|here|there|now|again|first|then|anyway|instead|too|up|so|as|since|because|is|are"
    r"|i|we|please|pls|\w+ly|straight|calls?|statements?|flag|command)\b"
)
_ANY_OBJECT = r" (?!(?:message|msg|histor|log|hash|script|notif|hook|config|doc|button|step|status|#?\d))[a-z]+\b(?![/_-])"
_KOREAN_DOING = (
    r"(?:[\s/]*(?:푸[시쉬]|머지|배포|push|pr))*\W*(?:$|(?<!커밋)으?로 .*(?:[해줘써려쳐꿔워어자라봐돼고]|세요|ㄱ|설치|실행|커밋|푸시)$"
    r"|(?:[을를은는도만]|까지|부터)? ?(?:(?:좀|한 ?번만?|하나만?|그냥|바로|다시|먼저|다|직접|잠깐|[가-힣]+[에로]) ?)*"
    r"(?:[어아]? ?(?:줘|주[세라고셈]|봐|버려|[고자서후]\b|$|도 ?[돼되됨됩])|해(?!야|도 안)|하[고자세셔라죠여]|한다|합시|써"
    r"|쓰[자고세]|사용|실행|수행|돌[려리]|진행|부탁|붙[여이]|넣|찍|달아|박아|날려|쳐|처리|추가|설치|허용|괜찮|ㄱ))"
)
_A_TOPIC = (
    r"\b(?:how|why|whether|that \w+s|which|about|like|match\w*|explain|recommend|suggest|problem|issue with|wrong)\b"
    r"|\"\w"
)
_A_KOREAN_TOPIC = r"[는한된] ?(?:법|방법|지|거|건|게|이유|부분|스크립트)|도록|설명해|참고|처럼|기준|맞[춰게]|보고 "
_LEFT_OUT = r"\b(?:without|except|other than|instead of|rather than|before) .*|.*(?:없이|말고|빼고|대신|제외하고|전에)"


def cues_of(guard: Guard, quote: str) -> list[str]:
    from dangbu.guards.reading.programs import CHECKS, TOOLS

    ways: list[list[str]] = []
    if guard.kind == "command":
        ways = [[fits, *parts] for pattern in guard.patterns for fits, parts in _names_of_command(pattern, quote)]
    elif guard.kind == "path":
        ways = [[glob, _name_of_path(glob)] for glob in guard.patterns]
    elif guard.kind == "tool":
        known = [names for names, tools in TOOLS.items() if tools.split() == guard.patterns]
        ways = [["", name] for name in known or [_spelled(tool.strip("*").split("__")[-1]) for tool in guard.patterns]]
    elif guard.kind == "order":
        check = "|".join(names for names, it in CHECKS.items() if it in guard.scope) or _spelled(guard.scope[0])
        return [_cue("", rf"(?:skip\w*|without) (?:\S+ ){{0,2}}(?:{check})|(?:{check})\S* ?(?:없이|건너|생략|스킵)")]
    if language := _LANGUAGES.get(guard.patterns[0] if guard.part == "language" else guard.label):
        ways = [["", language]]
    elif words := re.findall(r"[\w.-]+?(?=(?:[에을를은는]|s)?(?![\w.-]))", guard.label.lower()):
        ways.append(["", *(rf"{_spelled(word.strip('.'))}(?:s|-[a-z-]+)?" for word in reversed(words))])
    return list(dict.fromkeys(_cue(*way) for way in ways))


def stored_cues(guard: Guard, quote: str) -> list[str]:
    """Those of an earlier release are bare words, and a guard that was never stored has none."""
    return guard.cues if "\n" in "".join(guard.cues) else cues_of(guard, quote)


def is_named(text: str, cues: list[str]) -> bool:
    """A quick look, which spares most messages the grammar."""
    return any(all(re.search(part, text.lower()) for part in cue.split("\n")[1:]) for cue in cues)


def asks_for(steps: list[str], cues: list[str], guard: Guard, call: ToolCall | None, place: Place) -> bool:
    """Whether all that offends in the call is asked for by one of the steps of `language.requests`."""
    if guard.kind == "order":
        return any(is_named(step, cues) for step in steps)
    kept = (re.sub(_LEFT_OUT, "", step).strip() for step in steps)
    named = [(step, *cue.split("\n")) for step in kept for cue in cues if is_named(step, [cue])]
    if guard.kind == "path" and call:
        acts = offending_acts(call, guard, place)
        return all(any(_asks_for_path(step, glob, name, *act, place) for step, glob, name, *_ in named) for act in acts)
    known = set(words_in(" ".join([call.command, *(it.added for it in call.changes)]))) if call else set()
    ordered = [
        (step, pattern.replace(_NAMED, "|".join(re.findall(r"[!-~]+", step) or "_")))
        for step, pattern, *parts in named
        if _says_to_do(step, pattern, parts, known)
    ]
    if guard.kind != "command" or not call:
        return bool(ordered)
    allowed = [
        command
        for step, pattern in ordered
        for command in offending_commands(call, Guard("command", [pattern]) if pattern else guard, place)
        if _is_within(command, step, " ".join(steps))
    ]
    return all(command in allowed for command in offending_commands(call, guard, place))


def _cue(pattern: str, *parts: str) -> str:
    return "\n".join([pattern, *(rf"(?<![a-z0-9_./-])(?:{part})(?![a-z0-9_/-]|\.[a-z])" for part in parts)])


def _names_of_command(pattern: str, quote: str) -> Iterator[tuple[str, list[str]]]:
    """As it is typed, and by the everyday name of just that. A goal that it serves, among others, is not its name."""
    from dangbu.guards.reading.programs import ACTIONS

    terms = _terms_of(pattern.lower())
    whole = [*terms, "git"] if pattern[0] == "*" else terms
    if telling := [term for term in terms if re.match(r"--\w+-", term)]:
        terms = telling + [term for term in terms if term[0] in "@~"]  # `--no-verify` needs no `git commit`.
    words = [term for term in terms if term[0] not in "-@~<"]
    needless = words[:-1] if len(words) < len(terms) and terms[-1][0] != "~" else []  # `reset --hard` needs no `git`.
    if parts := [part for term in terms if term not in needless for part in _parts_of(term, pattern)]:
        yield pattern, parts
    if "*" in pattern.split()[1:] and words[1:] and not is_named(quote, [_cue("", _parts_of(words[0], pattern)[0])]):
        yield pattern.replace(" *", f" {_NAMED}", 1), _parts_of(words[-1], pattern)  # "Install dayjs", by any program.
    fitting = []
    for action in ACTIONS:
        commands = [_terms_of(command.lower()) for command in action.commands.split(";")]
        for at, own in enumerate(commands):
            if own and all(any(_overlap(one, term) for term in whole) for one in own):
                rest = [term for term in terms if not any(_overlap(one, term) for one in own)]
                parts = [action.names, *(part for term in rest if term != "git" for part in _parts_of(term, pattern))]
                if is_named(quote, [_cue("", action.names)]):
                    yield pattern, parts
                fitting += [(len(rest), len(commands), parts)] if at == 0 else []
    if fitting:
        yield pattern, min(fitting)[2]


def _terms_of(pattern: str) -> list[str]:
    return [term for term in pattern.lstrip("=").split() if term[0] not in "!$" and term != "*"]


def _overlap(one: str, other: str) -> bool:
    return not set(one.split("|")).isdisjoint(other.split("|"))


def _parts_of(term: str, pattern: str) -> list[str]:
    program, subcommand, *_ = *pattern.split(), ""
    choices = [it for choice in term.lstrip("~@<:").split("|") for it in spellings(choice, program, subcommand)]
    if term[0] == "~" and len(choices) == 1:
        return [_spelled(word) for word in words_in(term)]  # "drop that table"
    names = "|".join(
        _spelled(choice.lower()) for choice in choices if "*" not in choice.strip("*") and choice.strip("*+:?")
    )
    if term[0] == "@":  # As the target, and not as where the work comes from.
        names = (
            rf"(?:to|into|onto|on|origin|push) (?:the |origin/)?(?:{names})|(?:{names})(?: ?브랜치)?(?:에(?!서)|으?로)"
        )
    return [names] if names else []


def _spelled(word: str) -> str:
    from dangbu.guards.reading.programs import IN_HANGUL

    if re.fullmatch(r"-\w", word):
        return rf"-[a-z]{{0,3}}{word[1]}[a-z]{{0,3}}"
    others = [_ALSO_CALLED.get(word), *(korean for korean, program in IN_HANGUL.items() if program == word)]
    return "(?:{})".format("|".join(filter(None, [re.escape(word.strip("*")), *others])))


def _name_of_path(glob: str) -> str:
    """Any path with the glob's last fixed part in it, or that part as a word: "the readme", "the env file"."""
    fixed = ["/", *re.findall(r"[^*?/]*\w[^*?/]*", glob.lower())][-1]
    word = fixed.strip(".").partition(".")[0].removesuffix("s")
    return rf"[\w./~-]*?{re.escape(fixed)}[a-z0-9_./-]*?|{_spelled(word)}(?:s|file)?".replace(r"\w", "a-z0-9_")


def _says_to_do(step: str, pattern: str, parts: list[str], known: set[str]) -> bool:
    """The name is the verb, or its means. Before a word that the call lacks, it is something else: "npm docs"."""
    for name in re.finditer(parts[0], step):
        before, after = step[: name.start()], step[name.end() :]
        for part in parts[1:]:
            before, after = re.sub(f"{part} ?", "", before), re.sub(part, "", after)
        while before.split() and before.split()[-1] in pattern.split():
            before = before.rstrip().removesuffix(before.split()[-1])
        while (word := re.match(r" *[!-~]+", after)) and known.issuperset(words_in(word[0])):
            after = after[word.end() :]
        if _is_korean(step):
            is_said = re.compile(_KOREAN_DOING).match(name[0] + after, len(name[0])) and not re.search(_A_KOREAN_TOPIC, after)
        else:
            is_a_verb = pattern and not before and name[0] not in pattern.split()[0]
            goes_on = re.match(_GOES_ON, after) or (is_a_verb and re.match(_ANY_OBJECT, after))
            is_said = goes_on and re.search(_DOING, before) and not re.search(_A_TOPIC, before)
        if is_said:
            return True
    return False


def _is_korean(step: str) -> bool:
    return any("ㄱ" <= char <= "힣" for char in step)


def _is_within(command: Command, step: str, message: str) -> bool:
    """Leave to look is no leave to change, and leave for one flag or place is none for another."""
    line = " ".join(
        [command.program, *command.operands[:2], *(it for it in command.arguments if " " not in it)]
    ).lower()
    if any(re.search(done, line) and not re.search(said, message) for done, said in _NEEDS_SAYING.items()):
        return False
    only_looks = re.search(
        rf"(?<![a-z])(?:{_LOOK})(?![a-z]).* (?:with|using|via) | to (?:{_LOOK})\b|로 .*(?:{_LOOK})", step
    )
    if (
        only_looks
        and command.subcommand not in (*_LOOKING_COMMANDS.split(), *words_in(step))
        and command.program != "sudo"
    ):
        return False
    return all(flag in line for flag in re.findall(r"--\w+-[a-z-]+", step))


def _asks_for_path(step: str, glob: str, name: str, act: str, path: str, place: Place) -> bool:
    """The path is what a verb for this act works on, and it covers the one in the call."""
    for found in re.finditer(name, step):
        before, after, verbs = step[: found.start()], step[found.end() :], _VERBS.get(act, _WRITE)
        is_typed = "/" in found[0] or "." in found[0]
        if not (is_typed or re.match(_A_FILE, after)):  # "Fix prod" is not about a folder.
            verbs = _ON_A_FILE.get(act, _ON_A_FILE["edit"]) if re.match(rf"{_GOES_ON}|[을를]? ?[직수편]", after) else "$^"
        if _is_korean(step):
            is_asked = re.search(verbs, after) and not re.search(_A_KOREAN_TOPIC, after)
        else:
            governs = rf"(?:\w+ly |hand[ -])?(?:{verbs})\w*(?: .*\b(?:in|into|inside|under|to|at|of|from))? (?:{_THE} )*@?$"
            is_asked = re.match(governs, before) and not re.search(_A_TOPIC, before)
        if is_asked and covered([found[0] if is_typed else glob], path, place):
            return True
    return False
