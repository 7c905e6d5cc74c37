"""A bash command line, read with tree-sitter into the commands that it runs."""

from __future__ import annotations

import re
from functools import cache
from importlib.machinery import PathFinder

from dangbu.calls.command import Command
from dangbu.calls.paths import resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_MOST_VALUES = 32  # Of one word, through loops and braces.
_OWN_SCOPE = ("subshell", "command_substitution", "process_substitution")
_CHAINS = ("list", "pipeline", "negated_command")
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_OPERATORS = {">": ">", ">|": ">", "&>": ">", ">>": ">>", "&>>": ">>", "<": "<"}


def parse_bash(script: str, folder: str = "") -> list[Command]:
    root = _parser().parse(script.encode(errors="replace")).root_node
    if root.has_error and "<<" in script:
        # The grammar loses what follows a heredoc's marker after a `;`, but reads it after `&&`.
        mended = re.sub(r"(<<-? ?['\"]?\w+['\"]?[^;\n]{0,200});", r"\1 &&", script)
        root = _parser().parse(mended.encode(errors="replace")).root_node
    reader = _Reader(folder)
    reader.read(root)
    return reader.commands


@cache
def _parser() -> Parser:
    from tree_sitter import Language, Parser

    return Parser(Language(_grammar()))


def _grammar() -> object:
    """Straight from the compiled module where it can be had: the package's own imports take longer than a hook may."""
    package = PathFinder.find_spec("tree_sitter_bash")
    binding = package and PathFinder.find_spec("tree_sitter_bash._binding", package.submodule_search_locations)
    if binding and binding.loader and (module := binding.loader.create_module(binding)):
        binding.loader.exec_module(module)
        return module.language()
    from tree_sitter_bash import language

    return language()


class _Reader:
    """Walks a script in the order in which it runs, following `cd` and plain variables."""

    def __init__(self, folder: str) -> None:
        self.commands: list[Command] = []
        self.folder = folder
        self.variables: dict[str, list[str]] = {}

    def read(self, node: Node) -> None:
        if node.type == "command":
            self._command(node)
        elif node.type == "redirected_statement":
            self._redirected(node)
        elif node.type in _CHAINS:
            self._chain(node)
        elif node.type in _OWN_SCOPE:
            folder = self.folder
            self._children(node)
            self.folder = folder
        elif node.type in ("variable_assignment", "for_statement"):
            self._bind(node)
        else:
            self._children(node)

    def _children(self, node: Node) -> None:
        for child in node.named_children:
            self.read(child)

    def _chain(self, node: Node) -> None:
        steps: list[Node] = []
        while node.type == "list" and node.named_children:  # Nested to the left, as deep as the chain is long.
            node, *later = node.named_children
            steps += reversed(later)
        if steps:
            for step in [node, *reversed(steps)]:
                self.read(step)
        else:
            self._pipe(node.named_children, None)

    def _pipe(self, stages: list[Node], upstream: Command | None) -> None:
        for stage in stages:
            start = len(self.commands)
            self.read(stage)
            if len(self.commands) > start:
                self.commands[-1].upstream = self.commands[-1].upstream or upstream
                upstream = self.commands[-1]

    def _bind(self, node: Node) -> None:
        name = node.child_by_field_name("name") or node.child_by_field_name("variable")
        if name:
            values = [value for word in node.children_by_field_name("value") for value in self._values(word)]
            self.variables[_text(name)] = values[:_MOST_VALUES] or [""]
        self._children(node)

    def _command(self, node: Node) -> None:
        words: list[str] = []
        environment = []
        for child in node.named_children:
            if child.type == "variable_assignment":
                environment.append(self._assignment(child))
                self._children(child)
            elif child.type not in _REDIRECTS:
                self.read(child)
                words += self._values(child) if child.type != "subshell" else []
        command = Command(words, self.folder)
        command.environment = environment
        self.commands.append(command)
        for child in node.named_children:
            if child.type in _REDIRECTS:
                self._redirect(child, command)
        if command.program in ("cd", "pushd"):
            self.folder = resolve(next(iter(command.operands), "~").replace("$HOME", "~"), self.folder)
            self.folder = "$OLDPWD" if command.arguments == ["-"] else self.folder
        elif command.program == "popd":
            self.folder = next((past.folder for past in reversed(self.commands) if past.program == "pushd"), "")

    def _assignment(self, node: Node) -> str:
        value = node.child_by_field_name("value")
        return f"{_text(node).partition('=')[0]}={self._values(value)[0] if value else ''}"

    def _redirected(self, node: Node) -> None:
        start = len(self.commands)
        if body := node.child_by_field_name("body"):
            self.read(body)
        if len(self.commands) == start:
            self.commands.append(Command([], self.folder))  # A bare `> file` empties it.
        command = self.commands[-1]
        for child in node.named_children:
            if child.type in _REDIRECTS:
                self._redirect(child, command)

    def _redirect(self, node: Node, command: Command) -> None:
        if node.type == "heredoc_redirect":
            self._heredoc(node, command)
            return
        self._children(node)
        words = [self._values(word)[0] for word in node.named_children if word.type != "file_descriptor"]
        operator = next((_OPERATORS[child.type] for child in node.children if child.type in _OPERATORS), None)
        if node.type == "herestring_redirect":
            command.stdin = " ".join(words)
        elif words:
            command.redirects += [(operator, words[0])] if operator else []
            command.arguments += words[1:]  # The grammar files the flag of `push >log --force` under the redirect.

    def _heredoc(self, node: Node, command: Command) -> None:
        """The rest of the heredoc's first line is parsed as part of it."""
        for index, child in enumerate(node.children):
            if child.type in _REDIRECTS:
                self._redirect(child, command)
            elif node.field_name_for_child(index) == "argument":
                command.arguments += self._values(child)
            elif child.type == "pipeline":
                self._pipe(child.named_children, command)
            elif child.is_named:
                command.stdin = _text(child) if child.type == "heredoc_body" else command.stdin
                self.read(child)

    def _values(self, node: Node) -> list[str]:
        """What a word stands for: one value, or several in a loop or with braces."""
        text = _text(node)
        if node.type == "raw_string":
            return [text[1:-1]]
        if node.type == "ansi_c_string":
            return [text[2:-1].replace("\\n", "\n").replace("\\'", "'")]
        if node.type == "word":
            return [re.sub(r"\\(.)", r"\1", text) if "\\" in text else text]
        if node.type in ("simple_expansion", "expansion"):
            return self.variables.get(text.strip("${} "), [text])
        if node.type == "string":
            return self._quoted(node)
        if node.type not in ("concatenation", "command_name"):
            return [text]
        values = _product([self._values(child) for child in node.children])
        return [word for value in values for word in _braces(value)][:_MOST_VALUES]

    def _quoted(self, node: Node) -> list[str]:
        source, parts, position = node.text or b"", [], 1
        for child in node.named_children:
            if child.type != "string_content":
                parts += [[_unescaped(source[position : child.start_byte - node.start_byte])], self._values(child)]
                position = child.end_byte - node.start_byte
        return _product([*parts, [_unescaped(source[position:-1])]])


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _unescaped(quoted: bytes) -> str:
    text = quoted.decode(errors="replace")
    return re.sub(r"\\([\\\"$`])", r"\1", text) if "\\" in text else text


def _product(parts: list[list[str]]) -> list[str]:
    count = max(map(len, parts), default=1)
    return ["".join(part[index % len(part)] for part in parts) for index in range(count)]


def _braces(word: str) -> list[str]:
    head, _, rest = word.partition("{")
    choices, closed, tail = rest.partition("}")
    if not closed or "," not in choices or " " in word or head.endswith("$"):
        return [word]
    return [head + choice + tail for choice in choices.split(",")[:_MOST_VALUES]]
