"""The failures that a user can act on."""


class DangbuError(Exception):
    """Its message is shown as it is: what went wrong, where, and what to type next."""
