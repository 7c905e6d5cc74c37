"""What a message says, in Korean and English.

`pastes` finds what the user typed, `sentences` cuts it up, and `clauses` reads each sentence by the `english` or the
`korean` grammar. `reversals` says how it bears on an earlier rule.
"""
