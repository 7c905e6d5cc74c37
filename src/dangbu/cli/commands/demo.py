import os
import tempfile
from dataclasses import asdict

import click

from dangbu.cli.evidence import publish
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_warnings
from dangbu.evaluation.demo.matrix import fixtures, run_matrix
from dangbu.evaluation.demo.story import compact, sample_session, tell_story
from dangbu.evaluation.demo.view import page_view, terminal_view
from dangbu.evaluation.sandbox import scratch_folder
from dangbu.evaluation.views.terminal import print_view
from dangbu.transcripts.finder import resolve_session


@click.command("demo")
@click.option("--session", metavar="FILE", help="Compact this transcript, or `latest`, in place of the sample.")
@click.option(
    "--html", type=click.Path(dir_okay=False), metavar="FILE", help="Write the page here. Default: a temporary file."
)
@click.option("--sample", is_flag=True, help="Print the sample transcript, to try other commands on.")
@json_option
@language_option
def command(session: str | None, html: str | None, sample: bool, as_json: bool) -> None:
    """See what dangbu does, on a sample session. No model, no network, none of your data.

    \b
    Examples:
      dangbu demo
      dangbu demo --lang ko --session latest
    """
    if sample:
        click.echo(sample_session(), nl=False)
        return
    own = compact(resolve_session(session, os.getcwd())) if session else None
    print_warnings(own.warnings if own else [])
    with scratch_folder() as folder:
        story = tell_story(folder / "story", own)
        if not as_json:
            print_view(terminal_view(story, bool(own)))  # It can be read while the matrix runs.
        cells = run_matrix(folder / "matrix")
    data = {
        "story": asdict(story),
        "fixtures": [asdict(one) for one in fixtures()],
        "matrix": [asdict(cell) for cell in cells],
    }
    if not html and not as_json:
        html = os.path.join(tempfile.mkdtemp(prefix="dangbu-"), "demo.html")
    publish(page_view(story, bool(own), fixtures(), cells), data, as_json, html)
