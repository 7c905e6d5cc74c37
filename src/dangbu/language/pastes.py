"""Which parts of a message the user typed, and which they pasted.

Three passes, from sure to doubtful: wrappers that mark a paste, lines that a program wrote, and prose that someone
else wrote. In doubt text counts as typed, because losing a user's words costs more than keeping a paste.
"""

import re
from itertools import groupby
from operator import itemgetter

from dangbu.language.phrases import Bilingual
from dangbu.language.sentences import Span, sentence_spans

_PASTE_NAME, _ATTRIBUTES = r"pasted[\w-]{0,20}", r"\b[^<>\n]{0,300}"  # Of the tag that a host puts around a paste.
_WRAPPER = (
    r"(?ms)```[^`\n]++```|```.*?(?:```(?![\w`])|\Z)|^~~~.*?(?:^~~~|\Z)|^\"\"\".*?(?:\"\"\"|\Z)"
    rf"|<({_PASTE_NAME}|file|document|log|output){_ATTRIBUTES}>.*?(?:</\1[^<>\n]{{0,100}}>|\Z)"
    r"|\[Pasted [^\]\n]{1,60}\]"
)
_MACHINE_MARKS = (
    *">|│┃┌└├╭╰─━═⏺⎿●✓✔✗✘✕×❯›➜⚠⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏{}])",
    *("Usage: ", "create mode ", "$ ", "@@ ", "diff --git", "+++ ", "--- a/", "//", "/*", "*/", "#!", "#include"),
    *('File "', "Traceback (", "Caused by:", "npm ERR", "npm WARN", "npm error", "npm warn", "E   "),
)
_MACHINE_START = (
    r"['\"]?/\w.{0,300}\.(?:png|jpe?g|gif|mov|pdf)['\"]?\s*$|PS [A-Z]:|[\w.-]{1,40}@[\w.-]{1,60}[: ].{0,80}[$%#] "
    # Logs and errors.
    r"|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[(?:Log|Error|Warning)\] "
    r"|\[?(?:INFO|WARN(?:ING)?|ERROR|DEBUG|FATAL|FAIL(?:ED)?|PASS(?:ED)?)\b"
    r"|(?:Uncaught )?[\w.]{0,80}(?:Error|Exception|Warning)(?: \[\w+\])?: "
    r"|(?:error|warning|fatal|hint|panic|remote)(?:\[\w+\]| TS\d+)?: "
    r"|at \S+(?: \(|:\d)|[\w./\\-]{1,200}\.\w{1,5}(?::\d+[: ]|\(\d+,\d+\))"
    # Code.
    r"|<[/!?]?[A-Za-z]|\d+ *[|│→]|[+-] ?\d+ |\"[^\"]{1,80}\": |(?:def|class|func|fn|function) \w+[(:<]"
    r"|(?:const|let|var) \w+ ?[=:]|import [\w.]+\s*$|from [\w.]+ import |[\w.]{1,60} ?= ?\S+\s*$"
)
_CODE_ENDS = ("{", "}", ");", "};", "];", "},", "),", '",', "';", '";', "/>", "=>", "):", "(", "[")

# The patterns below are held against lower-case text.
_LEAD_IN = Bilingual(
    r"\b(?:readme|docs?|documentation|review(?:er)?|feedback|output|logs?|error|comments?|issue|ticket|email|article"
    r"|response|reply|answer|report|summary|transcript|said|says|wrote|pasted?|got this)\b[^.\n]{0,40}:\s*$",
    r"(?:리뷰|문서|readme|로그|답변|응답|피드백|결과|의견|이슈|메일|코멘트|평가|지적)[^.\n]{0,30}"
    r"(?::|[야임요다데어줘봐]\.?)\s*$",
)
_MANUAL_HEADING = Bilingual(
    r"install|usage|getting started|quick ?start|licen[cs]e|contributing|prerequisites",
    r"설치|사용법|라이선스",
    r"(?m)^#{1,4} +(?:\W+ )?(?:{})",
)
# What a model or a reviewer writes, and a person at a prompt seldom does.
_OTHER_VOICES = (
    Bilingual(
        r"summary|findings|verdict|recommendations?|overall|conclusion|strengths|open questions",
        r"요약|결론|총평|권장|개선 ?(?:제안|점|방향)|(?:핵심|주요) ?(?:문제|이슈|발견)|좋은 ?점|잘된 ?점|검토 ?결과",
        r"(?m)^[\W\d]{0,8}(?:{})",
    ),
    Bilingual(
        r"\bi(?:'ve| have)? (?:reviewed|analy[sz]ed|identified|verified)\b|\bi(?:'d| would)? (?:recommend|suggest)\b",
        r"(?:검토|분석|확인|수정|추가|완료|반영)했습니다|(?:권장|추천|제안)(?:합|드립)니다",
    ),
    Bilingual(
        r"\b(?:would you like me to|want me to|let me know if|hope this helps|you're absolutely)\b",
        r"드릴까요|드리겠습니다|드릴게요|원하시면|원하면|말씀하신",
    ),
    Bilingual(
        r"critical|major|minor|nit|high|medium|low|severity|p[0-3]",
        r"심각도|치명적?|높음|중간|낮음",
        r"(?m)^[\W\d]{0,8}(?:{})\W{0,3}[:\])—-]",
    ),
    Bilingual(
        r"\b(?:this|the) (?:pr|patch|pull request|change|implementation) (?:adds|introduces|looks|is|does)\b"
        r"|\bconsider \w+ing\b",
        r"(?:것이|편이|게) (?:더 )?(?:좋|낫|안전하?|맞)[습합]니다|(?:위험|가능성|여지)[이가] (?:있습|큽)니다|보입니다",
    ),
)
_TYPOGRAPHY = (r"\*\*[^*\n]{2,80}\*\*", r"✅|❌|🔴|🟡|🟢|📌|🚀|💡|👉|\]\(https?://", r"\w\.\w{1,4}:\d+\b")
# What a person says to the agent about the thing that they pasted.
_OWN_WORDS = Bilingual(
    r"^\W*(?:(?:ok(?:ay)?|so|now|anyway|please|pls|just|only|but|and)\W+)*"
    r"(?:(?:can|could|would) you|what do you|do you|wdyt|thoughts"
    r"|(?:fix|address|apply|handle|implement|ignore|skip|check|verify|explain|summari[sz]e|do|go through|look at)"
    r" (?:only |just |all (?:of )?)?"
    r"(?:this|these|that|those|it|them|all|everything|the (?:above|first|last|rest)|items?|points?|#?\d))\b",
    r"(?:줘요?|주세요|줄래|해봐|[하보가]자|해라|[ 만영정]해|고쳐|지 ?마|어때|맞아|뭐야|거야)[\s.!?~]*$",
)
_PERSONAL = (
    r"\?\s*$|(?:^| )(?:i|i'm|we|you|my|me|our|please|pls|let'?s|why|don'?t|never|always)\b"
    r"|^\W*(?:fix|use|make|add|keep|stop|only|just|do|this|that|now|also|and|but|so|ok|no,)\s"
)
_LONGEST_LINE_READ = 400
_LONGEST_TYPED = 20_000  # At either end of a stretch; nobody types more.
_SHORTEST_DOCUMENT = 300
_SHORTEST_INTRODUCED = 120
_LONGEST_ASIDE = 400


class Segment:
    __slots__ = ("pasted", "text")

    def __init__(self, text: str, pasted: bool) -> None:
        self.text = text
        self.pasted = pasted

    def __repr__(self) -> str:
        return f"Segment({self.text!r}, pasted={self.pasted})"


def segments(text: str) -> list[Segment]:
    """Typed and pasted stretches in turn. Joined, they are the text again."""
    if len(text) < _SHORTEST_INTRODUCED and "\n" not in text and not any(map(text.__contains__, "`<>[:")):
        return [Segment(text, False)] if text else []
    pastes = [_wrapped(match) for match in re.finditer(_WRAPPER, text)]
    for find in (_middle_if_huge, _machine_lines, _documents):
        pastes = sorted(pastes + [span for gap in _gaps(pastes, len(text)) for span in find(text, *gap)])
    pastes = [(start, end) for start, end in _as_one_document(text, pastes) if start < end]
    found, position = [], 0
    for start, end in _gaps(pastes, len(text)):
        if text[start:end].strip() or not pastes:
            found += [Segment(text[position:start], True), Segment(text[start:end], False)]
            position = end
    found.append(Segment(text[position:], True))
    return [segment for segment in found if segment.text]


def without_pastes(text: str) -> str:
    """The typed stretches alone, one a line."""
    return "\n".join(segment.text.strip() for segment in segments(text) if not segment.pasted)


def without_paste_tags(text: str) -> str:
    return re.sub(f"</?{_PASTE_NAME}{_ATTRIBUTES}>", "", text)


def _gaps(spans: list[Span], length: int) -> list[Span]:
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), length]
    return [(start, end) for start, end in zip(starts, ends, strict=True) if start < end]


def _wrapped(match: re.Match[str]) -> Span:
    """A fence left open, as nested ones are, must not swallow the user's last words."""
    start, end = match.span()
    is_open = match[0].startswith("```") and not match[0].endswith("```")
    return start, _before_own_words(match.string, start, end) if is_open else end


def _middle_if_huge(text: str, start: int, end: int) -> list[Span]:
    return [(start + _LONGEST_TYPED, end - _LONGEST_TYPED)] if end - start > 3 * _LONGEST_TYPED else []


def _lines(text: str, start: int, end: int) -> list[Span]:
    spans = []
    for line in text[start:end].split("\n"):
        if line.strip():
            spans.append((start, start + len(line)))
        start += len(line) + 1
    return spans


def _machine_lines(text: str, start: int, end: int) -> list[Span]:
    """Runs of logs, code and quoted lines, with the impersonal lines that touch them."""
    lines = _lines(text, start, end)
    sure = [_is_machine_line(text[first:last]) for first, last in lines]
    if not any(sure) or (len(lines) == 1 and _is_doubtful_alone(text, *lines[0])):
        return []
    pasted = sure.copy()
    offhand = text[0].islower() or not text[:20].isascii()
    for at, (first, last) in enumerate(lines[1:], 1):
        if pasted[at - 1] and not pasted[at]:
            pasted[at] = _continues_output(text[first:last], touches=first == lines[at - 1][1] + 1, offhand=offhand)
    for at in reversed(range(len(lines) - 1)):
        if pasted[at + 1] and not pasted[at] and lines[at][1] + 1 == lines[at + 1][0]:
            pasted[at] = _is_status_line(text[slice(*lines[at])])
    runs = [
        [line for line, _ in run]
        for is_paste, run in groupby(zip(lines, pasted, strict=True), itemgetter(1))
        if is_paste
    ]
    spans = [(run[0][0], _before_own_words(text, run[0][0], run[-1][1], run[-1][0])) for run in runs]
    return [(first, last) for first, last in spans if first < last]


def _is_machine_line(line: str) -> bool:
    start = line.lstrip()[:_LONGEST_LINE_READ]
    if "   " in start and re.search(r"\S {6}|\S {3,}+\S++ {3}", start):  # Columns, or a terminal's padding.
        return True
    if start.startswith(_MACHINE_MARKS) or re.match(_MACHINE_START, start):
        return True
    if line.rstrip().endswith(_CODE_ENDS) and not _is_prose(line):
        return True
    return len(line) > 200 and line.count(" ") < len(line) / 40 and line.isascii()


def _is_doubtful_alone(text: str, first: int, last: int) -> bool:
    """A message of one line that opens like output, but goes on as a sentence: `<Modal> should close on Esc`."""
    line = text[first:last]
    return len(line) < 200 and len(text) < len(line) + 5 and ": " not in line and _is_prose(line)


def _is_prose(line: str) -> bool:
    words = line[:_LONGEST_LINE_READ].split()
    plain = sum(word.rstrip(".,!?").replace("'", "").isalpha() for word in words)
    return plain >= 3 and plain >= 0.6 * len(words)


def _is_personal(line: str) -> bool:
    return bool(re.search(_PERSONAL, line[:_LONGEST_LINE_READ].lower()))


def _continues_output(line: str, touches: bool, offhand: bool) -> bool:
    """An `offhand` user types in lower case or in Korean, so a well-formed English sentence is not theirs."""
    if touches and offhand and line.isascii() and re.match(r"(?!I\b|Please)[A-Z][a-z].*\.\s*$", line):
        return True
    if line.startswith((" ", "\t")) and (touches or not _is_personal(line)):
        return True
    if not line.isascii() or _is_personal(line):
        return False
    return (touches and _is_status_line(line)) or not re.search(
        r"(?:^| )[A-Za-z']+[,.!]?(?: [A-Za-z']+\b|[.!:]?\s*$)", line[:_LONGEST_LINE_READ]
    )


def _is_status_line(line: str) -> bool:
    """What a program prints about its progress: impersonal, and holding an address, a number or a label."""
    line = line[:_LONGEST_LINE_READ].rstrip()
    if not line.isascii() or _is_personal(line) or line.endswith(":"):
        return False
    return bool(re.search(r"^[A-Z].*(?:\w/\w|://|\d|\.\.\.$)|^[\w -]{1,24}: \S|^[+-](?:\S| {2})", line))


def _documents(text: str, start: int, end: int) -> list[Span]:
    """Prose by someone else: introduced as such, or long and in another's voice."""
    stretch = text[start:end]
    can_be_introduced = len(stretch) >= _SHORTEST_INTRODUCED and (":" in stretch or not stretch.isascii())
    if len(stretch) < _SHORTEST_DOCUMENT and not can_be_introduced:
        return []
    first, introduced = _after_introduction(text, start, end)
    if not introduced and end - first < _SHORTEST_DOCUMENT:
        return []
    if not (_is_by_another(_sample(text[first:end]), introduced) or _changes_voice(text, first, end)):
        return []
    last = _before_own_words(text, first, end)
    return [(first, last)] if last - first >= _SHORTEST_INTRODUCED / 2 else []


def _as_one_document(text: str, pastes: list[Span]) -> list[Span]:
    """Code blocks cut a pasted answer into scraps, and only together do those show whose they are."""
    scraps = _gaps(pastes, len(text))
    heading = re.search(r"(?m)^#{1,4} ", text) if len(scraps) > 2 else None
    if not heading or not any(start <= heading.start() < end for start, end in scraps):
        return pastes
    first = heading.start()
    if not _is_by_another(_sample("\n".join(text[max(start, first) : end] for start, end in scraps)), False):
        return pastes
    start, end = scraps[-1]
    last = _before_own_words(text, max(start, first), end) if end == len(text) else len(text)
    return [span for span in pastes if span[1] <= first] + [(first, last)]


def _sample(prose: str) -> str:
    return prose if len(prose) < 6000 else prose[:4000] + prose[-2000:]


def _is_by_another(prose: str, introduced: bool) -> bool:
    if introduced and _is_edited(prose):
        return True
    prose = prose.lower()
    if prose.lstrip().startswith("# ") and _MANUAL_HEADING.is_in(prose):
        return True
    signs = sum(voice.is_in(prose) for voice in (*_OTHER_VOICES, _MANUAL_HEADING)) + _is_formal(prose)
    signs += sum(bool(re.search(mark, prose)) for mark in _TYPOGRAPHY)
    return signs >= (1 if introduced else 3)


def _is_formal(prose: str) -> bool:
    """Korean that reports in the formal style, and hardly asks for anything."""
    return prose.count("니다") >= 4 * (1 + prose.count("줘") + prose.count("주세요") + prose.count("바랍니다"))


def _after_introduction(text: str, start: int, end: int) -> tuple[int, bool]:
    """Where a paste would begin, and whether the words before it announce one."""
    head = text[start : min(end, start + _LONGEST_ASIDE)]
    for mark in re.finditer(r"[:.](?=\s)|\n", head):
        if _LEAD_IN.is_in(head[: mark.end()].lower()) and not head.lstrip().startswith(("#", "*")):
            return start + mark.end(), True
    opening, newline, _ = head.lstrip().partition("\n")
    if newline and any(_is_own(opening[first:last]) for first, last in sentence_spans(opening)):
        return start + head.index(opening) + len(opening), False
    return start, False


def _is_edited(prose: str) -> bool:
    """Written for readers: headings, capitals and full stops, or the formal Korean style."""
    return (
        bool(re.match(r"\s*(?:#|[\"“])", prose)) or _is_formal(prose) or len(re.findall(r"[a-z]\.\s+[A-Z]", prose)) >= 2
    )


def _changes_voice(text: str, start: int, end: int) -> bool:
    """A long stretch of edited prose, and then a few offhand words about it."""
    if end - start < 2 * _SHORTEST_DOCUMENT:
        return False
    cut = _before_own_words(text, start, end)
    aside, body = text[cut:end].strip(), text[start : min(cut, start + 4000)]
    if not aside or cut - start < 2 * _SHORTEST_DOCUMENT or not _is_edited(body):
        return False
    if not aside.isascii():
        return body.isascii() or _is_formal(body)
    return aside[0].islower() or any(voice.is_in(body.lower()) for voice in _OTHER_VOICES)


def _before_own_words(text: str, start: int, end: int, earliest: int = 0) -> int:
    """Where a paste ends and the user's own last words begin, even on the same line."""
    offset = max(start, earliest, end - _LONGEST_ASIDE)
    tail = text[offset:end].rstrip()
    paragraph = tail.rfind("\n\n") + 1
    for first, last in sentence_spans(tail):
        if first < paragraph or (first == 0 and offset > max(start, earliest)) or not _is_own(tail[first:last]):
            continue
        line = tail.rfind("\n", 0, first) + 1
        is_quoted = re.match(r"\s*[>⏺⎿●│]|\s*(?:[-*]|\d+\.) ", tail[line:])
        is_indented = tail.startswith("  ", line) and tail[first:last].isascii()
        if (is_quoted or is_indented) and tail[first:last].isascii() == tail.isascii():
            continue
        if tail[first:last].isascii() or not (korean := re.search(r"[!-~] +(?=[^\x00-\x7f])", tail[first:last])):
            return offset + first
        # Korean typed straight after a line of English output.
        return offset + first + (korean.end() if korean.start() > 20 and tail[first : first + 20].isascii() else 0)
    return end


def _is_own(sentence: str) -> bool:
    starts_offhand = sentence[0].islower() and _is_prose(sentence) and not _is_machine_line(sentence)
    return _OWN_WORDS.is_in(sentence.lower()) or (
        starts_offhand and bool(re.search(r"\b(?:this|these|it|you|i|don'?t)\b", sentence))
    )
