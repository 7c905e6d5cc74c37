"""The store of corrections, and everything that goes in or comes out of it.

The store     store, schema, corrections (read), keeping (write), forgetting, salvage
Learning      learning (files) -> hearing (messages) -> capture (records); learner runs it after a turn, under locking;
              journal undoes a run; told_by_agent and judge/ are the other two detectors, checked by clauses
Delivering    pin, remind (over relevance, terms and vocabulary), quoting; enforcement and trial for guards
Between hooks live, notices, tally, health, pausing
The user      review, sharing/
"""
