import json

from support.conversation import HOSTS, Conversation


def sample():
    talk = Conversation().turn("This is an automated message.").turn("hello\n- 내보내기 기능을 추가해줘")
    talk.turn("헤더 줄도 넣어줘").turn("확인했어요").turn("앞으로는 항상 한국어로 답해줘")
    return talk.user("그거 말고 엑셀로 내보내자. 지금은 저장하면 에러가 나요")


def test_each_line_is_tagged_with_what_became_of_it(dangbu, tmp_path):
    report = dangbu("analyze", "--session", sample().save(tmp_path), "--lang", "ko")

    for line in (
        "[드롭] This is an automated message.",
        "[제외← goalExclusions.greeting] hello",
        "[목표] 내보내기 기능을 추가해줘",
        "[이전 요청] 헤더 줄도 넣어줘",
        "[미채택] 확인했어요  (작업 동사",
        "[선호] 앞으로는 항상 한국어로 답해줘",
        "[스코프] 그거 말고 엑셀로 내보내자.",
        "[최신 요청] 그거 말고",
        "[장애물] 지금은 저장하면 에러가 나요",
    ):
        assert line in report


def test_json_lists_each_message_once_with_its_origin_and_kind(dangbu, tmp_path):
    talk = Conversation("codex").turn("<environment_context>x</environment_context>").turn("Never push to main.")
    (session,) = dangbu.json("analyze", "--session", talk.save(tmp_path))["sessions"]

    assert [(each["line"], each["origin"], each["kind"], each["quotes"]) for each in session["messages"]] == [
        (2, "machine", "none", []),
        (6, "human", "standing", ["Never push to main."]),
    ]


def test_a_trial_config_shows_what_it_changes_and_which_rules_never_hit(dangbu, tmp_path):
    trial = tmp_path / "trial.json"
    trial.write_text(json.dumps({"rules": {"goalExclusions": ["^헤더", "tpyo"]}}))
    report = dangbu("analyze", "--session", sample().save(tmp_path), "--config", trial)
    changes = report.partition("Changes against the live config")[2]

    assert f"Config: {trial}" in report
    assert "-     #4 [earlier request] 헤더 줄도 넣어줘" in changes
    assert "+     #4 [excluded← /^헤더/] 헤더 줄도 넣어줘" in changes
    assert "0  /tpyo/" in changes


def test_a_suggested_rule_removes_the_boilerplate_of_every_host(dangbu, home, project):
    for number, host in enumerate(HOSTS):
        talk = Conversation(host, project).turn(f"Run {number}7 (nightly) has started on the shared pool")
        talk.turn("fix the cart").save_as_the_host_does(home)
    (suggestion,) = dangbu.json("analyze")["suggestions"]
    dangbu.configure({"rules": {suggestion["group"]: [suggestion["pattern"]]}})

    assert dangbu("analyze").count("[dropped]") == 3
    assert len(dangbu.json("analyze", "--host", "codex")["sessions"]) == 1
    assert len(dangbu.json("analyze", "--sample", 2)["sessions"]) == 2


def test_other_projects_are_read_only_on_request(dangbu, home):
    path = Conversation("codex", "/work/other").turn("fix the cart").save_as_the_host_does(home)

    assert "--all-projects" in dangbu("analyze")
    assert [session["path"] for session in dangbu.json("analyze", "--all-projects")["sessions"]] == [str(path)]
