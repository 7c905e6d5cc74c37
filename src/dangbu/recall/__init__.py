"""Finding what a summary dropped, and what was said in other sessions.

`recall` starts at `search`, which answers a `query` by ref with `expand`, else with the `matcher`.
`dangbu search` starts at `history`, which looks for `terms` in the `excerpts` that `indexing` keeps up to date.
"""
