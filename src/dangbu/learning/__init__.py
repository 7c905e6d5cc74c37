"""From what the user typed to records.

`learn` is the whole run: `messages` reads, `decide` decides, and `store.changes` saves. `background` runs it after each
turn, and `notices` tells the user. The `judge` and the agent's `remember` tool also point at habits. `undo` takes back
what was learned, and `review` asks the user.
"""
