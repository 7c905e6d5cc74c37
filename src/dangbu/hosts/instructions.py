"""The files that a host gives its model anyway, such as AGENTS.md. What they say need not be pinned."""

import os

from dangbu.home.files import read_text

_LARGEST_FILE = 200_000
_STRESS = frozenset("always please must should we you the a 항상 반드시 꼭 절대 앞으로 앞으로는 무조건".split())
# The variable that moves a host's folder, that folder, the user's own file in it, and the project's by precedence.
_FILES = {
    "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", "CLAUDE.md", ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")),
    "codex": ("CODEX_HOME", "~/.codex", "AGENTS.md", ("AGENTS.override.md", "AGENTS.md")),
    "pi": ("PI_CODING_AGENT_DIR", "~/.pi/agent", "AGENTS.md", ("AGENTS.md", "CLAUDE.md")),
}


class Instructions:
    def __init__(self, host: str, checkout: str) -> None:
        self.host = host
        self.checkout = checkout
        self._text: str | None = None

    def say(self, quote: str) -> bool:
        """Whether a sentence of theirs is these words. "Never commit secrets" does not say "never commit"."""
        if self._text is None:
            self._text = "".join(f"\n{_plain(text)}\n" for text in map(_read, self._paths()) if text)
        return bool(self._text) and f"\n{_plain(quote).strip()} \n" in self._text

    def _paths(self) -> list[str]:
        variable, folder, own, names = _FILES.get(self.host, _FILES["pi"])
        in_project = [path for name in names if os.path.exists(path := os.path.join(self.checkout, name))]
        return [os.path.join(os.environ.get(variable) or os.path.expanduser(folder), own), *in_project[:1]]


def _read(path: str) -> str:
    try:
        text = read_text(path) if os.path.getsize(path) <= _LARGEST_FILE else ""
    except OSError:
        return ""
    if path.endswith("CLAUDE.md") and "@AGENTS.md" in text:  # The usual way to share one file between hosts.
        return f"{text}\n{_read(os.path.join(os.path.dirname(path), 'AGENTS.md'))}"
    return text


def _plain(text: str) -> str:
    """A sentence a line, in lower case, without markup, punctuation or stress; each word is followed by a space."""
    text = f"{text}\n".lower()
    for mark in ("**", "`", '"', "'", "’", ","):
        text = text.replace(mark, "")
    for ending in (". ", "! ", ": ", ".\n", "!\n", "; ", " — ", " because "):
        text = text.replace(ending, "\n")
    lines = (line.lstrip("-*+>#0123456789) \t").split() for line in text.replace("do not ", "dont ").split("\n"))
    sentences = ("".join(f"{word} " for word in words if word not in _STRESS) for words in lines)
    return "".join(f"{sentence}\n" for sentence in sentences if sentence)
