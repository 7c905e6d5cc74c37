"""A draft of an issue. It holds counts, scores and versions: never a user's words, code, paths or names."""

import platform
import time
from collections import Counter

from dangbu import __version__
from dangbu.home.config import load_config
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import language_of, tr
from dangbu.hooks.pin import pin_budget
from dangbu.hooks.prompt import most_reminders, weigh
from dangbu.live import health
from dangbu.store.database import Store
from dangbu.store.enforcement import guards_of
from dangbu.store.records import KINDS, Record, of_project

TROUBLES = ("missing", "irrelevant", "ignored")


def draft(store: Store, project: str, trouble: str | None, record: Record | None, prompt: str) -> str:
    """Markdown. With no `trouble`, the user ticks one."""
    troubles = _troubles()
    title = troubles[trouble][0] if trouble else tr("Feedback on a quote", "인용에 관한 피드백")
    asked = [troubles[trouble][1]] if trouble else [f"- [ ] {name}: {ask}" for name, ask in troubles.values()]
    private = tr(
        "Describe it in your own words, or with an invented example. Do not paste transcripts or code.",
        "직접 설명하거나 지어낸 예를 들어 주세요. 대화 기록이나 코드는 붙여 넣지 마세요.",
    )
    facts = _setup(store, project) | (_record(record) if record else {})
    facts |= _match(store, project, record, prompt) if prompt else {}
    return "\n".join(
        [
            f"# {title}\n",
            f"## {tr('What happened', '무슨 일이 있었나요')}\n",
            *asked,
            f"\n<!-- {private} -->\n",
            f"## {tr('Facts', '환경')}\n",
            *(f"- {name}: {value}" for name, value in facts.items()),
        ]
    )


def _troubles() -> dict[str, tuple[str, str]]:
    return {
        "missing": (
            tr("A needed quote was missing", "필요한 인용이 빠졌습니다"),
            tr(
                "What kind of thing had you said, and what were you asking for when it should have come back?",
                "어떤 종류의 말을 했었고, 무엇을 요청할 때 그 말이 나왔어야 하나요?",
            ),
        ),
        "irrelevant": (
            tr("An irrelevant quote was shown", "관련 없는 인용이 나왔습니다"),
            tr(
                "What kind of quote was it, and why did it not apply?",
                "어떤 종류의 인용이었고, 왜 이번 요청과 상관이 없었나요?",
            ),
        ),
        "ignored": (
            tr("A quote was shown and ignored", "인용이 나왔지만 에이전트가 따르지 않았습니다"),
            tr(
                "Which host and model was it, what did the quote ask for, and what did the agent do?",
                "어느 호스트와 모델이었고, 인용은 무엇을 요구했으며, 에이전트는 어떻게 했나요?",
            ),
        ),
    }


def _setup(store: Store, project: str) -> dict[str, str]:
    config, kinds = load_config(), Counter(one.kind for one in of_project(store, project))
    return {
        "dangbu": f"{__version__}, Python {platform.python_version()}, {platform.system()}",
        "hooks fired in": ", ".join(host for host in HOSTS if health.last_fired(host)) or "no host",
        "records": ", ".join(f"{kinds[kind]} {kind}" for kind in KINDS),
        "memory.pinBudget": str(pin_budget(config)),
        "memory.reminders": str(most_reminders(config)),
    }


def _record(record: Record) -> dict[str, str]:
    guards = [guard.kind for guard in guards_of(record)]
    age = int((time.time() - record.said_at) // 86400)
    return {
        "quote": f"{record.kind}, {record.state}, {language_of(record.quote)}, {len(record.quote)} characters",
        "said": f"{age} days ago; sessions: {record.times}",
        "guards": ", ".join(guards) or "none",
    }


def _match(store: Store, project: str, record: Record | None, prompt: str) -> dict[str, str]:
    matches = weigh(store, project, record.only_host if record else "", prompt)
    scores = [
        f"{match.score:.2f} {match.verdict}" + (" (this quote)" if record and match.record.id == record.id else "")
        for match in matches
    ]
    return {"prompt": f"{language_of(prompt)}, {len(prompt)} characters", "matches": ", ".join(scores) or "none"}
