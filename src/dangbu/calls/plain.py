"""A bash command line of plain words, read without tree-sitter, whose import takes as long as a whole hook.

It takes words, quotes in which nothing expands, `NAME=value` prefixes, redirects, pipes and chains. For anything else
it gives way to `calls.bash`, and a test holds the two equal.
"""

from __future__ import annotations

import re

from dangbu.calls.command import MOST_ARGUMENTS, Command, folder_after

_LONGEST = 2 * MOST_ARGUMENTS  # Characters: too few for any other limit to be reached.
_TOKEN = r""" *+(?:(&&|\|\||[;|\n])|(2>&1(?= |$))|2?(>>?) *+|((?:[\w./:@%+,~*=-]|'[^']*+'|"[^"$`\\]*+")++))"""
_KEYWORDS = (
    "if then elif else fi for select in while until do done case esac function "
    "export declare typeset local readonly unset unsetenv"
)


def parse_plain(script: str, folder: str = "") -> list[Command] | None:
    """None if the line is not plain."""
    statements = _statements(script.strip(" \n")) if len(script) <= _LONGEST else None
    if statements is None:
        return None
    commands: list[Command] = []
    for separator, words, redirects in statements:
        environment = []
        while words and "=" in words[0] and _is_variable(words[0].partition("=")[0]):
            environment.append(_unquoted(words.pop(0)))
        if not words or not _is_program(words[0]):
            return None
        command = Command([_unquoted(word) for word in words], folder)
        command.environment, command.redirects = environment, redirects
        command.upstream = commands[-1] if separator == "|" else None
        commands.append(command)
        folder = folder_after(commands)
    return commands


def _statements(script: str) -> list[tuple[str, list[str], list[tuple[str, str]]]] | None:
    """Each with the separator before it, its words as written, and its redirects."""
    statements: list[tuple[str, list[str], list[tuple[str, str]]]] = [("", [], [])]
    position, operator, is_redirected = 0, "", False
    for token in re.finditer(_TOKEN, script):
        separator, _, redirect, word = token.groups()
        _, words, redirects = statements[-1]
        if token.start() != position or (operator and not word):
            return None
        position = token.end()
        if separator:
            statements.append((separator, [], []))
            is_redirected = False
        elif not word:
            operator, is_redirected = redirect, True
        elif word.startswith("=") or script.startswith(">", position) or (is_redirected and not operator):
            return None  # A comparison, another file descriptor, or an argument behind a redirect.
        elif operator:
            redirects.append((operator, _unquoted(word)))
            operator = ""
        else:
            words.append(word)
    return statements if position == len(script) and not operator else None


def _is_variable(name: str) -> bool:
    return name.isascii() and name.isidentifier() and name[0].isalpha()


def _is_program(word: str) -> bool:
    return word not in _KEYWORDS.split() and not word.startswith("-") and not any(sign in word for sign in "=@%+:'\"")


def _unquoted(word: str) -> str:
    return re.sub(r"""(?s)(['"])(.*?)\1""", r"\2", word) if "'" in word or '"' in word else word
