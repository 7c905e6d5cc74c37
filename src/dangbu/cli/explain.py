"""`explain`: what a session here would be sent, and why."""

import click

from dangbu.cli.console import (
    json_option,
    language_option,
    print_json,
    print_table,
    print_text,
    print_warnings,
)
from dangbu.cli.records import (
    config_and_warnings,
    record_json,
    this_project,
)
from dangbu.evaluation.preview import preview
from dangbu.home.hosts import DEFAULT_HOST, HOSTS
from dangbu.home.locale import tr
from dangbu.hooks.pin import pin_budget
from dangbu.hooks.prompt import Match, most_reminders, weigh
from dangbu.language.quoting import printable
from dangbu.live.pause import is_off
from dangbu.store.database import scratch_copy
from dangbu.store.records import LASTING_KINDS, Pinnable
from dangbu.store.troubles import troubles
from dangbu.transcripts.speech import typed_words

_MOST_EXPLAINED = 6
_LATER = 20  # Messages. By then the pin is no longer recent, and a pinned line may be sent again.


@click.command("explain")
@click.argument("prompt", nargs=-1)
@click.option("--host", type=click.Choice(HOSTS), default=DEFAULT_HOST.name, show_default=True, help="As in this host.")
@json_option
@language_option
def explain_command(prompt: tuple[str, ...], host: str, as_json: bool) -> None:
    """Show exactly what a new session here is sent, what PROMPT would bring back in it, and why.

    \b
    Example: dangbu explain "fix the checkout total"
    """
    config, warnings = config_and_warnings()
    project, words = this_project(), " ".join(prompt)
    with scratch_copy() as store:
        first = preview(store, HOSTS[host], words)
        later = preview(store, HOSTS[host], words, after_messages=_LATER).with_prompt if words else ""
        matches, left_out = [], 0
        if is_off(project):
            english = "dangbu is paused or off: nothing is sent now."
            warnings.append(tr(english, "dangbu가 멈춰 있어 지금은 아무것도 보내지 않습니다."))
        else:
            matches = weigh(store, project, host, typed_words(words), pinned=first.pinned, most=most_reminders(config))
            pinnable = sum(Pinnable(store, kind, project, host).count() for kind in LASTING_KINDS)
            left_out = max(0, pinnable - len(first.pinned)) if pin_budget(config) else 0
    print_warnings([*map(str, troubles()), *warnings])
    if as_json:
        pin = {"text": first.pin, "ids": first.pinned, "leftOut": left_out}
        reminders = {"firstReminder": first.with_prompt, "reminder": later}
        print_json({"pin": pin, **reminders, "matches": [_match_json(match, first.pinned) for match in matches]})
        return
    _print_block(tr("When a session starts:", "세션이 시작될 때:"), first.pin)
    if words and later == first.with_prompt:
        _print_block(tr("With this prompt:", "이 프롬프트와 함께:"), later)
    elif words:
        _print_block(tr("With this prompt, as the first message:", "이 프롬프트가 첫 메시지일 때:"), first.with_prompt)
        heading = tr("Later, once the pin is no longer recent:", "고정 블록을 보낸 지 한참 뒤일 때:")
        _print_block(heading, later)
    if matches:
        _print_reasons(matches[:_MOST_EXPLAINED])


def _print_reasons(matches: list[Match]) -> None:
    click.secho(tr("Why:", "이유:"), bold=True)
    headings = tr("id|score|verdict|quote [terms shared]", "id|점수|판정|한 말 [겹치는 단어]").split("|")
    print_table(headings, [_match_row(match) for match in matches])
    legend = tr(
        "=thing: any word for it, in either language. #topic: its field.",
        "=단어: 같은 뜻의 한국어·영어 단어, #주제: 같은 분야",
    )
    click.secho(legend, dim=True)


def _print_block(heading: str, text: str) -> None:
    click.secho(heading, bold=True)
    print_text(f"{text or tr('(nothing)', '(없음)')}\n")


def _match_row(match: Match) -> list[str]:
    verdict = {
        "sent": tr("sent", "보냄"),
        "weak": tr(f"under {match.needed:.2f}", f"{match.needed:.2f} 미만"),
        "outranked": tr("outranked", "순위 밖"),
    }[match.verdict]
    quote = f"{printable(match.record.quote)}  [{', '.join(match.terms)}]"
    return [match.record.id, f"{match.score:.2f}", verdict, quote]


def _match_json(match: Match, pinned: list[str]) -> dict[str, object]:
    weighed = {"score": round(match.score, 3), "needed": round(match.needed, 3), "terms": match.terms}
    outcome = {"verdict": match.verdict, "pinned": match.record.id in pinned}
    return record_json(match.record) | weighed | outcome
