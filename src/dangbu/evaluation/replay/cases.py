"""The cases: past requests that drew a correction, each with the block that dangbu would have given it then."""

import json
import random
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from dangbu.evaluation.sandbox import Sandbox, scratch_folder
from dangbu.home.config import Config
from dangbu.hosts.events import Event
from dangbu.hosts.handler import handle
from dangbu.language.phrases import Phrases, words_of
from dangbu.language.quoting import day
from dangbu.language.secrets import redact
from dangbu.memory.hearing import Heard
from dangbu.memory.keeping import LONGEST_QUOTE
from dangbu.memory.learning import take_in

# A correction with one of these is about how the agent writes, whatever its tools did meanwhile.
_ABOUT_THE_ANSWER = """answer answers reply replies respond explain explanation summary summarize summarise verbose
    concise brief shorter too_long wordy jargon plain_english in_english in_korean bullet bullets emoji emojis
    apologize apologise apologizing tone stop_asking dont_ask stop_saying dont_say tell_me
    답변 대답 답해 설명 요약 짧게 간결 장황 너무_길 쉽게 한국어로 한글로 영어로 존댓말 반말 이모지 사과하 말투
    묻지_마 물어보지_마 말해"""


@dataclass(frozen=True)
class Case:
    """`before` is the end of what the agent said before the request. Every text is redacted."""

    day: str
    host: str
    before: str
    request: str
    correction: str
    block: str
    quotes: list[str]


@dataclass(frozen=True)
class Selection:
    """How many corrections there were, how many of them text alone can judge, and how many of those had a block."""

    corrections: int
    judgeable: int
    attachable: int
    cases: list[Case]


def select_cases(messages: list[Heard], since: float, most: int, seed: int, config: Config) -> Selection:
    """`messages` is the whole history, oldest first: habits come from all of it, and cases from `since` on."""
    corrections = [heard for heard in messages if heard.findings and heard.said.said_at >= since]
    pairs = [(request, heard) for request, heard in _pairs(messages) if heard.said.said_at >= since]
    pairs.sort(key=lambda pair: pair[0].said.said_at)
    with scratch_folder() as folder:
        sandbox = Sandbox(folder)
        (sandbox.state / "config.json").write_text(json.dumps({"memory": config.get("memory") or {}}), "utf-8")
        cases = [case for case in _relive(sandbox, messages, pairs) if case.quotes]
    chosen = sorted(random.Random(seed).sample(range(len(cases)), min(most, len(cases))))
    return Selection(len(corrections), len(pairs), len(cases), [cases[index] for index in chosen])


def _pairs(messages: list[Heard]) -> Iterator[tuple[Heard, Heard]]:
    """A request, and the correction that came straight after its answer."""
    latest: dict[str, Heard] = {}
    for heard in messages:
        said, request = heard.said, latest.get(heard.said.session)
        latest[said.session] = heard
        # Without times of their own, there is no telling what was said before the request.
        if request is None or request.said.turn != said.request_turn or request.said.said_at >= said.said_at:
            continue
        is_whole = 0 < len(said.request) < LONGEST_QUOTE
        if heard.findings and heard.answer and is_whole and not request.withdraws and _is_about_text(heard):
            yield request, heard


def _is_about_text(heard: Heard) -> bool:
    """Either the agent did nothing but answer, or the complaint is about its answer."""
    quotes = " ".join(finding.quote for finding in heard.findings)
    return not heard.said.call or bool(_answer_words().find(words_of(quotes)))


@cache
def _answer_words() -> Phrases:
    return Phrases({"answer": _ABOUT_THE_ANSWER})


def _relive(sandbox: Sandbox, messages: list[Heard], pairs: list[tuple[Heard, Heard]]) -> Iterator[Case]:
    """Learn the history in order, stopping just before each request to ask the real handler for its block."""
    projects = dict.fromkeys(heard.said.project for heard in messages)
    stand_ins = {project: sandbox.project(str(number)) for number, project in enumerate(projects)}
    moved = [replace(heard, said=replace(heard.said, project=stand_ins[heard.said.project])) for heard in messages]
    learned = 0
    for number, (request, heard) in enumerate(pairs):
        earlier = bisect_left(moved, request.said.said_at, key=lambda one: one.said.said_at)
        with sandbox.store() as store:
            take_in(store, moved[learned:earlier])
            block = _block(heard.said.host, f"case-{number}", stand_ins[heard.said.project], heard.said.request)
        learned = earlier
        before, asked, correction = map(redact, (request.answer, heard.said.request, heard.text))
        quotes = list(dict.fromkeys(one.quote for one in sandbox.quoted_in(block))) if block else []
        yield Case(day(request.said.said_at), heard.said.host, before, asked, correction, block, quotes)


def _block(host: str, session: str, project: str, request: str) -> str:
    start, prompt = Event("start", host, session, project), Event("prompt", host, session, project)
    start.source, prompt.prompt = "startup", request
    opening = handle(start)
    return "\n".join(filter(None, (opening.pinned or opening.context, handle(prompt).context)))
