"""Skills: finding, reading and choosing a Markdown persona."""
