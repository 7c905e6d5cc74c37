"""The chat view's negative prompt. The page reports each edit, and is given the store's text whenever that differs."""

from dangbu.chat.negative import as_stored, as_text, edit_text, share
from dangbu.chat.upgrading import take_in_negative_prompt
from dangbu.home.errors import DangbuError
from dangbu.home.project import project_of
from dangbu.sidebar.channel import Channel, Handlers, ViewMessage
from dangbu.sidebar.memory_view import level_badge
from dangbu.store.database import HOOK_PATIENCE, READER_PATIENCE, StoreError, open_store, read_store
from dangbu.store.negative import is_shared, lines_of
from dangbu.store.records import with_ids


class NegativeBox:
    def __init__(self, workspace: str, channel: Channel) -> None:
        self.project = project_of(workspace)
        self.channel = channel
        self._typed = ""  # The page's text, as it last told us.
        self._text: str | None = None  # That, or what it was given since. None while it has none.
        self._ticked = False  # As the page shows it.
        self._edits: list[tuple[str, str]] = []  # Those that the store has yet to take, each as before and after.
        self._is_finished = False  # The user has left the box, and its lines have yet to be shared.

    def handlers(self) -> Handlers:
        # Lines are shared when the box loses focus, which it never does if its page is hidden or closed first.
        return {
            "saveNegativePrompt": self._save,
            "shareNegativePrompt": self._share,
            "chatHidden": lambda _: self.finish_typing(),
        }

    def show(self, *, if_changed: bool = False) -> None:
        if not if_changed:
            self._text, self._is_finished = None, True  # A new page: nobody is typing in the last one.
        try:
            take_in_negative_prompt(self.project)
            self._write(HOOK_PATIENCE)
        finally:
            self._send(if_changed=if_changed)

    def finish_typing(self) -> None:
        with self.channel.reporting("chat"):
            self._is_finished = self._text is not None
            self._write(READER_PATIENCE)

    def _save(self, message: ViewMessage) -> None:
        self._note_edit(message)
        try:
            self._write(HOOK_PATIENCE)
        except StoreError:
            return  # `show` tries again, and says what is wrong if that lasts.

    def _share(self, message: ViewMessage) -> None:
        """Only a change to the checkbox counts: this page may not have heard yet that another window ticked it."""
        self._note_edit(message)
        is_clicked = message.has("shared") and message.flag("shared") != self._ticked
        self._is_finished = True
        try:
            self._write(READER_PATIENCE, message.flag("shared") if is_clicked else None)
        finally:
            self._send(if_changed=False)

    def _note_edit(self, message: ViewMessage) -> None:
        after = message.text("value")
        # The first release's page does not say what it had, and may have been typed in before our text reached it.
        likelier = min(self._text or "", self._typed, key=lambda text: len({*text.split("\n")} ^ {*after.split("\n")}))
        self._edits.append((message.text("before") if message.has("before") else likelier, after))
        self._text = self._typed = after

    def _write(self, patience: float, shared: bool | None = None) -> None:
        if not (self._edits or (self._is_finished and self._is_shared())):
            self._is_finished = False
            return
        with open_store(patience) as store:
            while self._edits:
                edit_text(store, self.project, *self._edits[0])
                del self._edits[0]
            if self._is_finished:
                try:
                    share(store, self.project, shared)
                except DangbuError:  # A line was refused, and will be until it is edited.
                    self._is_finished = False
                    raise
                self._is_finished = False

    def _is_shared(self) -> bool:
        if (store := read_store()) is None:
            return False
        with store:
            return is_shared(store, self.project)

    def _send(self, *, if_changed: bool) -> None:
        text, self._ticked, shared = "", False, []
        if store := read_store():
            with store:
                lines, self._ticked = lines_of(store, self.project), is_shared(store, self.project)
                records = with_ids(store, dict.fromkeys(line.record for line in lines if line.record))
                text, shared = as_text(lines), [{"text": one.quote} | level_badge(store, one) for one in records]
        if self._text is None:
            self._text = self._typed = self._edits[-1][1] if self._edits else text
            self.channel.send("chat", "restoreNegativePrompt", value=self._text)
        elif not self._edits and text not in (self._text, as_stored(self._text)):
            self.channel.send("chat", "restoreNegativePrompt", value=text, over=self._text)
            self._text = text
        self.channel.send("chat", "updateSharedLines", if_changed=if_changed, shared=self._ticked, lines=shared)
