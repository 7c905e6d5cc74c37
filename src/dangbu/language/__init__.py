"""What a message says, in Korean and English."""
