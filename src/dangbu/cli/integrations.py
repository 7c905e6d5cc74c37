"""Commands that other programs run: `hook`, `mcp`, `sidebar` and `completion`.

Each imports its own code when it runs: the MCP SDK takes a second, which a shell's start should not pay.
"""

import sys

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from dangbu.cli.console import language_option
from dangbu.home.hosts import DEFAULT_HOST, HOSTS

_MCP_HOSTS = [host.name for host in HOSTS.values() if host.uses_mcp]
_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command("hook")
@click.argument("host")
def hook_command(host: str) -> None:
    """Answer one hook event of HOST, claude-code or codex, in that host's protocol on stdin and stdout.

    `dangbu install` has the hosts run this. It always exits 0.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart", "session_id": "1", "cwd": "."}' | dangbu hook claude-code
    """
    from dangbu.hosts.hook import run

    run([host])


@click.command("mcp")
@click.option(
    "--host", type=click.Choice(_MCP_HOSTS), default=DEFAULT_HOST.name, show_default=True, help="Who starts the server."
)
def mcp_command(host: str) -> None:
    """Serve the agent's recall and remember tools over MCP, on stdio.

    `dangbu install` sets this up; you need not run it yourself.

    \b
    Example:
      codex mcp add dangbu -- dangbu mcp --host codex
    """
    from dangbu.hosts.mcp import serve

    serve(HOSTS[host])


@click.command("sidebar", hidden=True)
@click.argument("workspace", type=click.Path(exists=True, file_okay=False))
@language_option
def sidebar_command(workspace: str) -> None:
    """Serve the VS Code extension over stdio. The extension runs this itself, and its protocol is private.

    \b
    Example:
      echo '{"view": "chat", "type": "getAgents"}' | dangbu sidebar .
    """
    from dangbu.sidebar.server import serve

    serve(workspace, sys.stdin.buffer, sys.stdout.buffer)


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print the script that completes dangbu's commands and options in a shell.

    \b
    Examples:
      eval "$(dangbu completion bash)"    # in ~/.bashrc
      eval "$(dangbu completion zsh)"     # in ~/.zshrc
      dangbu completion fish > ~/.config/fish/completions/dangbu.fish
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "dangbu", "_DANGBU_COMPLETE").source())
