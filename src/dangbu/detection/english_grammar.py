"""The form of an English sentence: its mood, and whether it speaks of things in general or of this one."""

import re
from itertools import dropwhile, pairwise

from dangbu.language.phrases import words_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Verbs that say how to go about things, and those that mostly hand out a job.
_MANNERS = _words("answer ask avoid be follow keep leave prefer reply respond speak stay stick talk treat use")
_VERBS = _MANNERS | _words(
    """add adjust analyze apply assert audit branch build bump call cap catch change check cite clean clone close commit
    compare confirm continue convert copy create cut declare define delete deploy describe do document draft drop edit
    escape explain extract fetch find finish fix flag follow format generate get give go handle hide implement import
    include inject install investigate kill let limit link list load log look lose make mark match mention merge mock
    modify move name open output pass paste pin ping prefix print propose pull push put quote raise read rebase refactor
    remove rename replace report reproduce restart return reuse review revert rewrite run save say search send set show
    sign skip sort spawn split squash stage start store suggest summarize switch tag take tell test throw try update
    validate verify wait work wrap write"""
)
_OPENERS = _words(
    "ok okay alright please pls plz and also but so just now then oh btw hey yes yeah only first hm hmm well actually"
)
_DETERMINERS = _words("the this that these those its my your their")
_POINTERS = _words("the this that these those it them xfile")
_SUBJECTS = _words("i you it we that this they")
_AUXILIARIES = _words(
    """is are was were be been am do does did have has had can could should would will must may might need needs
    isnt arent wasnt dont doesnt didnt havent hasnt cant couldnt shouldnt wouldnt wont"""
)
_FUNCTION_WORDS = (_DETERMINERS | _POINTERS | _SUBJECTS | _AUXILIARIES) | _words(
    """a an any all each every some no not never always only just too also still again here there now me us our
    im ive ill id youre youve thats lets and or but so if when because than as like of to in on at by for from with
    without into via over before after until unless instead what why how which who where please stop want think"""
)
_NOT_PLURAL = _FUNCTION_WORDS | _words("whats theres yes vs thanks pls less plus works looks seems")
_SUPPOSING = _words("would could might wed id")
_THIRD_PERSON = _words(
    "uses relies returns decides reads writes runs creates provides stores handles loads sends takes"
)
_IRREGULAR_PASTS = _words("was were did had got went ran saw seen made said took broke forgot wrote knew heard found")
_PRACTICE_VERBS = _words(
    """go goes live lives belong belongs stay stays come comes follow follows must need needs use take return run start
    dont cant wont only are"""
)
_NO_PRACTICE = _words("know get see already probably actually really basically")
_NOT_BANNED_BY_NO = _FUNCTION_WORDS | _VERBS | _words("idea problem worries rush thanks luck errors way preference")
_NOT_BANNED_BY_DONT = _words("mind worry forget know think see understand care remember seen had we you i would")
_CLAUSE = re.compile(
    r"[,;:(]|\s[-–—]+\s|—|\b(?:and|but|so|then|from now on|going forward|in (?:the )?future|next time"
    r"|(?:can|could) you)\b"
)
_KIND_OF_PROJECT = r"\b(?:this is|it'?s|we'?re) an? \S+ (?:repo|monorepo|project|workspace|codebase|shop)\b"
_SAID_BEFORE = r"^i (?:said|told you) (?=never|always|don)"
_THIS_NOT_THAT = r"^\w+(?: \S+){0,2} (?:not|over|>) \S+$"


def forms(sentence: str, words: list[str]) -> dict[str, bool]:
    sentence = re.sub(_SAID_BEFORE, "", sentence.lower())
    clauses = [list(dropwhile(_OPENERS.__contains__, words_of(clause))) for clause in _CLAUSE.split(sentence)]
    clauses = [clause for clause in clauses if clause] or [words]
    return _mood(sentence, clauses) | _reference(words, clauses) | _voice(sentence, words, clauses[0])


def word_features(words: list[str]) -> list[str]:
    """Single words and pairs of them, and how the sentence opens."""
    pairs = pairwise(["^", *words])
    return [*(f"={word}" for word in words), *(f"={first} {second}" for first, second in pairs)]


def _mood(sentence: str, clauses: list[list[str]]) -> dict[str, bool]:
    heads = [clause[0] for clause in clauses]
    describes = heads[0] in ("the", "if", "when", "there", "theres") or (
        heads[0] not in _VERBS and not _THIRD_PERSON.isdisjoint(clauses[0][1:4])
    )
    contrasts = "not" in heads[1:] or "never" in heads[1:] or bool(re.match(_THIS_NOT_THAT, sentence))
    return {
        "command": _commands(clauses[0]),
        "later_command": any(map(_commands, clauses[1:])),
        "manner": not _MANNERS.isdisjoint(heads),
        "ban": any(map(_forbids, clauses[:1] if describes and "no" in heads else clauses)),
        "insists": any(map(_insists, clauses)),
        "instead": contrasts and not describes,
        "contrast": contrasts and describes,
        "describes": describes,
        "tag_question": sentence.endswith(("no?", "right?", "it?", "we?", "they?", "you?")),
        "house": any(map(_states_our_way, clauses)) or (contrasts and bool(re.search(_KIND_OF_PROJECT, sentence))),
    }


def _reference(words: list[str], clauses: list[list[str]]) -> dict[str, bool]:
    orders = [clause for clause in clauses if _commands(clause) or _forbids(clause)]
    return {
        "generic": any(
            _is_plural(word) and _DETERMINERS.isdisjoint(words[max(0, at - 2) : at])
            for at, word in enumerate(words)
            if word[-1] == "s"
        ),
        "generic_order": any(len(clause) > 2 and _POINTERS.isdisjoint(clause) for clause in orders),
        "generic_topic": any(map(_states_a_practice, clauses)),
        "definite": "the" in words,
        "definite_object": any(clause[0] in _VERBS and not _POINTERS.isdisjoint(clause[1:3]) for clause in orders),
        "bans_this": any(_forbids(clause) and not _POINTERS.isdisjoint(clause[1:5]) for clause in orders),
        "definite_topic": clauses[0][0] in ("the", "it", "its"),
    }


def _voice(sentence: str, words: list[str], opening: list[str]) -> dict[str, bool]:
    deeds = [(who, deed) for who, deed in pairwise(words) if who in _SUBJECTS and _is_past(deed)]
    return {
        "narrator": opening[0] in ("i", "im", "ive", "ill", "id"),
        "past": bool(deeds),
        "you_did": any(who == "you" and deed.endswith("ed") for who, deed in deeds),
        "about_the_agent": opening[0] in ("you", "your", "youre", "youve"),
        "supposing": not _SUPPOSING.isdisjoint(words),
        "excess": "too" in words
        and any(word == "too" and after not in _FUNCTION_WORDS for word, after in pairwise(words)),
        "exclaims": sentence.endswith(("!", "??")),
    }


def _commands(clause: list[str]) -> bool:
    """It opens with a known verb, or with any word that takes an object at once."""
    head, after = clause[0], clause[1] if len(clause) > 1 else ""
    if head in _VERBS:
        return after not in _AUXILIARIES and after not in ("we", "you", "i")
    is_bare = head not in _FUNCTION_WORDS and not head.endswith(("s", "ed", "ing"))
    return is_bare and after in ("the", "me", "them", "a", "every", "all")


def _forbids(clause: list[str]) -> bool:
    head, after = clause[0], clause[1] if len(clause) > 1 else ""
    if head in ("stop", "quit"):
        return after.endswith("ing")
    if head == "no" and after != "dont":
        return bool(after) and after not in _NOT_BANNED_BY_NO and not any(map(_is_past, clause[2:]))
    is_negative = head in ("no", "dont", "never", "avoid") or (head, after) == ("do", "not")
    return is_negative and after not in _NOT_BANNED_BY_DONT and not _is_past(after)


def _insists(clause: list[str]) -> bool:
    if clause[0] in ("always", "never") and len(clause) > 1:
        return not _is_past(clause[1]) and clause[1] not in ("would", "mind")
    return clause[-1] in ("always", "everywhere", "anywhere") and _commands(clause)


def _states_a_practice(clause: list[str]) -> bool:
    """A bare subject and how it is handled: "secrets go in the vault", "money is stored in cents"."""
    if clause[0] in _VERBS or (clause[0] in _FUNCTION_WORDS and clause[0] not in ("our", "all", "every", "any")):
        return False
    return any(
        word in _PRACTICE_VERBS or (word in ("is", "get", "gets") and after.endswith(("ed", "en", "our")))
        for word, after in pairwise(clause[1:6])
        if clause[clause.index(word) - 1] not in ("to", "we")
    )


def _states_our_way(clause: list[str]) -> bool:
    """What the team does as a matter of course: "we squash", but not "we should" or "the one we use"."""
    if clause[0] != "we" or len(clause) < 3:
        return False
    verb = clause[2] if clause[1] in ("dont", "only", "just") else clause[1]
    return verb == "do" or not (verb in _FUNCTION_WORDS or verb in _NO_PRACTICE or _is_past(verb))


def _is_plural(word: str) -> bool:
    return word[-2:] != "ss" and word not in _NOT_PLURAL


def _is_past(word: str) -> bool:
    return (word.endswith("ed") and len(word) > 4) or word in _IRREGULAR_PASTS
