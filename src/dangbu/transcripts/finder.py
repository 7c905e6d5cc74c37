"""Where each host keeps its sessions."""

import glob
import os
from contextlib import suppress
from functools import cache
from itertools import islice

from dangbu.home.errors import DangbuError
from dangbu.home.hosts import HOSTS
from dangbu.home.locale import tr
from dangbu.home.project import project_of
from dangbu.transcripts.records import read_records

_RECORDS_TO_FIND_FOLDER = 50


def find_sessions(host: str | None = None, project: str | None = None) -> list[str]:
    """Transcripts, newest first, without those of Claude Code's sub-agents."""
    paths = {path for each in ([host] if host else HOSTS) for path in _transcripts(each)}
    if project is not None:
        project_at = cache(project_of)
        paths = {path for path in paths if (folder := session_folder(path)) and project_at(folder) == project}
    return sorted(paths, key=lambda path: (_modified(path), path), reverse=True)


def find_session(session_id: str) -> str | None:
    """Every host ends a transcript's name with the session's id."""
    return (
        next((path for path in find_sessions() if path.endswith(f"{session_id}.jsonl")), None) if session_id else None
    )


def resolve_session(name: str, folder: str) -> str:
    """A path, a session's id, or `latest` for the newest session of the folder's project."""
    if name != "latest":
        return name if os.path.exists(name) or len(name) < 8 else find_session(name) or name
    project = project_of(folder)
    for path in find_sessions():
        if (started_in := session_folder(path)) and project_of(started_in) == project:
            return path
    raise DangbuError(
        tr(
            f"no host has a session of {project}. Run this in the project's folder, or name a transcript file.",
            f"{project} 프로젝트의 세션이 없습니다. 프로젝트 폴더에서 실행하거나 대화 기록 파일을 지정하세요.",
        )
    )


def session_folder(path: str) -> str:
    """The folder that a session started in, from its first records; empty for a Codex sub-agent's."""
    with suppress(OSError):
        for _, record in islice(read_records(path, []), _RECORDS_TO_FIND_FOLDER):
            payload = record.get("payload")
            fields = payload if isinstance(payload, dict) else record
            if isinstance(folder := fields.get("cwd"), str):
                return "" if fields.get("thread_source") == "subagent" else folder
    return ""


def codex_rollout(thread_id: str, near: str) -> str | None:
    beside = glob.glob(os.path.join(glob.escape(os.path.dirname(near)), "*.jsonl"))
    return next((path for path in beside + _transcripts("codex") if path.endswith(f"-{thread_id}.jsonl")), None)


def _transcripts(host: str) -> list[str]:
    folder = glob.escape(HOSTS[host].path())
    patterns = {
        "pi": [f"{folder}/sessions/*/*.jsonl"],
        "claude-code": [f"{folder}/projects/*/*.jsonl"],
        "codex": [f"{folder}/sessions/**/rollout-*.jsonl", f"{folder}/archived_sessions/rollout-*.jsonl"],
    }[host]
    if host == "pi" and (moved := os.environ.get("PI_CODING_AGENT_SESSION_DIR")):
        patterns.append(f"{glob.escape(os.path.expanduser(moved))}/**/*.jsonl")
    paths = (os.path.normpath(path) for pattern in patterns for path in glob.glob(pattern, recursive=True))
    return [path for path in paths if not os.path.basename(path).startswith("agent-")]


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0
