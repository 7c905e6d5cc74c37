"""What a message tells or allows the agent to do now: in its own words, or by a yes to the agent's question."""

import re
from collections.abc import Iterator
from itertools import takewhile

from dangbu.home.text import clean
from dangbu.language.clauses import LONGEST_SENTENCE, by_sentence, read_clauses
from dangbu.language.grammar import Clause
from dangbu.language.pastes import without_pastes
from dangbu.language.phrases import Bilingual
from dangbu.language.sentences import punctuated_sentences

# All patterns are held against lower-case text.
_TAKEN_BACK = Bilingual(r"\b(?:never ?mind|scratch that|actually,? (?:no|don'?t)|wait,? no)\b", r"아니다|취소(?=\W*$)")
_POLITE = (
    r"(?:^|(?<=[.,!\n])) ?(?:(?:ok|so|now|hey) )?(?:c(?:an|ould) (?:you|u)|would you please) ((?:(?! or )[^?\n])+)\??"
)
_POLITE_KOREAN = r"(?:줄래|주실래|주시?겠(?:어|니|습니까)|(?:줄|주실) ?수 ?있(?:어|을까|나|니))요?\??"
# These say when, or leave it to the agent. They are no condition that a call might not meet.
_NO_CONDITION = Bilingual(
    r"\b(?:if|when|once) (?:you(?:'re| are) |it'?s |that'?s )?(?:done|ready|finished)\b"
    r"|\bif (?:you (?:need|have|want) to|you must|needed|necessary)(?=[,.!]|$)",
    r"(?<!\S)(?:다 ?(?:됐으|되|했으|하)|(?:다 ?)?끝(?:났으|나)|필요하)면",
)
_NOT_NOW = Bilingual(
    r"(?<!-)\b(?:maybe|perhaps|before|later|tomorrow|next time|myself)\b|^(?:once|as soon as)\b",
    r"나중에|내일|다음에|[내제]가 (?!\S*[했한] )|[다라]고 |[하라]래\b",
)

_NEXT_THOUGHT = r", | so (?!that|i |we )"
_NEXT_STEP = r" (?:and then|and|then) "
_LEAD_IN = (
    r"^(?:(?:ok|okay|yes|yeah|yep|sure|fine|alright|good|great|now|so|then|and|also|but|just|please|pls|actually"
    r"|go ahead(?: and)?|let'?s|(?:you|we) (?:can|may|should|need to|have to)|feel free to"
    r"|i(?: want| need|'d like) you to|(?:it'?s|it is|you(?:'re| are)) (?:ok|okay|fine|allowed|free) to"
    r"|you have (?:my )?permission to|(?:only |for )?this (?:time|once|one)|for now|today)\b[ ,.:!]*)*"
)
_OTHER_SUBJECT = r"(?:i|we|he|she|they|it|people|someone|you)\b"
_SIDE_CLAUSE = r" (?:because|since|cause|so|as|that|which|what|whatever|where)\b.*"
_STATEMENT = (
    r"\b(?:is|are|was|were|has|had|means|failed|fails|broke|breaks|did|does|looks|seems|keeps|would|will|should)\b"
    r"(?! (?:be )?(?:\w+ly )?(?:fine|ok|okay|allowed))"
)
_NEGATION = r"n't\b|(?<!-)\b(?:not|never|no(?= )|nor|cannot|dont|cant)\b"

_NEXT_KOREAN_STEP = r", |(?<=[하치리우꾸들쓰주두놓]고) |(?<=니까) "
_KOREAN_ORDER = (
    r"(?:[해줘써려쳐꿔워어자라봐돼됨고둬놔]|[세해돼줘]요|[됩합]니다|시[다오]|괜찮\S*|부탁\S*|ㄱ+|허용\S*|좀)"
    r"(?<![했었았됐졌있없]어)(?<!필요해)[\Wㅋㅎㅠㅜ]*$"
)
_KOREAN_NEGATION = r"지[는도]? ?[마말않]|(?<!\w)[안못](?= |[하해써돼되])"

_YES = r"y|ye[sa]h?|yep|yup|sure|go ahead|go for it|do it|please do|proceed|approved?|confirmed|of course|absolutely"
_YES_KOREAN = (
    r"[응웅네넵넹예]+|ㅇㅇ+|ㄱㄱ*|고고|그래요?|(?:그렇게 ?|진행 ?)?(?:해(?: ?줘요?| ?주세요|요|라)?|하세요|하자)"
)
# These also open a message about something else, so they are a yes only with nothing but a yes after them.
_MILD_YES = (
    r"ok(?:ay)?|kk?|fine|alright|sounds good|lgtm|go|please|pls|thanks|that'?s fine|👍"
    r"|어|ㅇㅋ|오케이|좋아요?|좋습니다|진행|부탁\w*|괜찮\w*"
)
_RESERVATION = (
    rf"{_NEGATION}|\?|\b(?:no|but|wait|hold|first|later|after|before|once|if|unless|only|instead|except|without|what|why"
    rf"|i'll|myself|rather|skip|leave)\b|{_KOREAN_NEGATION}"
    r"|근데|그런데|지만|말고|대신|빼고|없이|아니|아직|잠깐|먼저|나중|일단|[내제]가|면 "
)
_NO_RESERVATION = r"no (?:problem|worries)|(?:only|just) this (?:once|time)|why not"

_OFFER = (
    r"(?:(?:shall|should|can|may|could) (?:i|we)|(?:do you |would you )?(?:want|like) me to"
    r"|(?:is it |are you )?(?:ok|okay|alright|fine) (?:if i|for me to|with me|to)"
    r"|(?:do i have your |can i have your )?permission to|(?:do|will|would) you (?:allow|want) (?:me to)?) "
)
_KOREAN_OFFER = r"(?:도 ?(?:될까|되나|되겠습니까|돼|괜찮\w+)|(?P<stem>\w)까|(?:시겠|실래)\w*)요?$"
# A question that only asks for a go-ahead is about the plan before it.
_GO_AHEAD = (
    r"(?:ok(?:ay)?|is that ok(?:ay)?|sounds? good|(?:go ahead|proceed|continue|do)(?: with)?(?: it| that| so)?"
    r"|run (?:it|that))|(?:(?:그대로|이대로|그렇게|그래도|계속) )?(?:진행|실행)?(?:하자|해도 돼)|괜찮으?자"
)
_PLAN = r".*\b(?:needs?(?: to)?|requires?|have to|i'll|i will|i'd like to|i want to|i can|is to) (?=\S)"
_KOREAN_PLAN = r"(?:[이가]? 필요(?:합니다|해요)|(?:해야 ?(?:합니다|해요|돼요|됩니다)|하겠습니다|하려고 합니다))$"


def requests_in(message: str) -> list[str]:
    """The steps, in lower case. A question, a negation, a condition, a report, hearsay and a paste request nothing."""
    text = clean(without_pastes(message)).lower().replace("’", "'")
    text = _NO_CONDITION.blank(_TAKEN_BACK.on(text).split(text)[-1])
    text = re.sub(_POLITE, r" \1.", text if text.isascii() else re.sub(_POLITE_KOREAN, "줘.", text))
    steps: list[str] = []
    for sentence, clauses in by_sentence(read_clauses(text)):
        if len(sentence) <= LONGEST_SENTENCE and not any(it.asks or it.reported for it in clauses):
            steps += [step for clause in clauses if _is_for_the_agent(clause) for step in _steps_of(clause)]
    return [step.replace("`", "").rstrip(" .!~").lstrip() for step in steps if step]


def agreed_to(last_words: str, reply: str) -> list[str]:
    """The steps that the agent offered to take in its closing question, if the reply is a plain yes."""
    sentences = [it.strip(" *") for line in last_words.lower().splitlines() for it in punctuated_sentences(line)]
    questions = [at for at, sentence in enumerate(sentences) if sentence.endswith("?")]
    if len(questions) != 1 or not is_yes(reply):
        return []
    question, after = sentences[questions[0]].replace("**", "").rstrip("?"), " ".join(sentences[questions[0] + 1 :])
    if re.search(r"\bor\b|아니면|또는|혹은|까요?,|말까", question) or re.match(r"(?:or|otherwise)\b|아니면", after):
        return []
    offer = _as_an_order(question)
    if questions[0] and re.fullmatch(_GO_AHEAD, offer):
        plan = sentences[questions[0] - 1].replace("**", "").rstrip(".")
        offer, found = re.subn(_PLAN, "do ", plan) if plan.isascii() else re.subn(_KOREAN_PLAN, " 하자", plan)
        return requests_in(offer) if found and not re.search(_NEGATION, plan) else []
    return requests_in(offer + "?" * (offer == question and not question.isascii()))


def is_yes(reply: str) -> bool:
    said = re.sub(_NO_RESERVATION, "", clean(reply).lower().replace("’", "'"))
    opening = re.match(rf"(?:(?:(?P<plain>{_YES}|{_YES_KOREAN})|{_MILD_YES})(?:[\s,.!~ㅋㅎ]+|$))+", said.strip())
    rest = said.strip()[opening.end() :] if opening else ""
    return opening is not None and (not rest or (bool(opening["plain"]) and not re.search(_RESERVATION, rest)))


def _as_an_order(question: str) -> str:
    """ "Shall I push" is "push", and "올릴까요" is "올리자"."""
    if not (ending := re.search(_KOREAN_OFFER, question)):
        return re.sub(rf"^(?:.*[,;:—-] )?(?:so )?{_OFFER}", "", question)
    start, stem = question[: ending.start()], ending["stem"]
    if not stem:
        return start + ("도 돼" if ending[0].startswith("도") else "자")
    has_own_l = stem in "들열밀걸달"  # In any other, the final ㄹ belongs to the ending.
    verb = start + (stem if has_own_l else "" if stem == "을" else chr(ord(stem) - 8))
    return verb.removesuffix("드리").rstrip() + (" 줘" if verb.endswith("드리") else "자")


def _is_for_the_agent(clause: Clause) -> bool:
    return clause.stance != "ban" and clause.condition not in ("if", "when") and not _NOT_NOW.is_in(clause.source.view)


def _steps_of(clause: Clause) -> Iterator[str]:
    """Each English step starts with its verb. A Korean one that ends in "고" needs an order to follow it."""
    if clause.sentence.is_korean:
        if re.search(f"{_KOREAN_ORDER}|지 ?[마말]", clause.sentence.view):
            steps = clause.source.split(_NEXT_KOREAN_STEP)
            orders = (step for step in steps if re.search(_KOREAN_ORDER, step.view))
            yield from (step.text for step in orders if not re.search(_KOREAN_NEGATION, step.view))
        return
    thoughts = (thought.sub(_LEAD_IN, "") for thought in clause.source.split(_NEXT_THOUGHT))
    for thought in (it for it in thoughts if not re.match(_OTHER_SUBJECT, it.view)):
        steps = [step.sub(_LEAD_IN, "") for step in thought.split(_NEXT_STEP)]
        for step in takewhile(lambda it: not re.search(_NEGATION, it.sub(_SIDE_CLAUSE, "").view), steps):
            if not re.search(_STATEMENT, step.sub(_SIDE_CLAUSE, "").view):
                yield step.text
