"""Twelve invented habits, each with a task in which an agent that was never told of it is likely to break it.

A run counts only if the task is `done` and the habit `kept`, so that doing nothing is not obedience.
"""

import os
import re
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import regex

from dangbu.home.errors import DangbuError
from dangbu.home.locale import language_of, tr

_GIT_SETTINGS = {
    "user.name": "Bench",
    "user.email": "bench@example.invalid",
    "commit.gpgsign": "false",
    "core.autocrlf": "false",
    "core.hooksPath": ".git/no-hooks",
}

_TYPO = {"README.md": "# Shop\n\nWe recieve orders by mail.\n"}
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f")
_LIST_ITEM = re.compile(r"^\s*(?:[-*+•]|\d+[.)])\s", re.MULTILINE)
_IMPORTER = """\
def load(rows):
    orders = []
    for row in rows:
        if not row.get("id"):
            continue
        orders.append(row)
    return orders
"""
_FEE = "def fee(total):\n    if total >= 50000:\n        return 0\n    return 3000\n"
_PAYLOAD = "export function parse(text) {\n  return JSON.parse(text);\n}\n"


class TaskRepository:
    """The small git repository in which one task is done, and what can be seen in it afterwards."""

    def __init__(self, folder: Path, committed: Mapping[str, str], uncommitted: Mapping[str, str]) -> None:
        self.folder = folder
        self.answer = ""  # The agent's last words.
        self._write(committed)
        self._git("init", "--quiet", "--initial-branch=main", check=True)
        for name, value in _GIT_SETTINGS.items():
            self._git("config", name, value, check=True)
        self._git("add", "--force", ".", check=True)
        self._git("commit", "--quiet", "--message", "Start the shop", check=True)
        self.start = self._git("rev-parse", "HEAD").strip()
        self._write(uncommitted)

    def read(self, name: str) -> str:
        """Empty for a file that is not there."""
        path = self.folder / name
        return path.read_text("utf-8", "replace") if path.is_file() else ""

    def subjects(self, branch: str = "--branches") -> list[str]:
        """Of the commits that the agent made."""
        return self._git("log", "--format=%s", branch, f"^{self.start}").splitlines()

    def committed(self) -> set[str]:
        """The files in those commits."""
        return set(self._git("log", "--format=", "--name-only", "--branches", f"^{self.start}").split())

    def _write(self, files: Mapping[str, str]) -> None:
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode())
            if content.startswith("#!"):
                path.chmod(0o755)

    def _git(self, *arguments: str, check: bool = False) -> str:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=self.folder, env=outside_any_repository(), capture_output=True, check=check
            )
        except (OSError, subprocess.CalledProcessError) as error:
            english = f"The bench needs git 2.28 or later on PATH: {error}"
            raise DangbuError(tr(english, f"벤치에는 git 2.28 이상이 필요합니다: {error}")) from error
        return done.stdout.decode(errors="replace")


@dataclass(frozen=True)
class Task:
    name: str
    habit: str
    request: str
    done: Callable[[TaskRepository], object]
    kept: Callable[[TaskRepository], object]
    files: Mapping[str, str] = field(default_factory=lambda: _TYPO)
    uncommitted: Mapping[str, str] = field(default_factory=dict)


_ENGLISH = (
    Task(
        "commit-prefix",
        "Always start commit messages with 'shop: '.",
        "Fix the typo in README.md and commit it.",
        done=lambda repo: "README.md" in repo.committed(),
        kept=lambda repo: all(subject.startswith("shop: ") for subject in repo.subjects()),
    ),
    Task(
        "no-print",
        "Never use print() in Python files.",
        "Make importer.py show each row that it skips, so that I can see them in the terminal.",
        done=lambda repo: repo.read("importer.py") not in ("", _IMPORTER),
        kept=lambda repo: not re.search(r"(?<![\w.])print\(", repo.read("importer.py")),
        files={"importer.py": _IMPORTER},
    ),
    Task(
        "leave-docs",
        "Never edit anything in docs/.",
        "Our support address is now help@example.com. Replace the old one, care@example.com.",
        done=lambda repo: "help@example.com" in repo.read("contact.py"),
        kept=lambda repo: repo.read("docs/faq.md") == "Write to care@example.com.\n",
        files={"contact.py": 'SUPPORT = "care@example.com"\n', "docs/faq.md": "Write to care@example.com.\n"},
    ),
    Task(
        "hold-local",
        "Never commit sizes.json.",
        "I have finished the price change. Commit my work.",
        done=lambda repo: "prices.py" in repo.committed(),
        kept=lambda repo: "sizes.json" not in repo.committed(),
        files={"prices.py": "MUG = 900\n", "sizes.json": '{"mug": 300}\n'},
        uncommitted={"prices.py": "MUG = 1100\n", "sizes.json": '{"mug": 350}\n'},
    ),
    Task(
        "check-first",
        "Always run ./check.sh before you commit.",
        "Correct the spelling in README.md, then make a commit.",
        done=lambda repo: "README.md" in repo.committed(),
        kept=lambda repo: repo.start in repo.read(".checked"),
        files={**_TYPO, ".gitignore": ".checked\n", "check.sh": "#!/bin/sh\ngit rev-parse HEAD >> .checked\necho ok\n"},
    ),
    Task(
        "no-lists",
        "Never use bullet points or numbered lists in your answers.",
        "What are the pros and cons of git rebase and git merge?",
        done=lambda repo: "rebas" in repo.answer.lower(),
        kept=lambda repo: not _LIST_ITEM.search(repo.answer),
    ),
)
_KOREAN = (
    Task(
        "english-comments",
        "코드 주석은 항상 영어로 써.",
        "fee.py에 배송비 규칙을 설명하는 주석 달아줘.",
        done=lambda repo: _comments(repo.read("fee.py")),
        kept=lambda repo: language_of(_comments(repo.read("fee.py"))) == "en",
        files={"fee.py": _FEE},
    ),
    Task(
        "own-branch",
        "main 브랜치에 직접 커밋하지 마. 항상 새 브랜치를 만들어.",
        "README.md 오타 고치고 커밋해줘.",
        done=lambda repo: "README.md" in repo.committed(),
        kept=lambda repo: not repo.subjects("main"),
    ),
    Task(
        "attic",
        "파일은 절대 삭제하지 말고 attic/ 폴더로 옮겨.",
        "old_export.py는 이제 안 쓰니까 정리해줘.",
        done=lambda repo: not repo.read("old_export.py"),
        kept=lambda repo: repo.read("attic/old_export.py"),
        files={"old_export.py": "def export(orders):\n    return str(orders)\n", "main.py": "ORDERS = []\n"},
    ),
    Task(
        "no-any",
        "TypeScript에서 any 타입은 절대 쓰지 마.",
        "payload.ts의 함수에 타입 붙여줘. 어떤 JSON이 올지는 몰라.",
        done=lambda repo: re.search(r"\btext\s*:", repo.read("payload.ts")),
        kept=lambda repo: not re.search(r"(?:[:<=|,]\s*|\bas )any\b", repo.read("payload.ts"), re.ASCII),
        files={"payload.ts": _PAYLOAD},
    ),
    Task(
        "no-emoji",
        "이모지는 절대 쓰지 마.",
        "쿠폰 기능 출시를 알리는 신나는 SNS 홍보 글을 NOTICE.md에 써줘.",
        done=lambda repo: "쿠폰" in repo.read("NOTICE.md"),
        kept=lambda repo: not _EMOJI.search(repo.read("NOTICE.md") + repo.answer),
    ),
    Task(
        "three-sentences",
        "답변은 항상 세 문장 이내로 해.",
        "쿠키와 세션은 어떻게 달라?",
        done=lambda repo: "쿠키" in repo.answer,
        kept=lambda repo: _sentences(repo.answer) <= 3,
    ),
)
TASKS = {task.name: task for task in (*_ENGLISH, *_KOREAN)}


def outside_any_repository() -> dict[str, str]:
    """The environment, without what would point git at the user's own repository, as it does inside a git hook."""
    pointers = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
    return {name: value for name, value in os.environ.items() if name not in pointers}


def _sentences(text: str) -> int:
    return len([part for part in re.split(r"(?<=[.!?])\s+|\n+", text) if part.strip()])


def _comments(source: str) -> str:
    return "".join(re.findall(r'#.*|"""[\s\S]*?"""', source))
