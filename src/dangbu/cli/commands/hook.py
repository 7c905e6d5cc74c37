import click

from dangbu.hosts.hook import run


@click.command("hook")
@click.argument("host")
def command(host: str) -> None:
    """Answer one hook event of HOST, claude-code or codex, in that host's protocol on stdin and stdout.

    `dangbu install` has the hosts run this. It always exits 0.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart", "session_id": "1", "cwd": "."}' | dangbu hook claude-code
    """
    run([host])
