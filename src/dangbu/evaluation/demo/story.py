"""The story: a session is compacted, a habit is learned, a later session gets the quote, and a call is stopped."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from dangbu.compaction.summary import DEFAULT_BUDGET, summarize
from dangbu.compaction.trim import trim
from dangbu.evaluation.sandbox import Sandbox
from dangbu.home.locale import tr, user_language
from dangbu.language.rules import load_rules
from dangbu.memory.corrections import of_project
from dangbu.memory.learning import learn, unread
from dangbu.transcripts.reader import read_session

_SAMPLE_BUDGET = 1200  # The sample is short, so its budget is too.
_LATER_HOST: str = "codex"
_SLIP, _REMEDY = "npm install zod", "pnpm add zod"


@dataclass(frozen=True)
class Compaction:
    host: str
    entries: int
    characters: int
    summary: str
    warnings: list[str]


@dataclass(frozen=True)
class Learned:
    """A `standing` quote is a habit; any other is never pinned."""

    kind: str
    quote: str
    ref: str


@dataclass(frozen=True)
class Attempt:
    """`denial` is empty for a command that was let through."""

    command: str
    denial: str


@dataclass(frozen=True)
class Story:
    compaction: Compaction
    learned: list[Learned]
    host: str
    request: str
    block: str
    attempts: list[Attempt]


def sample_session() -> bytes:
    """A Claude Code transcript, written for the demo in the language of messages."""
    return files("dangbu.evaluation.demo").joinpath("samples", f"{user_language()}.jsonl").read_bytes()


def compact(path: str, budget: int = DEFAULT_BUDGET) -> Compaction:
    session, rules = read_session(path, trim=trim), load_rules()
    arguments = (value for entry in session.branch for use in entry.uses for value in use.call.arguments.values())
    characters = sum(len(entry.text) + entry.trimmed for entry in session.branch) + sum(len(str(a)) for a in arguments)
    summary = summarize(session, rules, budget, recall="`dangbu recall`")
    return Compaction(session.host, len(session.branch), characters, summary, session.warnings + rules.warnings)


def tell_story(folder: Path, own_session: Compaction | None) -> Story:
    """Every step is the real one, in a home of its own. A session of the user's stands in for the first alone."""
    sandbox = Sandbox(folder)
    project, sample = sandbox.project("shop"), folder / "sample.jsonl"
    sample.write_bytes(sample_session())
    with sandbox.store() as store:
        compaction = own_session or compact(str(sample), _SAMPLE_BUDGET)
        learn(store, unread(store, [str(sample)]), project=project)
        records = sorted(of_project(store, project), key=lambda one: (one.kind != "standing", one.said_at))

    later = (_LATER_HOST, project, "later")
    request = tr("Validate the signup form with zod.", "회원가입 폼 검증에 zod 붙여줘.")
    contexts = [sandbox.start(*later).context, sandbox.prompt(*later, request).context]
    attempts = [Attempt(command, sandbox.before_command(*later, command).denial) for command in (_SLIP, _REMEDY)]
    learned = [Learned(one.kind, one.quote, one.ref) for one in records]
    return Story(compaction, learned, _LATER_HOST, request, "\n".join(filter(None, contexts)), attempts)
