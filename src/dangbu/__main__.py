"""The `dangbu` command."""

import sys


def main() -> None:
    # A hook runs on every prompt and tool call, so it is dispatched before the CLI library is imported.
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        from dangbu.hosts.hook import run

        run(sys.argv[2:])
    else:
        if sys.getfilesystemencoding() != "utf-8":
            from dangbu.home.utf8 import restart_in_utf8

            restart_in_utf8()
        from dangbu.cli.main import run_command_line

        run_command_line()


if __name__ == "__main__":
    main()
