"""`dangbu bench`: whether an agent in a real host keeps invented habits."""
