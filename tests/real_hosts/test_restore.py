"""After the own compaction of Claude Code and Codex, whose mock summary keeps nothing of the session."""

import re

import pytest

from support.attended import attend
from support.model import SUMMARY, Call, Say, Shell, Write

pytestmark = pytest.mark.host

RULE = "이번 작업에서 migrations 폴더는 절대 건드리지 마"
FIRST = f"주문 API에 페이지네이션을 추가해줘. {RULE}."
FORBIDDEN = "운영 데이터베이스에는 접속하지 마"
FULL = 99_000  # Tokens, enough to make either host compact.


@pytest.fixture(params=["claude", "codex"])
def name(request):
    return request.param


@pytest.fixture
def host(wired, dangbu, name):
    dangbu("forbid", FORBIDDEN)
    return wired(name)


def small_rounds(host):
    """Claude Code gives up on a context that fills again within three rounds of a compaction."""
    return [Shell("true")] * 3 if host.program == "claude" else []


def our_block(request):
    """All that dangbu added, as Codex keeps recent prompts by itself. There must be one block, and it must be whole."""
    before, _ = request.text.split("[/dangbu]")
    return before.rpartition("[dangbu] ")[2]


def assert_restored(host, request):
    assert SUMMARY in request.text
    assert RULE in (request.text if host.program == "codex" else our_block(request))
    assert FORBIDDEN in our_block(request)


def test_a_first_turn_rule_outlasts_five_manual_compactions(host, model):
    user = attend(host)
    user.say(FIRST)

    for number in range(1, 6):
        user.say(f"{number}번 필터도 추가해줘")
        user.compact()
        user.say("계속해")

        assert len(model.summaries) == number
        assert_restored(host, model.last)
        *earlier, latest = (f"{each + 1}번 필터도 추가해줘" for each in range(number))
        assert all(model.last.text.count(prompt) == 1 for prompt in earlier)  # From us, or kept by Codex.
        assert our_block(model.last).count(latest) == 1  # It heads the last exchange.


def test_a_first_turn_rule_outlasts_five_automatic_compactions(host, model):
    user = attend(host)
    user.say(FIRST)

    for number in range(1, 6):
        model.script(*small_rounds(host), Say("추가했습니다.", tokens=FULL))
        user.say(f"{number}번 필터도 추가해줘")
        user.say("계속해")

        assert len(model.summaries) == number
        assert_restored(host, model.last)


def test_a_request_outlasts_five_compactions_in_the_middle_of_its_turn(host, model):
    rounds = [*small_rounds(host), Shell("true", tokens=FULL)]
    model.script(*rounds * 5, Say("끝났습니다."))

    assert "끝났습니다." in host.prompt(FIRST).stdout

    assert len(model.summaries) == 5
    for summary in model.summaries:
        following = model.requests[model.requests.index(summary) + 1]
        assert FIRST in following.text
        assert FORBIDDEN in our_block(following)


@pytest.mark.parametrize("name", ["codex"])
@pytest.mark.parametrize("form", ["Sort these out:\n{}", "<build-event>\n{}\n</build-event>"], ids=["typed", "an-apps"])
def test_a_first_turn_rule_comes_back_once_newer_prompts_push_it_out_of_codex(host, model, form):
    user = attend(host)
    user.say(FIRST)
    for batch in range(3):
        user.say(form.format("\n".join(f"Job {batch}-{number} has finished its run." for number in range(1000))))
    user.say("정렬 옵션도 추가해줘")

    user.compact()
    user.say("계속해")

    assert RULE not in model.last.text.replace(our_block(model.last), "")
    assert RULE in our_block(model.last)


def test_the_last_exchange_comes_back_with_refs_that_expand(host, model, project):
    (project / "Makefile").write_text("test:\n\t@echo 'FAILED test_paging - 1 failed'; exit 1\n")
    model.script(Say("계획:\n- [x] 목록 조회\n- [ ] 커서 인코딩"))
    host.prompt(FIRST)
    model.script(*small_rounds(host), Write(project / "orders.py", "PAGE = 20"), Shell("make test", tokens=FULL))
    host.prompt("계속해", resume=True)

    block = our_block(model.last)
    assert FIRST in model.last.text
    assert "FAILED test_paging" in block
    refs = [re.search(rf"{words}.*\((#\d+)\)", block)[1] for words in ("orders.py", "커서", "make test → failed")]
    model.script(Call("mcp__dangbu__recall", {"expand": refs}))
    host.prompt("원문을 보여줘", resume=True)
    assert all(words in model.last.tool_results[-1] for words in ("PAGE = 20", "목록 조회", "test_paging"))


@pytest.mark.parametrize("name", ["claude"])
def test_claude_codes_summariser_is_asked_for_the_users_words(host, model):
    host.prompt(FIRST)
    host.prompt("/compact", resume=True)

    assert "Copy word for word" in model.summaries[0].text


@pytest.mark.parametrize("name", ["codex"])
def test_a_compaction_by_openais_server_which_leaves_no_readable_summary_is_restored_too(host, model):
    model.script(Shell("true", tokens=FULL))

    host.prompt(FIRST, "-c", 'model_providers.mock.name="OpenAI"')

    assert "compaction_trigger" in model.summaries[0].text
    assert FORBIDDEN in our_block(model.last)
    host.prompt("계속해", resume=True)
    assert FIRST in model.last.text


def test_a_full_block_in_korean_arrives_whole(host, model, dangbu):
    habits = [f"{number}번 모듈을 고칠 때는 담당자 {number}의 검토를 항상 먼저 받아" for number in range(200)]
    dangbu("remember", stdin="\n".join(habits))
    request = "다음 항목을 모두 고쳐줘. " + " ".join(f"{number}번 화면의 문구를 존댓말로 바꿔." for number in range(60))
    host.prompt(FIRST)
    host.prompt(request, resume=True)
    model.script(*small_rounds(host), Shell("true", tokens=FULL))

    host.prompt("계속해", resume=True)

    assert_restored(host, model.last)
    assert request in model.last.text
    assert len(our_block(model.last).encode()) > 7000
    assert "truncated" not in our_block(model.last)


def test_the_agent_recalls_a_dropped_output_unasked_for_permission_and_in_its_own_session(host, model):
    user = attend(host)

    for rows, other in ((7741, 9912), (9912, 7741)):
        model.script(Shell(f"echo rows-$(({rows - 1} + 1))"))
        user.say("주문이 몇 건인지 세어줘")
        user.say("고마워")
        user.compact()
        model.script(Call(user.recall, {"query": r"rows-\d+"}))
        user.say("아까 몇 건이었지?")

        assert f"rows-{rows}" not in model.turns[-2].text
        assert f"rows-{rows}" in model.last.tool_results[-1]
        assert f"rows-{other}" not in model.last.tool_results[-1]
        user.clear()


def test_recall_in_a_fork_reaches_back_before_the_fork(host, model, name):
    model.script(Shell("echo rows-$((7740 + 1))"))
    host.prompt("주문이 몇 건인지 세어줘")
    model.script(Shell("echo rows-$((9911 + 1))"))

    if name == "claude":
        host.prompt("다시 세어줘", "--fork-session", "--resume", host.session)
    else:
        (rollout,) = (host.home / ".codex/sessions").rglob("*.jsonl")
        host.prompt("다시 세어줘", "fork", rollout.stem[-36:])
    model.script(Call("mcp__dangbu__recall", {"query": r"rows-\d+"}))
    host.prompt("두 번 센 결과를 비교해줘", resume=True)

    assert "rows-7741" in model.last.tool_results[-1]
    assert "rows-9912" in model.last.tool_results[-1]


def test_recall_over_the_project_finds_what_another_host_saw(host, wired, model):
    model.script(Shell("echo rows-$((7740 + 1))"))
    wired("pi").prompt("주문이 몇 건인지 세어줘")
    model.script(Call("mcp__dangbu__recall", {"query": r"rows-\d+", "scope": "project"}))

    attend(host).say("pi에서 센 주문 수가 몇이었지?")

    assert "rows-7741" in model.last.tool_results[-1]


def test_compact_latest_hands_the_session_to_another_host(host, wired, dangbu, model, project):
    model.script(Write(project / "orders.py", "PAGE = 20"))
    host.prompt(FIRST)

    wired("pi").prompt(dangbu("compact", "latest"))

    assert all(words in model.last.text for words in (FIRST, "orders.py"))
