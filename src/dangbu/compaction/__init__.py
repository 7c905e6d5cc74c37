"""A session to a summary within a budget, and recall of what the summary left out."""
