"""A session within a budget, as whole messages in their order.

`dialogue` reads a branch as exchanges, `digest` finds the work in hand among them, `preferences` the user's rules, and
`work` what the calls prove. `summary` says what gets the budget first, with `worth` for older `steps`. `timeline` and
`state` put it on a `page`, as `text` has sanitized and shortened it. `cut` says where a summary ends, and `trim` what
is kept in memory.
"""
