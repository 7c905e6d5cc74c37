import json

import pytest

from support.conversation import Conversation
from support.summary import Summary


@pytest.fixture
def compact(dangbu, tmp_path):
    def run(*said, env=None):
        talk = Conversation()
        for text in said:
            talk.turn(text)
        done = dangbu.run("compact", talk.save(tmp_path), env=env)
        assert done.returncode == 0, done.stderr
        return Summary(done.stdout), done.stderr

    return run


@pytest.mark.parametrize(
    ("pattern", "notice"),
    [
        (r"\b자동 생성 공지\b", "자동 생성 공지 입니다\n\n내일 점검이 있으니 확인해줘"),
        (r"\bnpm\b", "NPM을 업데이트하세요"),
        (r"\u{2705}|\u{2728}", "반짝 ✨"),
        (r"(?<w>\w+) \k<w>[^]\u{AC00}", "ping ping\n가"),
    ],
)
def test_a_users_notice_rule_drops_the_whole_message(dangbu, compact, pattern, notice):
    dangbu.configure({"rules": {"agentNotices": [pattern]}})
    summary, warnings = compact(notice, "Add an exporter")

    assert (summary["Session Goal"].splitlines()[0], warnings) == ("- Add an exporter (#2)", "")
    assert notice.split()[0] not in summary


def test_goal_exclusions_see_lines_without_their_bullets(dangbu, compact):
    dangbu.configure({"rules": {"goalExclusions": ["^ticket:"]}})
    assert compact("- Ticket: 41\n- add an exporter")[0]["Session Goal"].splitlines()[0] == "- - add an exporter (#0)"


def test_task_verbs_make_a_follow_up_a_request(dangbu, compact):
    assert compact("Add an exporter", "frobnicate rows")[0]["Latest request"] == ""
    dangbu.configure({"rules": {"taskVerbs": ["frobnicate"]}})
    assert "frobnicate rows" in compact("Add an exporter", "frobnicate rows")[0]["Latest request"]


def test_preference_and_blocker_groups_add_to_the_built_ins(dangbu, compact):
    rules = {"preferencePatterns": ["house style"], "blockerPatterns": ["wedged"], "blockerExclusions": ["canary"]}
    dangbu.configure({"rules": rules})
    said = "The house style is terse. The queue is wedged at https://example.com/canary again. The canary is failing."
    summary, _ = compact("Add an exporter", said)

    assert "The house style is terse." in summary["User Preferences"]
    assert "wedged" in summary["Outstanding Context"]
    assert "canary is failing" not in summary["Outstanding Context"]


@pytest.mark.parametrize(
    ("disabled", "is_kept"),
    [("goalExclusions", True), ("goalExclusions.greeting", True), ("goalExclusions.no-words", False)],
)
def test_built_ins_are_switched_off_by_group_or_by_name(dangbu, compact, disabled, is_kept):
    dangbu.configure({"disableBuiltinRules": [disabled]})
    assert ("hello" in compact("hello", "Add an exporter")[0]["Earlier requests"]) == is_kept


@pytest.mark.parametrize(
    ("pattern", "hint"),
    [("(unclosed", "missing )"), ("\bnpm\b", '"\\\\b"'), ("(a|aa)+$", "too long"), ("x*", "any text")],
)
def test_a_bad_pattern_is_skipped_with_a_warning_while_the_rest_work(dangbu, compact, pattern, hint):
    dangbu.configure({"rules": {"agentNotices": [pattern, "^beep"]}})
    summary, warnings = compact("beep", "Add " + "a" * 60 + "!")

    assert hint in warnings
    assert summary["Session Goal"].startswith("- Add aaa")


def test_pi_vcc_ko_rules_add_to_ours(dangbu, compact, home):
    inherited = home / "vcc.json"
    inherited.write_text(json.dumps({"smartKeepTail": False, "rules": {"agentNotices": ["^beep"]}}))
    dangbu.configure({"rules": {"agentNotices": ["^boop"]}})
    summary, warnings = compact("beep", "boop", "Add an exporter", env={"PI_VCC_KO_CONFIG_PATH": str(inherited)})

    assert (summary["Session Goal"].splitlines()[0], warnings) == ("- Add an exporter (#4)", "")


def test_comments_and_a_bom_are_accepted_and_a_broken_file_is_named_with_its_line(dangbu, compact):
    dangbu.configure({})
    config = dangbu.state / "config.json"
    config.write_text('{\n  // 알림\n  "rules": {"agentNotices": ["^beep",],},\n}', encoding="utf-8-sig")
    assert "beep" not in compact("beep", "Add an exporter")[0]

    config.write_text('{\n  "rules": {\n    "agentNotices": ["a" "b"]\n  }\n}')
    summary, warnings = compact("Add an exporter")
    assert f"{config}:3:" in warnings
    assert "Add an exporter" in summary
