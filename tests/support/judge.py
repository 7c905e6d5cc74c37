"""Scripting the judge on a local server, and reading what it was sent."""

import json
import threading


def found(message, quote, kind="standing", category="other", **links):
    return {"message": message, "quote": quote, "kind": kind, "category": category, **links}


def verdicts(*corrections):
    """Each is from `found`, or a tuple of its arguments."""
    rows = [found(*one) if isinstance(one, tuple) else one for one in corrections]
    return json.dumps({"corrections": rows}, ensure_ascii=False)


def lines_sent(server, having):
    """For each request, its lines of one kind: `message` or `habit`."""
    requests = ([json.loads(line) for line in one["messages"][-1]["content"].split("\n")] for one in server.requests)
    return [[line for line in lines if having in line] for lines in requests]


def sent_words(server):
    return [[line["user"] for line in lines] for lines in lines_sent(server, "message")]


class Held(list):
    """A reply that the server starts at once and finishes when it is let go."""

    def __init__(self, text):
        super().__init__([text])
        self.started, self.go = threading.Event(), threading.Event()

    def __iter__(self):
        self.started.set()
        self.go.wait(120)
        return super().__iter__()


def say_all(session, *texts):
    """Turns that are learned from at once, without the hooks."""
    for text in texts:
        session.conversation.turn(text)
    session.dangbu("learn", session.save())
