"""No text from a transcript, a file or a file's name steers the terminal, whichever command prints it."""

import json
import re

import pytest

from support.command import EXECUTABLE
from support.conversation import Conversation
from support.hooks import dated
from support.terminal import in_terminal

# A title, the clipboard, a cleared screen, hidden text, a colour, the same in C1, a covered line, and reversed text.
STEERING = "\x1b]0;t\x07\x1b]52;c;eA==\x1b\\\x1b[2J\x1b[8m\x1b[35m\x9b2J\x9d0;t\x9c\rover\x08\u202e\u2067"
OWN_STYLES = re.compile(r"\x1b\[(?:(?:[0-4]|2[24]|3[1236]|90);?)+m")
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
HABIT = f"앞으로 배포는 항상 {STEERING} staging 먼저 해"
COMMANDS = """
    recall latest | recall latest staging | recall latest #0 | recall latest #2 | recall latest --touched
    search staging | compact | analyze | list --all-projects | explain staging | status | report --no-judge | export
    skill list | skill show tutor | adopt --dry-run | learn --dry-run | history | check staging
    ask hi --skill tutor --show-prompt"""
WITH_JSON = ("recall latest #2", "search staging", "compact", "analyze", "list", "skill list", "adopt")


@pytest.fixture
def steered(dangbu, home, tmp_path):
    """A project whose name, transcript, habit, skill and rules all hold such text."""
    dangbu.project = dangbu.project.rename(tmp_path / "가게\x1b[35m\x9b2J\u202e")
    session = Conversation("pi", dangbu.project).user(HABIT).run(f"cat staging {STEERING}", f"page {STEERING} end")
    dated(session.edit(f"staging{STEERING}.py").agent(f"staging {STEERING} done"), 1).save_as_the_host_does(home)
    skills = dangbu.project / ".agents/skills"
    skills.mkdir(parents=True)
    for name in ("tutor", f"x{STEERING}"):
        (skills / f"{name}.md").write_text(f"---\ndescription: {STEERING}\n---\nBe brief. {STEERING}", "utf-8")
    (dangbu.project / "AGENTS.md").write_text(f"- Never run `staging`. {STEERING}\n@a\x9b\x1b[35m/../../b.md", "utf-8")
    dangbu("remember", HABIT)
    return dangbu


@pytest.mark.posix
def test_no_command_passes_it_to_a_terminal_or_a_pipe(steered):
    for command in (one.split() for one in re.split(r"[|\n]", COMMANDS.strip())):
        shown = in_terminal(steered, [EXECUTABLE, *command]).replace("\r\n", "\n")
        assert shown.strip(), command
        assert not CONTROL.findall(OWN_STYLES.sub("", shown)), command
        piped = steered.run(*command)
        assert not CONTROL.findall(piped.stdout + piped.stderr), command


@pytest.mark.posix
def test_json_is_exact_and_holds_none_of_it_raw(steered):
    printed = {command: steered(*command.split(), "--json") for command in WITH_JSON}
    for command, text in printed.items():
        assert json.loads(text), command
        assert not CONTROL.findall(text), command
    assert json.loads(printed["skill list"])[1]["path"].endswith(f"x{STEERING}.md")


@pytest.mark.parametrize("command", [("compact",), ("import",), ("skill", "show"), ()])
def test_an_error_passes_none_of_it(dangbu, command):
    complaint = dangbu.error(*command, f"없는{STEERING}것")
    assert "없는" in complaint
    assert not CONTROL.findall(complaint)


def test_the_words_lines_and_own_styles_stay(dangbu, home):
    output = "\x1b[32m통과\x1b[0m\t3개 👩\u200d💻\r\n10%\r100%"
    path = Conversation().user("test it").run("make", output).save(home)
    assert "통과\t3개 👩\u200d💻\n10%\n100%" in dangbu("recall", path, "#2")
    assert "\x1b[1m" in in_terminal(dangbu, [EXECUTABLE, "analyze", "--session", path])
