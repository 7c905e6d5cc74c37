"""Everything that a summary dropped, by ref, text, pattern or keywords."""
