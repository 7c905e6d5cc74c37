"""Sessions where their hosts keep them, and what `search` finds in them."""

import uuid
from datetime import UTC, datetime

from support.conversation import Conversation


class Past:
    def __init__(self, dangbu):
        self.dangbu = dangbu

    def talk(self, host="claude-code", folder=None):
        return Conversation(host, folder or self.dangbu.project, str(uuid.uuid4()))

    def save(self, talk):
        return talk.save_as_the_host_does(self.dangbu.home)

    def said(self, *messages, host="claude-code", folder=None, at=None):
        """The file of a session in which the user typed these."""
        talk = self.talk(host, folder)
        for message in messages:
            talk.turn(message)
        return self.save(dated(talk, at) if at else talk)

    def hits(self, *args, **options):
        return self.dangbu.json("search", *args, **options)["hits"]

    def texts(self, *args, **options):
        return [hit["text"] for hit in self.hits(*args, **options)]

    def files_with(self, word):
        files = (path for path in self.dangbu.state.rglob("*") if path.is_file())
        return [path.name for path in files if word.encode() in path.read_bytes()]


def dated(talk, moment=None, start=0):
    """From the record at `start` on. Without a moment, now."""
    for record in talk.records[start:]:
        record["timestamp"] = (moment or datetime.now(UTC)).isoformat()
    return talk


def id_of(path):
    return path.stem.removeprefix("rollout-")
