"""Skills, brains, the system prompt and the conversation."""
