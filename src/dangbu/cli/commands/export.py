import sys

import click

from dangbu.cli import records
from dangbu.cli.options import language_option
from dangbu.home.files import write_atomically
from dangbu.home.locale import tr
from dangbu.memory.corrections import EVERYWHERE, of_project
from dangbu.memory.sharing.exporting import export_lines
from dangbu.memory.store import open_store


@click.command("export")
@click.option("--global", "everywhere", is_flag=True, help="Add the habits that apply in every project.")
@click.option("--all", "everything", is_flag=True, help="Every project's and the global ones: for another machine.")
@click.option("--with-context", is_flag=True, help="Add the request and the tool call that each habit answered.")
@click.option("-o", "--output", type=click.Path(dir_okay=False), metavar="FILE", help="Write to FILE, not stdout.")
@language_option
def command(everywhere: bool, everything: bool, with_context: bool, output: str | None) -> None:
    """Print this project's habits, forbidden lines and deletions as sorted JSON lines, for `dangbu import`.

    \b
    Example: dangbu export -o habits.jsonl
    """
    projects = None if everything else {records.this_project(), records.this_project(everywhere)}
    with open_store() as store:
        text = "".join(f"{line}\n" for line in export_lines(store, projects, with_context=with_context))
        left_out = 0 if everything or everywhere else len(of_project(store, EVERYWHERE, ("forbidden", "standing")))
    if output and text:  # A teammate's file must not be emptied by an export from the wrong folder.
        write_atomically(output, text)
    else:
        sys.stdout.buffer.write(text.encode())  # The same bytes on Windows.
        sys.stdout.buffer.flush()
    if left_out:
        english = f"Global habits left out: {left_out}. Add them with --global."
        click.echo(tr(english, f"전역 습관 {left_out}개는 뺐습니다. 넣으려면 --global을 붙이세요."), err=True)
    elif not text:
        english = "There is nothing to export here. For every project: dangbu export --all"
        click.echo(tr(english, "내보낼 기록이 없습니다. 모든 프로젝트를 내보내려면 dangbu export --all"), err=True)
