"""Habits that travel: export, and import of an export or of Off the Wall's folder."""
