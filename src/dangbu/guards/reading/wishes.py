"""What a wish rules out: "only use pnpm" bans npm, and "always pass -x to pytest" bans pytest without it."""

from dangbu.guards.guard import Guard
from dangbu.guards.reading.patterns import pattern_of
from dangbu.guards.reading.topic import Topic
from dangbu.guards.words.programs import RIVALS
from dangbu.language.grammar import Clause

_PACKAGE_MANAGERS = (RIVALS[0], RIVALS[2])


def wish_guards(clause: Clause) -> list[Guard]:
    if not clause.exclusive:
        return []
    topic = Topic.of(clause)
    commands, flags = topic.having("command"), topic.having("flag")
    if len(commands) != 1:
        return []
    wanted = pattern_of(commands[0].text)
    if flags:
        return [Guard("command", [f"{wanted} !{flag.text.split()[0]}" for flag in flags])]
    topic.take(r"manag\w+|install\w*|매니저|관리|설치")
    rivals = [
        name for group in _PACKAGE_MANAGERS if wanted in group.split() for name in group.split() if name != wanted
    ]
    return [Guard("command", ["|".join(rivals)], unless=[wanted])] if rivals and not topic.leftover() else []
