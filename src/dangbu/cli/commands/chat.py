import contextlib
import select
import sys
from dataclasses import replace

import click

from dangbu.chat.brain import Brain
from dangbu.chat.conversation import Attempt, Question
from dangbu.chat.negative import negative_lines
from dangbu.cli.chatting import choose_model, new_conversation, print_answer, print_notices, question_options
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import clean
from dangbu.skills.library import Skills

_COMMANDS = "/skill [NAME]  /negative [TEXT]  /brain [DIR]  /model NAME  /prompt  /new  /quit"


@click.command("chat")
@question_options
def command(skill: str, negative: tuple[str, ...], brain: str | None, model: str, url: str) -> None:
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

    chat = Chat(Question("", skill, "\n".join(negative), brain or ""), model, url)
    print_notices([chat.status(), _COMMANDS])
    while (line := _read_message()) not in (None, "/quit", "/exit"):
        try:
            chat.take(line or "")
        except DangbuError as error:
            click.echo(f"{tr('Error', '오류')}: {error}", err=True)
        except KeyboardInterrupt:
            continue


class Chat:
    def __init__(self, choices: Question, model: str, url: str) -> None:
        self.conversation = new_conversation()
        self.choices = replace(choices, skill=self._skill_named(choices.skill))
        self.url = url
        self.model = choose_model(model, url)
        self.latest: Attempt | None = None

    def take(self, line: str) -> None:
        name, _, value = line.partition(" ")
        if name.startswith("/") and name[1:].isalpha() and name.isascii():
            self._obey(name, value.strip())
        elif line:
            self.latest = print_answer(self.conversation, replace(self.choices, text=line), self.model)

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
                self.model = choose_model(value, self.url)
            case "/new":
                self.conversation, self.latest = new_conversation(), None
            case "/prompt":
                sent = self.latest and self.latest.sent
                click.echo(sent.text() if sent else tr("Nothing was sent yet.", "아직 보낸 것이 없습니다."))
            case _:
                print_notices([_COMMANDS])
        print_notices([self.status()])

    def _skill_named(self, name: str) -> str:
        return name and Skills(self.conversation.workspace, load_config()).find(name).name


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
