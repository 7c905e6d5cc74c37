"""The chat view's controls: model, brain and skill. What is chosen is saved per project."""

import os
from pathlib import Path

from dangbu.chat.brain import Brain
from dangbu.home.choices import load_choices, save_choices
from dangbu.home.config import load_config, save_setting
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import clean
from dangbu.models.discovery import Catalog, Model, discover
from dangbu.sidebar.channel import Channel, Handlers, ViewMessage, explain
from dangbu.skills.library import DuplicateSkillError, Skills
from dangbu.skills.persona import skill_name


class Control:
    def __init__(self, workspace: str, channel: Channel) -> None:
        self.workspace = workspace
        self.project = project_of(workspace)
        self.channel = channel

    def chosen(self, key: str) -> str:
        return load_choices(self.project).text(key)


class ModelSelector(Control):
    catalog: Catalog | None = None  # As last found.
    _searching = False
    _searched_with: object = None  # The settings of the last search.

    def handlers(self) -> Handlers:
        return {"getModels": lambda _: self.search(), "selectModel": self._select}

    def show(self, *, if_changed: bool = False) -> None:
        """A page that is new looks for servers again, and so does a change to the config."""
        if not if_changed or _server_settings() != self._searched_with:
            self.search()
        else:
            self._send(if_changed=True)

    def search(self) -> None:
        self._searching, self._searched_with = True, _server_settings()
        self._send()
        self.channel.in_background("chat", self._discover)

    def model(self) -> Model:
        """The model on show. While there is none, look again: the user may have started a server since."""
        catalog = self.catalog if self.catalog and self.catalog.models else self._discover()
        return catalog.preferred(self.chosen("model"), load_config().text("chat.model"))

    def _discover(self) -> Catalog:
        settings = _server_settings()
        try:
            catalog = discover(load_config())
        except DangbuError as error:
            catalog = Catalog(problems=[str(error)])
        with self.channel.lock:
            if settings == _server_settings():  # Else a later search has the say, even if it was quicker.
                self.catalog, self._searching, self._searched_with = catalog, False, settings
                self._send()
        return catalog

    def _select(self, message: ViewMessage) -> None:
        save_choices(self.project, model=message.text("id"))
        self._send()

    def _send(self, *, if_changed: bool = False) -> None:
        searching = self._searching
        catalog, selected, advice = self.catalog or Catalog(), "", ""
        try:
            model = self.model() if catalog.models else catalog.choose()
            selected, advice = model.id, catalog.warning
        except DangbuError as error:
            is_config_broken = self._searched_with is None  # The view shows that as its problem.
            advice = "" if searching or is_config_broken else str(error)
        remote = tr(" (remote)", " (원격)")
        models = [
            {"value": model.id, "label": model.name + remote * model.is_remote, "group": model.server.name}
            for model in catalog.models
        ]
        fields = {"models": models, "selected": selected, "advice": advice, "searching": searching}
        self.channel.send("chat", "updateModels", if_changed=if_changed, **fields)


class BrainSelector(Control):
    def handlers(self) -> Handlers:
        title = tr("Add a folder of notes", "노트 폴더 추가")
        return {
            "selectBrain": lambda message: self._select(message.text("folder")),
            "pickBrain": lambda _: self.channel.send("editor", "pickFolder", title=title, reply="addBrain"),
            "addBrain": self._add,
            "removeBrain": self._remove,
        }

    def folder(self) -> str:
        """The selected folder, which the config may give relative to the workspace or the home folder."""
        chosen = self.chosen("brain")
        return self._resolve(chosen) if chosen in self._listed() else ""

    def show(self, *, if_changed: bool = False) -> None:
        listed = self._listed()
        names = [Path(folder).name for folder in listed]
        brains = [
            {"value": folder, "label": clean(name if name and names.count(name) == 1 else folder), "title": folder}
            for folder, name in zip(listed, names, strict=True)
        ]
        selected = self.folder() and self.chosen("brain")
        self.channel.send("chat", "updateBrains", if_changed=if_changed, brains=brains, selected=selected)

    def _select(self, folder: str) -> None:
        save_choices(self.project, brain=folder)
        self.show()

    def _add(self, message: ViewMessage) -> None:
        if (folder := message.text("folder")) not in self._listed():
            save_setting("chat.brains", [*self._listed(), folder])
        self._select(folder)

    def _remove(self, message: ViewMessage) -> None:
        folder = message.text("folder")
        save_setting("chat.brains", [listed for listed in self._listed() if listed != folder])
        Brain(self._resolve(folder)).delete_index()
        self._select("")

    def _listed(self) -> list[str]:
        return list(filter(None, load_config().strings("chat.brains")))

    def _resolve(self, folder: str) -> str:
        return os.path.join(self.workspace, os.path.expanduser(folder))


class SkillSelector(Control):
    def handlers(self) -> Handlers:
        title = tr("Choose the skills folder", "스킬 폴더 선택")
        return {
            "getAgents": lambda _: self.show(),
            "selectAgent": lambda message: self._select(message.text("name")),
            "createAgent": self._create,
            "openAgent": self._open,
            "shareAgent": self._share,
            "pickSkillsFolder": lambda _: self.channel.send("editor", "pickFolder", title=title, reply="setSkills"),
            "setSkills": self._set_folder,
        }

    def show(self, *, if_changed: bool = False) -> None:
        skills, chosen = self._skills(), self.chosen("skill")
        found, used = skills.all(), skills.used()
        label = tr("Apply to coding agents too", "코딩 에이전트에도 적용")
        if used and skill_name(used) != chosen:
            label = tr(f"Coding agents use {skill_name(used)}", f"코딩 에이전트에 {skill_name(used)} 적용 중")
        self.channel.send(
            "chat",
            "updateAgentList",
            if_changed=if_changed,
            agents=[{"name": skill.name, "path": skill.path, "group": skill.host} for skill in found],
            selected=chosen if any(skill.name == chosen for skill in found) else "",
            folder=self._shown(skills.folder),
            fallback=skills.notice,
            notice=skills.warning,
            shared=bool(used),
            shareLabel=label,
        )

    def _select(self, name: str) -> None:
        """While the box is ticked for the selected skill, coding agents follow the selection."""
        skills = self._skills()
        try:
            if (used := skills.used()) and skill_name(used) == self.chosen("skill"):
                skills.use(name)
        finally:
            save_choices(self.project, skill=name)
            self.show()

    def _create(self, message: ViewMessage) -> None:
        try:
            skill = self._skills().create(message.text("name"), message.text("prompt"), message.flag("overwrite"))
        except DuplicateSkillError as duplicate:
            label = tr("Create anyway", "그래도 만들기") if duplicate.hides else tr("Overwrite", "덮어쓰기")
            self.channel.send("chat", "agentRefused", text=duplicate.question, exists=True, label=label)
        except (DangbuError, OSError) as error:
            self.channel.send("chat", "agentRefused", text=explain(error), exists=False)
        else:
            self._select(skill.name)
            self.channel.send("chat", "agentCreated")

    def _open(self, message: ViewMessage) -> None:
        self.channel.send("editor", "openFile", path=self._skills().find(message.text("name")).path, line=1)

    def _share(self, message: ViewMessage) -> None:
        try:
            self._skills().use(self.chosen("skill") if message.flag("shared") else None)
        finally:
            self.show()

    def _set_folder(self, message: ViewMessage) -> None:
        self._skills().pick_folder(message.text("folder"))
        self.show()

    def _skills(self) -> Skills:
        return Skills(self.workspace, load_config())

    def _shown(self, folder: Path) -> str:
        return folder.relative_to(self.workspace).as_posix() if folder.is_relative_to(self.workspace) else str(folder)


def _server_settings() -> object:
    """What a search for models goes by. None while the config cannot be read."""
    try:
        config = load_config()
    except DangbuError:
        return None
    return [config.get(f"chat.{key}") for key in ("url", "apiKey", "discover", "model")]
