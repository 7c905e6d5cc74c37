"""Starting again in UTF-8 mode, where the locale has another encoding.

Hosts name files in UTF-8 whatever the locale. A path that Python read in EUC-KR or Latin-1 would be written into their
settings as other letters, and one that they send could not be opened.
"""

import ctypes
import os
import sys

from dangbu.home.locale import language_of


def restart_in_utf8() -> None:
    """The same process, with nothing read or written yet. On Windows a file's name is Unicode already."""
    if os.name != "nt":
        python = _as_given(sys.executable)
        os.execv(python, [python, b"-X", b"utf8", *map(_in_utf8, sys.orig_argv[1:])])


def _in_utf8(argument: str) -> bytes:
    """A terminal may type in the locale's encoding or in UTF-8. A file's name stays as it is on the disk."""
    given = _as_given(argument)
    as_utf8 = given.decode(errors="replace")
    is_utf8 = "\ufffd" not in as_utf8 and language_of(as_utf8) in ("ko", language_of(argument))  # Not by chance.
    return given if is_utf8 or os.path.lexists(given) else argument.encode(errors="surrogateescape")


def _as_given(argument: str) -> bytes:
    """The C library decoded it, and `os.fsencode` cannot undo that in EUC-KR."""
    encode = ctypes.pythonapi.Py_EncodeLocale
    encode.restype = ctypes.c_char_p
    return encode(argument, None) or os.fsencode(argument)
