"""Reading a request such as "make it a hard rule that we never force push". `hooks/hard_rule.py` acts on it.

A wrong hard rule stops the agent every time, so code acts only where the request and whom it is for are both plain. Any
other wording is left to the running agent, whose `remember` tool can point at it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from dangbu.guards.compiler import compile_line
from dangbu.home.text import one_line
from dangbu.language.clauses import can_be_habit, is_question
from dangbu.language.pastes import without_pastes
from dangbu.language.quoting import without_blocks
from dangbu.language.sentences import sentence_spans, sentences

_LONGEST_MESSAGE = 600  # In a longer one, a hard rule is mostly that task's, or part of a pasted brief.

# The request. `hooks/prompt.py` looks for these names before it imports this module.
_NAME = r"(?:hard|firm|strict|hard[ -]and[ -]fast) rule\b"
_NAME_KO = r"(?:(?:강제|하드) ?(?:규칙|룰)|절대 ?규칙(?=으로))"
_LEAD = (
    r"(?:(?:ok|okay|yes|yeah|good|great|thanks|actually|and|also|so|now|oh|btw|hey|dangbu|please|pls|just|let'?s"
    r"|from now on|going forward|(?:can|could|would) you|i(?: want|'d like| need)(?: you)? to)[,:]? )*"
)
_LEAD_KO = r"(?:(?:응|네|좋아|그래|아|참|그리고|그럼|근데|당부야?),? )*"
_MAKE_THAT = rf"(?:make (?:it|that|this)(?: one| habit)?|turn (?:it|that|this)(?: one| habit)? into) an? {_NAME}"
_THAT_KO = (
    r"(?:(?:방금|아까)(?: ?(?:말한|배운|기억한))? ?)?(?:[이그] ?)?(?:거|걸|건|것|규칙|습관|내용)?[은는을를도]?,? ?"
)
_DO_KO = (
    r"(?:해|만들어|(?:설정|등록|추가|지정|저장|기억|정)해|바꿔|올려|걸어|박아|넣어|삼아)"
    r"(?: ?(?:줘요?|주세요|줄래요?|주실래요|줄 수 있어요?|둬|놔|라))?|(?:하|만들|정하|두|삼)자|할게|합시다"
)
_AS_KO = rf"(?:{_NAME_KO}으?로 ?(?:좀 )?(?:{_DO_KO}|(?P<bans>막아|금지해) ?(?:줘요?|주세요)?)|규칙으로 강제해 ?줘?)"
_OF_EARLIER_WORDS = (rf"{_LEAD}{_MAKE_THAT}(?: too| from now on)?", rf"{_LEAD_KO}{_THAT_KO}{_AS_KO}")
_OF_ITS_OWN_WORDS = (
    rf"{_LEAD}make (?:it|this) an? {_NAME}(?: here| in this (?:repo|project)| from now on)?"
    r"(?:,? that | to | ?[:,—–-]+ ?| (?=not to|never to))(?P<rule>.+)",
    rf"{_LEAD}(?:(?:add|set|make|create|here'?s) an? (?:new )?|new ){_NAME}(?: that | ?[:—–-]+ ?)(?P<rule>.+)",
    rf"{_LEAD}(?P<rule>.+?)(?:[,;]| ?[—–-]+| and) {_LEAD}{_MAKE_THAT}",
    rf"{_LEAD}make (?P<rule>.+) an? {_NAME}",
    rf"{_LEAD_KO}(?:새 {_NAME_KO}|{_NAME_KO} 추가|{_THAT_KO}{_AS_KO}) ?: ?(?P<rule>.+)",
    rf"{_LEAD_KO}(?P<rule>.+?)(?:[을를은]|(?<=[지거기\"”])는|,)?(?: [이그](?:거|걸|건))? {_AS_KO}",
)
_HEADING = rf"(?:{_NAME}|{_NAME_KO}) ?: ?(?P<rule>.+)"  # Only as a whole message: a task's brief has these too.
_COURTESY = r"(?i),? (?:please|pls|thanks|thank you)$"
_NEXT_TASK = r"(?i)(?:[,;]| and) (?:and )?(?:then|now) .*"
_EXCEPTION = r"(?i)(?:except|unless|but|only|just|for now)\b|(?:단|다만|근데|하지만|이번|오늘만?)\b|라[고는]"
_NOT_ASKED = (
    rf"(?i)(?:n't|(?<!make )\b(?:not|never|no|dont|if|why|whether))(?: (?!and )[\w']+)* {_NAME}"
    rf"|{_NAME_KO}.*(?:지 ?[마말않]|말고|아니|면\b)"
)
_POLITE = r"(?i)\b(?:can|could|would|will) you\b|줄래|줄 ?수|주실|주겠"
_IN_QUOTES = r"\"[^\"]*\"|“[^”]*”|`[^`]*`|(?<!\w)'[^\n]*?'(?![A-Za-z])|(?m:^>.*)"

# Whom it is for.
_TO_THE_AGENT = (
    r"(?i)^(?:from now on,? )?(?:we|you|the agent|claude|codex|never|always|don'?t|do not|not to)\b"
    r"|^(?:너는|넌|네가|니가|우리는?) |(?:지 ?마(?:세요|라)?|지 ?말 ?것|말라는 ?[걸것거])$"
    r"|(?:^앞으로|항상|답변|대답).*(?:줘|세요|해|써)$"
)
# These may as well be a product's rules, unless they name something that a guard can check.
_TO_ANYONE = (
    r"(?i)^(?:no|nobody|only|use|run|ask|avoid|answer|reply|(?:the )?(?:tests?|lint))\b"
    r"|\b(?:is|are) (?:forbidden|banned|not allowed|never allowed|off.limits)$|[가-힣]"
)
# It is for the product, for a tool's settings or for one task, or it has a label such as "example:".
_MEANT_OTHERWISE = (
    r"(?i)\b(?:users?|customers?|admins?|guests?|members?|visitors?)(?= |$)"
    r"|(?:사용자|유저|고객|회원|관리자|게스트|앱|서버|서비스|시스템|스크립트|API|CI|lint|린트)들?(?:[은는이가]|에게|에서)"
    r"|에서?$|^\S+: |\b(?:today|tonight|this (?:task|session|time|pr|change))\b|오늘|이번"
)
# A noun made of "not doing", which is a ban only to the reader of forbidden lines.
_NOT_DOING = r"(?:않는|(?<![가-힣])[안못] ?[가-힣]+는) ?[걸것거]$|(?<![가-힣])[안못] ?[가-힣]+[게기]$"


@dataclass(frozen=True, slots=True)
class HardRule:
    """With no `words`, the request is about what was said before this message."""

    words: str
    forbids: bool = False  # The words only name the thing, so they make a forbidden line.

    @property
    def is_sure(self) -> bool:
        """Whether it is plainly for the agent, and meant to last."""
        words = self.words
        if re.search(_MEANT_OTHERWISE, words) or is_question(words) or not can_be_habit(words):
            return False
        if re.search(_TO_THE_AGENT, words):
            return True
        return bool(re.search(_TO_ANYONE, words) and compile_line(words, self.forbids))


def asks_for_hard_rule(message: str) -> bool:
    """In any wording, but not in a question, a negation, a quotation or a paste."""
    return next(_requests(_own_words(message)), None) is not None


def hard_rule_in(message: str) -> HardRule | None:
    """None unless the message asks for one in plain words."""
    text = _own_words(message)
    requests = list(_requests(text)) if len(text) <= _LONGEST_MESSAGE else []
    if len(requests) != 1:
        return None
    start, end = requests[0]
    if ":" in text[end - 1 : end + 1] and len(sentence_spans(text[end:])) == 1:  # The rule follows its colon.
        end = len(text.rstrip())
    before, after = text[:start].rstrip(" \n,—–-"), text[end:].strip()
    if before.endswith(":") or re.match(_EXCEPTION, after) or text[:end].endswith("?"):
        return None
    sentence = _bare(one_line(text[start:end]))
    if found := _first_match(_OF_EARLIER_WORDS, sentence):
        if after.startswith(":") or any(rule_of(one).is_sure for one in sentences(after)):
            return None  # It may be about what follows.
        earlier = [one for one in sentences(before) if not re.fullmatch(f"(?i){_LEAD}{_LEAD_KO}", f"{_bare(one)} ")]
        return rule_of(earlier[-1], found) if earlier else HardRule("")
    found = _first_match((*_OF_ITS_OWN_WORDS, *[_HEADING] * (not before and not after)), sentence)
    return rule_of(re.sub(_NEXT_TASK, "", found["rule"]), found) if found else None


def rule_of(words: str, request: re.Match[str] | None = None) -> HardRule:
    """The words without quotes and courtesies. `request` is the matched request, whose verb may make them a ban."""
    words = _bare(words)
    if in_quotes := re.fullmatch(r"[\"“']([^\"“”]+)[\"”']", words):
        words = _bare(in_quotes[1])
    is_a_ban = re.search(_NOT_DOING, words) or (request and request.groupdict().get("bans"))
    return HardRule(words, bool(is_a_ban) and not compile_line(words, forbidden=False))


def _own_words(message: str) -> str:
    return without_pastes(without_blocks(message)).replace("’", "'")


def _requests(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the sentences that ask for a hard rule."""
    unquoted = re.sub(_IN_QUOTES, lambda quote: " " * len(quote[0]), text)
    for start, end in sentence_spans(text):
        sentence = unquoted[start:end]
        if not (name := re.search(f"(?i){_NAME}|{_NAME_KO}|규칙으로 강제", sentence)):
            continue
        # What follows a colon is the rule, whose own "never" negates nothing.
        request = sentence[: name.end()] + sentence[name.end() :].partition(":")[0]
        if not re.search(_NOT_ASKED, request) and (not is_question(text[start:end]) or re.search(_POLITE, request)):
            yield start, end


def _first_match(patterns: tuple[str, ...], sentence: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(pattern, sentence, re.IGNORECASE) for pattern in patterns)), None)


def _bare(sentence: str) -> str:
    return re.sub(_COURTESY, "", sentence.strip().rstrip(" .!~…,"))
