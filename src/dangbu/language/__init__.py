"""What a message says, in Korean and English.

`pastes` finds what the user typed, `sentences` cuts it up, and `clauses` reads each sentence by the `english` or the
`korean` grammar. `requests` and `steps` say what a message asks for now, and `reversals` how it bears on an earlier
rule. `outline` reads an instruction file, `tokens` and `vocabulary` serve search, and `denoise` holds the patterns that
tune summaries. `secrets` and `quoting` make words safe to keep and to show.
"""
