"""Who spoke: the words that a person typed, out of the text that a host files under the user's role.

Hooks import this module, so patterns are compiled only when a text could match.
"""

import json
import re

from dangbu.home.text import clean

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
    "Your tool call was malformed",
    "(Re-invocation of /",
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
_REQUEST_HEADING = "## My request"
_REPLY_TAG = "send_user_message_question_reply"
# A button hands the agent's own plan back to it, often in a new session. A person might type Claude Code's opening.
_PLAN_OPENINGS = ("PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below")
_PLAIN_PLAN_OPENING = "Implement the following plan:"
_PLAN_ENDING, _PLAN_FEEDBACK = "\nIf you need specific details from before", "\nUser feedback on this plan:"
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_SUMMARY_OPENING = "[Session Goal]\n- "


def typed_words(text: str) -> str:
    """What a person typed; empty if a machine wrote it all."""
    return read_prompt(text)[0]


def read_prompt(text: str) -> tuple[str, str]:
    """What a person typed, and the skill, template or command that they invoked with it."""
    text = split_summary(clean(text))[1].strip()
    if text.startswith("<command-") and "</command-" in text:
        return _command(_element(text, "command-name").lstrip("/"), _element(text, "command-args"))
    if replies := question_replies(text):
        return "\n".join(answer for _, answer in replies), ""
    skill = _skill_name(text)
    if "<" in text:
        from dangbu.transcripts.wrappers import without_wrappers

        text = without_wrappers(text)
    if _REQUEST_HEADING in text:
        text = _request_in(text)
    text = split_plan(text)[1]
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


def split_plan(text: str) -> tuple[str, str]:
    """A plan of the agent's that the user accepted, and what they typed with it."""
    if not (text.startswith(_PLAN_OPENINGS) or (text.startswith(_PLAIN_PLAN_OPENING) and _PLAN_ENDING in text)):
        return "", text
    plan = re.split(r":|\n", text, maxsplit=1)[-1].partition(_PLAN_FEEDBACK)[0]
    return plan.partition(_PLAN_ENDING)[0].strip(), plan_feedback(text)


def plan_feedback(text: str) -> str:
    return text.partition(_PLAN_FEEDBACK)[2].partition(_PLAN_ENDING)[0].strip()


def question_replies(text: str) -> list[tuple[str, str]]:
    """The questions and answers in Codex's reply to what its agent asked without waiting."""
    if not text.lstrip().startswith(f"<{_REPLY_TAG}>"):
        return []
    try:
        return [
            (str(each.get("question", "")), clean(each["answer"])) for each in json.loads(_element(text, _REPLY_TAG))
        ]
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return []


def _request_in(text: str) -> str:
    """Codex's editor and app put their context first, under headings that end in a colon. It may quote any heading."""
    _, heading, request = text.partition(f"{_REQUEST_HEADING} for Codex:")
    if text.startswith("#") and text.partition("\n")[0].rstrip().endswith(":"):
        return re.split(rf"(?m)^{_REQUEST_HEADING}(?: for \w+)?:", text)[-1].strip()
    return request.strip() if heading else text


def _command(name: str, arguments: str) -> tuple[str, str]:
    return ("", "") if name in _SETTING_COMMANDS else (arguments.strip(), name)


def _element(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def _skill_name(text: str) -> str:
    if text.startswith('<skill name="'):
        return text.split('"', 2)[1]
    return _element(text.partition("</name>")[0] + "</name>", "name") if text.startswith("<skill>") else ""


def _is_dropped_image(text: str) -> bool:
    """Nothing but the paths that a terminal types for images dragged into it."""
    if not text.rstrip("'\"").lower().endswith(_IMAGES) or "\n" in text:
        return False
    *paths, _ = re.split(rf"(?i)(?:{'|'.join(map(re.escape, _IMAGES))})['\"]*(?: +|$)", text)
    return all(re.match(r"['\"]?(?:[/~]|[A-Za-z]:\\)", path) for path in paths)


def _template_argument(text: str) -> str | None:
    """An expanded prompt template shows what was typed in a fence, under a heading that says so."""
    heading = r"^#{1,3} (?:user(?:'s)? (?:input|request)|arguments|사용자 입력):?\s{1,4}```\w*\n"
    match = re.search(heading, text[:2000], re.MULTILINE | re.IGNORECASE)
    return text[match.end() - 1 :].partition("\n```")[0].strip() if match else None
