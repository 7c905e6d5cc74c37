"""A sentence to a Guard; a Guard and a ToolCall to a verdict."""
