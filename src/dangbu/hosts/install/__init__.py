"""Wiring dangbu into each host, taking it out again, and checking on it."""
