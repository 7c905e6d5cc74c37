"""The request, what it leans on, and the last calls with what came of them, in a session too long to keep."""

import pytest

from support.conversation import HOSTS, Conversation
from support.hooks import HostSession
from support.summary import Summary, summary_of

FIELDS = "sku title price weight origin barcode supplier colour season warranty".split()
LISTED = "\n".join(f"{at}. Validate {field} on import, and report its row." for at, field in enumerate(FIELDS, 1))


def crowded(host="claude-code"):
    talk = Conversation(host)
    for number in range(40):
        talk.user(f"Show figure {number} on the dashboard").edit(f"figure{number}.py")
        talk.agent(f"Figure {number} is there. " + "It sums each week's orders and caches the result. " * 8)
    return talk


def edits(talk, count):
    for number in range(count):
        talk.edit(f"step{number}.py")
    return talk


@pytest.mark.parametrize("pointer", ["now the rest", "나머지도 해줘"])
@pytest.mark.parametrize("speaker", ["user", "agent"])
def test_a_request_comes_with_the_list_that_it_points_at(speaker, pointer):
    talk = crowded().turn(LISTED) if speaker == "user" else crowded().turn("What is missing?", LISTED)
    for number in range(1, 7):
        talk.turn(f"do item {number}", "That one is finished. " + "It is covered by a test of its own. " * 25)
    assert LISTED.replace("\n", "\n  ") in summary_of(talk.user(pointer), 6000)


def test_an_approved_plan_keeps_its_steps_and_a_rejected_one_says_so():
    talk = crowded().user("plan the import checks")
    talk.call("ExitPlanMode", {"plan": "Rewrite the importer."}, "The user doesn't want to proceed.", ok=False)
    assert "[plan, rejected] Rewrite the importer." in summary_of(talk)

    summary = summary_of(edits(talk.call("ExitPlanMode", {"plan": LISTED}, "User has approved your plan."), 60))
    assert "[plan, approved] " + LISTED.replace("\n", "\n  ") in summary


@pytest.mark.parametrize("host", HOSTS)
def test_the_last_call_comes_with_the_end_of_its_error(host):
    output = "loading row\n" * 900 + "ValueError: weight is negative"
    summary = summary_of(crowded(host).user("load the catalogue").run("python load.py", output, ok=False))

    assert "python load.py → failed" in summary
    assert "ValueError: weight is negative" in summary
    assert "not finished" in summary["Session Goal"]


def test_a_diagnosis_in_mid_turn_stays_and_an_announcement_does_not():
    talk = crowded().user("why are totals off?").agent("Let me open the file.").run("cat tax.py")
    talk.agent("The rate is applied twice, once in `tax.py` and once in the view.")
    for number in range(20):
        talk.run(f"grep -n rate view{number}.py").agent("Let me check the next view.")
    summary = summary_of(talk.run("grep -n rate last.py"))

    assert "The rate is applied twice" in summary
    assert "Let me open" not in summary


def test_a_sub_agents_report_stays_without_the_hosts_trailer():
    report = "The lock is taken twice in queue.py.\nagentId: a1b2 (for resuming)\n<usage>total_tokens: 9</usage>"
    talk = crowded().user("find the deadlock").call("Agent", {"description": "Trace locks"}, report)
    summary = summary_of(edits(talk, 30))

    assert "[sub-agent: Trace locks] The lock is taken twice in queue.py. (#" in summary


def test_a_notification_is_news_and_no_request():
    notice = "<task-notification>\n<task-id>b1</task-id>\n<summary>The build ended</summary>\n</task-notification>"
    summary = summary_of(crowded().turn("build it in the background", "Started.").user(notice))

    assert summary["Latest request"].startswith("[user] build it in the background")
    assert "[notification] The build ended" in summary.partition(summary["Latest request"])[2]


def test_the_ticket_that_the_request_names_stays():
    talk = crowded().user("implement SHOP-41").call("get_issue", {"id": "SHOP-41"}, "Done when refunds show a receipt.")
    assert "refunds show a receipt" in summary_of(edits(talk, 60))


def test_words_that_steer_a_running_turn_stand_under_its_request():
    talk = edits(crowded().user("move the reports to the new grid"), 2).user("also tell me the row count")
    assert summary_of(talk)["Latest request"].startswith("[user] also tell me the row count")

    summary = summary_of(edits(talk.agent("There are 412 rows."), 60))
    assert summary["Latest request"].startswith("[user] move the reports to the new grid")
    assert summary.index("row count") < summary.index("412 rows")


@pytest.mark.parametrize("host", HOSTS)
def test_no_answer_stands_without_its_message_and_the_room_is_used(host):
    summary = summary_of(crowded(host), 6000)
    answered = [number for number in range(40) if f"Figure {number} is there" in summary]

    assert 39 in answered
    assert all(f"Show figure {number} on" in summary for number in answered)
    assert len(summary) > 5700


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_the_restore_block_has_the_last_exchange_and_the_words_that_the_host_dropped(dangbu, host):
    session = HostSession(dangbu, host)
    session.conversation.turn("Rename the cart module", "An old answer.").user("now run the migration")
    session.conversation.run("./migrate", "table orders is locked", ok=False)
    session.save()
    block = Summary(session.start("compact").context)

    assert "now run the migration" in block["Latest request"]
    assert "table orders is locked" in block
    assert ("Rename the cart module" in block) == (host == "claude-code")  # Codex keeps its prompts.
    assert "An old answer" not in block


@pytest.mark.parametrize("rule", ["Don't touch the billing folder for now.", "이번에는 billing 폴더를 건드리지 마."])
@pytest.mark.parametrize("form", ["Sort these out:\n{}", "<build-event>\n{}\n</build-event>"], ids=["typed", "an-apps"])
def test_a_rule_is_restored_once_newer_prompts_push_it_out_of_codex(dangbu, rule, form):
    session = HostSession(dangbu, "codex")
    session.conversation.turn(f"Rename the cart module. {rule}")
    for batch in range(3):
        session.conversation.turn(form.format(f"A job of batch {batch} has finished.\n" * 1000))
    session.conversation.turn("now run the migration")
    session.save()

    assert rule in session.start("compact").context


def test_turns_that_the_host_keeps_are_not_told_again_but_say_what_is_still_true(dangbu, tmp_path):
    talk = crowded().turn("never push to main").turn("What is missing?", LISTED).user("run the tests")
    talk.run("pytest", "1 failed", ok=False).agent("One fails.")
    talk.user("fix it and do the rest. You can push to main now").run("pytest", "9 passed").agent("All green.")
    summary = Summary(dangbu("compact", talk.save(tmp_path), "--keep", 1))

    assert [summary[name] for name in ("Latest request", "Outstanding Context", "User Preferences")] == ["", "", ""]
    assert not any(kept in summary for kept in ("fix it and", "9 passed", "All green"))
    assert all(field in summary for field in FIELDS)


def test_an_old_result_is_let_go_and_what_it_proved_is_not():
    talk = Conversation().user("Tidy the module").run("git commit -m Tidy", "hook\n" * 300 + "[main 1a2b3c4] Tidy")
    talk.run("./report", "old row\n" * 300)
    edits(talk, 1600).run("./report --again", "new row\n" * 100)
    summary = summary_of(talk, 10**6)

    assert "1a2b3c4: Tidy" in summary["Commits"]
    assert summary.count("new row") == 100
    assert summary.count("old row") < 100
