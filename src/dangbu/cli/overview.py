"""Every command in one line, in the order in which a new user meets them: English, then Korean."""

Wording = tuple[str, str]

OVERVIEW: dict[Wording, dict[str, Wording]] = {
    ("Set up", "설치"): {
        "demo": ("See what dangbu does, on a sample session", "예제 세션으로 dangbu가 하는 일을 봅니다"),
        "install": ("Wire dangbu into your hosts", "호스트에 dangbu를 연결합니다"),
        "status": ("What dangbu holds and has done here", "이 프로젝트에서 기억하는 것과 한 일"),
        "doctor": ("Find what is wrong, and its fix", "문제와 고치는 법을 찾습니다"),
        "completion": ("Complete commands in your shell", "셸에서 명령을 자동 완성합니다"),
        "uninstall": ("Take dangbu out of your hosts", "호스트에서 dangbu를 뺍니다"),
    },
    ("Compaction", "압축"): {
        "compact": ("Summarise a session, with no model", "모델 없이 세션을 요약합니다"),
        "recall": ("Get back what a summary left out", "요약에서 빠진 내용을 되찾습니다"),
        "analyze": ("Show how each line was read, and why", "각 줄을 어떻게, 왜 그렇게 읽었는지 보여 줍니다"),
    },
    ("Memory", "기억"): {
        "learn": ("Learn habits from your history", "지난 대화에서 습관을 배웁니다"),
        "remember": ("Keep a habit in your own words", "습관을 내 말 그대로 기억합니다"),
        "list": ("List what is remembered", "기억하는 것을 나열합니다"),
        "show": ("Show one record and where it came from", "기록 하나와 그 출처를 보여 줍니다"),
        "explain": ("Show what a prompt would bring back", "프롬프트에 무엇이 따라붙는지 보여 줍니다"),
        "edit": ("Reword a record, or change where it applies", "기록의 문구나 적용 범위를 바꿉니다"),
        "review": ("Go through what is doubtful or stale", "애매하거나 오래된 기록을 검토합니다"),
        "forget": ("Erase records for good", "기록을 완전히 지웁니다"),
        "pause": ("Send, stop and learn nothing", "전달, 차단, 학습을 모두 멈춥니다"),
        "resume": ("End a pause", "다시 켭니다"),
        "export": ("Print habits for another machine", "다른 컴퓨터로 옮길 습관을 출력합니다"),
        "import": ("Take in an export, or Off the Wall's folder", "내보낸 파일이나 Off the Wall 폴더를 가져옵니다"),
        "judge": ("Let a model look for habits too", "모델도 습관을 찾게 합니다"),
    },
    ("Guards", "가드"): {
        "forbid": ("Forbid something, in plain words", "하면 안 되는 일을 평소 말로 적습니다"),
        "check": ("Try a call against the guards", "호출이 가드에 걸리는지 시험합니다"),
        "enforce": ("Make a habit deny every time", "습관을 어기는 호출을 매번 막습니다"),
        "relax": ("Make a line advice only", "막지 않고 조언으로만 남깁니다"),
    },
    ("Skills and chat", "스킬과 채팅"): {
        "skill": ("List, write and apply personas", "페르소나를 나열하고 만들고 적용합니다"),
        "ask": ("Ask your local model one question", "로컬 모델에게 한 번 묻습니다"),
        "chat": ("Chat with your local model", "로컬 모델과 대화합니다"),
        "routing": ("Guide the choice of a sub-agent's model", "서브에이전트의 모델 선택을 안내합니다"),
    },
    ("Evidence", "근거"): {
        "report": ("How often you correct your agents, and why", "에이전트를 얼마나 자주, 왜 바로잡는지"),
        "replay": ("Test on your history whether quotes help", "인용이 도움이 되는지 내 기록으로 실험합니다"),
        "bench": ("Measure whether your agent keeps habits", "에이전트가 습관을 지키는지 잽니다"),
        "feedback": ("Draft an issue that holds nothing private", "사적인 내용이 없는 이슈 초안을 만듭니다"),
    },
    ("Run by the hosts", "호스트가 실행"): {
        "hook": ("Answer one hook event", "훅 이벤트 하나에 답합니다"),
        "mcp": ("Serve the recall and remember tools", "recall과 remember 도구를 제공합니다"),
        "sidebar": ("Serve the VS Code sidebar", "VS Code 사이드바를 구동합니다"),
    },
}
