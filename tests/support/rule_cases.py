"""Rules with the calls that each must stop and pass, as kept in tests/guards/rules/*.txt.

A rule stands at the margin. Under it, `stop CALL`, `pass CALL`, or `advice` for a rule that must give no guard.
A call is a command line, `read PATH`, `write PATH :: TEXT`, `edit PATH :: [OLD =>] NEW` or `tool NAME`.
"""

from dangbu.calls.call import ToolCall


def read_cases(path):
    """[(rule, [(verdict, call as written)])]"""
    rules = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("  "):
            verdict, _, call = line.strip().partition(" ")
            rules[-1][1].append((verdict, call))
        else:
            rules.append((line, []))
    return rules


def call_of(written):
    tool, _, rest = written.partition(" ")
    path, _, text = rest.replace("\\n", "\n").partition(" :: ")
    old, _, new = text.rpartition(" => ")
    if tool == "tool":
        return ToolCall(rest, {})
    if tool in ("read", "write", "edit"):
        return ToolCall(tool.title(), {"file_path": path, "content": new, "old_string": old, "new_string": new})
    return ToolCall("Bash", {"command": written.replace("\\n", "\n") if "<<" in written else written})
