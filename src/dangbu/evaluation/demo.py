"""`dangbu demo`: real runs on a bundled session, in two parts.

The story: a session is compacted, a habit is learned, a later session gets the quote, and a call is stopped.
The matrix: what the hook gives each host for each request, with an empty store and a filled one.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Literal

from dangbu.compaction.summary import DEFAULT_BUDGET, summarize
from dangbu.compaction.trim import trim_for_a_summary
from dangbu.evaluation.sandbox import HookRun, Sandbox
from dangbu.home.hosts import CLAUDE_CODE, CODEX, HOSTS, PI
from dangbu.home.locale import tr, user_language
from dangbu.language.denoise import load_denoise_rules
from dangbu.language.quoting import day
from dangbu.learning.learn import learn
from dangbu.store import changes
from dangbu.store.progress import unread
from dangbu.store.records import of_project
from dangbu.transcripts.reader import read_session

_SAMPLE_BUDGET = 2400  # The sample is short, so its budget is too.
_LATER_HOST = CODEX.name
_FORBIDDEN_COMMAND, _ALLOWED_COMMAND = "npm install zod", "pnpm add zod"

MATRIX_HOSTS = sorted(HOSTS)
STORES = ("empty", "filled")
_HOOKS_AT_ONCE = 4


@dataclass(frozen=True)
class CompactedSession:
    host: str
    entries: int
    characters: int
    summary: str
    warnings: list[str]


@dataclass(frozen=True)
class LearnedQuote:
    """A `standing` quote is a habit; any other is never pinned."""

    kind: str
    quote: str
    ref: str


@dataclass(frozen=True)
class TriedCommand:
    """`denial` is empty for a command that was let through."""

    command: str
    denial: str


@dataclass(frozen=True)
class Story:
    compaction: CompactedSession
    learned: list[LearnedQuote]
    host: str
    request: str
    block: str
    attempts: list[TriedCommand]


@dataclass(frozen=True)
class Fixture:
    """A record that is put into the store directly. `age` is in days, and negative in the future."""

    name: str
    kind: Literal["standing", "candidate", "task"]
    quote: str
    request: str
    host: str
    age: int

    @property
    def said_at(self) -> float:
        return time.time() - self.age * 86400


@dataclass(frozen=True)
class GivenQuote:
    """A quote that the hook gave, when the session opened (`start`) or with the request (`prompt`)."""

    moment: str
    quote: str
    kind: str
    host: str
    day: str
    request: str


@dataclass(frozen=True)
class Cell:
    """`outputs` holds what the hook printed at each moment."""

    request: str
    prompt: str
    store: str
    host: str
    quotes: list[GivenQuote]
    outputs: dict[str, str]


def sample_session() -> bytes:
    """A Claude Code transcript, written for the demo in the language of messages."""
    return files("dangbu.evaluation").joinpath("samples", f"{user_language()}.jsonl").read_bytes()


def compact_session(path: str, budget: int = DEFAULT_BUDGET) -> CompactedSession:
    session, rules = read_session(path, trim=trim_for_a_summary(), inner=True), load_denoise_rules()
    arguments = (value for entry in session.branch for use in entry.uses for value in use.call.arguments.values())
    characters = sum(len(entry.text) + entry.trimmed for entry in session.branch) + sum(len(str(a)) for a in arguments)
    summary = summarize(session, rules, budget, recall="`dangbu recall`")
    return CompactedSession(session.host, len(session.branch), characters, summary, session.warnings + rules.warnings)


def run_story(folder: Path, own_session: CompactedSession | None) -> Story:
    """Every step is the real one, in a home of its own. A session of the user's stands in for the first alone."""
    sandbox = Sandbox(folder)
    project, sample = sandbox.project("shop"), folder / "sample.jsonl"
    sample.write_bytes(sample_session())
    with sandbox.store() as store:
        compaction = own_session or compact_session(str(sample), _SAMPLE_BUDGET)
        learn(store, unread(store, [str(sample)]), project=project)
        records = sorted(of_project(store, project), key=lambda one: (one.kind != "standing", one.said_at))

    later = (_LATER_HOST, project, "later")
    request = tr("Validate the signup form with zod.", "회원가입 폼 검증에 zod 붙여줘.")
    contexts = [sandbox.start(*later).context, sandbox.prompt(*later, request).context]
    attempts = [
        TriedCommand(command, sandbox.before_command(*later, command).denial)
        for command in (_FORBIDDEN_COMMAND, _ALLOWED_COMMAND)
    ]
    learned = [LearnedQuote(one.kind, one.quote, one.ref) for one in records]
    return Story(compaction, learned, _LATER_HOST, request, "\n".join(filter(None, contexts)), attempts)


def fixtures() -> list[Fixture]:
    habit = tr(
        "Run the checkout integration test and show the exit code; don't just lint and call it a success.",
        "결제 통합 테스트를 돌리고 종료 코드를 보여줘. 린트만 하고 성공이라고 하지 마.",
    )
    candidate = tr("Keep refund amounts in whole cents, not floats.", "환불 금액은 실수 말고 정수로 계산해.")
    one_off = tr("Only fix the login file.", "로그인 파일만 고쳐.")
    future = tr("Always deploy the release with the canary script.", "릴리스 배포는 항상 카나리 스크립트로 해.")
    return [
        Fixture("habit", "standing", habit, tr("Fix the checkout total.", "결제 합계 고쳐줘."), CLAUDE_CODE.name, 21),
        Fixture("candidate", "candidate", candidate, tr("Add partial refunds.", "부분 환불 추가해줘."), CODEX.name, 9),
        Fixture("one-off", "task", one_off, tr("Fix the login redirect.", "로그인 리다이렉트 고쳐줘."), PI.name, 5),
        Fixture("future", "standing", future, tr("Deploy the release.", "릴리스 배포해줘."), CODEX.name, -30),
    ]


def run_matrix(folder: Path) -> list[Cell]:
    """Each cell has a home, a store and two hook processes of its own."""
    plan = list(product(_prompts().items(), STORES, MATRIX_HOSTS))
    sandboxes = [_sandbox(folder / str(number), store == "filled") for number, (_, store, _) in enumerate(plan)]
    with ThreadPoolExecutor(_HOOKS_AT_ONCE) as pool:
        runs = list(pool.map(_open_and_ask, sandboxes, [host for *_, host in plan], [ask[1] for ask, *_ in plan]))
    return [
        Cell(request, prompt, store, host, _given_quotes(sandbox, run), {moment: run[moment].output for moment in run})
        for ((request, prompt), store, host), sandbox, run in zip(plan, sandboxes, runs, strict=True)
    ]


def _prompts() -> dict[str, str]:
    """The first three each share their words with a fixture."""
    return {
        "relevant": tr(
            "Checkout gets partial refund amounts wrong. Fix it and tell me when it works.",
            "결제에서 부분 환불 금액이 틀리게 나와. 고치고 잘 되면 알려줘.",
        ),
        "one-off": tr(
            "Fix the login redirect, in the login file and the session middleware.",
            "로그인 리다이렉트 고쳐줘. 로그인 파일이랑 세션 미들웨어 둘 다.",
        ),
        "future": tr("Deploy the release to staging.", "릴리스를 스테이징에 배포해줘."),
        "unrelated": tr("Why is the sky blue?", "하늘은 왜 파란색이야?"),
    }


def _sandbox(home: Path, filled: bool) -> Sandbox:
    sandbox = Sandbox(home)
    with sandbox.store() as store, store.transaction():
        for one in fixtures() if filled else ():
            said = changes.Provenance(sandbox.project("shop"), one.said_at, one.host, one.name, request=one.request)
            changes.add(store, one.quote, one.kind, said)
    return sandbox


def _open_and_ask(sandbox: Sandbox, host: str, prompt: str) -> dict[str, HookRun]:
    session = (host, sandbox.project("shop"), "demo")
    return {"start": sandbox.start(*session), "prompt": sandbox.prompt(*session, prompt)}


def _given_quotes(sandbox: Sandbox, runs: dict[str, HookRun]) -> list[GivenQuote]:
    return [
        GivenQuote(moment, one.quote, one.kind, one.host, day(one.said_at), one.request)
        for moment, run in runs.items()
        if run.context
        for one in sandbox.quoted_in(run.context)
    ]
