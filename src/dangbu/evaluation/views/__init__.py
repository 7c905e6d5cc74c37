"""What a command has to show, described once and drawn in the terminal or as a page."""
