"""The rule groups: built-ins, plus the user's patterns from dangbu's config and pi-vcc-ko's."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from dangbu.home.config import Config, load_layered_config
from dangbu.home.locale import tr
from dangbu.language.builtin_rules import BUILTIN_RULES

GROUPS = tuple(BUILTIN_RULES)
SECONDS_PER_MATCH = 0.2
MAX_PATTERN_LENGTH = 2000
_LONGEST_TEXT = 4000  # Built-ins read forms of sentences, which show long before this.


class Rule:
    def __init__(self, group: str, source: str, name: str = "") -> None:
        self.group = group
        self.source = source
        self.name = name  # Only built-ins have one.

    def __str__(self) -> str:
        return f"{self.group}.{self.name}" if self.name else f"/{self.source}/"

    @cached_property
    def search(self) -> Callable[[str], object]:
        if self.name:
            return re.compile(self.source).search
        from dangbu.language.user_patterns import compile_pattern

        pattern = compile_pattern(self.source)
        return lambda text: pattern.search(text, timeout=SECONDS_PER_MATCH)


class Rules:
    def __init__(self, configs: Iterable[Config] = ()) -> None:
        self.warnings: list[str] = []
        self.own: dict[str, list[Rule]] = {group: [] for group in GROUPS}
        self.builtin = {
            group: [Rule(group, source, name) for name, source in named.items()]
            for group, named in BUILTIN_RULES.items()
        }
        self.configs = list(configs)
        for config in self.configs:
            self._add(config)
            self._disable(config)
            self.warnings += config.warnings

    def hit(self, group: str, text: str) -> Rule | None:
        """The first rule of the group that matches, the user's before the built-ins."""
        return self.own_hit(group, text) or self._builtin_hit(group, text)

    def own_hit(self, group: str, text: str) -> Rule | None:
        for rule in self.own[group]:
            try:
                if rule.search(text):
                    return rule
            except TimeoutError:
                self.own[group] = [other for other in self.own[group] if other is not rule]
                self._skip(
                    rule, tr("it takes too long; avoid nested repeats", "너무 오래 걸립니다. 중첩 반복을 피하세요")
                )
        return None

    def split_notices(self, text: str) -> tuple[str, Rule | None]:
        """What is left of a message without its notices, and the rule that found one."""
        if own := self.own_hit("agentNotices", text):
            return "", own
        paragraphs = text.split("\n\n")
        hits = [self._builtin_hit("agentNotices", paragraph[:300]) for paragraph in paragraphs]
        kept = [paragraph for paragraph, hit in zip(paragraphs, hits, strict=True) if not hit]
        return "\n\n".join(kept).strip(), next(filter(None, hits), None)

    def without_notices(self, text: str) -> str:
        return self.split_notices(text)[0]

    def _builtin_hit(self, group: str, text: str) -> Rule | None:
        lowered, english = text[:_LONGEST_TEXT].lower().replace("’", "'"), text.isascii()
        for rule in self.builtin[group]:
            if not (english and rule.name.endswith("-ko")) and rule.search(lowered):
                return rule
        return None

    def _add(self, config: Config) -> None:
        for misplaced in config.values.keys() & {"rule", *GROUPS}:
            problem = tr('belongs under "rules"', '항목은 "rules" 아래에 써야 합니다')
            self.warnings.append(f"{config.path}: {misplaced} {problem}")
        groups = config.get("rules")
        if groups is not None and not isinstance(groups, dict):
            self.warnings.append(
                tr(f"{config.path}: rules must be an object", f"{config.path}: rules는 객체여야 합니다")
            )
        for group in groups if isinstance(groups, dict) else ():
            if group not in GROUPS:
                self._unknown(config, f"rules.{group}")
                continue
            for source in config.strings(f"rules.{group}"):
                rule = Rule(group, source)
                if problem := _problem_with(rule):
                    self._skip(rule, problem, config.path)
                else:
                    self.own[group].append(rule)

    def _disable(self, config: Config) -> None:
        for name in config.strings("disableBuiltinRules"):
            group, _, single = name.partition(".")
            if group not in GROUPS or (single and single not in BUILTIN_RULES[group]):
                self._unknown(config, name)
            else:
                self.builtin[group] = [rule for rule in self.builtin[group] if single and rule.name != single]

    def _unknown(self, config: Config, name: str) -> None:
        self.warnings.append(
            tr(
                f"{config.path}: {name} names no rule or group; `dangbu analyze --rules` lists them",
                f"{config.path}: {name} 규칙이나 그룹은 없습니다. `dangbu analyze --rules`로 목록을 볼 수 있습니다",
            )
        )

    def _skip(self, rule: Rule, problem: str, path: str = "") -> None:
        shown = rule.source[:200].replace("\b", "\\b")
        where = f"{path}: {rule.group}" if path else rule.group
        self.warnings.append(tr(f"{where}: skipped /{shown}/: {problem}", f"{where}: /{shown}/ 건너뜀: {problem}"))


def load_rules(trial: str | None = None) -> Rules:
    """The rules in force, or those that would be with the file `trial` as dangbu's config."""
    config = load_layered_config(trial)
    rules = Rules(config.layers)
    rules.warnings[:0] = config.warnings
    return rules


def _problem_with(rule: Rule) -> str:
    if "\b" in rule.source:
        return tr(
            'it holds a backspace; in JSON, write a word boundary as "\\\\b"',
            '백스페이스 문자가 들어 있습니다. JSON에서 단어 경계는 "\\\\b"로 쓰세요',
        )
    if len(rule.source) > MAX_PATTERN_LENGTH:
        return tr(f"over {MAX_PATTERN_LENGTH} characters", f"{MAX_PATTERN_LENGTH}자를 넘습니다")
    try:
        if rule.search("") and rule.search("\0\1"):
            return tr("it matches any text", "모든 글에 일치합니다")
    except (ValueError, TimeoutError) as error:
        return str(error)
    return ""
