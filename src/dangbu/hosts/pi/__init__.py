"""The pi extension, and the Python that answers it."""
