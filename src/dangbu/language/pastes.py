"""Which parts of a message the user typed, and which they pasted.

Three passes, from sure to doubtful: wrappers that mark a paste, lines that a program wrote, and prose that someone
else wrote. In doubt text counts as typed, because losing a user's words costs more than keeping a paste.
"""

import re
from itertools import groupby
from operator import itemgetter

from dangbu.language.sentences import Span, sentence_spans

_WRAPPER = (
    r"(?ms)```.*?(?:```|\Z)|^~~~.*?(?:^~~~|\Z)|^\"\"\".*?(?:\"\"\"|\Z)"
    r"|<(pasted[\w-]{0,20}|file|document|log|output)\b[^<>\n]{0,300}>.*?(?:</\1[^<>\n]{0,100}>|\Z)"
    r"|\[Pasted [^\]\n]{1,60}\]"
)
_MACHINE_START = (
    r"\s*+(?:[>|│┃┌└├╭╰─━═⏺⎿●✓✔✗✘✕×❯›➜⚠]|[⠀-⣿]|['\"]?/\w[^\n]{0,300}\.(?:png|jpe?g|gif|mov|pdf)['\"]?\s*$|Usage: |create mode |\$ |PS [A-Z]:|@@ |diff --git|\+\+\+ |--- a/|//|/\*|\*/|#!|#include|<[/!?]?[A-Za-z]"
    r"|[{}\])]|at \S+(?: \(|:\d)|File \"|Traceback \(|Caused by:|npm (?:ERR|WARN|error|warn)|E {3}|\d+ *[|│→]"
    r"|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[?(?:INFO|WARN(?:ING)?|ERROR|DEBUG|FATAL|FAIL(?:ED)?|PASS(?:ED)?)\b"
    r"|(?:Uncaught )?[\w.]{0,80}(?:Error|Exception|Warning)(?: \[\w+\])?: |(?:error|warning|fatal|hint|panic|remote)(?:\[\w+\]| TS\d+)?: "
    r"|[\w./\\-]{1,200}\.\w{1,5}(?::\d+[: ]|\(\d+,\d+\))|[\w.-]{1,40}@[\w.-]{1,60}[: ].{0,80}[$%#] |\"[^\"]{1,80}\": "
    r"|(?:def|class|func|fn|function) \w+[(:<]|(?:const|let|var) \w+ ?[=:]|import [\w.]+\s*$|from [\w.]+ import |[\w.]{1,60} ?= ?\S+\s*$)"
)
_CODE_ENDS = ("{", "}", ");", "};", "];", "},", "),", '",', "';", '";', "/>", "=>", "):", "(", "[")

_LEAD_IN = (
    r"(?i)(?:\b(?:readme|docs?|documentation|review(?:er)?|feedback|output|logs?|error|comments?|issue|ticket|email|article"
    r"|response|reply|answer|report|summary|transcript|said|says|wrote|pasted?|got this)\b[^.\n]{0,40}:"
    r"|(?:리뷰|문서|readme|로그|답변|응답|피드백|결과|의견|이슈|메일|코멘트)[^.\n]{0,20}(?::|[야임요다데어]\.?))\s*$"
)
# What a model, a reviewer or a README writes, and a person at a prompt seldom does.
_OTHER_VOICES = (
    r"(?im)^#{1,4} +(?:\W+ )?(?:install|usage|getting started|quick ?start|licen[cs]e|contributing|prerequisites|설치|사용법|라이선스)",
    r"(?im)^\W{0,6}(?:summary|findings|verdict|recommendations?|overall|conclusion|strengths|요약|결론|총평|권장|개선 ?제안)\b",
    r"(?i)\bI(?:'ve| have)? (?:reviewed|analy[sz]ed|identified|verified)\b|\bI(?:'d| would)? (?:recommend|suggest)\b"
    r"|(?:검토|분석|확인|수정|추가|완료)했습니다|(?:권장|추천|제안)(?:합|드립)니다",
    r"(?i)\b(?:would you like me to|want me to|let me know if|hope this helps|you're absolutely)\b|드릴까요|드리겠습니다|원하시면",
    r"(?im)\[P[0-3]\]|^\W{0,6}(?:critical|major|minor|nit|high|medium|low|severity|심각도)\W{0,3}[:\]—-]",
    r"(?i)\b(?:this|the) (?:pr|patch|pull request|change|implementation) (?:adds|introduces|looks|is|does)\b|\bconsider \w+ing\b",
    r"\*\*[^*\n]{2,80}\*\*",
    r"[✅❌🔴🟡🟢📌🚀💡]|\]\(https?://",
)
# What a person says to the agent about the thing that they pasted.
_OWN_WORDS = (
    r"(?i)^\W*(?:(?:ok(?:ay)?|so|now|anyway|please|pls|just|only|but|and)\W+)*(?:(?:can|could|would) you|what do you|do you"
    r"|wdyt|thoughts|(?:fix|address|apply|handle|implement|ignore|skip|check|verify|explain|summari[sz]e|do|go through|look at)"
    r" (?:only |just |all (?:of )?)?(?:this|these|that|those|it|them|all|everything|the (?:above|first|last|rest)|items?|points?|#?\d))\b"
    r"|(?:줘요?|주세요|줄래|해봐|하자|해라|[ 만영정]해|고쳐|지 ?마|어때|맞아|뭐야|거야)[\s.!?~]*$"
)
_PERSONAL = (
    r"(?i)\?\s*$|(?:^| )(?:i|i'm|we|you|my|me|our|please|pls|let'?s|why|don'?t|never|always)\b"
    r"|^\W*(?:fix|use|make|add|keep|stop|only|just|do|this|that|now|also|and|but|so|ok|no,)\s"
)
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
    if len(text) < _SHORTEST_INTRODUCED and "\n" not in text and not any(mark in text for mark in "`<>[:"):
        return [Segment(text, False)] if text else []
    pastes = [match.span() for match in re.finditer(_WRAPPER, text)]
    for find in (_machine_lines, _documents):
        pastes = sorted(pastes + [span for gap in _gaps(pastes, len(text)) for span in find(text, *gap)])
    found, position = [], 0
    for start, end in _gaps(pastes, len(text)):
        if text[start:end].strip() or not pastes:
            found += [Segment(text[position:start], True), Segment(text[start:end], False)]
            position = end
    found.append(Segment(text[position:], True))
    return [segment for segment in found if segment.text]


def typed_text(text: str) -> str:
    """The typed stretches alone, one a line."""
    return "\n".join(segment.text.strip() for segment in segments(text) if not segment.pasted)


def _gaps(spans: list[Span], length: int) -> list[Span]:
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), length]
    return [(start, end) for start, end in zip(starts, ends, strict=True) if start < end]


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
    if "   " in line.lstrip() and re.search(
        r"\S {6}|\S {3,}+\S++ {3}", line[:400]
    ):  # Columns, or a terminal's padding.
        return True
    if re.match(_MACHINE_START, line) or (line.rstrip().endswith(_CODE_ENDS) and not _is_prose(line)):
        return True
    return len(line) > 200 and line.count(" ") < len(line) / 40 and line.isascii()


def _is_doubtful_alone(text: str, first: int, last: int) -> bool:
    """A message of one line that opens like output, but goes on as a sentence: `<Modal> should close on Esc`."""
    line = text[first:last]
    return len(line) < 200 and len(text) < len(line) + 5 and ": " not in line and _is_prose(line)


def _is_prose(line: str) -> bool:
    words = line[:400].split()
    plain = sum(word.rstrip(".,!?").replace("'", "").isalpha() for word in words)
    return plain >= 3 and plain >= 0.6 * len(words)


def _continues_output(line: str, touches: bool, offhand: bool) -> bool:
    """`offhand` says that the user types in lower case or in Korean, so a well-formed English sentence is not theirs."""
    if touches and offhand and line.isascii() and re.match(r"(?!I\b|Please)[A-Z][a-z].*\.\s*$", line):
        return True
    if line.startswith((" ", "\t")) and (touches or not re.search(_PERSONAL, line[:400])):
        return True
    if not line.isascii() or re.search(_PERSONAL, line[:400]):
        return False
    return (touches and _is_status_line(line)) or not re.search(
        r"(?:^| )[A-Za-z']+[,.!]?(?: [A-Za-z']+\b|[.!:]?\s*$)", line[:400]
    )


def _is_status_line(line: str) -> bool:
    """What a program prints about its progress: impersonal, and holding an address, a number or a label."""
    line = line[:400].rstrip()
    if not line.isascii() or re.search(_PERSONAL, line) or line.endswith(":"):
        return False
    return bool(re.search(r"^[A-Z].*(?:\w/\w|://|\d|\.\.\.$)|^[\w -]{1,24}: \S|^[+-](?:\S| {2})", line))


def _documents(text: str, start: int, end: int) -> list[Span]:
    """Prose by someone else: introduced as such, or long and in another's voice."""
    if end - start < _SHORTEST_INTRODUCED:
        return []
    first, introduced = _after_introduction(text, start, end)
    if not introduced and end - first < _SHORTEST_DOCUMENT:
        return []
    sample = text[first:end] if end - first < 6000 else text[first : first + 4000] + text[end - 2000 : end]
    voices = sum(bool(re.search(voice, sample)) for voice in _OTHER_VOICES)
    is_titled = bool(re.match(r"\s*# \S", sample)) and bool(re.search(_OTHER_VOICES[0], sample))
    if not (
        voices >= 3 or is_titled or (introduced and (voices or _is_edited(sample))) or _changes_voice(text, first, end)
    ):
        return []
    last = _before_own_words(text, first, end)
    return [(first, last)] if last - first >= _SHORTEST_INTRODUCED / 2 else []


def _after_introduction(text: str, start: int, end: int) -> tuple[int, bool]:
    """Where a paste would begin, and whether the words before it announce one."""
    head = text[start : min(end, start + _LONGEST_ASIDE)]
    for mark in re.finditer(r":(?=\s)|\n", head):
        if re.search(_LEAD_IN, head[: mark.end()]) and not head.lstrip().startswith(("#", "*")):
            return start + mark.end(), True
    opening, newline, _ = head.lstrip().partition("\n")
    if newline and any(_is_own(opening[first:last]) for first, last in sentence_spans(opening)):
        return start + head.index(opening) + len(opening), False
    return start, False


def _is_edited(prose: str) -> bool:
    """Written for readers: headings, capitals and full stops, or the formal Korean style."""
    return bool(re.match(r"\s*(?:#|[\"“])", prose)) or len(re.findall(r"[a-z]\.\s+[A-Z]|니다\.", prose)) >= 2


def _changes_voice(text: str, start: int, end: int) -> bool:
    """A long stretch of edited prose, and then a few offhand words about it."""
    cut = _before_own_words(text, start, end)
    aside, body = text[cut:end].strip(), text[start : min(cut, start + 4000)]
    if not aside or cut - start < 2 * _SHORTEST_DOCUMENT or not _is_edited(body):
        return False
    if not aside.isascii():
        return body.isascii() or (body.count("니다") >= 4 and not re.search("줘|주세요", body))
    return aside[0].islower() or any(re.search(voice, body) for voice in _OTHER_VOICES[1:6])


def _before_own_words(text: str, start: int, end: int, earliest: int = 0) -> int:
    """Where a paste ends and the user's own last words begin, even on the same line."""
    offset = max(start, earliest, end - _LONGEST_ASIDE)
    tail = text[offset:end].rstrip()
    paragraph = tail.rfind("\n\n") + 1
    for first, last in sentence_spans(tail):
        if first < paragraph or (first == 0 and offset > max(start, earliest)) or not _is_own(tail[first:last]):
            continue
        line = tail.rfind("\n", 0, first) + 1
        if re.match(r"\s*[>⏺⎿●│]|\s*(?:[-*]|\d+\.) |  ", tail[line:]) and tail[first:last].isascii() == tail.isascii():
            continue
        if tail[first:last].isascii() or not (korean := re.search(r"[!-~] +(?=[^\x00-\x7f])", tail[first:last])):
            return offset + first
        # Korean typed straight after a line of English output.
        return offset + first + (korean.end() if korean.start() > 20 and tail[first : first + 20].isascii() else 0)
    return end


def _is_own(sentence: str) -> bool:
    starts_offhand = sentence[0].islower() and _is_prose(sentence) and not _is_machine_line(sentence)
    return bool(re.search(_OWN_WORDS, sentence)) or (
        starts_offhand and bool(re.search(r"\b(?:this|these|it|you|i|don'?t)\b", sentence))
    )
