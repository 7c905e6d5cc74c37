"""The VS Code sidebar. server.py answers the extension over channel.py, and install.py installs it.

Its parts are chat_view.py with its controls.py, and memory_view.py.
"""
