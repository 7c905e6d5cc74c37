"""Talking to a local model in the terminal: `ask` and `chat`."""

import contextlib
import os
import select
import sys
from collections.abc import Callable
from dataclasses import replace

import click

from dangbu.chat.brain import Brain
from dangbu.chat.conversation import (
    Attempt,
    ChatQuestion,
    Conversation,
    Listener,
    indexing_status,
    thinking_status,
    waiting_hint,
    waiting_status,
)
from dangbu.chat.negative import negative_lines
from dangbu.cli.console import language_option, print_text, print_warnings
from dangbu.cli.terminal import plain
from dangbu.home.choices import load_choices
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of, project_of
from dangbu.home.text import clean, decode
from dangbu.models.discovery import Model, discover
from dangbu.models.server import Completion
from dangbu.skills.library import Skills

_NOTES_WORTH_A_COUNT = 200
_QUESTION_OPTIONS = (
    click.option("--skill", metavar="NAME", default="", help="A persona from `dangbu skill list`."),
    click.option(
        "--negative", metavar="TEXT", multiple=True, help="What not to do; a bare word is never said. May be repeated."
    ),
    click.option("--brain", type=click.Path(exists=True, file_okay=False), help="A folder of Markdown notes."),
    click.option("--model", metavar="NAME", default="", help="Default: the sidebar's, chat.model, or the first found."),
    click.option("--url", metavar="URL", default="", help="An OpenAI-compatible server, instead of those found."),
    language_option,
)

_SLASH_COMMANDS = "/skill [NAME]  /negative [TEXT]  /brain [DIR]  /model NAME  /prompt  /new  /quit"


def _question_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_QUESTION_OPTIONS):
        command = option(command)
    return command


@click.command("ask")
@click.argument("text", nargs=-1, required=True)
@click.option("--show-prompt", is_flag=True, help="Print the system prompt and call no model.")
@_question_options
def ask_command(
    text: tuple[str, ...],
    show_prompt: bool,
    skill: str,
    negative: tuple[str, ...],
    brain: str | None,
    model: str,
    url: str,
) -> None:
    """Ask your local model one question, with your habits and, if you like, a skill and your notes.

    A TEXT of - is read from stdin. The answer goes to stdout; the notes used and any notice go to stderr.

    \b
    Example:
      dangbu ask "When do we deploy?" --brain ~/notes --skill reviewer --negative sorry
    """
    words = clean(" ".join(decode(sys.stdin.buffer.read()) if word == "-" else word for word in text)).strip()
    if not words:
        raise click.UsageError(tr("The question is empty.", "질문이 비어 있습니다."))
    question = ChatQuestion(words, skill, "\n".join(negative), brain or "", piped="-" in text)
    conversation = _new_conversation()
    if not show_prompt:
        _print_answer(conversation, question, _choose_model(model, url))
        return
    attempt = Attempt(conversation, question, AnswerPrinter())
    request = attempt.preview(_choose_model(model, url) if model or url else None)
    print_text(request.system.text())
    _print_notices(attempt.turn.notices + request.notices)


@click.command("chat")
@_question_options
def chat_command(skill: str, negative: tuple[str, ...], brain: str | None, model: str, url: str) -> None:
    """Chat with your local model in the terminal. Corrections that you type are learned like any other.

    \b
    /skill NAME, /negative TEXT and /brain DIR change what is sent; alone, each clears it.
    /model NAME switches model, /prompt shows the last request, /new starts afresh.
    End a line with \\ to go on typing. Ctrl-C stops an answer; Ctrl-D or /quit leaves.

    \b
    Example:
      dangbu chat --brain ~/notes --skill reviewer
    """
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 (importing it gives input() line editing and history)

    chat = TerminalChat(ChatQuestion("", skill, "\n".join(negative), brain or ""), model, url)
    _print_notices([chat.status(), _SLASH_COMMANDS])
    while (line := _read_message()) not in (None, "/quit", "/exit"):
        try:
            chat.take(line or "")
        except DangbuError as error:
            print_text(f"{tr('Error', '오류')}: {error}", err=True)
        except KeyboardInterrupt:
            continue


class AnswerPrinter(Listener):
    def __init__(self) -> None:
        self._printed = ""
        self._holding = False
        self._hinted = False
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
            _print_notices([tr("Asking again…", "다시 묻는 중…")])
        self._printed = ""

    def waiting(self, seconds: int) -> None:
        if self._printed:  # The line is the answer's.
            return
        if (hint := waiting_hint(seconds)) and not self._hinted:
            self._hinted = True
            self._show_status("")
            _print_notices([hint])
        self._show_status(waiting_status(seconds))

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
        click.echo(plain(new), nl=False)
        self._printed = text

    def _show_status(self, status: str) -> None:
        if status != self._status and sys.stderr.isatty():
            click.echo(f"\r\x1b[K{status}", nl=False, err=True)
        self._status = status


class TerminalChat:
    def __init__(self, choices: ChatQuestion, model: str, url: str) -> None:
        self.conversation = _new_conversation()
        self.choices = replace(choices, skill=self._skill_named(choices.skill))
        self.url = url
        self.model = _choose_model(model, url)
        self.latest: Attempt | None = None

    def take(self, line: str) -> None:
        name, _, value = line.partition(" ")
        if name.startswith("/") and name[1:].isalpha() and name.isascii():
            self._obey(name, value.strip())
        elif line:
            self.latest = _print_answer(self.conversation, replace(self.choices, text=line), self.model)

    def status(self) -> str:
        """What the next question will be asked with."""
        negative = " / ".join(negative_lines(self.choices.negative))
        chosen = {"/skill": self.choices.skill, "/brain": self.choices.brain, "/negative": negative}
        parts = (f"{name} {value}" for name, value in chosen.items() if value)
        return " · ".join([f"{self.model.name} ({self.model.server.name})", *parts])

    def _obey(self, name: str, value: str) -> None:
        match name:
            case "/skill":
                self.choices = replace(self.choices, skill=self._skill_named(value))
            case "/negative":
                self.choices = replace(self.choices, negative=value and f"{self.choices.negative}\n{value}")
            case "/brain":
                if folder := value.strip("'\""):
                    Brain(folder).check()
                self.choices = replace(self.choices, brain=folder)
            case "/model":
                self.model = _choose_model(value, self.url)
            case "/new":
                self.conversation, self.latest = _new_conversation(), None
            case "/prompt":
                sent = self.latest and self.latest.sent
                print_text(sent.text() if sent else tr("Nothing was sent yet.", "아직 보낸 것이 없습니다."))
            case _:
                _print_notices([_SLASH_COMMANDS])
        _print_notices([self.status()])

    def _skill_named(self, name: str) -> str:
        return name and Skills(self.conversation.workspace, load_config()).find(name).name


def _new_conversation() -> Conversation:
    return Conversation(checkout_of(os.getcwd()), unattended=not sys.stdin.isatty())


def _choose_model(name: str, url: str) -> Model:
    config = load_config()
    catalog = discover(config, url, name)
    print_warnings([*config.warnings, catalog.warning] if catalog.models and catalog.warning else config.warnings)
    if name:
        return catalog.choose(name)
    return catalog.preferred(load_choices(project_of(os.getcwd())).text("model"), config.text("chat.model"))


def _print_answer(conversation: Conversation, question: ChatQuestion, model: Model) -> Attempt:
    """The answer on stdout; its notes and notices on stderr."""
    printer = AnswerPrinter()
    attempt = conversation.ask(question, printer)
    try:
        attempt.answer(model)
    except (DangbuError, KeyboardInterrupt):
        attempt.turn.notes = []
        raise
    finally:
        printer.finish(attempt.turn.answer)
        notes = [f"[{number}] {note.path}:{note.line}" for number, note in enumerate(attempt.turn.notes, 1)]
        _print_notices(notes + attempt.turn.notices)
        print_warnings(filter(None, [attempt.turn.warning]))
    return attempt


def _print_notices(notices: list[str]) -> None:
    for notice in notices:
        click.secho(plain(notice), dim=None if os.environ.get("NO_COLOR") else True, err=True)


def _read_message() -> str | None:
    """None at the end of input. The lines of a paste arrive together, and make one message."""
    lines: list[str] = []
    try:
        while not lines or lines[-1].endswith("\\") or _more_was_pasted():
            lines.append(input(("… " if lines else "> ") if sys.stdin.isatty() else ""))
    except EOFError:
        click.echo(err=True)
        if not lines:
            return None
        lines.append("")
    except KeyboardInterrupt:
        click.echo(err=True)
        return "" if lines else None  # Within a message, it gives up that message alone.
    return clean("\n".join([*(line.removesuffix("\\") for line in lines[:-1]), lines[-1]])).strip()


def _more_was_pasted() -> bool:
    if not sys.stdin.isatty():
        return False
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit()
    return bool(select.select([sys.stdin], [], [], 0.02)[0])
