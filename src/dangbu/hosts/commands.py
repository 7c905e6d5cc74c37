"""The commands that a user gives inside a host, such as `/dangbu forbid never force push`.

Each runs the terminal's command of that name, as a list of arguments and never through a shell, so the two cannot
differ. No model sees it, and it is not noted as a prompt: it teaches nothing and lifts no guard.
"""

import os
import re
import shlex
import subprocess

from dangbu.guards.stated import OPTIONS
from dangbu.home.errors import DangbuError
from dangbu.home.locale import LANGUAGE_VARIABLE, language_for, tr
from dangbu.home.text import clean
from dangbu.hooks.events import Event
from dangbu.hooks.prompt import note_stale_pin
from dangbu.hosts import COMMANDS, spelled
from dangbu.hosts.command_skill import is_taken
from dangbu.hosts.launch import TIMEOUTS, command_argv
from dangbu.learning.unattended import is_unattended
from dangbu.live.pause import is_off, is_project_paused
from dangbu.transcripts.speech import typed_words

# Codex's app writes a skill that was picked from its menu as a link.
_COMMAND = r"(?:[/$]dangbu|\[\$dangbu\]\([^()\n]*\))(?:\s+(\S+)\s*(.*))?"
_SECONDS = TIMEOUTS["UserPromptSubmit"] - 2  # A host that gives up on the hook sends the prompt to its model.
_LONGEST_ANSWER = 8000  # Claude Code cuts a hook's output at 10,000.
_PASTE_TAG = r'</?pasted_content id="[^"]*">'
# A rule may well speak of flags, so `forbid` takes options only where quotes set them apart from its words.
_QUOTED_RULE = rf"""(?:"([^"]+)"|'([^']+)')(\s+--(?:{"|".join(OPTIONS)}|global|ask|deny|lock)\b.*)?"""
_QUOTED_OPTION = r"""(?:^|\s)--(?:command|path|content)[ =]["'].*"""


def answer_command(event: Event, opening: str, *, scheduled: bool) -> str:
    """For a host that hands its hook a command as a prompt: what to tell the user, or nothing if it is no command."""
    texts = (clean(event.prompt).strip(), typed_words(event.prompt))  # An editor puts its own text first.
    command = next(filter(None, (re.fullmatch(_COMMAND, text, re.DOTALL) for text in texts)), None)
    if not command or event.agent or is_taken(event.host):
        return ""
    name, text = (command[1] or "").lower(), command[2] or ""
    language = language_for(event.prompt)
    if name not in COMMANDS:
        return usage(opening, language)
    try:
        if name != "list" and (scheduled or is_unattended(event.host, event.transcript, event.unattended)):
            raise DangbuError(
                tr(
                    f"Nothing was changed: a script or the agent may have sent this. In a terminal, run dangbu {name}.",
                    f"스크립트나 에이전트가 보냈을 수 있어 바꾸지 않았습니다. 터미널에서 dangbu {name} 명령을 쓰세요.",
                    language,
                )
            )
        said = run_command(event, name, text, opening)
    except (DangbuError, OSError) as error:
        return str(error)
    if name != "list":
        note_stale_pin(event)
    if len(said) <= _LONGEST_ANSWER:
        return said
    more = tr(f"… `{opening}list WORDS` shows fewer.", f"… `{opening}list 검색어`로 좁혀 보세요.", language)
    return said[: said.rfind("\n", 0, _LONGEST_ANSWER) + 1] + more


def run_command(event: Event, name: str, text: str, opening: str) -> str:
    """What the command says. `opening` is what the host's user types before its name."""
    text, language = re.sub(_PASTE_TAG, "", clean(text)).replace("\0", "").strip(), language_for(text)
    if not (arguments := _arguments(name, text)):
        raise DangbuError(usage(opening, language))
    if arguments[0] in ("forbid", "enforce") and is_project_paused(event.project):
        english = "Nothing was added: dangbu is paused in this project. `dangbu resume --project` ends that."
        korean = "이 프로젝트에서는 dangbu가 멈춰 있어 추가하지 않았습니다. 다시 켜려면 `dangbu resume --project`"
        raise DangbuError(tr(english, korean, language))
    try:
        done = subprocess.run(
            [*command_argv(), *arguments],
            cwd=event.checkout,
            env=os.environ | {LANGUAGE_VARIABLE: language},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        busy = tr("dangbu is busy. Try again in a moment.", "dangbu가 작업 중입니다. 잠시 뒤 다시 해 보세요.", language)
        raise DangbuError(busy) from error
    said = (done.stdout if name == "list" else spelled(done.stdout, opening)) + spelled(done.stderr, opening)
    said = said.rstrip()
    if done.returncode == 1:
        raise DangbuError(said)
    if done.returncode:  # Wrong usage. Only of `forbid` is the last line worth keeping: it says which option is wrong.
        complaint = said.rpartition("\n")[2] + "\n" if arguments[0] == "forbid" else ""
        raise DangbuError(complaint + usage(opening, language))
    if arguments[0] == "forbid":  # It prints the bare id, for scripts.
        said = tr("Forbidden, with the id ", "금지했습니다. ID: ", language) + said
    paused = tr(
        "\ndangbu is paused here, so nothing is sent or stopped until you resume it.",
        "\ndangbu가 멈춰 있어 다시 켜기 전까지는 전달도 차단도 하지 않습니다.",
        language,
    )
    return said + paused * is_off(event.project)


def usage(opening: str, language: str) -> str:
    forms = (f"{opening}{name} {tr(*takes, language)}" for name, takes in COMMANDS.items())
    return tr("Usage: ", "사용법: ", language) + " | ".join(forms)


def _arguments(name: str, text: str) -> list[str]:
    """Those of the terminal's command; none if the text will not do."""
    match name, text.split():
        case "list", words:
            return ["list", "--", *words]
        case "forbid", []:
            return ["list", "--kind", "forbidden"]
        case "forbid", _:
            return _forbid_arguments(text)
        case "forget", ids:
            return ["forget", "--", *ids] if ids else ["list"]
        case (("enforce" | "relax"), [record_id]):
            return [name, *["--no-wait"] * (name == "enforce"), "--", record_id]
        case "enforce", [record_id, option] if option.startswith("--") and option != "--help":
            return [name, option, "--no-wait", "--", record_id]
        case "skill", []:
            return ["skill", "list"]
        case "skill", _:
            return ["skill", "use", *(["--none"] if text == "none" else ["--", text])]
    return []


def _forbid_arguments(text: str) -> list[str]:
    text = re.sub("[“”]", '"', text) if re.search(r"--\w+[ =]“", text) else text  # A keyboard may curl them.
    rule, options = text, ""
    if quoted := re.fullmatch(_QUOTED_RULE, text, re.DOTALL):
        rule, options = quoted[1] or quoted[2], quoted[3] or ""
    elif option := re.search(_QUOTED_OPTION, text, re.DOTALL):
        rule, options = text[: option.start()], option[0]
    try:
        return ["forbid", "--no-wait", *shlex.split(options), "--", *filter(None, [rule])]
    except ValueError:
        return []
