"""One ToolCall for every host, and what a shell command runs, reads and writes."""
