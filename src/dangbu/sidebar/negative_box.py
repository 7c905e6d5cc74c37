"""The negative prompt's box. While its checkbox is ticked, its lines are forbidden lines of the project too."""

from dangbu.chat.negative import negative_lines
from dangbu.home.choices import load_choices, save_choices
from dangbu.home.project import project_of
from dangbu.home.text import clean
from dangbu.language.secrets import redact
from dangbu.memory import keeping
from dangbu.memory.corrections import Correction, with_ids
from dangbu.memory.forgetting import forget
from dangbu.memory.store import Store, open_store
from dangbu.sidebar.channel import Channel, Handlers, Message
from dangbu.sidebar.memory_view import level_badge

_BORROWED = ("kind", "state", "source")  # What `forbid` changes in a record that was there already.

Shares = dict[str, dict[str, object] | None]  # By record: what it was before, or None if the box added it.


class NegativeBox:
    def __init__(self, workspace: str, channel: Channel) -> None:
        self.project = project_of(workspace)
        self.channel = channel

    def handlers(self) -> Handlers:
        return {"saveNegativePrompt": self._save, "shareNegativePrompt": self._share}

    def restore(self) -> None:
        text = load_choices(self.project).text("negativePrompt")
        self.channel.send("chat", "restoreNegativePrompt", value=text)
        self.catch_up()
        self.show()

    def catch_up(self) -> None:
        """Lines are shared when the box loses focus, which it never does if the view is closed first."""
        choices = load_choices(self.project)
        if choices.flag("shareNegativePrompt", False) and choices.text("negativePrompt") != choices.text("sharedText"):
            self._synchronize(choices.text("negativePrompt"), shared=True)

    def show(self, *, if_changed: bool = False) -> None:
        shared, lines = load_choices(self.project).flag("shareNegativePrompt", False), []
        if shares := self._shares():
            with open_store() as store:
                lines = [{"text": one.quote} | level_badge(store, one) for one in with_ids(store, list(shares))]
        self.channel.send("chat", "updateSharedLines", if_changed=if_changed, shared=shared, lines=lines)

    def _save(self, message: Message) -> None:
        save_choices(self.project, negativePrompt=redact(clean(message.text("value"))))

    def _share(self, message: Message) -> None:
        self._save(message)
        try:
            if message.flag("shared") or load_choices(self.project).flag("shareNegativePrompt", False):
                self._synchronize(load_choices(self.project).text("negativePrompt"), shared=message.flag("shared"))
        finally:
            self.show()

    def _synchronize(self, text: str, *, shared: bool) -> None:
        before, after = self._shares(), Shares()
        with open_store() as store:
            with store.transaction():
                for line in negative_lines(text) if shared else []:
                    known = keeping.same_words(store, line, self.project)
                    was = {name: getattr(known, name) for name in _BORROWED} if known else None
                    record = keeping.state(store, line, "forbidden", self.project)
                    after.setdefault(record.id, before.get(record.id, was))
            for dropped in with_ids(store, [record for record in before if record not in after]):
                self._give_back(store, dropped, before[dropped.id])
        save_choices(self.project, shareNegativePrompt=shared, sharedText=text if shared else "", shares=after)

    def _give_back(self, store: Store, record: Correction, was: dict[str, object] | None) -> None:
        if was:
            keeping.revise(store, record, **was)
        elif record.project == self.project:  # One that the user has since made global is theirs.
            forget(store, [record], for_good=False)

    def _shares(self) -> Shares:
        shares = load_choices(self.project).get("shares")
        return shares if isinstance(shares, dict) else {}
