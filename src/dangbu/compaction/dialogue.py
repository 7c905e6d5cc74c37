"""A branch as exchanges: what the user said, and what the agent did and concluded before they spoke again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dangbu.compaction.page import GOAL, LATEST, PREFERENCES
from dangbu.compaction.remarks import answers_a_question, blockers_in
from dangbu.home.locale import language_of, tr
from dangbu.home.text import one_line, shorten
from dangbu.language.denoise import DenoiseRule, DenoiseRules
from dangbu.language.pastes import segments
from dangbu.language.secrets import redact
from dangbu.transcripts.session import Entry
from dangbu.transcripts.speech import read_prompt, split_summary

HEADLINE = 60
WORKING_NOTE = 200  # A shorter text before a call only announces that call.

_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+")
_PASTE_TAG = re.compile(r"</?pasted[\w-]{0,20}\b[^<>\n]{0,300}>")
_LONGEST_KEPT_PASTE = 160
_LONGEST_PASTE_IN_A_REQUEST = 800
_PASTE_PREVIEW = 90
_LONGEST_REQUEST_READ = 20_000
_LONGEST_WORD = 300  # Longer is a blob: base64, minified code, a wall of one letter.


@dataclass(slots=True)
class Line:
    text: str
    pasted: bool = False
    whole: str = ""  # A paste that is short enough to stay in the latest request.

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
    before: "Exchange | None"
    replies: list[Entry] = field(default_factory=list)
    lifted: list[str] = field(default_factory=list)  # Rules in this message that the user later took back.

    @cached_property
    def _without_notices(self) -> tuple[str, DenoiseRule | None]:
        entry = self.entry
        typed = entry.text if entry.origin == "human" or entry.sets_work else read_prompt(entry.text)[0]
        return self.rules.split_notices(f"{self.inherited}\n{typed}" if self.inherited else typed)

    @cached_property
    def inherited(self) -> str:
        return _handed_over(self.entry)

    @property
    def notice(self) -> DenoiseRule | None:
        return self._without_notices[1]

    @cached_property
    def lines(self) -> list[Line]:
        """The typed lines, and one for each paste."""
        lines = []
        parts = segments(redact(self._without_notices[0]))
        for segment in parts:
            if segment.pasted:
                paste = _PASTE_TAG.sub("", segment.text).strip()
                whole = paste if len(paste) <= _LONGEST_PASTE_IN_A_REQUEST else ""
                lines.append(Line(_paste_line(paste, is_alone=len(parts) == 1), pasted=True, whole=whole))
            else:
                lines += [Line(_without_blobs(line)) for line in segment.text.split("\n") if line.strip()]
        return lines

    @cached_property
    def typed(self) -> str:
        return "\n".join(line.text for line in self.lines if not line.pasted)

    @cached_property
    def wanted(self) -> list[Line]:
        """The lines that may state a goal or a request."""
        return [line for line in self.lines if line.pasted or not self.rules.hit("goalExclusions", line.bare)]

    @cached_property
    def conclusion(self) -> Entry | None:
        """The agent's last words of the exchange, leaving aside those that only announce a call."""
        went_on = False
        for entry in reversed(self.replies):
            went_on = went_on or (bool(entry.uses) and entry.role != "bash")
            text = entry.text.strip() if entry.role == "assistant" else ""
            is_placeholder = text.startswith("[") and text.find("]") == len(text) - 1
            if len(text) > (WORKING_NOTE if went_on else 0) and not is_placeholder:
                return entry
        return None

    @cached_property
    def edited(self) -> bool:
        return any(use.call.kind == "edit" and use.ok for entry in self.replies for use in entry.uses)

    @cached_property
    def question(self) -> str:
        """What the agent had asked, if this message is only an answer to it."""
        if self.entry.cue == "answer":
            return self.entry.label
        asked = self.before.conclusion if self.before else None
        is_bare = bool(self.lines) and not any(line.pasted for line in self.lines)
        return asked.text if asked and is_bare and answers_a_question(self.typed, asked.text) else ""

    @cached_property
    def is_request(self) -> bool:
        if not self.lines:
            return bool(self.skill)
        if self.entry.cue == "answer":
            return self.entry.origin == "human" and bool(self.task_verb)
        if self.question or self.skill or self.entry.sets_work:
            return True
        # A problem reported or pasted asks for a fix without a verb; so did whatever made the agent edit files.
        implied = any(line.pasted for line in self.lines) or (self.edited and len(self._wanted_text.split()) > 2)
        return implied or bool(self.task_verb or blockers_in(self._wanted_text, self.rules))

    @cached_property
    def task_verb(self) -> DenoiseRule | None:
        return self.rules.hit("taskVerbs", self._wanted_text)

    @property
    def _wanted_text(self) -> str:
        return "\n".join(line.bare for line in self.wanted if not line.pasted)[:_LONGEST_REQUEST_READ]

    @property
    def skill(self) -> str:
        return "" if self.entry.cue == "answer" else self.entry.label

    def words(self, lines: Sequence[Line] | None = None, *, with_pastes: bool = False) -> str:
        """The message as a summary shows it: by default, all but the lines that the user's own rules exclude."""
        if lines is None:
            lines = [line for line in self.lines if not self.rules.own_hit("goalExclusions", line.bare)]
        text = "\n".join((with_pastes and line.whole) or line.text for line in lines).strip()
        for quote in self.lifted:
            text = text.replace(quote, tr("[rule lifted]", "[해제된 규칙]", language_of(quote)))
        return f"[skill: {self.skill}] {text}".rstrip() if self.skill else text

    def headline(self) -> str:
        return f"{shorten(one_line(self.words()), HEADLINE)} ({self.entry.ref})"


def exchanges_of(branch: Sequence[Entry], rules: DenoiseRules) -> list[Exchange]:
    """In a session where no person spoke, such as a sub-agent's, its prompts stand in."""
    nobody_spoke = not any(entry.origin == "human" for entry in branch)
    exchanges: list[Exchange] = []
    replies: list[Entry] = []
    for entry in branch:
        stands_in = nobody_spoke or entry.sets_work
        if entry.role == "user" and (
            entry.origin == "human" or stands_in or _was_invoked(entry, exchanges, replies) or _handed_over(entry)
        ):
            exchanges.append(Exchange(len(exchanges), entry, rules, exchanges[-1] if exchanges else None, replies))
            replies = exchanges[-1].replies = replies if len(exchanges) == 1 else []
        else:
            replies.append(entry)
    if not exchanges and branch:
        return [Exchange(0, Entry("", 0, "user", ""), rules, None, replies)]
    return exchanges


def _was_invoked(entry: Entry, exchanges: list[Exchange], replies: list[Entry]) -> bool:
    """A skill called or an option picked: the user's act, though not their words."""
    follows_its_prompt = bool(exchanges) and not any(reply.role == "assistant" for reply in replies[-5:])
    return bool(entry.label) and (entry.cue == "answer" or not follows_its_prompt)


def _handed_over(entry: Entry) -> str:
    """The user's words in a summary that was given as a prompt, without their refs, which belong to another session."""
    summary = split_summary(entry.stored or entry.text)[0]
    if not summary:
        return ""
    words: list[str] = []
    for section in (GOAL, PREFERENCES, LATEST):
        items = re.match(r"(?:(?:- |  ).*\n)*", f"{summary}\n".partition(f"{section}\n")[2])
        for line in items[0].splitlines() if items else ():
            quotes = re.sub(r" \(#[\w.]+\)$", "", line[2:]).split(" … ")
            words += [quote for quote in quotes if not any(quote in known for known in words)]
    return "\n".join(words)


def _paste_line(paste: str, *, is_alone: bool) -> str:
    """A paste with no typed word around it keeps its ending too, where the user may have added theirs."""
    if len(paste) <= _LONGEST_KEPT_PASTE:
        return paste
    lines = [line for line in paste[:20_000].split("\n") if any(map(str.isalpha, line)) and not line.startswith("```")]
    telling = next((line for line in lines if re.search(r"(?i)error|fatal|exception|fail|오류", line)), None)
    preview = one_line(telling or next(iter(lines), ""))
    ending = f" … {one_line(paste[-_PASTE_PREVIEW:]).partition(' ')[2]}" if is_alone else ""
    return f"[pasted {len(paste):,} chars: {shorten(preview, _PASTE_PREVIEW)}{ending}]"


def _without_blobs(line: str) -> str:
    if len(line) <= _LONGEST_WORD:
        return line
    return " ".join(
        f"{word[:40]}…[{len(word):,} chars]" if len(word) > _LONGEST_WORD and word.isascii() else word
        for word in line.split(" ")
    )
