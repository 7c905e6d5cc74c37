"""From what the user typed to records.

`learn` is the whole run: `messages` reads, `decide` decides, and `store.changes` saves. `background` runs it after each
turn, and `notices` tells the user. By itself that keeps only what is plain: the `judge`, the agent's `remember` tool
or the user, in `review`, decides on the rest. `undo` takes back what was learned.
"""
