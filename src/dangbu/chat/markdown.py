"""An answer as HTML that is safe to show: no raw HTML, no images, and links to the web only."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

_CJK = re.compile(r"[가-힣ㄱ-ㅣぁ-ヿ一-鿿]")
_CITATION = re.compile(r"\[([1-9][0-9]?)\]")


def render(answer: str, notes: int = 0) -> str:
    """`[1]`, up to the number of notes, becomes a button that opens that note."""
    html: str = _PARSER.render(answer, {"notes": notes})
    return html


class _MarkdownParser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


def _emphasis_beside_cjk(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**배포(deploy)**`, but Korean puts a particle there."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and before.strip() and after.strip():
        for delimiter in state.delimiters[known:]:
            delimiter.open = delimiter.open or bool(_CJK.match(before))
            delimiter.close = delimiter.close or bool(_CJK.match(after))
    return True


def _text_with_citations(_: RendererHTML, tokens: Sequence[Token], index: int, __: OptionsDict, env: EnvType) -> str:
    def button(mark: re.Match[str]) -> str:
        number = int(mark[1])
        return f'<button class="link" data-note="{number}">{mark[0]}</button>' if number <= env["notes"] else mark[0]

    return _CITATION.sub(button, escapeHtml(tokens[index].content))


_PARSER = _MarkdownParser("js-default", {"html": False, "breaks": True, "maxNesting": 20}).disable("image")
_PARSER.inline.ruler.at("emphasis", _emphasis_beside_cjk)
_PARSER.add_render_rule("text", _text_with_citations)
