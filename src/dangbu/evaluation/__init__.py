"""Evidence that users can check: analyze, report, demo, replay and bench."""
