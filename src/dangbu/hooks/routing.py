"""Model guidance: which class of model the agent should give a sub-agent. It advises; it never picks one itself."""

from __future__ import annotations

from dangbu.home.config import Config, load_config
from dangbu.home.locale import language_of, tr, user_language
from dangbu.language.quoting import CLOSING, OPENING, inert, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from dangbu.home.hosts import Host
    from dangbu.hooks.events import Event

CLASSES = ("small", "mid", "large")
_EFFORTS = {"small": "low", "mid": "medium", "large": "high"}
_UNNAMED_AGENTS = ("general-purpose", "claude", "default")
_LONGEST_NAME = 80


def is_on(config: Config) -> bool:
    return config.flag("routing", False)


def models_for(host: Host, config: Config, hosts_own: Callable[[], dict[str, str]] | None) -> dict[str, str]:
    """Each class's model: the config's, else the host's own. A class that has neither is left out."""
    chosen = {size: config.text(f"subagentModels.{host.name}.{size}") for size in CLASSES}
    known = hosts_own() if hosts_own and not all(chosen.values()) else {}
    names = {size: chosen[size] or known.get(size, "") for size in CLASSES}
    return {size: inert(printable(name))[:_LONGEST_NAME] for size, name in names.items() if name}


def guidance(event: Event, config: Config, language: str) -> str:
    """The paragraph for the context of an agent that can spawn others."""
    models = models_for(event.host, config, event.subagent_models)
    introduction = tr(
        "The user asks you to choose each sub-agent's model yourself, by how much is left to decide in its task. "
        "Do a short job yourself.",
        "사용자의 요청입니다. 서브에이전트를 띄울 때마다 그 작업에 판단할 것이 얼마나 남았는지를 보고 "
        "모델을 직접 고르세요. 짧은 일은 맡기지 말고 직접 하세요.",
        language,
    )
    return "\n".join([f"{OPENING} {introduction}", *_choices(event.host, models, language), CLOSING])


def bounce(event: Event) -> str:
    """Why this spawn must be made again, or nothing. Once a turn, so that an agent that insists is never stuck."""
    if event.agent or not event.subagent_models or not event.call or _has_its_model(event.call.arguments):
        return ""
    config = load_config()
    models = models_for(event.host, config, event.subagent_models) if is_on(config) else {}
    if not models or not event.state.is_first_refusal("spawn", per_turn=True):
        return ""
    language = language_of(event.state.prompt) if event.state.prompt else user_language()
    reason = tr(
        "This is the user's setting, not a malfunction: the spawn names no model. Make it again with `model`, by how "
        "much is left to decide. If the sub-agent should have your own model, repeat the call as it is.",
        "오류가 아니라 사용자의 설정입니다. 모델을 지정하지 않았으니, 판단할 것이 얼마나 남았는지에 따라 "
        "`model`을 넣어 다시 호출하세요. 지금 모델을 그대로 써야 한다면 같은 호출을 다시 보내면 됩니다.",
        language,
    )
    return "\n".join([f"{OPENING} {reason}", *_choices(event.host, models, language), CLOSING])


def _has_its_model(arguments: Mapping[str, Any]) -> bool:
    """A named agent has one in its definition, and a fork of the whole conversation can only have its parent's."""
    is_named = (arguments.get("subagent_type") or arguments.get("agent_type") or "default") not in _UNNAMED_AGENTS
    is_fork = arguments.get("fork_context") or arguments.get("fork_turns") == "all"
    return bool(arguments.get("model") or is_named or is_fork)


def _choices(host: Host, models: dict[str, str], language: str) -> list[str]:
    tasks = {
        "small": ("Nothing: look-ups, listings, reformatting", "판단할 것 없음(검색, 목록 작성, 형식 변환)"),
        "mid": ("Only how: the goal and its checks are stated", "방법만 남음(목표와 완료 기준이 정해진 작업)"),
        "large": (
            "What to do: finding a cause, design, a migration plan",
            "할 일부터 정해야 함(원인 분석, 설계, 이전 계획)",
        ),
    }
    lines = []
    for size in CLASSES:
        settings = [f'model "{models[size]}"'] if size in models else []
        settings += [f'reasoning_effort "{_EFFORTS[size]}"'] if host.takes_effort else []
        lines.append(f"- {tr(*tasks[size], language)} → {', '.join(settings)}")
    if host.takes_effort:
        english = 'A full fork keeps your own model, so set fork_turns to "none" and write a whole brief.'
        korean = '대화 전체를 넘기면 모델을 바꿀 수 없으니, fork_turns를 "none"으로 두고 지시를 빠짐없이 적으세요.'
        lines.append(tr(english, korean, language))
    return lines
