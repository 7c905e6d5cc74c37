"""The hosts' formats in, one Session out. `finder` finds a transcript and `reader` reads it, with the module named for
its host, which builds on `base` and `records`. `speech` says who spoke, and `turns` what they were answering."""
