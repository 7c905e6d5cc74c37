"""The manual stays true: its links lead somewhere, its commands exist, and the output that it shows is real."""

import re
import shlex
from pathlib import Path

import click
import pytest

from dangbu.cli.main import dangbu as group
from support.conversation import Conversation
from support.hooks import HostSession

CHECKOUT = Path(__file__).parents[1]
PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])
FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return FENCED.sub("", read(page))


def blocks(page, *languages):
    return [body for language, body in FENCED.findall(read(page)) if language in languages]


def links(page):
    """The file and the anchor of each link that stays in the checkout."""
    for target in re.findall(r'(?:\]\(|src=")([^)"]+)', prose(page)):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def assert_shown(shown, printed):
    """Whole lines may be left out, but none is changed or moved."""
    remaining = iter(printed.splitlines())
    for line in shown.splitlines():
        assert line in remaining, f"{line!r} is not in:\n{printed}"


def assert_console_is_real(page, dangbu):
    steps = re.findall(r"(?m)^\$ dangbu (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")))
    assert steps
    for line, shown in steps:
        done = dangbu.run(*shlex.split(line))
        printed = done.stdout + done.stderr
        for spelling in (shlex.quote(str(dangbu.project)), str(dangbu.project)):
            printed = printed.replace(spelling, "/tmp/shop")
        assert_shown(shown, printed)


@every_page
def test_every_link_and_anchor_resolves(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


@pytest.mark.parametrize("readme", ["README.md", "README.ko.md"])
def test_the_readme_leads_to_every_page(readme):
    assert set(CHECKOUT.glob("docs/*.md")) <= {target for target, _ in links(CHECKOUT / readme)}


@every_page
def test_every_command_and_option_that_is_shown_exists(page):
    inline = re.findall(r"`(dangbu [^`]+)`", prose(page))
    fenced = re.findall(r"(?m)(?:^|\| )(dangbu .*)", "".join(blocks(page, "sh")))
    for line in inline + fenced:
        command, known = group, {"--help", "--lang"}
        for word in shlex.split(line, comments=True)[1:]:
            if word.startswith("-"):
                assert word in known, line
            elif isinstance(command, click.Group) and word not in {"ko", "COMMAND"}:
                command = command.get_command(click.Context(command), word)
                assert command, line
                known |= {name for option in command.params for name in option.opts + option.secondary_opts}


@pytest.mark.parametrize(
    ("readme", "language", "rule", "said"),
    [
        ("README.md", "en", "Never force push.", "Put CloudFront in front of the bucket and cache images for a day."),
        ("README.ko.md", "ko", "강제 푸시는 하지 마세요.", "버킷 앞에 CloudFront를 두고 이미지는 하루 동안 캐시해줘"),
    ],
    ids=["en", "ko"],
)
@pytest.mark.posix  # The README shows the next steps for a POSIX shell.
def test_the_first_five_minutes_go_as_the_readme_shows(dangbu, readme, language, rule, said):
    dangbu.env |= {"DANGBU_LANG": language, "TZ": "UTC"}
    (dangbu.project / "AGENTS.md").write_text(f"# Rules\n\n- {rule}\n", encoding="utf-8")
    past = Conversation("claude-code", dangbu.project, "7c41e9b2-5d08-4f6a-9e13-2ab8c0d4f571").user(said)
    past.edit("infra/cdn.tf").run("git push -f origin cdn").run("pnpm test").agent("Done.")
    past.save_as_the_host_does(dangbu.home)

    assert_console_is_real(CHECKOUT / readme, dangbu)

    stop = HostSession(dangbu).shell("git push -f").specific
    assert stop["permissionDecision"] == "deny"
    assert_shown(blocks(CHECKOUT / readme, "text")[0], stop["permissionDecisionReason"])


def test_a_rule_is_added_and_tried_as_the_guide_shows(dangbu):
    assert_console_is_real(CHECKOUT / "docs/enforce-rules.md", dangbu)
