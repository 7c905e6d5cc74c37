"""Markdown personas: library.py finds, writes and chooses them; persona.py reads one, lightly enough for a hook."""
