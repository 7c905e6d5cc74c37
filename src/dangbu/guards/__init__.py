"""A sentence to a Guard; a Guard and a ToolCall to a verdict.

When a rule is stored:   `compiler` reads it (`reading`, `words`), `evidence` adds what the corrected call shows,
                         `stated` takes it exactly, `indexing` files it under trigger words, `wording` describes it.
At a tool call:          `triggers` finds the few guards in question, and `verdict` (`checking`), `order`, `answers`
                         and `own` judge. `requests` lifts a guard where the user asked for that very action.
"""
