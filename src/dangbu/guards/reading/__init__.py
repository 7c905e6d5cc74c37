"""What one clause rules out.

`terms` finds the literal things in it, and a `topic` holds them with the prose that is left. `commands`, `paths`,
`content` and `requirements` make guards of a topic. `words`, `programs`, `files` and `code` are their vocabulary.
"""
