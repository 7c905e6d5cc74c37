"""What `ask` and `chat` share: their options, and an answer streamed to the terminal."""

import os
import re
import sys
from collections.abc import Callable

import click

from dangbu.chat.conversation import Attempt, Conversation, Listener, Question, indexing_status, thinking_status
from dangbu.cli.options import language_option
from dangbu.cli.output import print_warnings
from dangbu.home.choices import load_choices
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of, project_of
from dangbu.models.discovery import Model, discover
from dangbu.models.server import Completion

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # An answer must not steer the terminal.
_NOTES_WORTH_A_COUNT = 200
_OPTIONS = (
    click.option("--skill", metavar="NAME", default="", help="A persona from `dangbu skill list`."),
    click.option(
        "--negative", metavar="TEXT", multiple=True, help="What not to do; a bare word is never said. May be repeated."
    ),
    click.option("--brain", type=click.Path(exists=True, file_okay=False), help="A folder of Markdown notes."),
    click.option("--model", metavar="NAME", default="", help="Default: the sidebar's, chat.model, or the first found."),
    click.option("--url", metavar="URL", default="", help="An OpenAI-compatible server, instead of those found."),
    language_option,
)


def question_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def new_conversation() -> Conversation:
    return Conversation(checkout_of(os.getcwd()), unattended=not sys.stdin.isatty())


def choose_model(name: str, url: str) -> Model:
    config = load_config()
    catalog = discover(config, url, name)
    print_warnings([*config.warnings, catalog.warning] if catalog.models and catalog.warning else config.warnings)
    if name:
        return catalog.choose(name)
    return catalog.preferred(load_choices(project_of(os.getcwd())).text("model"), config.text("chat.model"))


def print_answer(conversation: Conversation, question: Question, model: Model) -> Attempt:
    """The answer on stdout; its notes and notices on stderr."""
    terminal = Terminal()
    attempt = conversation.ask(question, terminal)
    try:
        attempt.answer(model)
    except (DangbuError, KeyboardInterrupt):
        attempt.turn.notes = []
        raise
    finally:
        terminal.finish(attempt.turn.answer)
        notes = [f"[{number}] {note.path}:{note.line}" for number, note in enumerate(attempt.turn.notes, 1)]
        print_notices(notes + attempt.turn.notices)
        print_warnings(filter(None, [_CONTROLS.sub("", attempt.turn.warning)]))
    return attempt


def print_notices(notices: list[str]) -> None:
    for notice in notices:
        click.secho(_CONTROLS.sub("", notice), dim=None if os.environ.get("NO_COLOR") else True, err=True)


class Terminal(Listener):
    def __init__(self) -> None:
        self._printed = ""
        self._holding = False
        self._status = ""

    def indexing(self, done: int, total: int) -> None:
        status = indexing_status(done, total)
        if sys.stderr.isatty():
            self._show_status(status if done < total else "")
        elif total > _NOTES_WORTH_A_COUNT and done in (0, total):
            click.echo(status, err=True)

    def asking(self, *, guarded: bool) -> None:
        # What went down a pipe cannot be taken back, so there an answer waits until the guards have seen it.
        self._holding = guarded and not sys.stdout.isatty()
        if self._printed:
            click.echo("\n")
            print_notices([tr("Asking again…", "다시 묻는 중…")])
        self._printed = ""

    def answering(self, completion: Completion) -> None:
        self._show_status(thinking_status(completion))
        if not self._holding:
            self._print(completion.text)

    def finish(self, answer: str) -> None:
        self._show_status("")
        self._print(answer)
        if self._printed and not self._printed.endswith("\n"):
            click.echo()

    def _print(self, text: str) -> None:
        # What was printed need not start the text: it may have turned out to be thinking.
        new = text.removeprefix(self._printed) if text.startswith(self._printed) else f"\n\n{text}"
        click.echo(_CONTROLS.sub("", new), nl=False)
        self._printed = text

    def _show_status(self, status: str) -> None:
        if status != self._status and sys.stderr.isatty():
            click.echo(f"\r\x1b[K{status}", nl=False, err=True)
        self._status = status
