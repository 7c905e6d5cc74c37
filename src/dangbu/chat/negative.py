"""The negative prompt as it is typed in the box: one thing a line, and a bare word means "never say this"."""

import re
import unicodedata

from dangbu.home.locale import language_of, tr
from dangbu.home.text import clean, one_line
from dangbu.language.secrets import redact

_BULLET = re.compile(r"(?:[-*•]|[0-9]{1,2}[.)]) ")
_ITEM = re.compile(r'(?:["“][^"“”]*["”]|[^,，])+')  # Of a list: a comma within quotes is part of the phrase.
_WORD = re.compile(r"(\w[\w'’-]*)[.!]?")
_QUOTED = re.compile(r"[\"“'‘]([^\"“”]+)[\"”'’]")
# Korean needs no space to make a sentence: 사과하지마, 반말금지.
_KOREAN_ORDER = re.compile(r".(?:금지|지마|지마라|지마요|지마세요|지말것|지말기|지말아줘|하기|쓰기)$")


def negative_lines(typed: str) -> list[str]:
    """Each line as a sentence that a model or a guard can act on."""
    lines = []
    for typed_line in redact(clean(typed)).splitlines():
        line = one_line(typed_line)
        line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
        if line.strip("-*•_= "):  # An empty bullet or a ruled line forbids nothing.
            words = [_bare_word(item.strip()) for item in _ITEM.findall(line) if item.strip()]
            lines += [_never_say(word) for word in words] if all(words) else [line]
    return list(dict.fromkeys(lines))


def _bare_word(item: str) -> str:
    if quoted := _QUOTED.fullmatch(item):
        return quoted[1]
    word = _WORD.fullmatch(item)
    return word[1] if word and not _KOREAN_ORDER.search(word[1]) else ""


def _never_say(word: str) -> str:
    ends_in_consonant = len(unicodedata.normalize("NFD", word[-1])) == 3
    particle = "이라고" if ends_in_consonant else "라고"
    return tr(f'Never say "{word}".', f'"{word}"{particle} 말하지 마.', language_of(word))
