"""One neutral event handler, and thin adapters and installers for each host."""
