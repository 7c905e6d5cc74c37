"""The rules that a host gives its model anyway, from files such as AGENTS.md. They need not be pinned.

A repeated line is cheap and a lost one is not, so a rule counts only where it is sure to be sent, and to hold always.
"""

from __future__ import annotations

import os

from dangbu.home.hosts import Host
from dangbu.home.links import read_start, read_whole
from dangbu.home.project import project_name
from dangbu.home.text import clean
from dangbu.store.adopted import BANS_HEADINGS, RULES_HEADINGS

SHARED = "shared: "  # Before the wording of a rule that stands under one of the headings that `share` writes.

_LARGEST_SETTINGS = 1_000_000
_IMPORT = "@AGENTS.md"  # The usual way to share one file between hosts.
_STRESS = frozenset("always please must should we you the a 항상 반드시 꼭 절대 앞으로 앞으로는 무조건".split())
# A heading with any other word may limit what stands under it, or turn it round.
_GENERAL = frozenset(
    """
    agent agents agents.md ai and & basic claude claude.md code coding codex communication convention conventions core
    critical dev development general git global guide guidelines important instructions key management manager my
    package preferences principles project repo repository rule rules standards style tooling tools workflow working
    가이드 개발 공통 관리 규칙 기본 도구 매니저 및 방식 스타일 에이전트 원칙 일반 작업 저장소 중요 지침 컨벤션 코드 코딩
    패키지 프로젝트
    """.split()
)


def rules_sent(host: Host, checkout: str, folder: str, since: float) -> set[str]:
    """Each as `wording` gives it, for a session that began in `folder` and read its files at that time."""
    own = _first_of(host.path(), host.own_instructions)
    paths = [own, _first_of(checkout, host.project_instructions)]
    if not paths[1].endswith(host.preferred_instructions or "") and _has_preferred(host, folder, own):
        paths.pop()
    rules, name = set(), os.path.basename(checkout).lower()
    for path in filter(None, paths):
        rules |= _rules_in(_read(path, host, checkout, since), name)
        # From a subfolder the import counts as external, and is sent only if the user has allowed that.
        if _IMPORT in rules and host.follows_imports and folder == os.path.dirname(path):
            rules |= _rules_in(_read(os.path.join(folder, _IMPORT[1:]), host, checkout, since), name)
        rules.discard(_IMPORT)
    return set() if rules and _is_reconfigured(host, checkout, folder) else rules - {""}


def wording(rule: str) -> str:
    """Without markup, stress or a reason. An option or a path keeps its case."""
    for mark in ("**", "`", '"', "'", "’", ","):
        rule = rule.replace(mark, "")
    words = [word.lower() if word.isalpha() else word for word in rule.rstrip(".! \t").split()]
    plain = " ".join([word for word in words if word not in _STRESS])
    return plain.replace("do not ", "dont ").partition(" because ")[0]


# Which files.


def _first_of(folder: str, names: tuple[str, ...]) -> str:
    return next(filter(os.path.exists, (os.path.normpath(os.path.join(folder, name)) for name in names)), "")


def _has_preferred(host: Host, folder: str, own: str) -> bool:
    """In this folder or any above it."""
    while _first_of(folder, host.preferred_instructions) in ("", own):
        if folder == (folder := os.path.dirname(folder)):
            return False
    return True


def _is_reconfigured(host: Host, checkout: str, folder: str) -> bool:
    """Whether a setting that bears on these files is there at all, whatever its value. An unread file may hold one."""
    folders = {host.path(), *(os.path.join(one, host.project_folder) for one in (checkout, folder))}
    paths = filter(os.path.exists, (os.path.join(one, name) for one in folders for name in host.settings))
    try:
        settings = b"".join(read_whole(path, _LARGEST_SETTINGS, project_name(checkout)) for path in paths)
    except OSError:
        return True
    return any(word.encode() in settings or word in os.environ for word in host.instruction_settings)


def _read(path: str, host: Host, checkout: str, since: float) -> str:
    """Whole lines, as UTF-8, which is how the host reads it. What is garbled for the model does not count as said."""
    most = host.longest_instructions
    try:
        if os.path.getmtime(path) > since:
            return ""
        data = read_start(path, most + 1, project_name(checkout))
    except OSError:
        return ""
    return clean((data if len(data) <= most else data[:most].rpartition(b"\n")[0]).decode(errors="replace"))


# Which lines.


class _Part:
    """What stands under one heading. Prose may say when the rules beside it hold, so it puts them in doubt."""

    def __init__(self, level: int, *, is_general: bool, is_shared: bool = False) -> None:
        self.level = level
        self.is_general = is_general
        self.is_shared = is_shared
        self.rules: list[str] = []
        self.prose: list[str] = []

    @property
    def is_open(self) -> bool:
        """Whether the parts under it may hold everywhere. A file's introduction is no reason to doubt that."""
        is_introduction = self.level <= 1 and not any(line.endswith(":") for line in self.prose)
        return self.is_general and (is_introduction or not self.prose)


def _rules_in(text: str, name: str) -> set[str]:
    """The list items of one line, or else a part's only line, under general headings and with no prose beside them."""
    parts = [_Part(0, is_general=True)]
    around, rules, after_item = parts[:], set(), False
    for line in _outside_blocks(text):
        part, (mark, _, rest) = around[-1], line.partition(" ")
        if mark and not mark.strip("#"):
            around = [one for one in around if one.level < len(mark)]
            words = {word.strip("*`#:,") for word in rest.lower().lstrip("0123456789. ").split()} - {name, ""}
            is_shared = len(mark) <= 2 and rest in (*RULES_HEADINGS, *BANS_HEADINGS)  # Whatever the file's title.
            is_general = (is_shared or around[-1].is_open) and words <= _GENERAL
            parts.append(_Part(len(mark), is_general=is_general, is_shared=is_shared))
            around.append(parts[-1])
        elif line == _IMPORT:
            rules |= {line} if part.is_general else set()
        elif (mark in ("-", "*", "+") or (mark[:-1].isdigit() and mark[-1] in ".)")) and not line.endswith(":"):
            part.rules.append(rest)
            after_item = True
            continue
        elif line[0] not in " \t":
            part.prose.append(line)
        elif after_item:
            part.rules[-1] = ""  # It goes on, perhaps with an exception.
            continue
        else:
            part.prose += [line, line]  # An indented line is code or a continuation, and never a rule.
        after_item = False
    for part in (one for one in parts if not one.prose or (len(one.prose) == 1 and not one.rules)):
        marks = [""] * part.is_general + [SHARED] * part.is_shared
        rules.update(mark + wording(rule) for mark in marks for rule in part.prose or part.rules)
    return rules


def _outside_blocks(text: str) -> list[str]:
    """The lines that are not blank. Of front matter, a code fence, a comment or an HTML element, only the first."""
    lines: list[str] = []
    end = ""
    for line in filter(None, map(str.rstrip, text.lstrip("\ufeff").split("\n"))):
        bare = line.lstrip()
        if end:
            is_over = end in bare if end[-1] == ">" else bare.startswith(end) and not bare.strip(end[0])
            end = "" if is_over else end
            continue
        if "<!--" in line:
            end = "" if "-->" in line.rpartition("<!--")[2] else "-->"
        elif bare.startswith(("```", "~~~")):
            end = bare[: len(bare) - len(bare.lstrip(bare[0]))]
        elif bare[0] == "<" and bare[1:2].isalpha():
            closing = f"</{bare[1:].replace('>', ' ').split()[0]}>"
            end = "" if closing in bare else closing
        elif line == "---" and not lines:
            end = line
        lines.append(line)
    return lines
