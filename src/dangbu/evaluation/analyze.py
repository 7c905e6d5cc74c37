"""`dangbu analyze`: each line of real sessions, tagged with what compaction and learning make of it.

It is for writing rules, so it also gives what a trial config changes, hits per rule, and rules worth adding.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace

from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.digest import Digest
from dangbu.compaction.trim import trim
from dangbu.detection.detect import Finding
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.text import one_line, shorten
from dangbu.language.denoise import DenoiseRule, DenoiseRules
from dangbu.language.secrets import REDACTED, redact, redacted_start
from dangbu.store.rulings import rulings_of
from dangbu.transcripts.reader import read_session
from dangbu.transcripts.session import Entry, Session
from dangbu.transcripts.turns import turns_of

_LABELS = {
    "dropped": ("dropped", "드롭"),
    "goal": ("goal", "목표"),
    "excluded": ("excluded", "제외"),
    "not_taken": ("not taken", "미채택"),
    "earlier_request": ("earlier request", "이전 요청"),
    "latest_request": ("latest request", "최신 요청"),
    "scope": ("scope", "스코프"),
    "preference": ("preference", "선호"),
    "lifted": ("lifted", "해제"),
    "blocker": ("blocker", "장애물"),
    "standing": ("habit", "습관"),
    "candidate": ("habit?", "습관 후보"),
    "task": ("correction", "교정"),
}
_LONGEST_TEXT = 200
_LONGEST_READ = 5000  # Much of that may be white space.

_REPEATS_OF_BOILERPLATE = 3
_SHORTEST_BOILERPLATE = 30
_SUGGESTED_LENGTH = 60
_MOST_SUGGESTIONS = 5


@dataclass(frozen=True, slots=True)
class Tag:
    line: int
    ref: str
    name: str
    text: str
    rule: str = ""
    reason: str = ""

    @classmethod
    def on(cls, entry: Entry, name: str, text: str, rule: DenoiseRule | None = None, reason: str = "") -> "Tag":
        shown = shorten(one_line(redacted_start(text, _LONGEST_READ)), _LONGEST_TEXT)
        return cls(entry.line, entry.ref, name, shown, str(rule or ""), reason)

    @property
    def label(self) -> str:
        name = tr(*_LABELS[self.name])
        return f"[{name}← {self.rule}]" if self.name == "excluded" else f"[{name}]"


@dataclass(slots=True)
class SessionAnalysis:
    session: Session
    digest: Digest
    findings: dict[Entry, list[Finding]]
    tags: list[Tag]


@dataclass(slots=True)
class TagChange:
    path: str
    before: list[Tag]
    after: list[Tag]


@dataclass(slots=True)
class Suggestion:
    group: str
    pattern: str
    seen: int


@dataclass(slots=True)
class Analysis:
    rules: DenoiseRules
    analyses: list[SessionAnalysis] = field(default_factory=list)
    changes: list[TagChange] | None = None  # Only with a trial config.
    unread: list[str] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        return self.rules.warnings + self.unread + [each for one in self.analyses for each in one.session.warnings]

    def hits(self) -> dict[str, int]:
        """Most first. The user's own rules are listed even without a hit, which is how a typo shows."""
        counts = Counter(tag.rule for analysis in self.analyses for tag in analysis.tags if tag.rule)
        return dict(counts.most_common()) | {
            str(rule): counts[str(rule)] for own in self.rules.own.values() for rule in own
        }

    def suggestions(self) -> list[Suggestion]:
        """Lines that recur word for word are a tool's, as people do not type like that, unless they repeat a rule."""
        seen: Counter[tuple[str, str]] = Counter()
        said_as_rules = {each.quote for analysis in self.analyses for each in analysis.digest.preferences}
        for exchange in (exchange for analysis in self.analyses for exchange in analysis.digest.exchanges):
            lines = {line.bare for line in exchange.wanted if not line.pasted and REDACTED not in line.text}
            lines = {line for line in lines if not any(quote in line for quote in said_as_rules)}
            group = "agentNotices" if len(exchange.lines) == 1 else "goalExclusions"
            seen.update(
                (group, _pattern_for(line)) for line in sorted(lines) if len(line.encode()) >= _SHORTEST_BOILERPLATE
            )
        common = seen.most_common(_MOST_SUGGESTIONS)
        return [Suggestion(*rule, count) for rule, count in common if count >= _REPEATS_OF_BOILERPLATE]

    def as_json(self) -> dict[str, object]:
        return {
            "configs": [config.path for config in self.rules.configs if config.values],
            "sessions": [_session_json(analysis) for analysis in self.analyses],
            "changes": None if self.changes is None else [asdict(change) for change in self.changes],
            "hits": self.hits(),
            "suggestions": [asdict(suggestion) for suggestion in self.suggestions()],
            "warnings": self.warnings,
        }


def analyze_sessions(paths: Iterable[str], rules: DenoiseRules, live: DenoiseRules | None = None) -> Analysis:
    """`live` is the config to compare a trial with."""
    result = Analysis(rules, changes=[] if live else None)
    for path in paths:
        try:
            session = read_session(path, trim=trim)
        except DangbuError as error:
            result.unread.append(str(error))
            continue
        analysis = _analyze_session(session, rules)
        result.analyses.append(analysis)
        if live and result.changes is not None:
            before = _analyze_session(session, live).tags
            change = TagChange(path, _missing_from(analysis.tags, before), _missing_from(before, analysis.tags))
            result.changes += [change] if change.before or change.after else []
    return result


def _analyze_session(session: Session, rules: DenoiseRules) -> SessionAnalysis:
    digest = Digest(session, rules, rulings_of(session.id))
    findings = {
        turn.entry: replace(turn, entry=replace(turn.entry, text=rules.without_notices(turn.entry.text))).findings()
        for turn in turns_of(session.entries)
    }
    tags = [tag for exchange in digest.exchanges for tag in _message_tags(exchange, digest)]
    tags += _section_tags(digest)
    for entry, found in findings.items():
        tags += (Tag.on(entry, each.kind, each.quote, reason=", ".join(each.reasons)) for each in found)
    return SessionAnalysis(session, digest, findings, sorted(tags, key=lambda tag: tag.line))


def _message_tags(exchange: Exchange, digest: Digest) -> Iterator[Tag]:
    entry, rules = exchange.entry, digest.rules
    if exchange.notice:
        yield Tag.on(entry, "dropped", entry.text, exchange.notice)
    for line in exchange.lines:
        if line.pasted:
            yield Tag.on(entry, "not_taken", line.text, reason=tr("pasted", "붙여 넣은 글"))
        elif rule := rules.hit("goalExclusions", line.bare):
            yield Tag.on(entry, "excluded", line.bare, rule)
        elif exchange is digest.opening:
            moved_on = "" if digest.goal else tr("an earlier request by now", "지금은 이전 요청")
            yield Tag.on(entry, "goal", line.bare, reason=moved_on)
    if exchange is digest.opening:
        return
    words = exchange.words(_LONGEST_TEXT)
    if exchange.is_request:
        name = "latest_request" if exchange.number >= digest.in_hand[0].number else "earlier_request"
        yield Tag.on(entry, name, words, exchange.task_verb)
    elif exchange.wanted:
        reason = tr("no task verb: kept under the request before it", "작업 동사가 없어 앞의 요청 아래에 남음")
        yield Tag.on(entry, "not_taken", words, reason=reason)


def _section_tags(digest: Digest) -> Iterator[Tag]:
    if exchange := digest.scope_change:
        yield Tag.on(exchange.entry, "scope", exchange.pivot)
    in_its_message = tr("not sure: stays in its message", "확실하지 않아 메시지 안에 남음")
    for each in digest.preferences:
        if each.lifted_by:
            yield Tag.on(each.exchange.entry, "lifted", each.quote, reason=each.lifted_by.entry.ref)
        elif each.is_sure or each.rule:
            yield Tag.on(
                each.exchange.entry, "preference", each.quote, each.rule, "" if each.is_sure else in_its_message
            )
    for entry, sentence, pattern, exclusion in digest.problems():
        if exclusion:
            yield Tag.on(entry, "excluded", sentence, exclusion)
        else:
            yield Tag.on(entry, "blocker", sentence, pattern, in_its_message if pattern.is_builtin else "")


def _missing_from(others: list[Tag], tags: list[Tag]) -> list[Tag]:
    outcomes = {(tag.ref, tag.name, tag.text) for tag in others}
    return [tag for tag in tags if (tag.ref, tag.name, tag.text) not in outcomes]


def _pattern_for(line: str) -> str:
    literal = re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", line[:_SUGGESTED_LENGTH])
    return "^" + re.sub(r"\d+", r"\\d+", literal)


def _session_json(analysis: SessionAnalysis) -> dict[str, object]:
    session = analysis.session
    spoken = (entry for entry in session.entries if entry.role in ("user", "bash", "custom", "summary"))
    return {
        "path": session.path,
        "host": session.host,
        "messages": [_message_json(entry, analysis) for entry in spoken],
        "tags": [asdict(tag) for tag in analysis.tags],
    }


def _message_json(entry: Entry, analysis: SessionAnalysis) -> dict[str, object]:
    findings = analysis.findings.get(entry, [])
    kinds = {"standing" if finding.kind == "standing" else "task" for finding in findings if finding.corrects}
    return {
        "line": entry.line,
        "ref": entry.ref,
        "origin": entry.origin,
        "kind": next((kind for kind in ("standing", "task") if kind in kinds), "none"),
        "quotes": [redact(finding.quote) for finding in findings if finding.kind != "candidate"],
        "candidates": [redact(finding.quote) for finding in findings if finding.kind == "candidate"],
    }
