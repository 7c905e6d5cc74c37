"""What the two FTS5 indexes share, that of history and that of a Local Brain: their files, tokens and queries."""

import os
import re
import sqlite3
from contextlib import suppress
from functools import lru_cache

from dangbu.home.files import remove_file
from dangbu.language.tokens import tokens
from dangbu.store.database import FILE_SUFFIXES, use_wal

_PATIENCE = 30.0
_SHORTEST_PREFIX = 5  # Letters.
_LETTERS = re.compile("[A-Za-z]+")


def connect(path: str) -> sqlite3.Connection:
    """A `with` block on it is a transaction. What is deleted is overwritten."""
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))  # SQLite gives its side files the same mode.
    index = sqlite3.connect(path, timeout=_PATIENCE, isolation_level="IMMEDIATE")
    try:
        use_wal(index, _PATIENCE)
        index.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    except sqlite3.Error:
        index.close()
        raise
    return index


def delete_files(path: str) -> None:
    for suffix in FILE_SUFFIXES:
        with suppress(FileNotFoundError):
            remove_file(path + suffix)


def index_text(text: str) -> str:
    """The text's tokens, for a table whose own tokenizer is `ascii` and so only splits at the spaces."""
    return " ".join(map(_word_tokens, text.split()))


def phrase(sequence: list[str]) -> str:
    """The query for these tokens in a row. No token holds a quotation mark."""
    return f'"{" ".join(sequence)}"' + "*" * is_prefix(sequence[-1])


def is_prefix(token: str) -> bool:
    """Whether it is looked for at the start of longer ones too: 집 in 집에, deploy in deployment."""
    return token.isalpha() and len(token) >= _SHORTEST_PREFIX if token.isascii() else len(token) == 1


@lru_cache(maxsize=100_000)
def _word_tokens(word: str) -> str:
    """A name such as CloudFront is also held in one piece, as people type it in lower case."""
    names = (run.lower() for run in _LETTERS.findall(word) if not (run[1:] + "a").islower() and not run.isupper())
    return " ".join(tokens(" ".join((word, *names))))
