"""A bash command line, read with tree-sitter into the commands that it runs."""

import re

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from dangbu.calls.command import MOST_COMMANDS, Command, Variables, braces, folder_after

_PARSER = Parser(Language(tree_sitter_bash.language()))
_CHUNK = 512
_MOST_CHUNKS = 8000  # About twenty passes over the longest command line.
_MOST_TURNS = 100  # Of all loops together. After that, a loop is read for its first value only.
_OWN_SCOPE = ("subshell", "command_substitution", "process_substitution")
_CHAINS = ("list", "pipeline", "negated_command")
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_VARIABLES = ("simple_expansion", "expansion")
_OPERATORS = {">": ">", ">|": ">", "&>": ">", ">&": ">", ">>": ">>", "&>>": ">>", "<": "<", "<>": "<>"}


def parse_bash(script: str, folder: str = "") -> list[Command]:
    root = _syntax_of(script)
    if root and root.has_error and "<<" in script:
        # The grammar loses what follows a heredoc's marker after a `;`, but reads it after `&&`.
        root = _syntax_of(re.sub(r"(<<-? ?['\"]?\w++['\"]?[^;\n]{0,200});", r"\1 &&", script))
    walker = _BashWalker(folder)
    if root:
        walker.read(root)
    return walker.commands


def _syntax_of(script: str) -> Node | None:
    """None for a script that the grammar keeps going back over, as it does with a very long line of a heredoc."""
    source, chunks_left = script.encode(errors="replace"), _MOST_CHUNKS

    def chunk_at(offset: int, _point: object) -> bytes:
        nonlocal chunks_left
        chunks_left -= 1
        return source[offset : offset + _CHUNK] if chunks_left > 0 else b""

    if len(source) > 10 * _CHUNK:
        _PARSER.parse(chunk_at)  # A rehearsal, which can be cut short.
    return _PARSER.parse(source).root_node if chunks_left > 0 else None


class _BashWalker:
    """Walks a script in the order in which it runs, following `cd`, plain variables and `for` loops."""

    def __init__(self, folder: str) -> None:
        self.commands: list[Command] = []
        self.folder = folder
        self.variables = Variables()
        self.turns = 0

    def read(self, node: Node) -> None:
        if len(self.commands) >= MOST_COMMANDS:
            return
        if node.type == "command":
            self._command(node)
        elif node.type == "redirected_statement":
            self._redirected(node)
        elif node.type in _CHAINS:
            self._chain(node)
        elif node.type in _OWN_SCOPE:
            outer = self.folder, self.variables.exported
            self._children(node)
            self.folder, self.variables.exported = outer
        elif node.type in ("declaration_command", "unset_command"):
            self._declaration(node)
        elif node.type == "file_redirect":  # `$(< file)`
            self.commands.append(Command([], self.folder))
            self._redirect(node, self.commands[-1])
        elif node.type == "variable_assignment":
            name, _, value = self._assignment(node).partition("=")
            self.variables.assign(name, [value])
        elif node.type == "for_statement":
            self._loop(node)
        else:
            self._children(node)

    def _children(self, node: Node) -> None:
        for child in node.named_children:
            self.read(child)

    def _chain(self, node: Node, upstream: Command | None = None) -> None:
        steps: list[Node] = []
        while node.type == "list" and node.named_children:  # Nested to the left, as deep as the chain is long.
            node, *later = node.named_children
            steps += reversed(later)
        self._pipe([node] if steps else node.named_children, upstream)
        for step in reversed(steps):
            self.read(step)

    def _pipe(self, stages: list[Node], upstream: Command | None) -> None:
        for stage in stages:
            start = len(self.commands)
            if stage.type in _CHAINS:  # The grammar may read `a | b | c && d` as `a | (b | c && d)`.
                self._chain(stage, upstream)
            else:
                self.read(stage)
                for last in self.commands[start:][-1:]:
                    last.upstream = last.upstream or upstream
            upstream = self.commands[-1] if len(self.commands) > start else upstream

    def _loop(self, node: Node) -> None:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if not (variable and body):
            return
        listed = node.children_by_field_name("value")
        for word in listed:
            self.read(word)
        for turn, value in enumerate([value for word in listed for value in self._words(word)] or ["$@"]):
            self.turns += 1
            if turn and (self.turns > _MOST_TURNS or len(self.commands) > MOST_COMMANDS // 2):
                break
            self.variables.assign(_text(variable), [value])
            self.read(body)

    def _command(self, node: Node) -> None:
        words: list[str] = []
        environment = [*self.variables.exported]
        for child in node.named_children:
            if child.type == "variable_assignment":
                environment.append(self._assignment(child))
            elif child.type not in _REDIRECTS:
                self.read(child)
                words += self._words(child) if child.type != "subshell" else []
        command = Command(words, self.folder)
        command.environment = environment
        self.commands.append(command)
        folder = folder_after(self.commands)  # A redirect may add commands of its own.
        for child in node.named_children:
            if child.type in _REDIRECTS:
                self._redirect(child, command)
        self.folder = folder

    def _declaration(self, node: Node) -> None:
        keyword = node.children[0].type
        for child in node.named_children:
            if keyword == "export" and child.type == "variable_assignment":
                name, _, value = self._assignment(child).partition("=")
                self.variables.assign(name, [value])
                self.variables.export(name, value)
            elif keyword == "unset":
                self.variables.export(_text(child), None)
            else:
                self.read(child)

    def _assignment(self, node: Node) -> str:
        self._children(node)
        value = node.child_by_field_name("value")
        return f"{_text(node).partition('=')[0]}={self._value(value) if value else ''}"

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
        words = [self._value(word) for word in node.named_children if word.type not in ("file_descriptor", "ERROR")]
        # The grammar takes one half of `<>` for an error.
        sign = "".join(_text(child) for child in node.children if child.is_error or not child.is_named)
        is_descriptor = sign == ">&" and "".join(words[:1]).rstrip("-").isdigit()
        operator = None if is_descriptor else _OPERATORS.get(sign)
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
                command.arguments += self._words(child)
            elif child.type == "pipeline":
                self._pipe(child.named_children, command)
            elif child.is_named:
                command.stdin = _text(child) if child.type == "heredoc_body" else command.stdin
                self.read(child)

    def _words(self, node: Node) -> list[str]:
        """Braces, and a variable that is not quoted, make several words of one."""
        if node.type == "command_name" and node.children:
            return self._words(node.children[0])
        value = self._value(node)
        if node.type in _VARIABLES and "$" not in value:
            return value.split()
        return braces(value) if node.type == "concatenation" else [value]

    def _value(self, node: Node) -> str:
        text = _text(node)
        if node.type == "raw_string":
            return text[1:-1]
        if node.type == "ansi_c_string":
            return text[2:-1].replace("\\n", "\n").replace("\\'", "'")
        if node.type == "word":
            return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text
        if node.type in _VARIABLES:
            return self.variables.expand(text.strip("${} "), text)[0]
        if node.type == "string":
            return self._quoted(node)
        return "".join(map(self._value, node.children)) if node.type == "concatenation" else text

    def _quoted(self, node: Node) -> str:
        source, parts, position = node.text or b"", [], 1
        for child in node.named_children:
            if child.type != "string_content":
                parts += [_unescaped(source[position : child.start_byte - node.start_byte]), self._value(child)]
                position = child.end_byte - node.start_byte
        return "".join([*parts, _unescaped(source[position:-1])])


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _unescaped(quoted: bytes) -> str:
    text = quoted.decode(errors="replace")
    return re.sub(r"\\([\\\"$`])", r"\1", text) if "\\" in text else text
