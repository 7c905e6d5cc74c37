"""Which of the agent's steps are worth room beside the newest: what a request leans on, findings, and know-how."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from dangbu.calls.call import words_in
from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.preferences import Preference
from dangbu.compaction.steps import Step, was_named
from dangbu.compaction.timeline import Timeline
from dangbu.language.sentences import punctuated_sentences

_EXCHANGES_SEARCHED = 10
_SHORTEST_FINDING, _STANDS_ALONE = 40, 100  # Bytes, which is fair to both languages.
_LONGEST_LINE = 400
_MOST_CALLS, _MOST_LINES = 250, 20

_POINTS_AT_A_LIST = r"(?i)\b(?:remaining|rest|next|others|items?|steps?|\d\d?)\b|나머지|남은|다음|\d번"
_ANNOUNCES = r"(?i)\b(?:let me|let's|i'll|i will)\b|^\W*(?:now|next|step)\b|(?::|겠습니다|[합봅칩]니다|게요)\W*$"
_SETS_UP = r"^[A-Z_]+(?==[^\s$]+ \w)"  # A variable that a program needs cannot be found again in the project.
_NO_PROGRAM = r"\"[^\"]*(?:\"|$)|'[^']*(?:'|$)|#.*|\b\w+=(?:\$\(|\S*)|\d?>&\d|\b(?:do|then|else)\b"
_NO_EXAMPLE = r"\b(?:rm|git) "  # What these did is not to be done again unasked.
_EVERYDAY = frozenset(
    "ls cat grep rg find head tail sed nl wc sort uniq awk cut tr jq xargs echo printf cd pwd sleep which test true ps "
    "lsof kill pkill mkdir mktemp cp mv diff date stat tree for if fi done while read export source get-content "
    "get-childitem get-date select-string select-object test-path".split()
)


def plan_in_force(timeline: Timeline, newest: list[Exchange]) -> Iterator[Step]:
    """The newest plan or handed-over summary, unless the user turned it down."""
    recent = newest[: len(timeline.digest.in_hand) + _EXCHANGES_SEARCHED]
    plans = [
        *timeline.replies(recent, "plan"),
        *(timeline.message(it) for it in recent if it.entry.sets_work or it.handed_over),
    ]
    return (step for step in sorted(plans, key=lambda it: it.place)[-1:] if not (step.use and step.use.refused))


def leaned_on(timeline: Timeline, newest: list[Exchange]) -> Iterator[Step]:
    """The answer that a short request follows, a list that it may point at, and what it told the agent to look up."""
    in_hand = timeline.digest.in_hand
    request, earlier = in_hand[0].typed, newest[len(in_hand) : len(in_hand) + _EXCHANGES_SEARCHED]
    if len(in_hand) > 1 or len(request.encode()) < _STANDS_ALONE:
        yield from islice(timeline.replies(newest[1 : len(in_hand) + 1], "answer"), 1)
    if re.search(_POINTS_AT_A_LIST, request[:_LONGEST_LINE]):
        yield from islice((timeline.message(it) for it in earlier if _has_a_numbered_list(it.typed)), 1)
        yield from islice((it for it in timeline.replies(earlier, "answer") if _has_a_numbered_list(it.body)), 1)
    if newest[0].answer is None:
        calls = timeline.replies(newest[: len(in_hand) + 2], "call")
        yield from islice((it for it in calls if it.use and was_named(it.use, it.exchange)), 1)


def findings(notes: Iterable[Step]) -> Iterator[Step]:
    """The notes that say more than what the agent is about to do."""
    for note in notes:
        said = (it for line in note.body[:_LONGEST_LINE].splitlines() for it in punctuated_sentences(line))
        if sum(len(it.encode()) for it in said if not re.search(_ANNOUNCES, it)) >= _SHORTEST_FINDING:
            yield note


def commands_that_worked(calls: Iterable[Step], rules: list[Preference]) -> list[tuple[Step, str]]:
    """How this project is built, started and reached: the newest line of each kind, of the most used programs first."""
    lines: dict[tuple[str, ...], tuple[Step, str]] = {}
    uses: Counter[str] = Counter()
    for step in islice(calls, _MOST_CALLS):
        words, line = _acting_line(step)
        # One that the user went on to make a rule about is no example to follow.
        later = (rule.quote for rule in rules if rule.exchange.number > step.exchange.number)
        if words and not any(words[0] in words_in(quote) for quote in later):
            uses[words[0]] += 1
            lines.setdefault((*words[:2], *re.findall(_SETS_UP, line)), (step, line))
    firsts = {kind[0]: kind for kind in reversed(lines)}.values()
    return [lines[kind] for kind in sorted(lines, key=lambda it: (not (it[2:] or it in firsts), -uses[it[0]]))]


def _acting_line(step: Step) -> tuple[list[str], str]:
    """Of a command that did not fail, the first line that runs a program of note, and that program's plain words."""
    if step.use and step.use.result and step.use.ok is not False:
        script = re.sub(r"\\\n\s*", "", step.use.call.command).strip()
        script = re.sub(r"\"[^\"]*\"|'[^']*'", lambda quoted: " ".join(quoted[0].split("\n")), script)
        for line in takewhile(lambda line: "<<" not in line, script.splitlines()[:_MOST_LINES]):
            for part in re.split(r"[&|;]+", re.sub(_NO_PROGRAM, "", line[:_LONGEST_LINE])):  # Rough: this only ranks.
                words = [word for word in part.split() if re.match(r"[\w./]", word)]
                if words and words[0].lower() not in _EVERYDAY and not re.search(_NO_EXAMPLE, line):
                    return words, line.strip() + " …" * (not script.endswith(line))
    return [], ""


def _has_a_numbered_list(text: str) -> bool:
    return len(re.findall(r"(?m)^\W{0,6}\d[.)|]", text)) > 1
