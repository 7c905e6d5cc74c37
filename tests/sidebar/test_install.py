import json
import re
import sys
import zipfile
from pathlib import PurePosixPath
from xml.etree import ElementTree

import pytest

from dangbu import __version__
from dangbu.sidebar.server import labels


@pytest.fixture
def editors(tmp_path, dangbu):
    """A folder that is the whole PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    dangbu.env["PATH"] = str(folder)
    return folder


@pytest.fixture
def vsix(dangbu, editors):
    with zipfile.ZipFile(dangbu("install", "vscode").split("VSIX")[1].split("\n")[1].strip()) as archive:
        yield {name: archive.read(name).decode() for name in archive.namelist()}


def add_editor(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


def test_without_an_editor_the_path_of_a_valid_vsix_is_printed(vsix):
    package = json.loads(vsix["extension/package.json"])
    identity = ElementTree.fromstring(vsix["extension.vsixmanifest"]).find(".//{*}Identity").attrib
    assert (identity["Id"], identity["Publisher"], identity["Version"]) == ("dangbu", "dangbu", __version__)
    assert (package["version"], package["dangbu"]["python"]) == (__version__, sys.executable)
    assert "dependencies" not in package
    types = {default.get("Extension") for default in ElementTree.fromstring(vsix.pop("[Content_Types].xml"))}
    assert {PurePosixPath(name).suffix for name in vsix} <= types


def test_a_workspace_cannot_name_the_program_and_the_pages_load_nothing_from_outside(vsix):
    settings = json.loads(vsix["extension/package.json"])["contributes"]["configuration"]["properties"]
    assert settings["dangbu.path"]["scope"] == "machine"
    for page in (vsix["extension/media/chat.html"], vsix["extension/media/memory.html"]):
        policy = re.search(r'content="(default-src[^"]*)"', page)[1]
        sources = {source for directive in policy.split(";") for source in directive.split()[1:]}
        assert sources == {"'none'", "{{cspSource}}"}


def test_every_word_of_the_views_exists_in_both_languages(vsix):
    pages = "".join(text for name, text in vsix.items() if "/media/" in name)
    used = re.findall(r'(?:data-(?:text|title|name|placeholder)="|labels\.)(\w+)', pages)
    assert len(used) > 20
    assert set(used) <= set(labels())
    english, korean = (json.loads(vsix[f"extension/package.nls{suffix}.json"]) for suffix in ("", ".ko"))
    assert set(english) == set(korean) == set(re.findall(r'"%(\w+)%"', vsix["extension/package.json"]))


@pytest.mark.posix
def test_it_is_installed_in_each_editor_though_one_fails_and_uninstalled_again(dangbu, editors, home):
    add_editor(editors, "code", "echo 'no space left' >&2; exit 1")
    add_editor(editors, "cursor", 'echo "$@" >> "$HOME/calls"; echo dangbu.dangbu')
    assert "--install-extension" in dangbu("install", "vscode", "--dry-run")
    assert not (dangbu.state / "dangbu.vsix").exists()
    said = dangbu("install", "vscode")
    assert "Installed the sidebar in cursor" in said
    assert "no space left" in said
    assert "Removed the sidebar from cursor" in dangbu("uninstall", "vscode")
    calls = (home / "calls").read_text()
    assert f"--install-extension {dangbu.state / 'dangbu.vsix'} --force\n" in calls
    assert "--uninstall-extension dangbu.dangbu\n" in calls
    assert not (dangbu.state / "dangbu.vsix").exists()
