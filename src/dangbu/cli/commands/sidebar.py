import sys

import click

from dangbu.cli.options import language_option
from dangbu.sidebar.server import serve


@click.command("sidebar", hidden=True)
@click.argument("workspace", type=click.Path(exists=True, file_okay=False))
@language_option
def command(workspace: str) -> None:
    """Serve the VS Code extension over stdio. The extension runs this itself, and its protocol is private.

    \b
    Example:
      echo '{"view": "chat", "type": "getAgents"}' | dangbu sidebar .
    """
    serve(workspace, sys.stdin.buffer, sys.stdout.buffer)
