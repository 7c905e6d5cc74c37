"""`dangbu sidebar`, spoken to as the extension speaks to it."""

from support.command import EXECUTABLE
from support.processes import JsonLines


class Sidebar:
    def __init__(self, dangbu):
        self.dangbu = dangbu
        self.lines = None

    def open(self, *options):
        """As a window does when it loads."""
        self.close()
        self.lines = JsonLines(
            [EXECUTABLE, "sidebar", self.dangbu.project, *options], self.dangbu.home, self.dangbu.env
        )
        self.send("ready")
        return self.until("updateModels", searching=False)

    def close(self):
        if self.lines:
            self.lines.close()

    def kill(self):
        self.lines._process.kill()
        self.close()

    def send(self, kind, view="chat", **fields):
        self.lines.send({"type": kind, "view": view, **fields})

    def until(self, kind, holds=lambda message: True, **fields):
        return self.lines.until(lambda message: {"type": kind, **fields}.items() <= message.items() and holds(message))

    def latest(self, kind):
        return next(message for message in reversed(self.lines.events) if message["type"] == kind)

    def ask(self, value, **fields):
        self.send("ask", value=value, **fields)
        return self.until("updateTurn", busy=False)["turn"]

    def habits(self, kind="searchMemory", **fields):
        """The Memory view's habits after a message."""
        self.send(kind, view="memory", **fields)
        self.catch_up()
        return self.latest("updateMemory")["habits"]

    def catch_up(self):
        """Read all that the messages so far were answered with."""
        self.send("pickBrain")
        self.until("pickFolder")

    def questions(self):
        self.catch_up()
        return [turn["question"] for turn in self.latest("updateConversation")["turns"]]

    def type(self, before, value, **fields):
        """Edit the negative prompt and leave the box. Returns each shared line's level."""
        self.send("shareNegativePrompt", before=before, value=value, **fields)
        self.catch_up()
        return {line["text"]: line["level"] for line in self.latest("updateSharedLines")["lines"]}

    def negative_prompt(self):
        """As a new page is given it."""
        self.send("ready")
        self.catch_up()
        return self.latest("restoreNegativePrompt")["value"]
