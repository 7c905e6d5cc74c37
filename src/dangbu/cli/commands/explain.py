import os

import click

from dangbu.cli import records
from dangbu.cli.options import json_option, language_option
from dangbu.cli.output import print_json, print_warnings
from dangbu.home.config import load_config
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.hosts.composer import Opening, compose
from dangbu.hosts.events import Event
from dangbu.language.quoting import printable
from dangbu.memory.pausing import is_off
from dangbu.memory.pin import pin_budget
from dangbu.memory.remind import Match, most_reminders, reminder_block, weigh
from dangbu.memory.store import scratch_copy
from dangbu.transcripts.speech import typed_words

_MOST_EXPLAINED = 6


@click.command("explain")
@click.argument("prompt", nargs=-1)
@click.option("--host", type=click.Choice(HOSTS), default="claude-code", show_default=True, help="As in this host.")
@json_option
@language_option
def command(prompt: tuple[str, ...], host: str, as_json: bool) -> None:
    """Show what a context starts with, and what PROMPT would bring back later in it, and why.

    \b
    Example: dangbu explain "fix the checkout total"
    """
    config, typed = load_config(), typed_words(" ".join(prompt))
    event = Event("start", host, "", os.getcwd())
    with scratch_copy() as store:
        opening = compose(event, store, pin_budget(config))
        matches = weigh(store, event.project, host, typed, pinned=set(opening.ids), most=most_reminders(config))
    reminder = reminder_block([match.correction for match in matches if match.verdict == "sent"], typed)
    paused = tr("dangbu is paused or off: nothing is sent now.", "dangbu가 멈춰 있어 지금은 아무것도 보내지 않습니다.")
    print_warnings([*config.warnings, paused] if is_off() else config.warnings)
    if as_json:
        pin = {"text": opening.text, "ids": opening.ids, "leftOut": opening.left_out}
        print_json({"pin": pin, "reminder": reminder, "matches": [_as_json(match, opening) for match in matches]})
        return
    _print_block(tr("When a context starts:", "컨텍스트가 시작될 때:"), opening.text)
    if prompt:
        heading = tr("With this prompt, unless shown lately:", "이 프롬프트와 함께(최근에 보낸 것은 제외):")
        _print_block(heading, reminder)
    if matches:
        _print_reasons(matches[:_MOST_EXPLAINED])


def _print_reasons(matches: list[Match]) -> None:
    click.secho(tr("Why:", "이유:"), bold=True)
    headings = tr("id|score|verdict|quote [terms shared]", "id|점수|판정|한 말 [겹치는 단어]").split("|")
    records.print_table(headings, [_row(match) for match in matches])
    legend = tr(
        "=thing: any word for it, in either language. #topic: its field.",
        "=단어: 같은 뜻의 한국어·영어 단어, #주제: 같은 분야",
    )
    click.secho(legend, dim=True)


def _print_block(heading: str, text: str) -> None:
    click.secho(heading, bold=True)
    click.echo(f"{text or tr('(nothing)', '(없음)')}\n")


def _row(match: Match) -> list[str]:
    verdict = {
        "sent": tr("sent", "보냄"),
        "weak": tr(f"under {match.needed:.2f}", f"{match.needed:.2f} 미만"),
        "outranked": tr("outranked", "순위 밖"),
    }[match.verdict]
    quote = f"{printable(match.correction.quote)}  [{', '.join(match.terms)}]"
    return [match.correction.id, f"{match.score:.2f}", verdict, quote]


def _as_json(match: Match, opening: Opening) -> dict[str, object]:
    weighed = {"score": round(match.score, 3), "needed": round(match.needed, 3), "terms": match.terms}
    outcome = {"verdict": match.verdict, "pinned": match.correction.id in opening.ids}
    return records.as_json(match.correction) | weighed | outcome
