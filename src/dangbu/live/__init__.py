"""What hooks keep between events, in small files that need no lock: a session's state, dangbu's health, a pause."""
