import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes dangbu's commands and options in a shell.

    \b
    Examples:
      eval "$(dangbu completion bash)"    # in ~/.bashrc
      eval "$(dangbu completion zsh)"     # in ~/.zshrc
      dangbu completion fish > ~/.config/fish/completions/dangbu.fish
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "dangbu", "_DANGBU_COMPLETE").source())
