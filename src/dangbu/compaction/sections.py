"""How each part of a digest is worded on the page: the user's messages, the agent's, and the state of the work."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby, islice

from dangbu.compaction import page as section
from dangbu.compaction.dialogue import HEADLINE, WORKING_NOTE, Exchange
from dangbu.compaction.digest import Digest, Preference
from dangbu.compaction.excerpt import answer_excerpt, question_excerpt, user_excerpt
from dangbu.compaction.page import Page
from dangbu.compaction.work import (
    CREATED,
    DELETED,
    MODIFIED,
    READ,
    Outcome,
    TouchedFile,
    commits_of,
    last_checks,
    last_failure,
    open_steps,
)
from dangbu.detection.detect import rule_likelihood
from dangbu.home.config import LayeredConfig
from dangbu.home.text import one_line, shorten
from dangbu.language.secrets import redact
from dangbu.language.sentences import sentences
from dangbu.transcripts.session import Entry, ToolUse

_MOST_HEADLINES = 3
_LONGEST_FILLER = 8
_SHORTEST_EXCERPT = 40
_LONGEST_SUBJECT = 90
_LONGEST_QUESTION = 600
_MOST_BLOCKERS = 4
_MOST_STEPS = 12
_MOST_READ = 30
_SAVING_WORTH_BRACES = 24
_STATES = (MODIFIED, CREATED, DELETED, READ)


class UserWords:
    """A message is printed once: as the goal, as the latest request, in the brief if recent, else as an earlier one."""

    def __init__(self, page: Page, digest: Digest, brief_from: int) -> None:
        self.page = page
        self.digest = digest
        self.brief_from = brief_from
        self.shown: dict[Exchange, str] = {}
        self.quoted: dict[Exchange, list[str]] = {}
        self.owners: dict[str, Exchange] = {}
        self.likelihood = cache(rule_likelihood)

    def put(self, exchange: Exchange, limit: int, ceiling: int | None = None) -> bool:
        """Show a message in about `limit` characters, unless more of it is already shown."""
        where, lead = self._place(exchange)
        whole = self._text(exchange, where)
        if not whole or self.shown.get(exchange) == whole:
            return True
        if self.owners.setdefault(whole, exchange) is not exchange and len(whole) > HEADLINE:
            return True  # Sent twice.
        if (
            exchange.number < self.brief_from
            and where in (section.EARLIER, section.BRIEF)
            and self._is_quoted(exchange)
        ):
            return True
        # Cutting off a few words would save little and leave the reader wondering.
        text = whole if len(whole) <= limit * 4 // 3 else self._excerpt(exchange, whole, limit)
        if len(text) <= len(self.shown.get(exchange, "")):
            return True
        item = f"{lead}{text} ({exchange.entry.ref}){self._question(exchange, where)}"
        fitted = self.page.put(where, exchange.number, item, ceiling)
        if fitted:
            self.shown[exchange] = text
        return fitted

    def worth(self, exchange: Exchange) -> float:
        """How much an old message may still matter: most if it reads like a rule, least if it only said yes."""
        if exchange.question or exchange.entry.origin != "human":
            return -0.5
        return max(map(self.likelihood, sentences(exchange.typed[:4000])), default=-1.0)

    def put_at_any_length(self, exchange: Exchange, limit: int) -> None:
        while not self.put(exchange, limit) and limit > _SHORTEST_EXCERPT:
            limit = limit * 3 // 4

    def put_preferences(self, preferences: Iterable[Preference], allowance: int) -> None:
        ceiling = self.page.used + allowance
        for preference in preferences:
            exchange = preference.exchange
            quotes = sorted(
                {*self.quoted.get(exchange, ()), preference.quote},
                key=lambda quote: (exchange.typed.find(quote), quote),
            )
            if self.page.put(
                section.PREFERENCES, exchange.number, f"- {' … '.join(quotes)} ({exchange.entry.ref})", ceiling
            ):
                self.quoted[exchange] = quotes

    def put_scope_change(self) -> None:
        if self.digest.scope_change:
            exchange, sentence = self.digest.scope_change
            self.page.put(section.SCOPE, 0, f"- {shorten(sentence, 240)} ({exchange.entry.ref})")

    def put_headlines(self, exchanges: Iterable[Exchange]) -> None:
        """Name among the earlier requests those that stand whole in the brief."""
        digest = self.digest
        earlier = (each for each in exchanges if each not in (digest.goal, digest.latest_request, *self.quoted))
        for exchange in islice((each for each in earlier if each.is_request and not each.question), _MOST_HEADLINES):
            self.page.put(section.EARLIER, exchange.number, f"- {exchange.headline()}")

    def _excerpt(self, exchange: Exchange, whole: str, limit: int) -> str:
        """What reads like a rule is worth most, unless the preferences already show it."""
        quoted = "\n".join(self.quoted.get(exchange, ()))
        return user_excerpt(whole, limit, lambda sentence: -0.25 if sentence in quoted else self.likelihood(sentence))

    def _is_quoted(self, exchange: Exchange) -> bool:
        """Whether the preferences already hold all but a word of the message."""
        quotes = self.quoted.get(exchange, ())
        return bool(quotes) and len(exchange.words()) - sum(map(len, quotes)) < _LONGEST_FILLER

    def _place(self, exchange: Exchange) -> tuple[str, str]:
        if exchange is self.digest.goal:
            return section.GOAL, "- "
        if exchange is self.digest.latest_request:
            return section.LATEST, "- "
        if exchange.number < self.brief_from and exchange.is_request:
            return section.EARLIER, "- "
        return section.BRIEF, "[user] "

    def _text(self, exchange: Exchange, where: str) -> str:
        is_only_request = where == section.GOAL and self.digest.latest_request is None
        is_old = where in (section.GOAL, section.EARLIER) or exchange.number < self.brief_from
        if where == section.LATEST or (is_only_request and len(exchange.wanted) > 1):
            return exchange.words(with_pastes=True)
        return exchange.words(exchange.wanted if is_old else None)

    def _question(self, exchange: Exchange, where: str) -> str:
        # In the brief, the question already stands just above its answer.
        follows_it = where == section.BRIEF and exchange.number > self.brief_from and exchange.entry.cue != "answer"
        stands_alone = where == section.GOAL or (where != section.LATEST and len(exchange.typed.split()) > 3)
        if not exchange.question or follows_it or stands_alone:
            return ""
        limit = min(420 if where == section.LATEST else 130, self.page.budget // 8)
        return f"\nin answer to: {question_excerpt(exchange.question, limit, exchange.typed)}"


class Brief:
    """The agent's side of the conversation: what it concluded in each exchange, and what it did last."""

    def __init__(self, page: Page, digest: Digest) -> None:
        self.page = page
        self.digest = digest
        self.skipped_custom_types = LayeredConfig(digest.rules.configs).strings("skipCustomTypes")
        self.shown: dict[Entry, int] = {}

    def put_conclusion(self, exchange: Exchange, limit: int) -> bool:
        entry = exchange.conclusion
        if entry is None:
            return True
        exchanges = self.digest.exchanges
        reply = exchanges[min(exchange.number + 1, len(exchanges) - 1)]
        if reply is not exchange and reply.question == entry.text and limit <= _LONGEST_QUESTION:
            return self._put_answer(exchange, entry, question_excerpt(entry.text, limit, reply.typed))
        return self._put_answer(exchange, entry, answer_excerpt(entry.text, limit, self.digest.names_in_play))

    def put_findings(self, exchange: Exchange, count: int, limit: int) -> None:
        """What the agent wrote at length on its way to the conclusion."""
        notes = [entry for entry in exchange.replies if entry.role == "assistant" and len(entry.text) > WORKING_NOTE]
        for entry in reversed([note for note in notes if note is not exchange.conclusion][-count:]):
            self._put_answer(exchange, entry, answer_excerpt(entry.text, limit, self.digest.names_in_play))

    def put_calls(self, exchange: Exchange, count: int) -> None:
        """The last calls, with repeats folded."""
        replies = (entry for entry in exchange.replies[-40 * count :] if entry.role != "bash")
        calls = [(entry, use) for entry in replies for use in entry.uses if _is_telling(use)]
        runs = [(line, list(run)) for line, run in groupby(calls, key=lambda call: self._call_line(*call))]
        for line, run in reversed(runs[-count:]):
            entry, use = run[-1]
            place = _place_of_reply(exchange, entry) + (entry.uses.index(use) + 1) * 1e-9
            if not self._put(exchange, place, f"{line} ({entry.ref})" + (f" x{len(run)}" if run[1:] else "")):
                return

    def put_asides(self, exchange: Exchange) -> None:
        """The user's own shell lines, and what extensions told the model."""
        for entry in exchange.replies[-200:]:
            if entry.role == "bash":
                text = self._call_line(entry, entry.uses[0])
            elif entry.role == "custom" and self._is_news(entry):
                text = f"[custom:{entry.label}] {shorten(one_line(entry.text), 160)}"
            else:
                continue
            self._put(exchange, _place_of_reply(exchange, entry), f"{text} ({entry.ref})")

    def _is_news(self, entry: Entry) -> bool:
        is_ours = entry.label.startswith(("dangbu", "vcc-recall", "pi-vcc"))
        is_skipped = is_ours or entry.label in self.skipped_custom_types or entry.text.startswith("<system-reminder>")
        return not is_skipped and bool(self.digest.rules.without_notices(entry.text))

    def _put_answer(self, exchange: Exchange, entry: Entry, text: str) -> bool:
        if len(text) <= self.shown.get(entry, 0):
            return True
        fitted = self._put(exchange, _place_of_reply(exchange, entry), f"[assistant] {text} ({entry.ref})")
        if fitted:
            self.shown[entry] = len(text)
        return fitted

    def _put(self, exchange: Exchange, place: float, text: str) -> bool:
        """What the agent did must not seem to answer the message above it, so its own is at least named."""
        is_named = exchange.number in self.page.items[section.BRIEF] or not exchange.words()
        if not is_named and self.page.room < len(text) + 2 * HEADLINE:
            return False
        if not is_named:
            self.page.put(section.BRIEF, exchange.number, f"[user] {exchange.headline()}")
        return self.page.put(section.BRIEF, place, text)

    def _call_line(self, entry: Entry, use: ToolUse) -> str:
        subject, cwd = use.call.subject, self.digest.cwd
        if len(cwd) > 1:
            subject = re.sub(r"""^cd (?:"[^"]*"|\S+) && """, "", subject).replace(f"{cwd}/", "").replace(f"{cwd}\\", "")
        subject = shorten(one_line(redact(subject[:2000])), _LONGEST_SUBJECT)
        ending = " → refused" if use.refused else " → failed" if use.ok is False else ""
        return f"[bash] $ {subject}{ending}" if entry.role == "bash" else f'* {use.call.name} "{subject}"{ending}'


class FileLists:
    """Lists that grow as room is found. A change counts as more recent than a read, a scratch file as less."""

    def __init__(self, page: Page, digest: Digest) -> None:
        last_changed = [file for file in digest.files if file.state in (MODIFIED, CREATED) and not file.scratch][:3]

        def distance(numbered: tuple[int, TouchedFile]) -> float:
            age, file = numbered
            if file in last_changed:
                return age / len(digest.files)
            return (age + 3) * (1.5 if file.state == READ else 1) * (3 if file.scratch or file.state == DELETED else 1)

        self.page = page
        self.waiting = [file for _, file in sorted(enumerate(digest.files), key=distance, reverse=True)]
        self.totals = {state: sum(file.state == state for file in digest.files) for state in _STATES}
        self.listed: dict[str, list[TouchedFile]] = {state: [] for state in _STATES}

    def grow(self, allowance: int) -> None:
        ceiling = self.page.used + allowance
        while self.waiting:
            state = self.waiting[-1].state
            if state == READ and len(self.listed[READ]) >= _MOST_READ:
                self.waiting.pop()
                continue
            files = [*self.listed[state], self.waiting[-1]]
            line = _file_line(state, files, self.totals[state] - len(files))
            if not self.page.put(section.FILES, _STATES.index(state), line, ceiling):
                return
            self.listed[state].append(self.waiting.pop())


def put_problems(page: Page, digest: Digest) -> None:
    checks = last_checks(digest.branch)
    failure = last_failure(digest.branch)
    unlisted = [failure] if failure and all(check.ref != failure.ref for check in checks) else []
    for place, outcome in enumerate(checks + unlisted):
        page.put(section.CHECKS if outcome.passed else section.OUTSTANDING, place, _outcome_line(outcome))
    for place, (entry, sentence) in enumerate(digest.blockers[:_MOST_BLOCKERS], len(checks) + 1):
        speaker = "[user] " if entry.role == "user" else ""
        page.put(section.OUTSTANDING, place, f"- {speaker}{shorten(one_line(sentence), 200)} ({entry.ref})")


def put_plan(page: Page, digest: Digest) -> None:
    conclusions = [exchange.conclusion for exchange in digest.exchanges[-3:] if exchange.conclusion]
    steps, done = open_steps(digest.branch, conclusions)
    for place, step in enumerate(steps[:_MOST_STEPS]):
        mark = "[in progress]" if step.status == "in_progress" else "[ ]"
        page.put(section.PLAN, place, f"- {mark} {shorten(one_line(step.text), 160)} ({step.ref})")
    more = len(steps[_MOST_STEPS:])
    if page.items[section.PLAN] and (done or more):
        counts = [f"{done} done"] * bool(done) + [f"{more} more to do"] * bool(more)
        page.put(section.PLAN, _MOST_STEPS, f"- {', '.join(counts)} ({steps[-1].ref})")


def put_commits(page: Page, digest: Digest, count: int) -> None:
    for age, commit in enumerate(islice(commits_of(digest.branch), count)):
        page.put(section.COMMITS, -age, f"- {commit.hash[:9]}: {shorten(commit.subject, 90)} ({commit.ref})")


def _is_telling(use: ToolUse) -> bool:
    return use.call.kind not in ("plan", "ask") and bool(use.call.subject)


def _place_of_reply(exchange: Exchange, entry: Entry) -> float:
    """After the user's message and before the next one."""
    return exchange.number + (exchange.replies.index(entry) + 1) / (len(exchange.replies) + 2)


def _file_line(state: str, files: Sequence[TouchedFile], left_out: int) -> str:
    """A long folder is named once, as a shell would: `src/shop/{cart.py, tax.py}`."""
    names = _grouped([(file.path.split("/"), file.ref) for file in files], "")
    return f"- {state}: {', '.join(names)}" + (f" (+{left_out} earlier)" if left_out else "")


def _grouped(files: list[tuple[list[str], str]], folder: str) -> list[str]:
    """`folder` is the part of their path that the files share and that is not yet written."""
    names: list[str] = []
    subfolders: dict[str, list[tuple[list[str], str]]] = {}
    for (first, *rest), ref in files:
        if rest:
            subfolders.setdefault(f"{first}/", []).append((rest, ref))
        else:
            names.append(f"{first} ({ref})")
    if not names and len(subfolders) == 1:
        ((subfolder, inside),) = subfolders.items()
        return _grouped(inside, folder + subfolder)
    names += (name for subfolder, inside in subfolders.items() for name in _grouped(inside, subfolder))
    if len(folder) * (len(names) - 1) < _SAVING_WORTH_BRACES:
        return [folder + name for name in names]
    return [f"{folder}{{{', '.join(names)}}}"]


def _outcome_line(outcome: Outcome) -> str:
    verdict = "passed" if outcome.passed else "failed"
    evidence = f": {outcome.evidence}" if outcome.evidence else ""
    since = "; files were edited since" if outcome.edited_since else ""
    return f"- `{one_line(outcome.subject)}` {verdict}{evidence}{since} ({outcome.ref})"
