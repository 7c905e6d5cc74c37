"""Three transcript formats in, one Session out."""
