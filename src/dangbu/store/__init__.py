"""memory.db, behind named operations. No SQL of it stands anywhere else.

Start at `records` (reading) and `changes` (writing). `enforcement` and `search` hold what is derived from a record
for the hooks. Each other module has the tables that its first line names.
"""
