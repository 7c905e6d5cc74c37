"""What the production pipeline makes of each line of real sessions, for writing and checking rules."""
