"""What dangbu knows of each host, as plain data. Other modules ask a host's row, and never compare its name.

The rest of a host is its reader, `transcripts/NAME.py`, and its folder, `hosts/NAME/`.
"""

import os
from types import SimpleNamespace

from dangbu.home.errors import DangbuError
from dangbu.home.locale import tr


class Host(SimpleNamespace):
    """One row. It is no dataclass, as hooks cannot afford that import."""

    name: str  # On the command line and in the store.
    title: str
    program: str
    resumes_with: str  # The command that takes a session's id.
    oldest_version: str  # That takes all that dangbu needs.
    updates_with: str

    # Its files.
    folder_variable: str  # Moves the folder of its settings and sessions.
    default_folder: str
    transcripts: tuple[str, ...]  # Globs in that folder.
    transcripts_variable = ""  # Names one more folder of transcripts.
    project_folder: str  # Its own folder in a project, where it keeps skills.
    settings: tuple[str, ...] = ()  # In its folder, and in a project's.

    # The instruction files that it sends.
    own_instructions: tuple[str, ...]  # The user's, in its folder: the first that exists.
    project_instructions: tuple[str, ...]  # A project's, likewise.
    preferred_instructions: tuple[str, ...] = ()  # With one of these in the folder or above, it sends no other.
    longest_instructions = 150_000  # In bytes. So much of a file is known to arrive.
    follows_imports = False  # A line `@AGENTS.md` brings that file in.
    instruction_settings: tuple[str, ...] = ()  # Settings and variables that can keep it from sending them.

    route_variables: tuple[str, ...] = ()  # Beside `folder_variable`, those that say where it sends what is typed.

    # What a hook can put before its model.
    longest_context = 0  # It cuts a longer block. With 0 it takes any size.
    counts_utf16 = False  # That limit is in UTF-16 units, and not in bytes.
    pins_system_prompt = False  # The pin is a section of the system prompt, which must be set again for every run.

    # The agent's tools, `recall` and `remember`.
    uses_mcp = True
    tool_prefix = "mcp__dangbu__"

    # Its compaction.
    restores_with_pin = True  # What its own summary loses comes back in the pin, and not in a message of its own.
    keeps_prompts = False  # Its summary leaves the user's messages in the context.
    restarts_subagents = True  # It fires a start after a sub-agent's compaction.

    # Its hooks.
    hook_takes_args = False  # A hook can be a program and its arguments, with no shell in between.
    tells_unattended = True  # Its hooks say when no person attends a run. Otherwise only its transcript does.

    # Its sub-agents.
    has_subagents = True
    takes_effort = False  # A spawn names a reasoning effort beside its model.

    @property
    def module(self) -> str:
        """The NAME of its reader and of its folder."""
        return self.name.replace("-", "_")

    def path(self, *names: str) -> str:
        """A path in the folder of its settings and sessions."""
        return os.path.join(os.path.expanduser(os.environ.get(self.folder_variable) or self.default_folder), *names)


_PI_INSTRUCTIONS = ("AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD")
PI = Host(
    name="pi",
    title="pi",
    program="pi",
    resumes_with="pi --session",
    oldest_version="0.87.0",  # The pin takes 0.86.0, and the end of a turn this one.
    updates_with="pi update",
    folder_variable="PI_CODING_AGENT_DIR",
    default_folder=os.path.join("~", ".pi", "agent"),
    transcripts=("sessions/*/*.jsonl",),
    transcripts_variable="PI_CODING_AGENT_SESSION_DIR",
    project_folder=".pi",
    own_instructions=_PI_INSTRUCTIONS,
    project_instructions=_PI_INSTRUCTIONS,
    pins_system_prompt=True,
    uses_mcp=False,
    tool_prefix="dangbu_",  # pi does not start if two extensions give a tool the same name.
    restores_with_pin=False,
    has_subagents=False,
)
CLAUDE_CODE = Host(
    name="claude-code",
    title="Claude Code",
    program="claude",
    resumes_with="claude --resume",
    oldest_version="2.1.139",  # For a hook's `args`, the newest setting that `install` writes.
    updates_with="claude update",
    folder_variable="CLAUDE_CONFIG_DIR",
    route_variables=(
        "ANTHROPIC_BASE_URL",
        "CLAUDE_CODE_USE_BEDROCK",
        "CLAUDE_CODE_USE_VERTEX",
        "CLAUDE_CODE_USE_FOUNDRY",
    ),
    default_folder=os.path.join("~", ".claude"),
    transcripts=("projects/*/*.jsonl",),
    project_folder=".claude",
    settings=("settings.json", "settings.local.json"),
    own_instructions=("CLAUDE.md",),
    project_instructions=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
    preferred_instructions=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    follows_imports=True,
    instruction_settings=("claudeMdExcludes", "instructionFiles", "CLAUDE_CODE_DISABLE_CLAUDE_MDS"),
    longest_context=10_000,
    counts_utf16=True,
    hook_takes_args=True,
)
CODEX = Host(
    name="codex",
    title="Codex",
    program="codex",
    resumes_with="codex resume",
    oldest_version="0.145.0",  # For SessionEnd.
    updates_with="codex update",
    folder_variable="CODEX_HOME",
    route_variables=("OPENAI_BASE_URL",),
    default_folder=os.path.join("~", ".codex"),
    transcripts=("sessions/**/rollout-*.jsonl*", "archived_sessions/rollout-*.jsonl*"),
    project_folder=".codex",
    settings=("config.toml",),
    own_instructions=("AGENTS.override.md", "AGENTS.md"),
    project_instructions=("AGENTS.override.md", "AGENTS.md"),
    longest_instructions=32_768,
    instruction_settings=("project_doc_max_bytes", "project_root_markers", "untrusted"),
    longest_context=10_000,
    keeps_prompts=True,
    restarts_subagents=False,
    tells_unattended=False,
    takes_effort=True,
)

HOSTS = {host.name: host for host in (PI, CLAUDE_CODE, CODEX)}
DEFAULT_HOST = CLAUDE_CODE  # For a command that is not told which.


def host_named(name: str) -> Host:
    if name not in HOSTS:
        known = ", ".join(HOSTS)
        raise DangbuError(tr(f"'{name}' is no host ({known}).", f"'{name}' 호스트는 없습니다({known})."))
    return HOSTS[name]


def host_title(name: str) -> str:
    """For a name in the store, which may be the chat's, or a host's that only a later release knows."""
    return HOSTS[name].title if name in HOSTS else name


def host_titles(conjunction: str = "or") -> str:
    """All of them, for a message. Korean lists them with commas alone."""
    *others, last = (host.title for host in HOSTS.values())
    return ", ".join(others) + tr(f" {conjunction} ", ", ") + last
