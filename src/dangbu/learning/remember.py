"""The agent's `remember` tool. It can point at what the user typed; it can never put words in their mouth."""

from dangbu.detection.detect import Context, find_corrections
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import Host
from dangbu.home.text import clean, one_line
from dangbu.language.clauses import EDGES, can_be_habit, whole_clauses, with_limits
from dangbu.language.pastes import segments, without_pastes
from dangbu.language.phrases import Bilingual
from dangbu.language.quoting import quoted, without_blocks
from dangbu.language.reversals import asks_to_forget, reverses
from dangbu.language.secrets import redact
from dangbu.language.sentences import sentence_spans, sentences
from dangbu.learning import notices
from dangbu.learning.decide import Decision, keep
from dangbu.learning.hard_rules import asks_for_hard_rule, hard_rule_in
from dangbu.learning.messages import without_orders
from dangbu.learning.unattended import is_unattended
from dangbu.live.pause import is_learning
from dangbu.live.session import SessionState
from dangbu.store import changes
from dangbu.store.changes import Provenance
from dangbu.store.database import open_store, read_store
from dangbu.store.enforcement import possible_guards
from dangbu.store.records import first_said_in_session

_SHORTEST_CLAUSE = 4
_SHORTEST_CUT = 40
_REACH_OF_A_REQUEST = 3  # "Make that a hard rule" may come a message or two after the rule.
# Looser than the detector's in `detection/plain.py`, which pins on no one's word. Here the agent has read the request.
_ASKS_TO_REMEMBER = Bilingual(
    r"^(?:(?:ok|and|also|please|pls|just|btw|you (?:should|must)),? |(?P<politely>(?:can|could|will|would) you ))*"
    r"(?:remember|keep in mind|(?:add|save|put|keep|note)(?: this)? (?:to|in) (?:your )?memory)"
    r"(?: that |(?: this| for (?:next time|later|the future))?[:,] )(?(politely)|[^?]*$)"
    r"|[,;(—-] ?(?:please )?remember (?:this|that)[.!)]*$",
    r"(?:기억|명심)해 ?(?:[둬줘놔]요?|[두주]세요|[줄둘]래요?|줄 수 있어요?)\W*$|명심해[.!]*$"
    r"|^(?:꼭 )?(?:기억해 ?[둬줘]?|명심해)[,:] [^?]*$",
    "(?i){}",
)


def remember_quote(host: Host, session: str, project: str, quote: str, *, firm: bool = False) -> str:
    """Keep a habit that the agent noticed. The reply and the errors are for the agent to read."""
    state = SessionState(host.name, session)
    prompts = state.prompts
    project = state.place[0] if state.place else project
    if not is_learning(project):
        raise DangbuError("The user has turned dangbu's learning off. Nothing was kept.")
    shown = _shown_candidate(project, session, prompts, quote)
    wanted = one_line(redact(clean(quote))).strip(EDGES)
    asked = shown or _asked_for(prompts, wanted, firm=firm)
    position, words = asked or _typed_by_user(prompts, wanted)
    if any(asks_to_forget(later) for later in prompts[position:]):
        raise DangbuError("The user has since asked that it not be remembered. Nothing was kept.")
    if any(reverses(later, words) for later in prompts[position + 1 :]):
        raise DangbuError("The user has since taken that back. Nothing was kept.")
    if not asked and not can_be_habit(words):
        raise DangbuError(
            "That is a question or holds for this task only, so it is no lasting habit. Nothing was kept."
        )
    if firm and not any(map(asks_for_hard_rule, prompts[position : position + _REACH_OF_A_REQUEST])):
        raise DangbuError("The user did not ask for a hard rule, so leave out `firm`. Nothing was kept.")
    is_trusted = load_config().flag("memory.trustUnattended", False)
    unattended = is_unattended(host, state.transcript, state.unattended) and not is_trusted
    request = without_blocks(prompts[position - 1]) if position else ""
    request = without_orders(request, find_corrections(request, Context()))
    said = Provenance(project, host=host.name, session=session, request=request, unattended=unattended)
    with open_store() as store:
        decision = keep(store, words, "standing", said, source="agent")
        if decision is None:
            raise DangbuError("The user had dangbu forget these words. Nothing was kept.")
        if firm and not unattended and not decision.record.is_firm and possible_guards(decision.record):
            decision = Decision("confirmed", changes.enforce(store, decision.record), said)
        notices.post(store, [decision])
    kept = decision.record
    if kept.kind == "candidate":
        return f"Kept {quoted(kept.quote)} for the user to confirm, as nobody attends this run ({kept.id})."
    done = "Already remembered" if decision.change == "repeated" else "Remembered"
    how = " It is a hard rule." if kept.is_firm else " Nothing in it can be checked, so it is advice."
    return f"{done} {quoted(kept.quote)} ({kept.id}).{how * firm}"


def _shown_candidate(project: str, session: str, prompts: list[str], quote: str) -> tuple[int, str] | None:
    """The prompt and words of a candidate of this session, if `quote` is as it was shown: escaped, perhaps cut."""
    quote = one_line(clean(quote)).strip('"')
    if (store := read_store()) is None:
        return None
    with store:
        candidates = [one for one in first_said_in_session(store, project, session) if one.kind == "candidate"]
    for one in candidates:
        shown = quoted(one.quote)[1:-1]
        is_cut = quote.endswith("…") and len(quote) > _SHORTEST_CUT and shown.startswith(quote[:-1])
        if is_cut or shown.strip(EDGES) == quote.strip(EDGES):
            holders = [at for at, prompt in enumerate(prompts) if one_line(one.quote) in one_line(prompt)]
            return (holders[-1], one.quote) if holders else None
    return None


def _latest_first(prompts: list[str], wanted: str) -> list[tuple[int, str]]:
    """The prompts to look in, with their positions. Words too short to be a clause are looked for in none."""
    return [*enumerate(map(without_blocks, prompts))][::-1] if len(wanted) >= _SHORTEST_CLAUSE else []


def _asked_for(prompts: list[str], wanted: str, *, firm: bool) -> tuple[int, str] | None:
    """The latest prompt that asks to have these words kept, and the sentence or rule that holds them.

    Such words count even in a polite question, or with "yet" or "today" in them.
    """
    for position, prompt in _latest_first(prompts, wanted):
        text = without_pastes(prompt)
        for start, end in sentence_spans(text):
            sentence = text[start:end]
            if wanted.casefold() not in one_line(sentence).casefold():
                continue
            if firm and asks_for_hard_rule(sentence) and (rule := hard_rule_in(sentence.rstrip("?"))) and rule.words:
                return (position, rule.words) if can_be_habit(rule.words) else None
            if _ASKS_TO_REMEMBER.is_in(sentence) and (span := with_limits(text, start, end)):
                return position, text[slice(*span)]
    return None


def _typed_by_user(prompts: list[str], wanted: str) -> tuple[int, str]:
    """The latest prompt that has these words as whole clauses, and the words as they were typed there."""
    hint = ""
    for position, prompt in _latest_first(prompts, wanted):
        for segment in segments(prompt):
            text = "" if segment.pasted else segment.text
            if wanted.casefold() not in one_line(text).casefold():
                continue
            if words := whole_clauses(text, wanted):
                return position, words
            holder = next((one for one in sentences(text) if wanted.casefold() in one_line(one).casefold()), "")
            hint = hint or (f" The user's whole sentence is {quoted(holder, 300)}." if holder else "")
    raise DangbuError(
        "Refused: `quote` must be a whole clause that the user typed in this session, copied exactly, "
        f"with its negation.{hint}"
    )
