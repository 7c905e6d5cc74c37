"""Evidence that users can check. analyze, report, demo, replay and bench measure, and NAME_view words the result.

view.py draws it in the terminal and page.py as HTML. history.py, sandbox.py and statistics.py serve them all.
"""
