"""Personas: `skill` with its subcommands."""

import os
import sys

import click

from dangbu.cli.console import (
    json_option,
    language_option,
    print_first_warnings,
    print_json,
    print_text,
    print_warnings,
)
from dangbu.cli.terminal import plain
from dangbu.home.config import load_config
from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr
from dangbu.home.project import checkout_of
from dangbu.home.text import decode, shorten
from dangbu.skills.library import DuplicateSkillError, Skills
from dangbu.skills.persona import read_persona


@click.group("skill")
def skill_command() -> None:
    """List, write and apply skills: personas kept as Markdown files.

    \b
    Example:
      echo "You review code for security." | dangbu skill create reviewer
      dangbu skill use reviewer
    """


@skill_command.command("list")
@json_option
@language_option
def skill_list(as_json: bool) -> None:
    """List the skills folder and the hosts' own skills. A star marks the one that coding agents use.

    \b
    Example:
      dangbu skill list --json
    """
    skills = _skills()
    found, used = skills.all(), skills.used()
    print_first_warnings(skills.left_out())
    if as_json:
        print_json([vars(one) | {"description": one.description(), "used": one.path == used} for one in found])
        return
    print_text(f"{tr('Skills folder', '스킬 폴더')}: {skills.folder}")
    print_warnings(filter(None, [skills.warning]))
    for skill in found:
        about = filter(None, (skill.name, skill.host and f"({skill.host})", shorten(skill.description(), 70)))
        print_text(f"{'*' if skill.path == used else ' '} {'  '.join(about)}")
    if not found:
        click.echo(
            tr("None yet. Write one: dangbu skill create NAME", "아직 없습니다. 만들기: dangbu skill create 이름")
        )


@skill_command.command("create")
@click.argument("name")
@click.option("--force", is_flag=True, help="Overwrite a skill of the same name.")
@language_option
def skill_create(name: str, force: bool) -> None:
    """Write a skill, reading its prompt from stdin, and print its path.

    \b
    Example:
      dangbu skill create "코드 리뷰어" < reviewer.md
    """
    skills, is_typed = _skills(), sys.stdin.isatty()
    if (listed := skills.namesake(name)) and not force:
        duplicate = DuplicateSkillError(listed)
        if is_typed:  # Before the prompt is typed, which a refusal would lose.
            force = click.confirm(plain(duplicate.question), abort=True, err=True)
        elif force := duplicate.hides:  # A script cannot be asked, and nothing is lost.
            print_warnings([duplicate.fact])
    if is_typed:
        end = "Ctrl-Z, Enter" if os.name == "nt" else "Ctrl-D"
        click.echo(tr(f"Type the prompt, then {end}:", f"프롬프트를 입력하고 {end}를 누르세요:"), err=True)
    prompt = decode(sys.stdin.buffer.read())
    if not prompt.strip():
        example = f'dangbu skill create "{name}" < prompt.md'
        raise DangbuError(
            tr(f"The prompt is empty. Give it on stdin: {example}", f"프롬프트가 비어 있습니다. 예: {example}")
        )
    skill = skills.create(name, prompt, overwrite=force)
    if skills.notice:
        click.echo(skills.notice, err=True)
    print_text(skill.path)


@skill_command.command("show")
@click.argument("name", required=False)
@language_option
def skill_show(name: str | None) -> None:
    """Print a skill's text. Without NAME, that of the one that coding agents use here.

    \b
    Example:
      dangbu skill show reviewer
    """
    skills = _skills()
    path = skills.find(name).path if name else skills.used()
    if not path:
        raise DangbuError(
            tr(
                "No skill is in use here. Choose one: dangbu skill use NAME",
                "쓰는 스킬이 없습니다: dangbu skill use 이름",
            )
        )
    print_text(read_persona(path, skills.project))


@skill_command.command("use")
@click.argument("name", required=False)
@click.option("--none", is_flag=True, help="Stop applying a skill.")
@language_option
def skill_use(name: str | None, none: bool) -> None:
    """Apply a skill to pi, Claude Code and Codex in this project.

    \b
    Example:
      dangbu skill use reviewer
    """
    if bool(name) == none:
        raise click.UsageError(tr("Give either a NAME or --none.", "이름이나 --none 중 하나를 주세요."))
    if skill := _skills().use(None if name == "None" else name):
        english = f"Coding agents in this project get {skill.name} from their next session."
        print_text(tr(english, f"이 프로젝트의 코딩 에이전트에 다음 세션부터 {skill.name} 스킬을 적용합니다."))
    else:
        click.echo(tr("Coding agents in this project get no skill.", "코딩 에이전트에 스킬을 적용하지 않습니다."))


def _skills() -> Skills:
    config = load_config()
    skills = Skills(checkout_of(os.getcwd()), config)
    print_warnings(config.warnings)
    return skills
