"""Each of dangbu's commands, defined once: `cli.main` builds on this table, and `guards.own` judges by it."""

from __future__ import annotations

SHARED_OPTIONS = ("--json", "--lang")  # No command changes anything for these.


class ReadOnly:
    """How a command may be called and still change nothing of dangbu's. Any other option makes it a change."""

    def __init__(self, options: str = "", *, outputs: str = "", subcommands: str = "", needs: str = "") -> None:
        self.options = options.split()
        self.outputs = outputs.split()  # Options that name a file to write.
        self.subcommands = subcommands.split()  # If it has any, those that only read.
        self.needs = needs.split()  # Options without which it is a change.


class Definition:
    """`cli/MODULE.py` defines NAME_command. Without `read_only`, to run it is a change."""

    def __init__(self, module: str, english: str, korean: str, read_only: ReadOnly | None = None) -> None:
        self.module = module
        self.summary = (english, korean)
        self.read_only = read_only


# In the order in which a new user meets them.
SECTIONS = {
    ("Set up", "설치"): {
        "demo": Definition(
            "evidence",
            "See what dangbu does, on a sample session",
            "예제 세션으로 dangbu가 하는 일을 봅니다",
            ReadOnly("--session --sample", outputs="--html"),
        ),
        "install": Definition("setup", "Wire dangbu into your hosts", "호스트에 dangbu를 연결합니다"),
        "adopt": Definition(
            "adopt", "Enforce the rules in your AGENTS.md", "AGENTS.md에 적은 규칙을 강제합니다", ReadOnly("--all")
        ),
        "status": Definition(
            "status", "What dangbu holds and has done here", "이 프로젝트에서 기억하는 것과 한 일", ReadOnly()
        ),
        "doctor": Definition("doctor", "Find what is wrong, and its fix", "문제와 고치는 법을 찾습니다", ReadOnly()),
        "completion": Definition(
            "integrations", "Complete commands in your shell", "셸에서 명령을 자동 완성합니다", ReadOnly()
        ),
        "uninstall": Definition("setup", "Take dangbu out of your hosts", "호스트에서 dangbu를 뺍니다"),
    },
    ("Compaction", "압축"): {
        "compact": Definition(
            "compaction",
            "Summarise a session, with no model",
            "모델 없이 세션을 요약합니다",
            ReadOnly("--budget --keep --config"),
        ),
        "recall": Definition(
            "recall",
            "Get back what a summary left out",
            "요약에서 빠진 내용을 되찾습니다",
            ReadOnly("--scope --role --page --touched --around"),
        ),
        "analyze": Definition(
            "compaction",
            "Show how each line was read, and why",
            "각 줄을 어떻게, 왜 그렇게 읽었는지 보여 줍니다",
            ReadOnly("--sample --session --host --all-projects --config --rules"),
        ),
    },
    ("History", "대화 기록"): {
        "search": Definition(
            "search",
            "Find what was said in any session",
            "어느 세션에서든 오간 말을 찾습니다",
            ReadOnly("--all-projects --host --role --since --limit"),
        ),
        "history": Definition(
            "history",
            "Keep sessions that their hosts delete",
            "호스트가 지우는 세션을 보관합니다",
            ReadOnly(subcommands="status"),
        ),
    },
    ("Memory", "기억"): {
        "learn": Definition("learning", "Learn habits from your history", "지난 대화에서 습관을 배웁니다"),
        "remember": Definition("editing", "Keep a habit in your own words", "습관을 내 말 그대로 기억합니다"),
        "list": Definition(
            "memory",
            "List what is remembered",
            "기억하는 것을 나열합니다",
            ReadOnly("--kind --host --all-projects --retired"),
        ),
        "show": Definition(
            "memory", "Show one record and where it came from", "기록 하나와 그 출처를 보여 줍니다", ReadOnly()
        ),
        "explain": Definition(
            "explain",
            "Show what a prompt would bring back",
            "프롬프트에 무엇이 따라붙는지 보여 줍니다",
            ReadOnly("--host"),
        ),
        "edit": Definition(
            "editing", "Reword a record, or change where it applies", "기록의 문구나 적용 범위를 바꿉니다"
        ),
        "review": Definition(
            "review",
            "Say which of what was learned should hold",
            "배운 것 중 무엇을 지킬지 정합니다",
            ReadOnly("--all --all-projects --each", needs="--json"),
        ),
        "forget": Definition("editing", "Erase records or sessions for good", "기록이나 세션을 완전히 지웁니다"),
        "pause": Definition("editing", "Send, stop and learn nothing", "전달, 차단, 학습을 모두 멈춥니다"),
        "resume": Definition("editing", "End a pause", "다시 켭니다"),
        "share": Definition(
            "sharing", "Add a habit to AGENTS.md, for your team", "습관을 AGENTS.md에 적어 팀과 나눕니다"
        ),
        "export": Definition(
            "sharing",
            "Print habits for another machine",
            "다른 컴퓨터로 옮길 습관을 출력합니다",
            ReadOnly("--global --all --with-context", outputs="-o --output"),
        ),
        "import": Definition(
            "sharing", "Take in an export, or Off the Wall's folder", "내보낸 파일이나 Off the Wall 폴더를 가져옵니다"
        ),
        "judge": Definition(
            "judge",
            "Let a model decide what is a habit",
            "무엇이 습관인지 모델이 판정하게 합니다",
            ReadOnly(subcommands="status"),
        ),
    },
    ("Guards", "가드"): {
        "forbid": Definition("guards", "Forbid something, in plain words", "하면 안 되는 일을 평소 말로 적습니다"),
        "check": Definition(
            "check",
            "Try a call against the guards",
            "호출이 가드에 걸리는지 시험합니다",
            ReadOnly("--write --content --read --answer --powershell --prompt --asked"),
        ),
        "enforce": Definition("guards", "Make a habit deny every time", "습관을 어기는 호출을 매번 막습니다"),
        "relax": Definition("guards", "Make a line advice only", "막지 않고 조언으로만 남깁니다"),
    },
    ("Skills and chat", "스킬과 채팅"): {
        "skill": Definition(
            "skills",
            "List, write and apply personas",
            "페르소나를 나열하고 만들고 적용합니다",
            ReadOnly(subcommands="list show"),
        ),
        "ask": Definition(
            "chat",
            "Ask your local model one question",
            "로컬 모델에게 한 번 묻습니다",
            ReadOnly("--show-prompt --skill --negative --brain --model --url"),
        ),
        "chat": Definition("chat", "Chat with your local model", "로컬 모델과 대화합니다"),
        "routing": Definition(
            "setup",
            "Guide the choice of a sub-agent's model",
            "서브에이전트의 모델 선택을 안내합니다",
            ReadOnly(subcommands="status"),
        ),
    },
    ("Evidence", "근거"): {
        "report": Definition(
            "evidence",
            "How often you correct your agents, and why",
            "에이전트를 얼마나 자주, 왜 바로잡는지",
            ReadOnly("--days --max --host --share --no-judge", outputs="--html"),
        ),
        "replay": Definition(
            "evidence", "Test on your history whether quotes help", "인용이 도움이 되는지 내 기록으로 실험합니다"
        ),
        "bench": Definition("evidence", "Measure whether your agent keeps habits", "에이전트가 습관을 지키는지 잽니다"),
        "feedback": Definition(
            "evidence",
            "Draft an issue that holds nothing private",
            "사적인 내용이 없는 이슈 초안을 만듭니다",
            ReadOnly("--id --prompt"),
        ),
    },
    ("Run by the hosts", "호스트가 실행"): {
        "hook": Definition("integrations", "Answer one hook event", "훅 이벤트 하나에 답합니다"),
        "mcp": Definition(
            "integrations",
            "Serve the recall and remember tools",
            "recall과 remember 도구를 제공합니다",
            ReadOnly("--host"),
        ),
        "sidebar": Definition("integrations", "Serve the VS Code sidebar", "VS Code 사이드바를 구동합니다"),
    },
}
COMMANDS = {name: definition for section in SECTIONS.values() for name, definition in section.items()}
