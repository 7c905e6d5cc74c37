"""A branch as exchanges: what the user said, and what the agent did and answered before they spoke again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dangbu.compaction.text import sanitized, shrink
from dangbu.language.denoise import DenoiseRule, DenoiseRules
from dangbu.language.pastes import segments, without_paste_tags
from dangbu.language.phrases import Bilingual
from dangbu.language.secrets import redact
from dangbu.language.sentences import sentences
from dangbu.transcripts.session import Entry
from dangbu.transcripts.speech import read_prompt, split_summary

_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+")
_BLOB = r"(?<![!-~])([!-~]{40})[!-~]{260,}"  # Base64, minified code, a wall of one letter.
_PIVOT = Bilingual(
    r"\b(?:scratch that|change of plans?|on second thoughts?|new (?:task|plan)\b ?[:,.]|i(?:'ve)? changed my mind"
    r"|(?<!not )(?<!n't )(?:(?:forget|abandon|scrap|never ?mind) (?:about )?the [\w -]{1,30}?"
    r"|(?:forget|drop|abandon|scrap|never ?mind) (?:about )?(?:that|this|all that|it))(?: for now)?"
    r"(?: and|[,.;!]| [—-])"
    r"|(?:let'?s|we'?ll) (?:pivot|start over|switch gears|change (?:direction|course)|[^.]{1,60} instead)"
    r"|stop what you(?:'re| are) doing"
    r"|^(?:no\W+|wait\W+)?actually\b(?:[^.]{1,100}\binstead\b|\W+let'?s not\b)|^instead\b,)",
    r"(?:계획|생각|목표|(?:^|[,.] |작업 |아니 )방향)[을이]? ?(?:바[꾸꿔꿀꿨뀌]|변경|틀)(?!하?지 ?[말마않])"
    r"|(?:그거|그건|이거|이건|그 작업은?|하던 ?(?:거|건|작업)[은는]?) ?(?:말고|됐고|취소|그만|중단|멈추|접[고자])"
    r"|[은는건거] (?:취소|중단|폐기|포기)하고|(?:관|그만 ?|집어치|때려치)[두우]?고|없던 ?(?:걸|일)로|처음부터 다시"
    r"|^새(?:로운)? 작업(?:[:,.]|이야|입니다|으로)|^(?:그 )?대신에? ",
    "(?m){}",
)
_SHORTEST_PASTE = 160
_MOST_WORDS_OF_A_REPLY = 3
_CLOSING_CHARACTERS = 300
_LONGEST_READ = 20_000


@dataclass(slots=True)
class Line:
    text: str
    pasted: bool = False

    @property
    def bare(self) -> str:
        bullet = _BULLET.match(self.text)
        return self.text[bullet.end() if bullet else 0 :].strip()


@dataclass(eq=False)
class Exchange:
    """Everything about the user's message is worked out on first use, as a long session shows few of them."""

    number: int
    entry: Entry
    rules: DenoiseRules
    cwd: str
    before: "Exchange | None"
    replies: list[Entry] = field(default_factory=list)

    @cached_property
    def _without_notices(self) -> tuple[str, DenoiseRule | None]:
        entry = self.entry
        typed = entry.text if entry.origin == "human" or entry.sets_work else read_prompt(entry.text)[0]
        return self.rules.split_notices(typed)

    @cached_property
    def handed_over(self) -> str:
        """A summary of ours that was given as a prompt, without its refs, which are another session's."""
        return re.sub(r"(?m) \(#[\w.]+\)$", "", split_summary(self.entry.stored or self.entry.text)[0]).strip()

    @property
    def notice(self) -> DenoiseRule | None:
        return self._without_notices[1]

    @cached_property
    def lines(self) -> list[Line]:
        """The typed lines, and one for each paste."""
        lines = [Line(f"[summary of an earlier session]\n{self.handed_over}", pasted=True)] if self.handed_over else []
        for segment in segments(redact(self._without_notices[0])):
            if segment.pasted:
                lines.append(Line(without_paste_tags(segment.text).strip("\n"), pasted=True))
            else:
                lines += [Line(line) for line in segment.text.split("\n") if line.strip()]
        return lines

    @cached_property
    def typed(self) -> str:
        return "\n".join(line.text for line in self.lines if not line.pasted)

    @cached_property
    def sentences(self) -> list[str]:
        return sentences(self.typed[:_LONGEST_READ])

    @cached_property
    def wanted(self) -> list[Line]:
        """The lines that may state a goal or a request."""
        return [line for line in self.lines if line.pasted or not self.rules.hit("goalExclusions", line.bare)]

    @cached_property
    def _shown_lines(self) -> list[Line]:
        kept = (line for line in self.lines if line.pasted or not self.rules.own_hit("goalExclusions", line.bare))
        return [Line(re.sub(_BLOB, r"\1…", sanitized(line.text)), line.pasted) for line in kept]

    def words(self, limit: int) -> str:
        """The message, whole if it fits. Its pastes shrink before its typed words do."""
        lines = self._shown_lines
        spare = limit - sum(len(line.text) + 1 for line in lines if not line.pasted)
        each = max(spare // max(1, sum(line.pasted for line in lines)) - 1, _SHORTEST_PASTE)
        text = "\n".join(line.text for line in lines)
        if len(text) > limit:
            text = shrink("\n".join(shrink(it.text, each) if it.pasted else it.text for it in lines), limit)
        return f"[skill: {sanitized(self.skill)}] {text}".rstrip() if self.skill else text

    @property
    def skill(self) -> str:
        return "" if self.entry.cue == "answer" else self.entry.label

    @cached_property
    def answer(self) -> Entry | None:
        """The agent's words that ended the exchange. None if it was still at work."""
        last = next((entry for entry in reversed(self.replies) if entry.role == "assistant"), None)
        return last if last and not last.uses else None

    @property
    def is_aside(self) -> bool:
        """It was said while the agent worked on an earlier request, and did not stop that work for another."""
        at_work = self.before is not None and self.before.answer is None and not self.before.notice
        takes_over = self.entry.sets_work or self.pivot or (self.entry.cue and self.task_verb)
        return self.entry.cue == "answer" or (at_work and not takes_over)

    @cached_property
    def is_request(self) -> bool:
        """It stands by itself, which a greeting, a remark and a reply such as "B" or "계속해" do not."""
        if self.entry.cue == "answer":
            return False
        if self.skill or self.entry.sets_work or self.task_verb or self.pivot or any(it.pasted for it in self.lines):
            return True
        has_acted = any(entry.uses for entry in self.replies)
        if len(self._wanted_text.split()) <= _MOST_WORDS_OF_A_REPLY:
            before = self.before.answer if self.before else None
            return has_acted and bool(self.wanted) and before is not None and not asks(before)
        if has_acted or self.answer is None:
            return True
        return any(not exclusion for _, _, exclusion in self.problems(self._wanted_text))

    @cached_property
    def task_verb(self) -> DenoiseRule | None:
        return self.rules.hit("taskVerbs", self._wanted_text)

    @cached_property
    def pivot(self) -> str:
        """The sentence that explicitly changes direction. A question only wonders about it."""
        return next((it for it in self.sentences if _PIVOT.is_in(it.lower()) and not it.endswith("?")), "")

    def problems(self, text: str) -> list[tuple[str, DenoiseRule, DenoiseRule | None]]:
        """Each sentence that reports a problem, the rule that says so, and any rule that excludes it.

        A built-in exclusion does not apply to what a rule of the user's own has found.
        """
        found = []
        for sentence in sentences(text[:_LONGEST_READ]):
            words = re.sub(r"https?://\S+", "", sentence)
            if pattern := self.rules.hit("blockerPatterns", words):
                excluding = self.rules.hit if pattern.is_builtin else self.rules.own_hit
                found.append((sentence, pattern, excluding("blockerExclusions", words)))
        return found

    @cached_property
    def _wanted_text(self) -> str:
        return "\n".join(line.bare for line in self.wanted if not line.pasted)[:_LONGEST_READ]


def asks(answer: Entry) -> bool:
    return "?" in answer.text[-_CLOSING_CHARACTERS:]


def exchanges_of(branch: Sequence[Entry], rules: DenoiseRules, cwd: str) -> list[Exchange]:
    """In a session where no person spoke, such as a sub-agent's, its prompts stand in."""
    nobody_spoke = not any(entry.origin == "human" for entry in branch)
    exchanges: list[Exchange] = []
    replies: list[Entry] = []
    for entry in branch:
        if entry.role == "user" and (nobody_spoke or _is_the_users_act(entry, replies if exchanges else None)):
            before = exchanges[-1] if exchanges else None
            replies = [] if before else replies  # The first exchange also takes what came before it.
            exchanges.append(Exchange(len(exchanges), entry, rules, cwd, before, replies))
        else:
            replies.append(entry)
    if not exchanges and branch:
        return [Exchange(0, Entry("", 0, "user", ""), rules, cwd, None, replies)]
    return exchanges


def _is_the_users_act(entry: Entry, replies: list[Entry] | None) -> bool:
    """Their words, or a task, a summary, a skill or an option that they chose. A skill's body may follow its prompt."""
    if entry.origin == "human" or entry.sets_work or split_summary(entry.text)[0]:
        return True
    follows_its_prompt = replies is not None and not any(reply.role == "assistant" for reply in replies[-5:])
    return bool(entry.label) and (entry.cue == "answer" or not follows_its_prompt)
