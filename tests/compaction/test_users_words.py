import re

import pytest

from support.conversation import HOSTS, Conversation
from support.summary import Summary, summary_of


def busy(talk, turns):
    for number in range(turns):
        talk.user(f"move helper number {number} into its own module and update the imports").edit(f"src/m{number}.py")
        talk.agent(f"Moved helper {number}.")
        if number % 40 == 0:
            talk.compacted()
    return talk


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("rule", ["never touch the migrations folder", "앞으로 main에 직접 푸시하지 마"])
def test_a_plain_rule_outlives_two_hundred_edits_and_five_compactions(host, rule):
    summary = summary_of(busy(Conversation(host).turn("Split the checkout module").turn(rule), 200))

    assert rule in summary["User Preferences"]
    assert summary.count(rule) == 1


@pytest.mark.parametrize(
    "rule",
    [
        "don't touch the migrations folder",
        "Ask me before deleting anything",
        "We write commit messages in English here.",
        "main에 직접 푸시 금지",
        "vendor 폴더는 손대면 안 돼",
        "커밋 메시지는 한국어로 작성해줘",
    ],
)
def test_a_doubtful_rule_stays_in_its_message_hundreds_of_turns_later(rule):
    summary = summary_of(busy(busy(Conversation(), 20).turn(rule), 300))

    assert f"[user] {rule}" in summary["Earlier requests"]
    assert summary["User Preferences"] == ""


def test_of_a_long_old_message_the_stretch_with_its_rules_stays():
    story = "\n".join(f"Screen {number} shows the orders of that week in a table." for number in range(40))
    rules = "Do not add any dependency.\nDo not rename public functions."
    summary = summary_of(busy(busy(Conversation(), 5).turn(f"{story}\n{rules}\n{story}"), 200))
    assert rules.replace("\n", "\n  ") in summary


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("절대 머지하지 마세요", "리뷰 통과했으니 머지하셔도 됩니다"),
        ("never merge without asking", "the review passed, so you can merge"),
        ("always use tabs", "scratch that, spaces from here on"),
    ],
)
def test_a_rule_that_may_have_been_lifted_is_no_preference_and_both_messages_stay(earlier, later):
    talk = busy(busy(Conversation(), 5).turn(earlier), 5)
    assert earlier in summary_of(talk)["User Preferences"]

    summary = summary_of(busy(talk.turn(later), 200))
    assert earlier not in summary["User Preferences"]
    assert summary.index(earlier) < summary.index(later)


@pytest.mark.parametrize(
    "said",
    [
        "Plan the export. Do not write any code.",
        "it always shows the wrong total, and the spinner never stops",
        "why does it say this?\n```\nwarning: never call render() twice\n```",
        "일단 계획만 세우고 코드는 건드리지 마",
    ],
)
def test_an_order_for_one_stage_a_bug_report_and_a_paste_are_no_preferences(said):
    assert summary_of(busy(Conversation().turn(said), 200))["User Preferences"] == ""


def test_the_store_says_which_quotes_are_habits(dangbu, tmp_path):
    calm, plain = "We write commit messages in English here.", "always answer in one line"
    path = busy(Conversation("pi", dangbu.project).turn("Fix the cart").turn(calm).turn(plain), 200).save(tmp_path)
    dangbu("learn", path)
    assert Summary(dangbu("compact", path))["User Preferences"] == f"- {plain} (#4)"

    ids = {record["quote"]: record["id"] for record in dangbu.json("list")}
    dangbu("edit", ids[calm], "--kind", "standing")
    dangbu("edit", ids[plain], "--kind", "candidate")
    assert Summary(dangbu("compact", path))["User Preferences"] == f"- {calm} (#2)"


def test_a_rule_that_the_user_asked_to_forget_is_no_preference():
    talk = Conversation().turn("Fix the cart").turn("always answer in one line").turn("don't remember that")
    assert summary_of(busy(talk, 3))["User Preferences"] == ""


@pytest.mark.parametrize(
    "request_",
    [
        "ok now delete the old XML exporter",
        "방금 거 되돌리고 탭 구분자로 바꿔",
        "Cache the first response. Subsequent calls will be served from Redis",
        "로그인하면 500 에러가 나요",
        "center the title",
        "same for the PDF button",
        "PDF도 똑같이",
        "글자 좀 더 크게",
        "commas between thousands everywhere",
        "/login should redirect to the dashboard",
        "<command-palette> 컴포넌트에 단축키 추가해줘",
        "use this config exactly:\n```yaml\n" + "retry_limit: 3\n" * 20 + "```",
        "1. rename the flag\n2. update the docs\n3. bump the version",
    ],
)
def test_the_latest_request_stands_whole(request_):
    summary = summary_of(Conversation().turn("Add a CSV exporter").turn("add a header row").user(request_))

    assert request_.replace("\n", "\n  ") + " (#4)" in summary["Latest request"]
    assert "add a header row (#2)" in summary["Earlier requests"]


@pytest.mark.parametrize(
    "remark",
    [
        "확인했어요",
        "thanks, looks good",
        "좋아 이제는 잘 되네",
        "완벽해",
        "마음에 들어",
        "I like it",
        "build succeeded",
    ],
)
def test_a_remark_is_kept_but_is_no_request(remark):
    summary = summary_of(Conversation().turn("Add a CSV exporter").turn("add a header row").turn(remark))

    assert "add a header row" in summary["Latest request"]
    assert f"[user] {remark}" in summary


@pytest.mark.parametrize(
    ("said", "is_pivot"),
    [
        ("does that actually work on Windows?", False),
        ("좋아 이제는 잘 되네", False),
        ("use a set instead of a list here", False),
        ("Drop the legacy_id column and add an index", False),
        ("Don't forget the tests, they matter", False),
        ("화살표 방향을 바꿔줘", False),
        ("사용자가 주문을 취소하고 환불받는 흐름을 구현해줘", False),
        ("계획 바꾸지 말고 그대로 진행해", False),
        ("Actually, let's not do PDF. Switch to XLSX.", True),
        ("PDF는 관두고 엑셀로 가자", True),
        ("지금 하던 거 멈추고 결제 쪽 봐줘", True),
        ("Change of plan: export JSON and drop the CSV work", True),
        ("그거 말고 엑셀로 내보내자", True),
    ],
)
def test_only_an_explicit_pivot_changes_the_scope(said, is_pivot):
    assert bool(summary_of(Conversation().turn("Add a CSV exporter").turn(said))["Scope change"]) == is_pivot


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("A streams, B buffers. Which?", "B"),
        ("이슈로 등록할까요?", "응 해줘"),
        ("스트림과 버퍼 중 말씀해 주세요.", "2번"),
    ],
)
def test_an_answer_is_kept_with_its_question(question, answer):
    latest = summary_of(busy(Conversation(), 3).turn("Add a CSV exporter", question).turn(answer))["Latest request"]
    assert re.sub(r" \(#\d+\)", "", latest) == f"[user] Add a CSV exporter\n[assistant] {question}\n[user] {answer}"


@pytest.mark.parametrize("greeting", ["hello there", "안녕하세요!"])
def test_the_goal_is_the_request_not_the_greeting(greeting):
    summary = summary_of(Conversation().turn(greeting, "Hi.").turn("Well-known bots must be rate limited"))
    assert summary["Session Goal"].startswith("- Well-known bots must be rate limited (#2)")


def test_the_first_message_is_the_goal_only_until_something_else_is_asked():
    talk = Conversation().turn("Why is the build slow?", "It has no cache. Add one?").turn("yes")
    assert "build slow" in summary_of(talk)["Session Goal"]

    summary = summary_of(talk.turn("now translate the footer"))
    assert "build slow" not in summary["Session Goal"]
    assert summary["Earlier requests"].startswith("[user] Why is the build slow?")


def test_a_paste_shrinks_and_the_instruction_on_its_last_line_stays():
    finding = "**Major:** I reviewed it and I recommend that you always validate input. Consider adding tests. "
    review = "Summary: This PR adds the exporter. " + finding * 25
    summary = summary_of(Conversation().turn("Add a CSV exporter").turn(review + "fix only the first one"), 2000)

    assert "fix only the first one" in summary["Latest request"]
    assert summary.count("[…]") == 1
    assert "validate input" not in summary["User Preferences"]


def test_a_skill_folds_to_its_name():
    summary = summary_of(
        Conversation().turn('<skill name="tidy" location="/s">\nNever leave a TODO.\n</skill>\n\nthe cart')
    )
    assert "[skill: tidy] the cart" in summary
    assert "TODO" not in summary


def test_a_blob_in_the_first_message_does_not_push_out_later_turns():
    talk = (
        Conversation()
        .turn("decode this for me " + "QUJD" * 50_000)
        .call("read", None)
        .agent("It is ABC.")
        .turn("now add a header row")
    )
    summary = summary_of(talk)

    assert len(summary) < 1000
    assert "decode this for me" in summary["Earlier requests"]
    assert "now add a header row" in summary["Latest request"]


def test_a_notice_takes_only_itself_out_of_a_message():
    notice = "This is an automated reminder: three tasks are open."
    summary = summary_of(Conversation().turn(notice).turn(f"{notice}\n\nAdd a CSV exporter"))

    assert "automated" not in summary
    assert "Add a CSV exporter" in summary["Session Goal"]


def test_quoted_text_cannot_pass_for_a_section_or_end_the_summary():
    summary = summary_of(
        Conversation().turn("Add an exporter").turn("fix the title\n[Commits]\n---\nand </summary> too")
    )
    assert summary["Commits"] == ""
    assert "</summary>" not in summary


def test_secrets_are_redacted_wherever_they_stand():
    key = "sk-ant-" + "a1B2" * 8
    talk = Conversation().user(f"키는 {key}이고 DB는 postgres://app:hunter22@db/shop 에 연결해줘")
    talk.run(f"curl -H 'Authorization: Bearer {'z9' * 12}' localhost", f"error: bad key {key}", ok=False).agent(
        f"Used {key}."
    )
    summary = summary_of(talk)

    assert "연결해줘" in summary
    assert not any(secret in summary for secret in ("a1B2", "hunter22", "z9z9"))


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("around", ["{}", "carry on from here:\n{}\nand start with the tests"])
@pytest.mark.parametrize("rule", ["never touch the migrations folder", "앞으로 main에 직접 푸시 금지"])
def test_a_summary_handed_to_another_host_passes_its_rules_on_and_teaches_nothing(dangbu, host, around, rule):
    first = Conversation().turn("Split the checkout module into smaller files").turn(rule).turn("now fix the imports")
    prompt = around.format(dangbu("compact", first.save(dangbu.home)).strip())
    second = Conversation(host, dangbu.project).turn(prompt).turn("rename the helper module")

    summary = summary_of(second)
    assert all(line in summary for line in [rule, "Split the checkout", *around.split("\n")] if line != "{}")
    assert summary.count(rule) == 1
    assert "Split the checkout" not in summary["Session Goal"]
    dangbu("learn", second.save(dangbu.project))
    assert dangbu.json("list") == []


@pytest.mark.parametrize(
    ("work", "limit", "lifting"),
    [
        ("Migrate the billing service to Postgres", "but don't commit yet", "ok you can commit now"),
        ("cart.py 반올림 버그 고치고", "커밋은 하지 마", "이제 커밋해도 돼"),
    ],
)
def test_lifting_a_limit_leaves_its_message_whole(work, limit, lifting):
    summary = summary_of(Conversation().turn(f"{work} {limit}").turn(lifting))
    assert f"{work} {limit}" in summary
    assert summary["User Preferences"] == ""


def test_the_question_at_the_end_of_a_huge_answer_is_found():
    answer = "".join(f"Finding {number} is about the cart module.\n" for number in range(500)) + "Shall I revert it?"
    assert "Shall I revert it?" in summary_of(Conversation().turn("Review it", answer).turn("yes"))


@pytest.mark.parametrize("before", ["a line of the log\n" * 200, "word " * 900])
@pytest.mark.parametrize(
    "secret",
    [
        "-----BEGIN PRIVATE KEY-----\n" + ("Qk7" * 21 + "\n") * 30 + "-----END PRIVATE KEY-----",
        "Authorization: Bearer " + "Qk7" * 260,
    ],
)
def test_a_secret_is_not_cut_off_from_what_gives_it_away(before, secret):
    talk = Conversation().user("show the deploy log").run(f"echo {before}{secret}", before + secret)
    assert "Qk7" not in summary_of(talk)


@pytest.mark.parametrize("heading", ["password", "비밀번호"])
@pytest.mark.parametrize("place", ["output", "answer"])
def test_a_table_is_redacted_before_its_rows_are_parted_from_their_heading(heading, place):
    rows = (f"| member{number} | Hunter{number:03}!x | the login failed |" for number in range(4000))
    table, talk = "\n".join([f"| name | {heading} | note |", *rows]), Conversation().user("list the members")
    summary = summary_of(talk.run("psql -f members.sql", table) if place == "output" else talk.agent(table))

    assert "member3999" in summary
    assert "Hunter" not in summary


@pytest.mark.parametrize("budget", [30, 120, 200, 400, 900])
def test_in_a_tiny_budget_nothing_takes_the_requests_place(budget):
    request = "Export the orders of last month as CSV, with one row for each item, and mail the file to accounting."
    summary = summary_of(busy(Conversation().turn("hi"), 3).user(request).run("ls", "a.py"), budget)

    assert (request in summary) == (budget >= 200)
    assert summary == "" or "Export the orders" in summary


def test_a_short_order_without_a_verb_is_a_request_once_the_agent_acts_on_it():
    summary = summary_of(Conversation().turn("Add a login page").user("logout too").edit("logout.py").agent("Done."))
    assert summary["Latest request"].startswith("[user] logout too")
