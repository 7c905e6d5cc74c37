"""HTML and SVG built from parts, so that text cannot become markup: every plain string is escaped."""

from collections.abc import Iterable
from html import escape

from dangbu.evaluation.views.blocks import harmless


class Markup(str):
    """Already escaped."""


def tag(name: str, *children: str | Iterable[str], **attributes: object) -> Markup:
    """`class_` is written `class`, and `aria_label` is written `aria-label`."""
    spelled = (f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items())
    parts = (part for child in children for part in ([child] if isinstance(child, str) else child))
    inside = "".join(part if isinstance(part, Markup) else escape(harmless(part), quote=False) for part in parts)
    return Markup(f"<{name}{''.join(spelled)}>{inside}</{name}>")
