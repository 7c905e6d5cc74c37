"""`dangbu replay`: past requests answered again with and without the block, and judged blind."""
