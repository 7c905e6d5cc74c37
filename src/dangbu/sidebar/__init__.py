"""The VS Code sidebar. server.py answers the extension over channel.py, and install.py installs it.

Its parts are chat_view.py with its controls.py and negative_box.py, and memory_view.py. Each shows what is stored, and
is asked every second whether that has changed, so that all windows and the command line agree.
"""
