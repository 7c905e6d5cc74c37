"""Skills: Markdown personas, as `NAME.md` or `NAME/SKILL.md`, in the skills folder or in a host's own."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from dangbu.home.choices import load_choices, save_choices
from dangbu.home.config import Config
from dangbu.home.errors import DangbuError
from dangbu.home.files import write_atomically
from dangbu.home.hosts import HOSTS
from dangbu.home.links import check_links, read_start
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import clean, one_line, shorten
from dangbu.skills.persona import (
    LARGEST_SKILL,
    OUR_MARK,
    SKILL_FILE,
    read_persona,
    read_skill_file,
    skill_name,
    split_front_matter,
)

DEFAULT_FOLDER = ".agent/skills"
FALLBACK_FOLDER = ".agents/skills"
_MOST_REASONS = 3
_LONGEST_NAME = 64  # In Hangul that is 192 bytes, within every file system's limit.
# Letters and digits of any script, with the signs that tell C++ from C#, and 1.12 from 11.2.
_IN_A_NAME = re.compile(r"\w[+#]*|-|(?<=\d)\.(?=\d)")
_IN_AN_OLD_NAME = re.compile(
    r"[A-Za-z0-9À-ÖØ-öø-ɏ가-힣ㄱ-ㅣ_-]"
)  # Earlier releases named their files with these alone.
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]", re.IGNORECASE)


class DuplicateSkillError(DangbuError):
    """A listed skill has this name. The new one would overwrite it or, if it is in another folder, hide it."""

    def __init__(self, listed: "Skill") -> None:
        name, path, self.hides = listed.name, listed.path, bool(listed.host)
        if self.hides:
            fact = tr(
                f"{name} is listed already, from {path}. A new one hides it in dangbu, and leaves its file as it is.",
                f"{name} 스킬이 이미 {path}에 있습니다. 새로 만들면 그 파일은 그대로 두고 dangbu에서만 가립니다.",
            )
            advice = tr("Choose another name.", "다른 이름을 쓰세요.")
            self.question = f"{fact} {tr('Create it anyway?', '그래도 만들까요?')}"
        else:
            fact = tr(f"{path} exists.", f"{path} 파일이 이미 있습니다.")
            advice = tr("Add --force to overwrite it.", "덮어쓰려면 --force를 붙이세요.")
            self.question = tr(f"{name} exists. Overwrite it?", f"{name} 스킬이 이미 있습니다. 덮어쓸까요?")
        self.fact = fact
        super().__init__(f"{fact} {advice}")


@dataclass(frozen=True)
class Skill:
    name: str
    path: str
    host: str = ""  # Whose folder it is in; empty for the skills folder.

    def text(self) -> str:
        return read_persona(self.path)

    def description(self) -> str:
        """From the front matter. It is often not valid YAML (`description: Use when: x`), and hosts accept that."""
        try:
            header = split_front_matter(read_skill_file(self.path))[0]
        except DangbuError as error:
            return str(error).replace(self.path, os.path.basename(self.path))  # A list has little room.
        try:
            fields = yaml.load(header, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            fields = dict(re.findall(r"^(\w+):(.*)", header, re.MULTILINE))
        description = fields.get("description") if isinstance(fields, dict) else None
        return one_line(clean(description)) if isinstance(description, str) else ""


class Skills:
    """The skills that can be chosen in a workspace. Nothing is cached."""

    def __init__(self, workspace: str, config: Config) -> None:
        self.workspace = Path(workspace)
        self.project = project_of(workspace)
        picked = load_choices(self.project).text("skillsFolder")
        self.setting = picked or config.text("chat.skillsFolder") or DEFAULT_FOLDER
        wanted = self.workspace / os.path.expanduser(self.setting.replace("\\", "/"))
        self.is_fallback = not os.path.isdir(wanted)
        # One project's folder in the config must not hide the usual one in the others.
        self.fallback = DEFAULT_FOLDER if os.path.isdir(self.workspace / DEFAULT_FOLDER) else FALLBACK_FOLDER
        self.folder = self.workspace / self.fallback if self.is_fallback else wanted
        self.skipped: dict[str, str] = {}  # By path, why `all` last left a file or a folder out.

    @property
    def notice(self) -> str:
        if not self.is_fallback or self.setting == self.fallback:
            return ""
        return tr(
            f"{self.setting} does not exist here, so {self.fallback} is used.",
            f"{self.setting} 폴더가 없어 {self.fallback} 폴더를 씁니다.",
        )

    @property
    def warning(self) -> str:
        """Most projects lack the default folder. Only one that the user named is worth a line each time."""
        return "" if self.setting == DEFAULT_FOLDER else self.notice

    def all(self) -> list[Skill]:
        """The skills folder's, then the hosts'. Of two with one name, the first is the one meant."""
        skills: dict[str, Skill] = {}
        self.skipped = {}
        for host, folder in self._folders():
            for path in self._files_in(folder):
                skills.setdefault(skill_name(path).casefold(), Skill(skill_name(path), path, host))
        return list(skills.values())

    def find(self, name: str) -> Skill:
        skills = {skill.name.casefold(): skill for skill in self.all()}
        for spelling in (clean(name), _spell(name), _spell(name, _IN_AN_OLD_NAME)):
            if skill := skills.get(spelling.casefold()):
                return skill
        missing = tr(
            f"No skill is named '{clean(name)}'. `dangbu skill list` shows them all.",
            f"'{clean(name)}' 스킬이 없습니다. `dangbu skill list`로 목록을 확인하세요.",
        )
        raise DangbuError("\n".join([missing, *self.left_out()[:_MOST_REASONS]]))

    def left_out(self) -> list[str]:
        """A line for each of `skipped`."""
        return [tr(f"{path} is left out: {why}", f"{path} 제외: {why}") for path, why in self.skipped.items()]

    def namesake(self, name: str) -> Skill | None:
        """The listed skill that a new one of this name would replace, whatever its case: file systems may ignore it."""
        wanted = _valid_name(name).casefold()
        return next((skill for skill in self.all() if skill.name.casefold() == wanted), None)

    def create(self, name: str, prompt: str, overwrite: bool = False) -> Skill:
        name, prompt = _valid_name(name), clean(prompt).strip()
        if not split_front_matter(prompt)[1].strip():
            raise DangbuError(tr("The agent's prompt is empty.", "에이전트 프롬프트가 비어 있습니다."))
        skill = Skill(name, str(self.folder / f"{name}.md"))
        listed = self.namesake(name)
        if listed and not overwrite:
            raise DuplicateSkillError(listed)
        if listed and not listed.host:
            skill = listed
            header = split_front_matter(read_skill_file(skill.path))[0]
            if header and not split_front_matter(prompt)[0]:
                prompt = f"---\n{header}\n---\n\n{prompt}"
        if len(prompt.encode()) >= LARGEST_SKILL:
            raise DangbuError(tr("A skill may be 1 MB at most.", "스킬은 1MB를 넘을 수 없습니다."))
        self._write(Path(skill.path), f"{prompt}\n")
        if listed and listed.path == self.used():  # Else coding agents would go on with one that is no longer listed.
            save_choices(self.project, agentsSkill=skill.path)
        return skill

    def pick_folder(self, folder: str) -> None:
        """For this project alone, from the next `Skills` on. With an empty name, the config's folder counts again."""
        if folder:  # By its real path, as the user has seen where a link leads. Relative, so that a move keeps it.
            path, top = Path(os.path.realpath(folder)), os.path.realpath(self.workspace)
            folder = path.relative_to(top).as_posix() if path.is_relative_to(top) else str(path)
        save_choices(self.project, skillsFolder=folder)

    def use(self, name: str | None) -> Skill | None:
        """Apply a skill to the coding agents in this project, or none."""
        skill = self.find(name) if name else None
        if skill and not skill.text():  # A hook could not say why it has nothing to send.
            raise DangbuError(
                tr(f"{skill.path} is empty. Write its prompt first.", f"{skill.path}: 먼저 프롬프트를 적으세요.")
            )
        save_choices(self.project, agentsSkill=skill.path if skill else "")
        return skill

    def used(self) -> str:
        """The path of the skill that coding agents get here: none, once its file is renamed or deleted."""
        path = load_choices(self.project).text("agentsSkill")
        return path if os.path.isfile(path) else ""

    def _write(self, path: Path, text: str) -> None:
        try:
            check_links(path, self.project)
        except OSError as error:
            raise DangbuError(f"{path}: {error.strerror}") from error
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.folder)):
            raise DangbuError(
                tr(
                    f"{path} is a link that leads out of the skills folder. Edit that file, or use another name.",
                    f"{path} 파일은 스킬 폴더 밖을 가리키는 링크입니다. 그 파일을 직접 고치거나 다른 이름을 쓰세요.",
                )
            )
        is_new = not os.path.lexists(path)
        if not (is_new or os.path.isfile(path)):
            raise DangbuError(tr(f"{path} is no ordinary file.", f"{path}: 일반 파일이 아닙니다."))
        write_atomically(path, text)
        if is_new:  # It is the user's document, not dangbu's private state: as readable as its folder.
            path.chmod(path.parent.stat().st_mode & 0o666)

    def _folders(self) -> Iterator[tuple[str, Path]]:
        hosts = [HOSTS[name] for name in sorted(HOSTS)]
        yield "", self.folder
        yield "agents", self.workspace / FALLBACK_FOLDER
        yield from ((host.title, self.workspace / host.project_folder / "skills") for host in hosts)
        yield "agents", Path.home() / FALLBACK_FOLDER
        yield from ((host.title, Path(host.path("skills"))) for host in hosts)

    def _files_in(self, folder: Path) -> Iterator[str]:
        if not self._stays_inside(folder):
            return
        try:
            names = sorted(os.listdir(folder), key=lambda name: clean(name).casefold())
        except OSError:
            return
        for name in (name for name in names if not name.startswith(".")):
            is_bare = name.lower().endswith(".md") and name.lower() not in ("readme.md", SKILL_FILE.lower())
            path = folder / name if is_bare else folder / name / SKILL_FILE
            if not os.path.lexists(path) or not self._stays_inside(path):
                continue
            if not os.path.isfile(path):
                self.skipped[str(path)] = tr("it is no ordinary file", "일반 파일이 아닙니다")
            elif not _is_our_command(path):
                yield str(path)

    def _stays_inside(self, path: Path) -> bool:
        try:
            check_links(path, self.project)
        except OSError as error:
            if os.path.lexists(path):
                self.skipped[str(path)] = str(error.strerror)
            return False
        return True


def _is_our_command(path: Path) -> bool:
    with suppress(OSError):
        return path.parent.name == "dangbu" and OUR_MARK.encode() in read_start(path, LARGEST_SKILL)
    return False


def _spell(name: str, kept: re.Pattern[str] = _IN_A_NAME) -> str:
    words = clean(name).strip().removesuffix(".md").split()
    return "_".join(filter(None, ("".join(kept.findall(word)) for word in words)))


def _valid_name(typed: str) -> str:
    name = _spell(typed)
    if not name.strip("_-+#"):
        problem = tr("needs a letter or a digit", "글자나 숫자가 하나는 있어야 합니다")
    elif len(name) > _LONGEST_NAME:
        problem = tr(f"is longer than {_LONGEST_NAME} characters", f"{_LONGEST_NAME}자를 넘습니다")
    elif _WINDOWS_DEVICE.fullmatch(name) or name.lower() in ("none", "readme", "skill"):
        problem = tr("is reserved; choose another", "예약된 이름이니 다른 이름을 쓰세요")
    else:
        return name
    shown = shorten(one_line(clean(typed)), 80)
    raise DangbuError(tr(f"The name '{shown}' {problem}.", f"이름 '{shown}': {problem}."))
