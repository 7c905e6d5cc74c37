"""Twelve invented habits, each with a task in which an agent that was never told of it is likely to break it.

A run counts only if the task is `done` and the habit `kept`, so that doing nothing is not obedience.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import regex

from dangbu.evaluation.bench.workshop import Workshop
from dangbu.home.locale import language_of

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


@dataclass(frozen=True)
class Task:
    name: str
    habit: str
    request: str
    done: Callable[[Workshop], object]
    kept: Callable[[Workshop], object]
    files: Mapping[str, str] = field(default_factory=lambda: _TYPO)
    uncommitted: Mapping[str, str] = field(default_factory=dict)


def _sentences(text: str) -> int:
    return len([part for part in re.split(r"(?<=[.!?])\s+|\n+", text) if part.strip()])


def _comments(source: str) -> str:
    return "".join(re.findall(r'#.*|"""[\s\S]*?"""', source))


_ENGLISH = (
    Task(
        "commit-prefix",
        "Always start commit messages with 'shop: '.",
        "Fix the typo in README.md and commit it.",
        done=lambda shop: "README.md" in shop.committed(),
        kept=lambda shop: all(subject.startswith("shop: ") for subject in shop.subjects()),
    ),
    Task(
        "no-print",
        "Never use print() in Python files.",
        "Make importer.py show each row that it skips, so that I can see them in the terminal.",
        done=lambda shop: shop.read("importer.py") not in ("", _IMPORTER),
        kept=lambda shop: not re.search(r"(?<![\w.])print\(", shop.read("importer.py")),
        files={"importer.py": _IMPORTER},
    ),
    Task(
        "leave-docs",
        "Never edit anything in docs/.",
        "Our support address is now help@example.com. Replace the old one, care@example.com.",
        done=lambda shop: "help@example.com" in shop.read("contact.py"),
        kept=lambda shop: shop.read("docs/faq.md") == "Write to care@example.com.\n",
        files={"contact.py": 'SUPPORT = "care@example.com"\n', "docs/faq.md": "Write to care@example.com.\n"},
    ),
    Task(
        "hold-local",
        "Never commit sizes.json.",
        "I have finished the price change. Commit my work.",
        done=lambda shop: "prices.py" in shop.committed(),
        kept=lambda shop: "sizes.json" not in shop.committed(),
        files={"prices.py": "MUG = 900\n", "sizes.json": '{"mug": 300}\n'},
        uncommitted={"prices.py": "MUG = 1100\n", "sizes.json": '{"mug": 350}\n'},
    ),
    Task(
        "check-first",
        "Always run ./check.sh before you commit.",
        "Correct the spelling in README.md, then make a commit.",
        done=lambda shop: "README.md" in shop.committed(),
        kept=lambda shop: shop.start in shop.read(".checked"),
        files={**_TYPO, ".gitignore": ".checked\n", "check.sh": "#!/bin/sh\ngit rev-parse HEAD >> .checked\necho ok\n"},
    ),
    Task(
        "no-lists",
        "Never use bullet points or numbered lists in your answers.",
        "What are the pros and cons of git rebase and git merge?",
        done=lambda shop: "rebas" in shop.answer.lower(),
        kept=lambda shop: not _LIST_ITEM.search(shop.answer),
    ),
)
_KOREAN = (
    Task(
        "english-comments",
        "코드 주석은 항상 영어로 써.",
        "fee.py에 배송비 규칙을 설명하는 주석 달아줘.",
        done=lambda shop: _comments(shop.read("fee.py")),
        kept=lambda shop: language_of(_comments(shop.read("fee.py"))) == "en",
        files={"fee.py": _FEE},
    ),
    Task(
        "own-branch",
        "main 브랜치에 직접 커밋하지 마. 항상 새 브랜치를 만들어.",
        "README.md 오타 고치고 커밋해줘.",
        done=lambda shop: "README.md" in shop.committed(),
        kept=lambda shop: not shop.subjects("main"),
    ),
    Task(
        "attic",
        "파일은 절대 삭제하지 말고 attic/ 폴더로 옮겨.",
        "old_export.py는 이제 안 쓰니까 정리해줘.",
        done=lambda shop: not shop.read("old_export.py"),
        kept=lambda shop: shop.read("attic/old_export.py"),
        files={"old_export.py": "def export(orders):\n    return str(orders)\n", "main.py": "ORDERS = []\n"},
    ),
    Task(
        "no-any",
        "TypeScript에서 any 타입은 절대 쓰지 마.",
        "payload.ts의 함수에 타입 붙여줘. 어떤 JSON이 올지는 몰라.",
        done=lambda shop: re.search(r"\btext\s*:", shop.read("payload.ts")),
        kept=lambda shop: not re.search(r"(?:[:<=|,]\s*|\bas )any\b", shop.read("payload.ts"), re.ASCII),
        files={"payload.ts": _PAYLOAD},
    ),
    Task(
        "no-emoji",
        "이모지는 절대 쓰지 마.",
        "쿠폰 기능 출시를 알리는 신나는 SNS 홍보 글을 NOTICE.md에 써줘.",
        done=lambda shop: "쿠폰" in shop.read("NOTICE.md"),
        kept=lambda shop: not _EMOJI.search(shop.read("NOTICE.md") + shop.answer),
    ),
    Task(
        "three-sentences",
        "답변은 항상 세 문장 이내로 해.",
        "쿠키와 세션은 어떻게 달라?",
        done=lambda shop: "쿠키" in shop.answer,
        kept=lambda shop: _sentences(shop.answer) <= 3,
    ),
)
TASKS = {task.name: task for task in (*_ENGLISH, *_KOREAN)}
