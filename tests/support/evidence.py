"""For the evidence commands: dated histories, a model that answers by a rule, and pages read as a browser would."""

import json
import time
from datetime import UTC, datetime
from html.parser import HTMLParser
from itertools import count

from support.conversation import Conversation
from support.model import Model

_SESSIONS = count(1)


class Dated(Conversation):
    """A conversation that began some days ago, with a second between its records."""

    def __init__(self, host, folder, days_ago):
        super().__init__(host, folder, f"0a1b2c3d-0000-7000-8000-{next(_SESSIONS):012}")
        self.began = time.time() - days_ago * 86400

    def save(self, folder):
        for second, record in enumerate(self.records):
            record["timestamp"] = datetime.fromtimestamp(self.began + second, UTC).isoformat()
        return super().save(folder)


def said(home, folder, days_ago, *messages, host="claude-code"):
    """Put a session of these messages, each with a plain answer, into the host's history."""
    session = Dated(host, folder, days_ago)
    for message in messages:
        session.turn(message, "Here is what I found.")
    return session.save_as_the_host_does(home)


def unwrapped(printed):
    return " ".join(printed.split())


class Puppet(Model):
    """Its `rule` turns each request into a step, so that the true result of an experiment is known."""

    def __init__(self):
        super().__init__()
        self.rule = None
        self.name = f"puppet@{self.url}/v1"

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            return self.rule(request), next(self._numbers)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.text, self.data = [], "", None
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.data = json.loads(data)
        elif self.cdata_elem != "style":
            self.text += data

    @property
    def tags(self):
        return [tag for tag, _ in self.elements]

    @property
    def is_inert(self):
        """It has no script that would run, and nothing that a browser would fetch."""
        scripts = [attributes for tag, attributes in self.elements if tag == "script"]
        names = {name for _, attributes in self.elements for name in attributes}
        active = any(name in ("src", "href") or name.startswith("on") for name in names)
        return scripts == [{"type": "application/json", "id": "data"}] and not active
