"""Word lists, in Korean and English, and the programs, files and code that the words stand for."""
