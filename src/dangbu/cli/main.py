"""The command group, its help and its errors. A command's module is imported only when that command runs."""

import atexit
import gc
import importlib
import inspect
import io
import os
import sys
from typing import NoReturn

import click

from dangbu import __version__
from dangbu.cli.console import language_option
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr, user_language

# Each module defines NAME_command for its commands.
MODULES = {
    "memory": ("list", "show", "explain", "status"),
    "editing": ("remember", "edit", "forget", "pause", "resume"),
    "review": ("review",),
    "guards": ("forbid", "enforce", "relax"),
    "check": ("check",),
    "adopt": ("adopt", "share"),
    "learning": ("learn",),
    "judge": ("judge",),
    "compaction": ("compact", "analyze"),
    "recall": ("recall",),
    "sharing": ("export", "import"),
    "setup": ("install", "uninstall", "doctor", "routing"),
    "integrations": ("hook", "mcp", "sidebar", "completion"),
    "skills": ("skill",),
    "chat": ("ask", "chat"),
    "evidence": ("demo", "report", "replay", "bench", "feedback"),
}
_ABOUT_THIS_PROJECT = "memory editing review guards check adopt learning sharing skills chat".split()
# Every command in one line, in the order in which a new user meets them: English, then Korean.
_OVERVIEW = {
    ("Set up", "설치"): {
        "demo": ("See what dangbu does, on a sample session", "예제 세션으로 dangbu가 하는 일을 봅니다"),
        "install": ("Wire dangbu into your hosts", "호스트에 dangbu를 연결합니다"),
        "adopt": ("Enforce the rules in your AGENTS.md", "AGENTS.md에 적은 규칙을 강제합니다"),
        "status": ("What dangbu holds and has done here", "이 프로젝트에서 기억하는 것과 한 일"),
        "doctor": ("Find what is wrong, and its fix", "문제와 고치는 법을 찾습니다"),
        "completion": ("Complete commands in your shell", "셸에서 명령을 자동 완성합니다"),
        "uninstall": ("Take dangbu out of your hosts", "호스트에서 dangbu를 뺍니다"),
    },
    ("Compaction", "압축"): {
        "compact": ("Summarise a session, with no model", "모델 없이 세션을 요약합니다"),
        "recall": ("Get back what a summary left out", "요약에서 빠진 내용을 되찾습니다"),
        "analyze": ("Show how each line was read, and why", "각 줄을 어떻게, 왜 그렇게 읽었는지 보여 줍니다"),
    },
    ("Memory", "기억"): {
        "learn": ("Learn habits from your history", "지난 대화에서 습관을 배웁니다"),
        "remember": ("Keep a habit in your own words", "습관을 내 말 그대로 기억합니다"),
        "list": ("List what is remembered", "기억하는 것을 나열합니다"),
        "show": ("Show one record and where it came from", "기록 하나와 그 출처를 보여 줍니다"),
        "explain": ("Show what a prompt would bring back", "프롬프트에 무엇이 따라붙는지 보여 줍니다"),
        "edit": ("Reword a record, or change where it applies", "기록의 문구나 적용 범위를 바꿉니다"),
        "review": ("Say which of what was learned should hold", "배운 것 중 무엇을 지킬지 정합니다"),
        "forget": ("Erase records for good", "기록을 완전히 지웁니다"),
        "pause": ("Send, stop and learn nothing", "전달, 차단, 학습을 모두 멈춥니다"),
        "resume": ("End a pause", "다시 켭니다"),
        "share": ("Add a habit to AGENTS.md, for your team", "습관을 AGENTS.md에 적어 팀과 나눕니다"),
        "export": ("Print habits for another machine", "다른 컴퓨터로 옮길 습관을 출력합니다"),
        "import": ("Take in an export, or Off the Wall's folder", "내보낸 파일이나 Off the Wall 폴더를 가져옵니다"),
        "judge": ("Let a model decide what is a habit", "무엇이 습관인지 모델이 판정하게 합니다"),
    },
    ("Guards", "가드"): {
        "forbid": ("Forbid something, in plain words", "하면 안 되는 일을 평소 말로 적습니다"),
        "check": ("Try a call against the guards", "호출이 가드에 걸리는지 시험합니다"),
        "enforce": ("Make a habit deny every time", "습관을 어기는 호출을 매번 막습니다"),
        "relax": ("Make a line advice only", "막지 않고 조언으로만 남깁니다"),
    },
    ("Skills and chat", "스킬과 채팅"): {
        "skill": ("List, write and apply personas", "페르소나를 나열하고 만들고 적용합니다"),
        "ask": ("Ask your local model one question", "로컬 모델에게 한 번 묻습니다"),
        "chat": ("Chat with your local model", "로컬 모델과 대화합니다"),
        "routing": ("Guide the choice of a sub-agent's model", "서브에이전트의 모델 선택을 안내합니다"),
    },
    ("Evidence", "근거"): {
        "report": ("How often you correct your agents, and why", "에이전트를 얼마나 자주, 왜 바로잡는지"),
        "replay": ("Test on your history whether quotes help", "인용이 도움이 되는지 내 기록으로 실험합니다"),
        "bench": ("Measure whether your agent keeps habits", "에이전트가 습관을 지키는지 잽니다"),
        "feedback": ("Draft an issue that holds nothing private", "사적인 내용이 없는 이슈 초안을 만듭니다"),
    },
    ("Run by the hosts", "호스트가 실행"): {
        "hook": ("Answer one hook event", "훅 이벤트 하나에 답합니다"),
        "mcp": ("Serve the recall and remember tools", "recall과 remember 도구를 제공합니다"),
        "sidebar": ("Serve the VS Code sidebar", "VS Code 사이드바를 구동합니다"),
    },
}


class BilingualContext(click.Context):
    """`--help` in the user's language. English is in the commands' docstrings, Korean in help.ko.toml."""

    def get_help(self) -> str:
        if user_language() == "ko":
            self._translate(_korean_help())
        return _in_users_language(super().get_help())

    def _translate(self, catalogue: dict[str, dict[str, str]]) -> None:
        command, name = self.command, self.command_path.removeprefix("dangbu ")
        words = catalogue["shared"] | catalogue[name]
        _, mark, examples = inspect.cleandoc(command.help or "").partition("\b")
        command.help = f"{words['about']}\n\n{mark}{examples}"
        for option in command.get_params(self):
            if isinstance(option, click.Option) and not option.hidden:
                option.help = words[max(option.opts, key=len)]
        for subname, subcommand in getattr(command, "commands", {}).items():
            subcommand.short_help = catalogue[f"{name} {subname}"]["about"].partition("\n")[0]


class Commands(click.Group):
    context_class = BilingualContext

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in _OVERVIEW.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = next((module for module, names in MODULES.items() if cmd_name in names), None)
        if module is None:
            return None
        command: click.Command = getattr(importlib.import_module(f"dangbu.cli.{module}"), f"{cmd_name}_command")
        for each in (command, *getattr(command, "commands", {}).values()):
            each.context_class = BilingualContext
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for meant in get_close_matches(args[0], names, 1):
                ctx.fail(
                    tr(
                        f"No such command '{args[0]}'. Did you mean `dangbu {meant}`?",
                        f"'{args[0]}' 명령은 없습니다. `dangbu {meant}` 아닌가요?",
                    )
                )
        if not ctx.resilient_parsing and any(args[0] in MODULES[module] for module in _ABOUT_THIS_PROJECT):
            from dangbu.cli.records import follow_folder

            follow_folder(os.getcwd())
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for title, section in _OVERVIEW.items():
            with formatter.section(tr(*title)):
                formatter.write_dl([(name.ljust(width), tr(*line)) for name, line in section.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            _need_a_working_folder()
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left.
        except (DangbuError, OSError) as error:
            named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
            _fail(click.ClickException(named or str(error)))
        except click.ClickException as error:
            _fail(error)


@click.group("dangbu", cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="dangbu")
@language_option
def dangbu() -> None:
    """Keep coding agents on what you said. Start with `dangbu demo`, then `dangbu install`."""


def run_command_line() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Whatever the console's code page.
    # A long session is a million objects and little garbage: the collector need not go over them often, nor at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    dangbu(prog_name="dangbu", color=False if os.environ.get("NO_COLOR") else None)


def _in_users_language(text: str) -> str:
    """Help or an error, without the English phrases that click and the system put in it."""
    for english, korean in _korean_help()["phrases"].items() if user_language() == "ko" else ():
        text = text.replace(english, korean)
    return text


def _korean_help() -> dict[str, dict[str, str]]:
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "help.ko.toml"), "rb") as file:
        return tomllib.load(file)


def _need_a_working_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        raise DangbuError(tr("this folder is gone; `cd` to another", "현재 폴더가 없습니다. `cd`로 옮기세요")) from None


def _fail(error: click.ClickException) -> NoReturn:
    shown = io.StringIO()
    error.show(shown)
    click.echo(_in_users_language(shown.getvalue()), err=True, nl=False)
    sys.exit(error.exit_code)
