"""The hosts' formats in, one Session out. `finder` finds a transcript and `reader` reads it, with the module named for
its host, which builds on `base` and `jsonl`. `speech` says who spoke, with `wrappers` and `templates`, and `turns` what
they were answering."""
