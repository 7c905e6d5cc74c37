"""One interface over OpenAI-compatible servers and the claude and codex CLIs."""
