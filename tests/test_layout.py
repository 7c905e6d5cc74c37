"""What holds the design together, beside the direction of imports, which import-linter checks."""

import ast
import re
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

import dangbu
from dangbu.home import hosts
from dangbu.home.hosts import HOSTS, Host
from dangbu.hosts import part_of
from dangbu.hosts.bench import driver_of
from dangbu.hosts.installer import installer_of
from dangbu.models.programs import PROGRAMS

PACKAGE = Path(dangbu.__file__).parent
SOURCES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
ROWS = {name for name, value in vars(hosts).items() if isinstance(value, Host)}
TABLES = re.findall(r"CREATE TABLE (\w+)", (PACKAGE / "store" / "schema.py").read_text(encoding="utf-8"))


def operands_of(node):
    if isinstance(node, ast.MatchValue):
        return [node.value]
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    return [item for side in sides for item in getattr(side, "elts", [side])]


def is_a_row(node):
    return not isinstance(node, ast.Call) and ast.unparse(node).removeprefix("hosts.").partition(".")[0] in ROWS


def host_names_in(tree, allowed=()):
    """The lines that spell a host's name, or that compare something with a host's row."""
    spelled = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node.value in HOSTS]
    compared = [node for node in ast.walk(tree) if any(map(is_a_row, operands_of(node)))]
    return [node.lineno for node in spelled if node.value not in allowed] + [node.lineno for node in compared]


def sql_in(tree):
    table = re.compile(rf"\b(?:FROM|INTO|UPDATE|JOIN) (?:{'|'.join(TABLES)})\b|^WHERE ")
    return [
        node.lineno
        for node in ast.walk(tree)
        if (isinstance(node, ast.Constant) and table.search(str(node.value)))
        or (isinstance(node, ast.Call) and re.search(r"(?:store|scratch)\.execute", ast.unparse(node.func)))
    ]


@pytest.mark.parametrize(
    "code", ['host == "codex"', 'caps = {"claude-code": 1}', "event.host is PI", "name in (CODEX.name, other)"]
)
def test_a_comparison_of_hosts_is_noticed(code):
    assert host_names_in(ast.parse(code))


def test_only_a_hosts_own_modules_know_it_by_name():
    found = {}
    for path, tree in SOURCES.items():
        own = [name for name, host in HOSTS.items() if re.match(rf"(hosts|transcripts)/{host.module}\b", path)]
        if path != "home/hosts.py" and (lines := host_names_in(tree, own)):
            found[path] = lines
    assert found == {}


@pytest.mark.parametrize("host", HOSTS.values(), ids=HOSTS)
def test_a_host_is_a_whole_row_a_reader_and_a_folder(host):
    assert [name for name in Host.__annotations__ if not hasattr(host, name)] == []
    assert vars(host).keys() <= Host.__annotations__.keys() | vars(Host).keys()
    assert import_module(f"dangbu.transcripts.{host.module}").READER.host is host
    assert installer_of(host).host is host
    assert driver_of(host).host is host
    assert host.program in PROGRAMS
    hook = part_of(host, "hook")
    assert hook.answer({}) in ("", "{}")
    assert hasattr(hook, "mcp_session") == host.uses_mcp
    assert hasattr(hook, "subagent_models") == host.has_subagents


def test_all_sql_of_the_store_is_in_the_store():
    found = {path: lines for path, tree in SOURCES.items() if (lines := sql_in(tree))}
    assert "store/records.py" in found
    assert {path: lines for path, lines in found.items() if not path.startswith("store/")} == {}


def test_no_two_classes_have_one_name():
    files = defaultdict(list)
    for path, tree in SOURCES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                files[node.name].append(path)
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
