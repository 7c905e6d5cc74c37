"""What sub-agents do and report, read from the files that real Claude Code and Codex write."""

import pytest

from dangbu.transcripts.finder import find_sessions, session_folder
from dangbu.transcripts.reader import read_session
from dangbu.transcripts.reports import report_in
from support.model import Call, Say, Shell, Write

pytestmark = pytest.mark.host

CLAUDE = [Call("Agent", {"description": "Look", "prompt": "CHILD-TASK", "run_in_background": False})]
CLAUDE_LATER = [Call("Agent", {"description": "Look", "prompt": "CHILD-TASK"}), Shell("sleep 2")]
CODEX = [
    Call(
        "spawn_agent", {"task_name": "look", "message": "CHILD-TASK", "fork_turns": "none"}, namespace="collaboration"
    ),
    Call("wait_agent", namespace="collaboration"),
]


@pytest.mark.parametrize(("name", "steps"), [("claude", CLAUDE), ("claude", CLAUDE_LATER), ("codex", CODEX)])
def test_a_sub_agents_file_counts_as_changed_and_its_report_is_plain(request, dangbu, model, name, steps):
    model.script(*steps, when="PARENT-TASK")
    model.script(Write("probe.py", "x = 1\n"), Say("The probe is in place."), when="CHILD-TASK")
    request.getfixturevalue(name).prompt("PARENT-TASK")
    (path,) = filter(session_folder, find_sessions())
    reports = [report for entry in read_session(path).branch if (report := report_in(entry))]

    assert "probe.py" in dangbu("recall", path, "--touched")
    assert [report.splitlines()[-1] for report in reports] == ["The probe is in place."]
