"""One module per command, named as the command is; each defines `command`."""
