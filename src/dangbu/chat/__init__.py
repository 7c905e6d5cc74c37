"""Chat with a local model. conversation.py takes a question to a checked answer.

It fits habits, a brain's notes and the history into a prompt. For the sidebar, markdown.py renders the answer,
negative.py keeps the negative prompt, and upgrading.py takes in what release 0.1 kept in files.
"""
