"""Why a sentence was taken for a correction, in words for the user."""

from dangbu.detection.features import Reading
from dangbu.detection.model import weights
from dangbu.home.locale import tr

_MOST_REASONS = 4

_MEANINGS = {
    "lasting": ("holds from now on", "앞으로도 적용됨"),
    "always": ("allows no exception", "예외를 두지 않음"),
    "every": ("covers every case", "모든 경우를 가리킴"),
    "generic": ("speaks of things in general", "일반적인 대상을 말함"),
    "generic_topic": ("speaks of things in general", "일반적인 대상을 말함"),
    "ban": ("forbids something", "금지하는 말"),
    "abstains": ("forbids something", "금지하는 말"),
    "waives": ("says what is not needed", "하지 않아도 될 일을 말함"),
    "manner": ("says how to go about things", "일하는 방법을 정해 줌"),
    "excess": ("finds fault", "불만을 드러냄"),
    "instead": ("names an alternative", "대안을 제시함"),
    "use": ("says what to use", "쓸 것을 정해 줌"),
    "must": ("states a duty", "해야 할 일을 정함"),
    "you_must": ("states a duty", "해야 할 일을 정함"),
    "command": ("is an order", "명령형"),
    "clipped": ("is worded like a rule", "규칙을 적는 말투"),
    "house": ("tells how it is done here", "이곳의 관례를 말함"),
    "taste": ("states a preference", "선호를 밝힘"),
    "myself": ("says who does what", "누가 할지 정함"),
    "said": ("was said before", "전에도 한 말"),
    "keeps": ("keeps happening", "되풀이되는 일"),
    "occasion": ("names a recurring occasion", "반복되는 상황을 가리킴"),
    "order": ("sets an order of steps", "일의 순서를 정함"),
    "reason": ("gives a reason", "이유를 밝힘"),
    "for_now": ("holds for now only", "이번에만 적용됨"),
    "only": ("limits the job", "범위를 제한함"),
    "no": ("opens with an objection", "반박으로 시작함"),
    "halt": ("stops the agent", "작업을 멈춤"),
    "mistaken": ("points out a mistake", "잘못을 지적함"),
    "undo": ("asks to undo", "되돌리라고 함"),
    "you_did": ("is about what the agent did", "에이전트가 한 일을 말함"),
    "why_you": ("asks why it was done", "왜 그랬는지 따짐"),
    "refusal": ("turns something down", "원하지 않는다고 함"),
    "doubt": ("doubts what the agent did", "에이전트가 한 일을 의심함"),
    "contrast": ("names an alternative", "대안을 제시함"),
    "insists": ("allows no exception", "예외를 두지 않음"),
    "scorn": ("finds fault", "불만을 드러냄"),
    "git": ("is about version control", "버전 관리에 관한 말"),
    "checks": ("is about tests and checks", "테스트와 검사에 관한 말"),
    "tools": ("is about tools", "도구에 관한 말"),
    "style": ("is about how code is written", "코드 작성 방식에 관한 말"),
    "places": ("is about files and environments", "파일과 환경에 관한 말"),
    "talk": ("is about how to answer", "답하는 방식에 관한 말"),
    "conduct": ("is about the way of working", "일하는 방식에 관한 말"),
}


def reasons_for(reading: Reading, model: str) -> tuple[str, ...]:
    """The cues that weighed most, each with the words that gave it away."""
    worth = {cue: weights(reading.language)[model].get(cue, 0) for cue in reading.cues if cue in _MEANINGS}
    reasons: dict[str, str] = {}
    for cue in sorted(worth, key=worth.__getitem__, reverse=True)[:_MOST_REASONS]:
        if worth[cue] > 0:
            meaning, words = tr(*_MEANINGS[cue]), reading.cues[cue]
            reasons.setdefault(meaning, f'{meaning} ("{words}")' if words else meaning)
    return tuple(reasons.values()) or (tr("is worded like a correction", "바로잡는 말투"),)
