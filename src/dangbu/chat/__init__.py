"""Chat with a local model. conversation.py takes a question to a checked answer.

It fits habits, a brain's notes and the history into a prompt. markdown.py renders the answer for the sidebar.
"""
