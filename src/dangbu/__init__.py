"""dangbu keeps coding agents on what their user said.

The command line is the interface. Every module in this package is private and may change.
"""

__version__ = "0.4.0"
__all__ = ["__version__"]
