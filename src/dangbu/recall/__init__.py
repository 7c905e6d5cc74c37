"""Everything that a summary dropped. `search` answers a `query`: by ref with `expand`, else with the `matcher`."""
