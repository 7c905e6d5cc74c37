"""A learned habit, read together with the call that it corrected: the call shows what a wish is set against."""

import re
from contextlib import suppress

from dangbu.calls.call import ToolCall
from dangbu.calls.checks import kind_of
from dangbu.calls.command import Command
from dangbu.calls.effects import effects_of
from dangbu.calls.paths import inside
from dangbu.calls.shell import commands_of
from dangbu.guards.compiler import LONGEST_RULE, compile_line
from dangbu.guards.globs import Place
from dangbu.guards.guard import Guard
from dangbu.guards.patterns import fits_pattern
from dangbu.guards.reading.bans import is_runner
from dangbu.guards.reading.exceptions import excused
from dangbu.guards.reading.phrases import UnreadError, phrases_of
from dangbu.guards.reading.programs import PROGRAMS, RIVALS
from dangbu.guards.reading.terms import Term
from dangbu.guards.verdict import offence_of
from dangbu.home.text import clean
from dangbu.language.clauses import read_clauses
from dangbu.language.grammar import Clause

_THAT_FILE = r"(?i)\b(?:that|this) file\b|(?<![가-힣])[그이저] ?파일"
# "Remember that prod runs python, not node" bans nothing.
_FACT = r"(?i)(?:please )?remember(?: that|:) (?!(?:we|you|never|always|don'?t|do not|no|use|only)\b)"


def compile_habit(quote: str, corrected: ToolCall | None, place: Place) -> list[Guard]:
    if re.match(_FACT, quote) or len(quote) > LONGEST_RULE:
        return []
    if corrected and len(changes := effects_of(corrected).changes) == 1:
        path = inside(place.full(changes[0].path), place.checkout)
        quote = re.sub(_THAT_FILE, lambda that: f"`./{path}`" if path else that[0], quote)
    guards = compile_line(quote, forbidden=False)
    if corrected is None or any(offence_of(corrected, guard, place) for guard in guards):
        return guards
    clauses = read_clauses(clean(quote), PROGRAMS)
    for clause in (it for it in clauses if it.stance in ("want", "state") and not (it.asks or it.negated)):
        for guard in _replaced(clause, corrected):
            with suppress(UnreadError):
                if offence_of(corrected, excused(guard, clauses), place):
                    return [*guards, guard]
    return guards


def _replaced(clause: Clause, call: ToolCall) -> list[Guard]:
    """ "We use uv here", said of `pip install`: the wish names what should have run instead."""
    wishes = [term for phrase in phrases_of(clause.words) for term in phrase.having("command")]
    guards = []
    for command, wish in ((command, wish) for command in commands_of(call) for wish in wishes):
        if pattern := _instead_of(command, wish):
            unless = [] if wish.value.split()[0] == command.program else [" ".join(wish.value.split()[:2])]
            guards.append(Guard("command", [pattern], unless=unless, alternative=clause.source.text))
    return guards


def _instead_of(command: Command, wanted: Term) -> str | None:
    wish = Command(wanted.value.split())
    ran = command.program + (f" {command.subcommand}" if re.fullmatch(r"[a-z:-]+", command.subcommand) else "")
    if command.program == wish.program:
        missing = [flag for flag in wish.options if not fits_pattern(command, f"{wish.program} {flag}")]
        return f"{ran} !{missing[0]}" if missing and wish.subcommand == command.subcommand else None
    is_rival = any({command.program, wish.program} <= set(group.split()) for group in RIVALS)
    if (
        is_rival
        or command.program in wish.arguments
        or (is_runner(wanted) and command.program in PROGRAMS - {"cd", "git"})
    ):
        return command.program
    return ran if kind_of(command) is not None and kind_of(command) == kind_of(wish) else None
