"""The elements that hosts, and the apps around them, put beside a person's words.

Hooks import this module, so patterns are compiled only when a text could match.
"""

import re

# These are a program's wherever they open a line. People paste HTML and XML too, so any other is told by its shape.
_HOST_TAG = (
    r"(?:local-command|bash|ide|command|hook|codex|subagent|teammate|user_shell|system)[-_][\w-]{1,30}"
    r"|[\w-]{1,30}[-_](?:reminder|notification|instructions?|context|hook|aborted|plugins|usage)"
    r"|skill|image|user_action|user-memory-input|heartbeat|automation|scheduled-task|collaboration_mode"
)
_OPENING = rf"(?:^|(?<=>))[ \t]*<(?:({_HOST_TAG})|([a-z][a-z\d]{{0,30}}[-_][\w-]{{1,60}}|channel))( [^<>]{{0,1000}})?>"
# An app may wrap the typed words themselves.
_TYPED_TAGS = frozenset(
    f"user{gap}{noun}" for gap in "-_" for noun in ("query", "request", "message", "prompt", "input")
)
_REPORTS = ("event", "message", "notice", "result", "update", "metadata", "channel")
# What people call the parts of their own prompts.
_OWN_PARTS = frozenset(
    "my pasted task goal spec requirements criteria constraints format example examples code file document "
    "error log logs trace output bug issue".split()
)
_MARKUP = (
    r"\s(?:class|className|style|slot|xmlns\S{0,20}|[:@#][\w.-]{1,40}|v-[\w:.-]{1,40})=|\{\{"
    r"|<(?:div|span|p|a|b|i|ul|li|img|br|h\d|input|button|label|form|table|slot|template|svg|[A-Z]\w{0,40})[\s/>]"
)
_SENTENCE = r"(?:\s\S{1,80}){3}[.!?](?:[\s<]|$)"
# After a notification, the host says in one line where the output is.
_POINTER = r"\n?[A-Z][ -~]{0,200}?(?:: \S{0,300}[./\\]\S{1,300}|\.output\b[ -~]{0,100})(?=\n|$)"
_MOST_FOREIGN = 50  # A text with more elements of its own is markup.


def without_wrappers(text: str) -> str:
    """Programs open their elements at the start of a line, or straight after another."""
    opening = re.compile(_OPENING, re.MULTILINE)
    kept: list[str] = []
    position = searched = foreign = 0
    while match := opening.search(text, searched):
        searched = match.end()
        if not match[1] and (foreign := foreign + 1) > _MOST_FOREIGN:
            continue
        name = match[1] or match[2]
        end = text.find(f"</{name}>", searched)
        after = end + len(f"</{name}>")
        if match[1] and end < 0:
            # Unclosed: the host's text was cut short, unless someone is naming the tag in a sentence.
            if match.start() > 0 or re.match(r" \S|[^\0-\x7f]", text[searched : searched + 2]):
                break
            return ""
        before = text[position : match.start()]
        if not match[1] and (end < 0 or not _stands_apart(before, text[after : after + 1])):
            continue
        if name in _TYPED_TAGS:
            kept += [before, text[searched:end]]
        elif match[1] or _is_from_a_program(name, text[match.start() : end]):
            kept.append(before)
        else:
            continue
        pointer = name.endswith("notification") and re.compile(_POINTER).match(text, after)
        position = searched = pointer.end() if pointer else after
    return "".join([*kept, text[position:]]).strip().removeprefix("</image>").strip()


def _stands_apart(before: str, following: str) -> bool:
    """A paragraph of its own, that no words of the user lead into."""
    lead = before.rstrip()
    is_paragraph = not lead or (before.endswith("\n\n") and not lead.endswith(":") and lead.count("```") % 2 == 0)
    return is_paragraph and following in "\r\n<"


def _is_from_a_program(name: str, element: str) -> bool:
    """It reports something or speaks in sentences, where pasted markup holds more markup or a label."""
    words = name.replace("_", "-").split("-")
    if re.search(_MARKUP, element):
        return False
    is_own = words[0] in _OWN_PARTS or words[-1] in _OWN_PARTS
    if words[-1] in _REPORTS:
        return not (is_own and words[-1] == "message")
    return not is_own and bool(re.search(_SENTENCE, element))
