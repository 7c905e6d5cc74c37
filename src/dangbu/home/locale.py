"""Messages in English and Korean. Both wordings stand side by side where the message is used."""

import os

LANGUAGES = ("en", "ko")
LANGUAGE_VARIABLE = "DANGBU_LANG"


def user_language() -> str:
    """The language of messages: `--lang` (which sets DANGBU_LANG), else the locale."""
    for variable in (LANGUAGE_VARIABLE, "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return "ko" if value.lower().startswith("ko") else "en"
    if os.name == "nt":
        import locale

        return "ko" if (locale.getlocale()[0] or "").lower().startswith("ko") else "en"
    return "en"


def language_of(text: str) -> str:
    """Korean is written with English terms in it, never the reverse, so any Hangul makes a text Korean."""
    return "ko" if not text.isascii() and any("가" <= char <= "힣" for char in text) else "en"


def language_for(words: str) -> str:
    """To answer them in. A host's daemon often has no locale, so words in Korean are answered in Korean."""
    return "ko" if language_of(words) == "ko" else user_language()


def tr(english: str, korean: str, language: str | None = None) -> str:
    return korean if (language or user_language()) == "ko" else english
