"""Whether a call or an answer offends a guard. Hooks import these modules, so they stay light."""
