"""What one clause rules out, if every word of it is understood.

`terms` gives each word its part, from the vocabulary in `words`, `programs`, `files` and `code`, and `phrases` groups
them under their verbs. `bans` and `wishes` make guards of a phrase, with the patterns of `literals`. `exceptions`
narrows those, and `leads` reads what stands above the rule. A word that is left with no part raises `UnreadError`.
"""
