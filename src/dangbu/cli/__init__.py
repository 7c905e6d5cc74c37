"""The command line: main.py finds a command in its subject's module, where it parses, calls and prints.

console.py and records.py hold what the commands share.
"""
