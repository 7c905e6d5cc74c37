"""The chat view's controls: model, brain, skill and negative prompt. What is chosen is saved per project."""

import os
from pathlib import Path

from dangbu.chat.brain import Brain
from dangbu.chat.habits import negative_lines
from dangbu.home.choices import load_choices, save_choices
from dangbu.home.config import load_config, save_setting
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.home.text import clean
from dangbu.language.secrets import redact
from dangbu.models.discovery import Catalog, Model, discover
from dangbu.sidebar.channel import Channel, Handlers, ViewMessage, explain
from dangbu.sidebar.memory_view import level_badge
from dangbu.skills.library import DuplicateSkillError, Skills
from dangbu.skills.persona import skill_name
from dangbu.store import changes
from dangbu.store.database import Store, open_store
from dangbu.store.forgetting import forget
from dangbu.store.quotes import fingerprints
from dangbu.store.records import Record, same_words, with_ids

_BORROWED = ("kind", "state", "source")  # What `forbid` changes in a record that was there already.

Shares = dict[str, dict[str, object] | None]  # By record: what it was before, or None if the box added it.


class Control:
    def __init__(self, workspace: str, channel: Channel) -> None:
        self.workspace = workspace
        self.project = project_of(workspace)
        self.channel = channel

    def chosen(self, key: str) -> str:
        return load_choices(self.project).text(key)


class ModelSelector(Control):
    catalog: Catalog | None = None  # As last found.

    def handlers(self) -> Handlers:
        return {"getModels": lambda _: self.search(), "selectModel": self._select}

    def search(self) -> None:
        self._show(searching=True)
        self.channel.in_background("chat", self._discover)

    def model(self) -> Model:
        """The model on show. While there is none, look again: the user may have started a server since."""
        catalog = self.catalog if self.catalog and self.catalog.models else self._discover()
        return catalog.preferred(self.chosen("model"), load_config().text("chat.model"))

    def _discover(self) -> Catalog:
        try:
            catalog = discover(load_config())
        except DangbuError as error:
            catalog = Catalog(problems=[str(error)])
        with self.channel.lock:
            self.catalog = catalog
            self._show(searching=False)
        return catalog

    def _select(self, message: ViewMessage) -> None:
        save_choices(self.project, model=message.text("id"))
        self._show(searching=False)

    def _show(self, *, searching: bool) -> None:
        catalog, selected, advice = self.catalog or Catalog(), "", ""
        try:
            model = self.model() if catalog.models else catalog.choose()
            selected, advice = model.id, catalog.warning
        except DangbuError as error:
            advice = "" if searching else str(error)
        remote = tr(" (remote)", " (원격)")
        models = [
            {"value": model.id, "label": model.name + remote * model.is_remote, "group": model.server.name}
            for model in catalog.models
        ]
        self.channel.send("chat", "updateModels", models=models, selected=selected, advice=advice, searching=searching)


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

    def show(self) -> None:
        listed = self._listed()
        names = [Path(folder).name for folder in listed]
        brains = [
            {"value": folder, "label": clean(name if name and names.count(name) == 1 else folder), "title": folder}
            for folder, name in zip(listed, names, strict=True)
        ]
        self.channel.send("chat", "updateBrains", brains=brains, selected=self.folder() and self.chosen("brain"))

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
            folder=self._as_setting(skills.folder),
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
            self.channel.send("chat", "agentRefused", text=duplicate.question, exists=True)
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
        save_setting("chat.skillsFolder", self._as_setting(Path(message.text("folder"))))
        self.show()

    def _skills(self) -> Skills:
        return Skills(self.workspace, load_config())

    def _as_setting(self, folder: Path) -> str:
        return folder.relative_to(self.workspace).as_posix() if folder.is_relative_to(self.workspace) else str(folder)


class NegativeBox(Control):
    """The negative prompt. While its checkbox is ticked, its lines are forbidden lines of the project too."""

    def handlers(self) -> Handlers:
        return {"saveNegativePrompt": self._save, "shareNegativePrompt": self._share}

    def restore(self) -> None:
        self.channel.send("chat", "restoreNegativePrompt", value=self.chosen("negativePrompt"))
        self.catch_up()
        self.show()

    def catch_up(self) -> None:
        """Lines are shared when the box loses focus, which it never does if the view is closed first."""
        if self._is_shared() and self.chosen("negativePrompt") != self.chosen("sharedText"):
            self._synchronize(self.chosen("negativePrompt"), shared=True)

    def show(self, *, if_changed: bool = False) -> None:
        shared, lines = self._is_shared(), []
        if shares := self._shares():
            with open_store() as store:
                lines = [{"text": one.quote} | level_badge(store, one) for one in with_ids(store, list(shares))]
        self.channel.send("chat", "updateSharedLines", if_changed=if_changed, shared=shared, lines=lines)

    def _save(self, message: ViewMessage) -> None:
        save_choices(self.project, negativePrompt=redact(clean(message.text("value"))))

    def _share(self, message: ViewMessage) -> None:
        self._save(message)
        try:
            if message.flag("shared") or self._is_shared():
                self._synchronize(self.chosen("negativePrompt"), shared=message.flag("shared"))
        finally:
            self.show()

    def _synchronize(self, text: str, *, shared: bool) -> None:
        before, after = self._shares(), Shares()
        with open_store() as store:
            with store.transaction():
                for line in negative_lines(text) if shared else []:
                    known = same_words(store, fingerprints(line), self.project)
                    was = {name: getattr(known, name) for name in _BORROWED} if known else None
                    record = changes.forbid(store, line, self.project)
                    after.setdefault(record.id, before.get(record.id, was))
            for dropped in with_ids(store, [record for record in before if record not in after]):
                self._give_back(store, dropped, before[dropped.id])
        save_choices(self.project, shareNegativePrompt=shared, sharedText=text if shared else "", shares=after)

    def _give_back(self, store: Store, record: Record, was: dict[str, object] | None) -> None:
        if was:
            changes.overwrite(store, record, **was)
        elif record.project == self.project:  # One that the user has since made global is theirs.
            forget(store, [record], for_good=False)

    def _is_shared(self) -> bool:
        return load_choices(self.project).flag("shareNegativePrompt", False)

    def _shares(self) -> Shares:
        shares = load_choices(self.project).get("shares")
        return shares if isinstance(shares, dict) else {}
