import click


@click.command("mcp")
@click.option(
    "--host",
    type=click.Choice(["claude-code", "codex"]),
    default="claude-code",
    show_default=True,
    help="Who starts the server.",
)
def command(host: str) -> None:
    """Serve the agent's recall and remember tools over MCP, on stdio.

    `dangbu install` sets this up; you need not run it yourself.

    \b
    Example:
      codex mcp add dangbu -- dangbu mcp --host codex
    """
    from dangbu.hosts.mcp import serve  # The SDK takes a second to import, which `dangbu --help` should not pay.

    serve(host)
