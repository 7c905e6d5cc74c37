"""A user's rule to a guard, and a guard and a tool call to a verdict.

When a rule is stored:   `compiler` makes its guards, with `reading` for each clause and `habits` for the call that a
                         habit corrected. `indexing` files them under trigger words, and `wording` describes them.
At a tool call:          the call's words (`guard`) find the few guards in question, and `verdict` judges by `patterns`
                         and `globs`. `lifting` gives way where the user asked for that very action.
With no rule at all:     `own` guards dangbu's own memory and settings.
"""
