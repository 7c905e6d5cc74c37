"""Corrections and habits in what a user typed, found without a language model."""
