"""One session's lines, each tagged with what compaction and capture do with it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from dangbu.compaction.dialogue import Exchange
from dangbu.compaction.digest import Digest
from dangbu.detection.detect import Finding
from dangbu.home.locale import tr
from dangbu.home.text import one_line, shorten
from dangbu.language.remarks import blocker_rules
from dangbu.language.rules import Rule, Rules
from dangbu.language.secrets import redact
from dangbu.language.sentences import sentences
from dangbu.transcripts.session import Entry, Session
from dangbu.transcripts.turns import turns_of

LABELS = {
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
_SHOWN = 200


@dataclass(frozen=True, slots=True)
class Tag:
    line: int
    ref: str
    name: str
    text: str
    rule: str = ""
    reason: str = ""

    @classmethod
    def on(cls, entry: Entry, name: str, text: str, rule: Rule | None = None, reason: str = "") -> "Tag":
        return cls(entry.line, entry.ref, name, shorten(one_line(redact(text[:5000])), _SHOWN), str(rule or ""), reason)

    @property
    def label(self) -> str:
        name = tr(*LABELS[self.name])
        return f"[{name}← {self.rule}]" if self.name == "excluded" else f"[{name}]"


@dataclass(slots=True)
class Analysis:
    session: Session
    digest: Digest
    findings: dict[Entry, list[Finding]]
    tags: list[Tag]


def analyze(session: Session, rules: Rules) -> Analysis:
    digest = Digest(session.branch, session.cwd, rules)
    findings = {
        turn.entry: replace(turn, entry=replace(turn.entry, text=rules.without_notices(turn.entry.text))).corrections()
        for turn in turns_of(session.entries)
    }
    tags = [tag for exchange in digest.exchanges for tag in _message_tags(exchange, digest)]
    tags += _section_tags(digest)
    for entry, found in findings.items():
        tags += (Tag.on(entry, each.kind, each.quote, reason=", ".join(each.reasons)) for each in found)
    return Analysis(session, digest, findings, sorted(tags, key=lambda tag: tag.line))


def _message_tags(exchange: Exchange, digest: Digest) -> Iterator[Tag]:
    entry, rules = exchange.entry, digest.rules
    if exchange.notice:
        yield Tag.on(entry, "dropped", entry.text, exchange.notice)
    for line in exchange.lines:
        if line.pasted:
            yield Tag.on(entry, "not_taken", line.text, reason=tr("pasted", "붙여 넣은 글"))
        elif rule := rules.hit("goalExclusions", line.bare):
            yield Tag.on(entry, "excluded", line.bare, rule)
        elif exchange is digest.goal:
            yield Tag.on(entry, "goal", line.bare)
    if exchange is digest.goal:
        return
    if exchange.is_request:
        name = "latest_request" if exchange is digest.latest_request else "earlier_request"
        reason = tr("answers the agent's question", "에이전트의 질문에 대한 답") if exchange.question else ""
        yield Tag.on(entry, name, exchange.words(exchange.wanted) or exchange.words(), exchange.task_verb, reason)
    elif exchange.wanted:
        reason = tr("no task verb: kept in the brief only", "작업 동사가 없어 대화 요약에만 남음")
        yield Tag.on(entry, "not_taken", exchange.words(exchange.wanted), reason=reason)


def _section_tags(digest: Digest) -> Iterator[Tag]:
    if digest.scope_change:
        exchange, sentence = digest.scope_change
        yield Tag.on(exchange.entry, "scope", sentence)
    for preference in digest.preferences:
        if preference.lasts:
            yield Tag.on(preference.exchange.entry, "preference", preference.quote, preference.rule)
    for exchange in digest.exchanges:
        yield from (Tag.on(exchange.entry, "lifted", quote) for quote in exchange.lifted if quote in exchange.typed)
    outstanding = digest.blockers
    for entry, text in digest.last_words():
        for sentence in sentences(text):
            pattern, exclusion = blocker_rules(sentence, digest.rules)
            if exclusion:
                yield Tag.on(entry, "excluded", sentence, exclusion)
            elif (entry, sentence) in outstanding:
                yield Tag.on(entry, "blocker", sentence, pattern)
            elif pattern:
                yield Tag.on(
                    entry, "not_taken", sentence, pattern, tr("a problem since dealt with", "이후에 처리된 문제")
                )
