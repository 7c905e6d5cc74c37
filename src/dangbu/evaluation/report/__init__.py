"""`dangbu report`: how often, and about what, the user corrects their agents."""
