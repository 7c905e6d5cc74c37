"""One event in, one reply out, whichever host sent it.

Start at `handler`. A context that starts gets its `pin`, a `prompt` its reminders, and `guarding` answers tool calls
and the end of a turn, by what `offences` finds. Hooks are a new process each time, so these modules import little.
"""
