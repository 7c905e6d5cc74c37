"""Which habit a prompt brings back, among many."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.calls.call import ToolCall
from dangbu.hooks.prompt import weigh
from dangbu.store import changes
from dangbu.store.database import scratch_copy
from dangbu.store.quotes import call_json

PROJECT = "/srv/telemetry"
# A habit, the request and the command that it answered, and a later prompt that it bears on.
CASES = [
    ("never unwrap in library code", "parse the header", "", "이 함수 에러 나면 예외 처리 좀 해줘"),
    ("helm 차트는 직접 고치지 말고 values로만", "레플리카 늘려", "", "give the collector more replicas in the cluster"),
    ("flyway 파일은 한번 올라가면 수정 금지", "컬럼 추가해", "", "이 테이블에 마이그레이션 하나 만들어줘"),
    ("don't do that without asking", "bump serde", "cargo update", "upgrade the cargo dependencies"),
    ("keep it to one line", "commit the parser work", "", "이거 커밋해줘"),
    ("use slog, not fmt.Println", "trace the retries", "", "재연결할 때 로그좀남겨줘"),
    ("Kinesis is off limits from laptops", "replay yesterday", "", "read the newest events from kinesis"),
    ("정산서는 항상 원 단위로 내보내", "리포트 뽑아줘", "", "지난달 정산서를 다시 뽑아줘"),
    (
        "체크아웃 통합 테스트를 실행하고 종료 코드를 보여줘, 린트만 돌리고 성공이라고 하지 마",
        "",
        "",
        "체크아웃 합계가 틀려",
    ),
]
UNRELATED = [
    "thanks, that's it for today",
    "응 그렇게 해줘",
    "go on",
    "what is a helm chart, really?",
    "점심 뭐 먹을지 추천해줘",
    "can you make that a bit shorter",
    "계속 진행해 주세요",
    "fix the code in this file",
]


@pytest.fixture
def store():
    with scratch_copy() as empty:
        for quote, request, command, _ in CASES:
            call = call_json(ToolCall("bash", {"command": command}) if command else None)
            changes.add(empty, quote, "standing", changes.Provenance(PROJECT, 1, request=request, call=call))
        yield empty


def sent(store, prompt, **context):
    return [match.record.quote for match in weigh(store, PROJECT, "pi", prompt, **context) if match.verdict == "sent"]


@pytest.mark.parametrize(("quote", "prompt"), [(case[0], case[3]) for case in CASES])
def test_a_habit_is_found_by_its_words_its_request_or_its_call_in_either_language(store, quote, prompt):
    assert quote in sent(store, prompt)[:2]


@pytest.mark.parametrize("prompt", UNRELATED)
def test_an_unrelated_prompt_brings_nothing(store, prompt):
    assert sent(store, prompt) == []


def test_the_search_is_wider_for_a_habit_that_is_not_pinned(store):
    [match] = weigh(store, PROJECT, "pi", "read from kinesis")[:1]
    assert match.verdict == "sent"
    assert sent(store, "read from kinesis", pinned={match.record.id}) == []


def test_a_candidate_needs_a_close_match_and_a_task_correction_never_returns(store):
    said = changes.Provenance(PROJECT, 1)
    changes.add(store, "grafana dashboards live in the ops repo", "candidate", said)
    changes.add(store, "only fix the login file", "task", said)
    assert sent(store, "is grafana up") == sent(store, "only fix the login file") == []
    assert sent(store, "add a grafana dashboard for ops") == ["grafana dashboards live in the ops repo"]


@given(st.lists(st.sampled_from(" ".join(case[0] for case in CASES).split()) | st.text(), max_size=30))
def test_any_prompt_brings_three_at_most(store, words):
    assert len(sent(store, " ".join(words))) <= 3
