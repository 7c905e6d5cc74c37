"""What a message tells or allows the agent to do now: in its own words, or by a yes to the agent's question.

A message is cut into sentences, those into thoughts, and those into steps. Only a step that is an order is kept.
Every pattern is held against lower-case text.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from dangbu.home.text import clean
from dangbu.language.clauses import LONGEST_SENTENCE, by_sentence, read_clauses
from dangbu.language.grammar import Clause, Words
from dangbu.language.pastes import without_pastes
from dangbu.language.phrases import Bilingual
from dangbu.language.sentences import punctuated_sentences

# Before the message is cut up. All that comes before these words is void.
_TAKEN_BACK = Bilingual(r"\b(?:never ?mind|scratch that|actually,? (?:no|don'?t)|wait,? no)\b", r"아니다|취소(?=\W*$)")
# Other ways to give an order, each with its plain form: "can you push?" is "push."
_REWORDINGS = {
    r"\b(?:c(?:an|ould) (?:you|u)|(?:can we|would you)(?=[^?\n]* (?:pls|please|for me))) "
    r"((?:(?! or )[^?\n])+)\??": r", \1.",
    r"\bi said (?:no|never|not to|don'?t) ([^,.]+),? but [^,.]*\b(?:[dg]o (?:it|ahead)|use it|fine)\b": r"\n\n\1,",
    r"\b((?:nobody|no one|nothing)\b(?![^,]* (?:should|may|must|can|allowed))[^,.\n]*), ": r"\1.\n\n",
    r"\b(?:go (?:in)?to|open(?: up)?) (\S+[./]\S+) and (?=add|change|set|fix|remove|put|bump)": r"in \1 ",
    r"\b(anything|everything) but\b": r"\1 except",
    r"(?<!do) so (?!that|i |we |far|much|many)": "; ",
    r"(?:줄래|주실래|주시?겠(?:어|니|습니까)|(?:줄|주실) ?수 ?있(?:어|을까|나|니))요?\??": "줘.",
    r"허[락용](?:할게요?|한다|함)": "허용",
    r"(브랜치\S*(?: \S+)?) [파따](?=서|줘)": r"\1 만들어",
}

# Pointers. A step may only point at a path or a subject named just before it: "that table is dead, drop it".
_REACH = 200  # characters
_PATH = r"(?<![^\s`(@])(?:[a-z0-9_.-]*/[a-z0-9_./-]*|[a-z0-9_-]*(?:\.[a-z][a-z0-9]+)+)"
_SUBJECT = (
    r"(?:^|[.,;] )(?:the |that |this |an? |my |those )?((?:\S+ ){0,2}?[^\s.,]+) (?:is|are|was|got|looks|keeps|works"
    r"|needs)(?! not| unnec| overkill) [^.,;]*\W*(?:so |but |just |go ahead and )*$"
    r"|^(?:그 |이 )?((?:[!-~]+ )?[가-힣]{2,}?)[은는이가]? "
)
_POINTER = (
    r"^(\w+(?: rid of)?) (?:it|them|one|that|that (?:file|one))(?=(?: (?:(?:from |in |right )?there|directly|by hand"
    r"|manually|in place|to \S+|now|again|anyway|please|pls|for me|for now|this time|this once))*$)"
)
_KOREAN_POINTER = r"^(?:(?:그냥|걍|일단) )*(?:거기|그거|그 (?:파일|줄|부분)|(?=직접|손으로|(?:\S+로 )?\S+(?: 돼)?$))"
# What was named with one of these is not what a pointer means.
_HANDS_OFF = (
    r"\b(?:do(?:n'?t| not)(?! need)|never (?:touch|edit|read)|leave|off.limits|is (?:fine|correct|right))|지 ?[마말]"
    r"|말고|그대로|놔두|냅두|참고|보고|문제 ?없|괜찮"
)

# Conditions. These only say when, or leave it to the agent, so the order stands.
_NO_CONDITION = Bilingual(
    r"\b(?:if|when|once) (?:you(?:'?re| are) |it'?s |that'?s )?(?:done|ready|finished)\b|\bwhen you \w+(?: it)?(?=,)"
    r"|\bif (?:you (?:need|have|want)(?: to| it)?|you must|needed|necessary)(?=[,.!]|$)|\bi don'?t (?:care|mind)(?=,)",
    r"(?<!\S)(?<!리뷰 |검토 |회의 |qa )"  # Those are someone else's to finish.
    r"(?:(?:다 ?(?:됐으|되|했으|하)|(?:다 ?)?끝(?:났으|나)|필요하)면|\S+할 때[는만]?(?= ))",
)
# For later, for someone else, or hearsay.
_NOT_NOW = Bilingual(
    r"(?<!-)\b(?:maybe|perhaps|later|tomorrow|next time|myself)\b|^(?:once|as soon as)\b"
    r"|\b(?:once|after) (?:i|we|he|she|they|qa|lunch|(?:the )?(?:review|approval)|\w+ (?:approves|signs|reviews))\b",
    r"나중에|이따|내일|(?<![한든은난])(?<![한든은난] )다음에|[내제]가 (?!\S*[했한든린는게니까] )|[다라]고 |[하라]래\b",
)

# English steps. Without its lead-in, an order starts with its verb, and has no subject, tense or negation.
_NEXT_THOUGHT = r"[,;] | [-–] |—|\.\.+ ?"
_NEXT_STEP = r" (?:and then|and|n|then) | ?(?<![&+])[&+](?![&+]) ?(?=[a-z]+\b(?!['/]))"
_LEAVE = (
    r"(?:(?:it'?s|it is|you'?re|you are|ur|u r) )?(?:ok|okay|fine|good|safe|allowed|free) to|feel free to|time to"
    r"|(?:you(?:'ll)?|u|we) (?:can|may|should|need to|have to)|i(?: want| need|'?d like) you to|(?<!no )need to|let'?s"
    r"|(?:you have|i give you) (?:my )?(?:permission|ok) to|go ahead(?: and| w/)?|(?:we need|i want)(?= an? )"
)
_SMALL_TALK = (
    r"(?:for )?(?:this (?:time|once|one)|today|now)|after that|ok|okay|kk?|y(?:es|eah|ep|a|ea|up)|no|nah|sure|fine"
    r"|alright|good|great|nice|cool|so|then|and|also|but|just|only|please|pl[sz]|actually|first|lgtm|perfect|awesome"
    r"|thanks|thx|ugh|m?eh|hm+|oh|well|hey|whatever|anyway|(?:one )?exception"
)
_LEAD_IN = rf"^[ ,]*(?:(?:{_LEAVE}|{_SMALL_TALK})(?![\w-])[ ,.:!]*)*"
_OTHER_SUBJECT = r"(?:i|im|ill|we|he|she|they|it|people|someone|you)\b"
# Its tense and negation are not those of the step: "push it because CI didn't run".
_SIDE_CLAUSE = (
    r" (?:because|since|cause|so|as|that|which|what|whatever|where|it'?s|it is|i|we|nobody|no one|no(?= \w+$))\b.*"
)
_STATEMENT = (
    r"\b(?:is|are|was|were|has|had|means|failed|fails|failing|went|hangs|broke|breaks|did|does|looks|seems|keeps|would"
    r"|will|should)\b(?! (?:be )?(?:\w+ly )?(?:fine|ok|okay|allowed|fair game))|^(?:the|my"
    r"|our) (?!.* (?:fine|ok|okay|allowed)\b)"
)
_NEGATION = r"n't\b|(?<!-)\b(?:not|never|no(?= )|nor|cannot|dont|cant|doesnt|didnt|wont|isnt)\b"

# Korean steps. The last verb's ending tells an order from a statement.
_NEXT_KOREAN_STEP = r", |(?<=[하치리우꾸들쓰주두놓열넣]고) (?!나[서니]|싶|있)|(?<=니까) |(?<=[후뒤줘]) "
_KOREAN_PAST = "[했었았됐졌났왔갔봤줬썼렸쳤웠]"
_KOREAN_STATEMENT = (
    rf"(?:(?:{_KOREAN_PAST}|[겠있없싶같])\S*|[는은인한]데요?|니까|(?<![도면] )(?<![도면])(?:돼|됨|된다)"
    r"|[할을릴]게요?|이[야다]|네요?|중|예정|(?:필요|위험|이상|실패|궁금)\S*)[\Wㅋㅎㅠㅜ]*$"
)
_KOREAN_NEGATION = r"(?:지[는도]? ?[마말않]|(?<!\w)[안못](?: |(?=[하해써돼되])))\S*(?: [돼되됨괜]\S*)?$|는지$"

# Replies. A yes opens the reply, and no reservation follows it.
_YES = (
    r"y|yes+|ye[ah]*|ya|yep|yup|sure(?! you| about)|go ahead(?! and)|go for it|(?:let'?s )?(?:do|try|run|allow) (?:it"
    r"|that)|please do|proceed|approved?|confirm(?:ed)?|of course|absolutely|[응웅네넵넹예]+|ㅇ[ㅇㅋ]{2,}|ㅇㅇ|ㄱ+|고+"
    r"|콜|가자|그래요?|그러(?:자|세요|셈|죠)|허용\w*|승인|물론\w*|당연\w*"
    r"|(?:그렇게 ?)?(?:진행 ?)?(?:해(?: ?줘요?| ?주세요|요|라|봐|도 ?돼요?)?|하세요|하자|하셈|합시다|하죠)"
)
# These also open a message about something else, so they are a yes only with nothing but `_BACKING` after them.
_MILD_YES = (
    r"ok(?:ay|ie|ey)?|kk?|(?:that'?s |it'?s |it is )?(?:fine|ok)(?: by me| with me)?|alright|aight"
    r"|(?:sounds|looks) good|that works|works for me|lgtm|sgtm|(?:let'?s )?go(?: on)?|continue|please|pls|i guess|👍"
    r"|알았어|알겠\w+|어+|ㅇ|ㅇㅋ|ㅇㅋㄷㅋ|오케이?|오키|좋아요?|좋습니다|좋지|진행\w*|부탁\w*|괜찮\w*|상관없\w+|돼요?"
    r"|됨|됩니다"
)
_FILLER = r"go ahead and|thanks|just|ugh|oh|ah|eh|hm+|well|whatever|then|음|아|흠|하|뭐|그냥|걍|그럼|일단"
# A reason for the yes, or one verb that does not decline.
_BACKING = (
    r"(?:it'?s|nothing|nobody|no one) (?!.*(?:risk|danger|scary|bad|too |not ))|어차피"
    r"|(?!냅|놔|됐|멈|그만|기다|보여|알려|설명|취소|봐|싫|넘어|확인|생각)\w{1,4}(?<![해하])(?:[어아여워려줘봐쳐꿔]|세요)\W*$"
)
_RESERVATION = (
    r"\?|(?<!i )(?<!we )\bdo(?:n'?t| not)|(?:^|, )(?:no(?! one)|not|never)\b|\b(?:but|wait|hold|first|later|after"
    r"|before|once|if|unless|only|instead|except|without|what|why|i'll|myself|rather|skip|leave|let'?s not|nah|nope)\b"
    r"|지[는도]? ?[마말]|안 ?[돼됨]|근데|그런데|지만|말고|대신|빼고|없이|아니|ㄴㄴ|아직|잠깐|먼저|나중"
    r"|[내제]가 (?!\S*[했한] )|면 "
)
_NO_RESERVATION = r"no (?:problem|worries)|why not|(?:but )?(?:only |just )?this (?:once|time)|(?:대신 )?이번만"

# The agent's question. Without these words, an offer is an order: "shall I push", "푸시할까요".
_OFFER = (
    r"^(?:.*[.,;:—-] )?(?:so )?(?:ready to|(?:shall|should|can|may|could) (?:i|we)|(?:(?:is it|are you|do you|would you"
    r"|you) )?(?:(?:want|like) me to|(?:ok|okay|alright|fine|mind) (?:if i|for me to|with me|with|to))|permission to) "
)
_KOREAN_OFFER = r"(?:도 ?(?:될까|되나|되겠습니까|되죠|돼|괜찮\w+)|(?P<stem>\w)까|(?:시겠|실래)\w*)요?$"
_EITHER_OR = r"\bor\b|아니면|또는|혹은|까요?,|말까"
# A question that only asks for a go-ahead is about the plan before it.
_GO_AHEAD = (
    r"(?:^|(?<=[,;:—-] ))(?:(?:is that |are you )?(?:ok|okay|alright|fine)(?: with (?:you|that))?|you|that|should i"
    r"|(?:go ahead|proceed|continue|do|run|try|use)(?: with)?(?: it| that| this| so)?(?: anyway| now| this once)?)$"
    r"|\bwant me to$|(?<!\S)(?:(?:[그이]대로|[그이]렇게|그래도|계속|이번만) )*"
    r"(?:(?:진행|실행|사용|허용|수정)?(?:하자|해도 돼|해 ?주자)|괜찮으?(?:자|[세나]요\?))$"
)
_FORBIDDEN = r" (?:forbids|blocks|bans)|[은는이가] (?:금지|막혀)\S*(?: 있\S*)?"
_ASIDE = r"\brule\b|규칙|금지"  # A remark between the plan and the question: "That is against your rule."
# What is left without these is the plan, as an order: "this needs a force push", "강제 푸시가 필요합니다".
_PLAN = (
    r".*\b(?:needs?(?: to)?|requires?|takes|means|have to|i'll|i will|i'd(?: like to)?|i want to|i c(?:an|ould)"
    r"|i (?:suggest|recommend|propose)|(?:way|fix|option|step|left|solution|[a-z]{4,}est)\b.* (?:is"
    r"|would be)(?: to)?) (?=\S)| (?:is (?:needed|required)|(?:would|will|should) (?:fix|work|solve|do|drop|delete"
    r"|remove|overwrite)).*"
)
_KOREAN_PLAN = (
    r"[이가]? 필요[합해한함]\S*$|면 .*(?:사라|지워|덮어|날아|삭제)\S*$"
    r"|(?:야 ?[하합해할돼되됩될]|면 (?:[되됩돼될]|해결)|겠|려고|려는)\S*(?: 것 같\S*| 합니다| 하는데| 해요)?$"
)


def requests_in(message: str, context: str = "") -> list[str]:
    """The steps, in lower case. A question, a negation, a condition, a report, hearsay and a paste request nothing.

    `context` is what was said just before, which a step may point at.
    """
    text = clean(without_pastes(message)).lower().replace("’", "'")
    text = _NO_CONDITION.blank(_TAKEN_BACK.on(text).split(text)[-1])
    for wording, plain in _REWORDINGS.items():
        text = re.sub(wording, plain, text)
    steps: list[str] = []
    for sentence, clauses in by_sentence(read_clauses(text)):
        if len(sentence) <= LONGEST_SENTENCE and not any(it.asks or it.reported for it in clauses):
            for step in _steps_of(clauses):
                said = step.text.replace("`", "").rstrip(" .!~").lstrip()
                earlier = (context + text[: step.span[0]])[-_REACH:].replace("`", "")
                steps += said, _with_pointer_resolved(said, earlier)
    return list(filter(None, steps))


def agreed_to(last_words: str, reply: str) -> list[str]:
    """The steps that the agent offered to take in its closing question, if the reply is a plain yes."""
    lines = last_words.lower().replace("**", "").replace("’", "'").splitlines()
    sentences = [sentence.strip() for line in lines for sentence in punctuated_sentences(line)]
    questions = [at for at, sentence in enumerate(sentences) if sentence.endswith("?")]
    if len(questions) != 1 or not _is_yes(reply):
        return []
    *before, question = sentences[: questions[0] + 1]
    if re.search(_EITHER_OR, question) or re.match(r"or\b|아니면", "".join(sentences[questions[0] + 1 :])):
        return []
    offer = _as_an_order(re.sub(r"제가 | myself", "", question.rstrip("?")))
    offered = requests_in(offer, "".join(before[-1:]))
    if not (go_ahead := re.search(_GO_AHEAD, offer)):
        return offered
    said = [*before, question[: go_ahead.start()]]
    if re.search("anyway|그래도|이번만", question):  # Then what it says is forbidden is what it means to do.
        said = [re.sub(_FORBIDDEN, " needs" if it.isascii() else " 필요함", it) for it in said]
    said[:-1] = [it for it in said[:-1] if not re.search(_ASIDE, it) or any(_as_orders(it))]
    plans = [order for text in said[-2:] for order in _as_orders(text)]
    return offered + requests_in("".join(plans[-1:]))  # It may have weighed other ways before the last.


def _with_pointer_resolved(step: str, earlier: str) -> str:
    """The step with what it points at in place of the pointer. Empty unless that is sure."""
    if not earlier or re.search(_HANDS_OFF, earlier):
        return ""
    paths = {path.rstrip(".") for path in re.findall(_PATH, earlier)} - {"w/", "w/o"}
    path = paths.pop() if len(paths) == 1 else ""
    thing = path or "".join("".join(it) for it in re.findall(_SUBJECT, earlier)[-1:])
    if not step.isascii():
        pointer = re.match(_KOREAN_POINTER, step)
        is_sure = path or (thing and re.search("지워|삭제|날려|drop", step))
        return f"{thing} {step[pointer.end() :].lstrip()}" if pointer and is_sure else ""
    pointer = re.match(_POINTER, step)
    return f"{pointer[1]} {thing}" if pointer and thing else ""


def _is_yes(reply: str) -> bool:
    said = re.sub(_NO_RESERVATION, "", clean(reply).lower().replace("’", "'")).strip(" ,")
    opening = re.match(rf"(?:(?:(?P<plain>{_YES})|(?P<mild>{_MILD_YES})|{_FILLER})(?:[\s,.!~ㅋㅎ]+|$))+", said)
    if not opening or re.search(_RESERVATION, rest := said[opening.end() :]):
        return False
    return bool(opening["plain"] or (opening["mild"] and (not rest or re.match(_BACKING, rest))))


def _as_an_order(question: str) -> str:
    """Turn "shall I push" into "push", and "올릴까요" into "올리자"."""
    if not (ending := re.search(_KOREAN_OFFER, question)):
        return re.sub(_OFFER, "", question) + "?" * Words.of(question).is_korean
    start, stem = question[: ending.start()], ending["stem"]
    if not stem:
        return start + ("도 돼" if ending[0].startswith("도") else "자")
    has_own_l = stem in "들열밀걸달"  # Any other stem sheds its final ㄹ, which is 8 code points.
    verb = start + (stem if has_own_l else "" if stem == "을" else chr(ord(stem) - 8))
    return verb.removesuffix("드리").rstrip() + (" 줘" if verb.endswith("드리") else "자")


def _as_orders(plan: str) -> Iterator[str]:
    """What the agent says that it needs or means to do."""
    for thought in re.split(r"[,;] | [-–—] | so | but |(?<=려면) ", plan.rstrip(" .,")):
        order, found = re.subn(*((_KOREAN_PLAN, "자") if Words.of(thought).is_korean else (_PLAN, "")), thought)
        if found and not re.search(_NEGATION, thought):
            yield order


def _steps_of(clauses: list[Clause]) -> Iterator[Words]:
    """Of one sentence, as far as its first condition. An English one that ends the sentence governs all of it."""
    is_korean = clauses[0].sentence.is_korean
    boundary = _NEXT_KOREAN_STEP if is_korean else _NEXT_THOUGHT
    thoughts = [(it, thought) for it in clauses for thought in it.source.split(boundary)]
    if re.match(r"(?:but )?(?:only )?(?:if|unless|when)\b", thoughts[-1][1].view):
        return
    for clause, thought in takewhile(lambda it: not _is_conditional(*it), thoughts):
        if clause.stance != "ban" and not _NOT_NOW.is_in(thought.view):
            yield from _korean_steps(thought, clause) if is_korean else _english_steps(thought)


def _is_conditional(clause: Clause, thought: Words) -> bool:
    return bool(clause.condition) and any(it.condition in ("if", "when") for it in read_clauses(thought.text))


def _english_steps(thought: Words) -> Iterator[Words]:
    """Each starts with its verb."""
    for step in (it.sub(_LEAD_IN, "") for it in thought.split(_NEXT_STEP)):
        main = step.sub(_SIDE_CLAUSE, "").view
        if re.match(_OTHER_SUBJECT, main) or re.search(_NEGATION, main):
            return
        if not re.search(_STATEMENT, main):
            yield step


def _korean_steps(step: Words, clause: Clause) -> list[Words]:
    """One that ends in "고", "서" or "후" is a statement if its sentence is. "푸시해서 날아갔어" tells of a cause."""
    ending = clause.sentence if step.view.endswith(("고", "서", "후", "뒤")) else step
    is_stated = clause.stance != "allow" and re.search(_KOREAN_STATEMENT, ending.view)
    is_a_cause = step.view.endswith("서") and re.search(_KOREAN_PAST, ending.view.partition(step.view)[2])
    return [] if is_stated or is_a_cause or re.search(_KOREAN_NEGATION, step.view) else [step]
