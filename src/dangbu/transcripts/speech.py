"""Who spoke: the words that a person typed, out of the text that a host files under the user's role.

Hooks import this module, so patterns are compiled only when a text could match.
"""

import re

from dangbu.home.text import clean

# The tags in which hosts wrap their own text. People paste HTML and XML too, so not every tag will do.
_HOST_TAG = (
    r"(?:local-command|bash|ide|command|hook|codex|subagent|teammate|user_shell)[-_][\w-]{1,30}"
    r"|[\w-]{1,30}[-_](?:reminder|notification|instructions|context|hook|aborted|plugins|usage)"
    r"|skill|image|user_action|user-memory-input|heartbeat|automation|scheduled-task|collaboration_mode"
)
_HOST_OPENINGS = (
    "[Request interrupted by user",
    "This session is being continued from",
    "Another language model started to solve",
    "Another Claude session sent a message",
    "The following is the Codex agent history",
    "Caveat: The messages below were generated",
    "Base directory for this skill",
    "Operation stopped by hook",
    "Stop hook feedback",
    "Unknown slash command",
    "Unknown skill:",
    "# AGENTS.md instructions",
    "Generate a file named AGENTS.md",
    "## Code review guidelines",
    "Warning: apply_patch was requested",
    "Warning: The maximum number of unified exec",
    "[Image: ",
    "[dangbu",
    "<dangbu",
)
_HOST_MESSAGES = ("Tool loaded.", "Implement the plan.", "Continue from where you left off.", "Warmup")
# Their arguments set up the host; those of any other command are the user's words to the agent.
_SETTING_COMMANDS = frozenset(
    "add-dir agents approvals clear color config context cost dangbu dangbu-recall effort exit export fast help hooks "
    "ide login logout mcp memory model name new output-style permissions plugin plugins reload reload-plugins rename "
    "resume rewind session settings status statusline theme usage".split()
)
_WORDY_COMMANDS = ("add-dir", "dangbu", "export", "mcp", "name", "plugin", "rename")
_IDE_REQUEST = "## My request for Codex:"
_SUMMARY_OPENING = "[Session Goal]\n- "


def typed_words(text: str) -> str:
    """What a person typed; empty if a machine wrote it all."""
    return read_prompt(text)[0]


def read_prompt(text: str) -> tuple[str, str]:
    """What a person typed, and the skill, template or command that they invoked with it."""
    text = split_summary(clean(text))[1].strip()
    if text.startswith("<command-") and "</command-" in text:
        return _command(_element(text, "command-name").lstrip("/"), _element(text, "command-args"))
    skill = _skill_name(text)
    if "<" in text:
        text = _without_host_elements(text)
    if _IDE_REQUEST in text:
        text = text.partition(_IDE_REQUEST)[2].strip()
    if text.startswith(_HOST_OPENINGS) or text in _HOST_MESSAGES or _is_dropped_image(text):
        return "", skill
    if text.startswith("/") and (command := re.fullmatch(r"/([\w:-]*|\w+:[\w.:-]+)(\s.*)?", text, re.DOTALL)):
        # Most settings take a word or two. With a sentence after it, `/login` is a route.
        is_route = (
            command[1] in _SETTING_COMMANDS and len(text.split()) > 3 and not command[1].startswith(_WORDY_COMMANDS)
        )
        return (text, skill) if is_route else _command(command[1], command[2] or "")
    if text.startswith(("#", "---")) and (argument := _template_argument(text)) is not None:
        return argument, "template"
    return text, skill


def split_summary(text: str) -> tuple[str, str]:
    """A summary of ours that was handed over as a prompt, and the text around it. It ends by naming recall."""
    start = text.find(_SUMMARY_OPENING)
    note = start >= 0 and re.compile(r"\n---\n[^\n\[]{1,20}`dangbu[ _]recall.*").search(text, start)
    return (text[start : note.start()], text[:start] + text[note.end() :]) if note else ("", text)


def _command(name: str, arguments: str) -> tuple[str, str]:
    return ("", "") if name in _SETTING_COMMANDS else (arguments.strip(), name)


def _element(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def _skill_name(text: str) -> str:
    if text.startswith('<skill name="'):
        return text.split('"', 2)[1]
    return _element(text.partition("</name>")[0] + "</name>", "name") if text.startswith("<skill>") else ""


def _without_host_elements(text: str) -> str:
    """Hosts open their elements at the start of a line, or straight after another."""
    opening = re.compile(rf"(?:^|(?<=>))[ \t]*<({_HOST_TAG})(?: [^<>\n]{{0,1000}})?>", re.MULTILINE)
    kept: list[str] = []
    position = 0
    while match := opening.search(text, position):
        closing = f"</{match[1]}>"
        end = text.find(closing, match.end())
        if end < 0:
            # Unclosed: the host's text was cut short, unless someone is naming the tag in a sentence.
            is_named = match.start() > 0 or re.match(r" \S|[^\0-\x7f]", text[match.end() : match.end() + 2])
            return "".join([*kept, text[position:]]).strip() if is_named else ""
        kept.append(text[position : match.start()])
        position = end + len(closing)
    return "".join([*kept, text[position:]]).strip().removeprefix("</image>").strip()


def _is_dropped_image(text: str) -> bool:
    path = text.strip("'\"")
    return path.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp")) and path[:1] in "/~" and "\n" not in path


def _template_argument(text: str) -> str | None:
    """An expanded prompt template shows what was typed in a fence, under a heading that says so."""
    heading = r"^#{1,3} (?:user(?:'s)? (?:input|request)|arguments|사용자 입력):?\s{1,4}```\w*\n"
    match = re.search(heading, text[:2000], re.MULTILINE | re.IGNORECASE)
    return text[match.end() - 1 :].partition("\n```")[0].strip() if match else None
