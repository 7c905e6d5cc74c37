"""Several sessions analysed: what a trial config changes, hits per rule, and rules worth adding."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from dangbu.compaction.trim import trim
from dangbu.evaluation.analyze.tags import Analysis, Tag, analyze
from dangbu.home.errors import DangbuError
from dangbu.language.rules import Rules
from dangbu.language.secrets import REDACTED, redact
from dangbu.transcripts.reader import read_session
from dangbu.transcripts.session import Entry

_REPEATS_OF_BOILERPLATE = 3
_SHORTEST_BOILERPLATE = 30
_SUGGESTED_LENGTH = 60
_MOST_SUGGESTIONS = 5


@dataclass(slots=True)
class Change:
    path: str
    before: list[Tag]
    after: list[Tag]


@dataclass(slots=True)
class Suggestion:
    group: str
    pattern: str
    seen: int


@dataclass(slots=True)
class Survey:
    rules: Rules
    analyses: list[Analysis] = field(default_factory=list)
    changes: list[Change] | None = None  # Only with a trial config.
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


def survey(paths: Iterable[str], rules: Rules, live: Rules | None = None) -> Survey:
    """`live` is the config to compare a trial with."""
    result = Survey(rules, changes=[] if live else None)
    for path in paths:
        try:
            session = read_session(path, trim=trim)
        except DangbuError as error:
            result.unread.append(str(error))
            continue
        analysis = analyze(session, rules)
        result.analyses.append(analysis)
        if live and result.changes is not None:
            before = analyze(session, live).tags
            change = Change(path, _missing_from(analysis.tags, before), _missing_from(before, analysis.tags))
            result.changes += [change] if change.before or change.after else []
    return result


def _missing_from(others: list[Tag], tags: list[Tag]) -> list[Tag]:
    outcomes = {(tag.ref, tag.name, tag.text) for tag in others}
    return [tag for tag in tags if (tag.ref, tag.name, tag.text) not in outcomes]


def _pattern_for(line: str) -> str:
    literal = re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", line[:_SUGGESTED_LENGTH])
    return "^" + re.sub(r"\d+", r"\\d+", literal)


def _session_json(analysis: Analysis) -> dict[str, object]:
    session = analysis.session
    spoken = (entry for entry in session.entries if entry.role in ("user", "bash", "custom", "summary"))
    return {
        "path": session.path,
        "host": session.host,
        "messages": [_message_json(entry, analysis) for entry in spoken],
        "tags": [asdict(tag) for tag in analysis.tags],
    }


def _message_json(entry: Entry, analysis: Analysis) -> dict[str, object]:
    findings = analysis.findings.get(entry, [])
    kinds = {finding.kind for finding in findings}
    return {
        "line": entry.line,
        "ref": entry.ref,
        "origin": entry.origin,
        "kind": next((kind for kind in ("standing", "task") if kind in kinds), "none"),
        "quotes": [redact(finding.quote) for finding in findings if finding.kind != "candidate"],
        "candidates": [redact(finding.quote) for finding in findings if finding.kind == "candidate"],
    }
