"""From a sentence to guards: its clauses, the terms in them, and what each kind of guard makes of those."""
