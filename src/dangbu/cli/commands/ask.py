import sys

import click

from dangbu.chat.conversation import Attempt, Question
from dangbu.cli.chatting import Terminal, choose_model, new_conversation, print_answer, print_notices, question_options
from dangbu.home.locale import tr
from dangbu.home.text import clean, decode


@click.command("ask")
@click.argument("text", nargs=-1, required=True)
@click.option("--show-prompt", is_flag=True, help="Print the system prompt and call no model.")
@question_options
def command(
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
    question = Question(words, skill, "\n".join(negative), brain or "", piped="-" in text)
    conversation = new_conversation()
    if not show_prompt:
        print_answer(conversation, question, choose_model(model, url))
        return
    attempt = Attempt(conversation, question, Terminal())
    request = attempt.preview(choose_model(model, url) if model or url else None)
    click.echo(request.system.text())
    print_notices(attempt.turn.notices + request.notices)
