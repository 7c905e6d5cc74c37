"""The negative prompt's box follows the store, and unticking takes back exactly what ticking added."""

import sqlite3
from contextlib import closing

import pytest

from support.hooks import HostSession, files_holding, learn, past_session

NPM, PUSH, SORRY = "don't use npm", "never force push", 'Never say "sorry".'


def records(dangbu):
    return dangbu.json("list", "--all-projects", "--retired")


def kinds(dangbu):
    return sorted((record["quote"], record["kind"]) for record in records(dangbu))


def id_of(dangbu, quote):
    return next(record["id"] for record in records(dangbu) if record["quote"] == quote)


def is_stopped_twice(dangbu, command):
    session = HostSession(dangbu)
    return all(session.shell(command).specific.get("permissionDecision") == "deny" for _ in range(2))


@pytest.mark.parametrize(
    "commands",
    [
        [["remember", NPM]],
        [["remember", "--global", NPM]],
        [["remember", NPM], ["relax", "ID"]],
        [["forbid", NPM]],
        [["forbid", "--global", NPM], ["relax", "ID"]],
        [["forbid", NPM], ["edit", "ID", "--host", "codex"]],
        [["remember", NPM], ["edit", "ID", "--kind", "candidate"]],
        [["remember", NPM], ["forget", "ID"]],
    ],
    ids=lambda commands: " ".join(word for command in commands for word in command if word not in (NPM, "ID")),
)
def test_a_ticked_line_is_enforced_and_unticking_leaves_what_was_there(sidebar, dangbu, commands):
    for command in commands:
        dangbu(*(id_of(dangbu, NPM) if word == "ID" else word for word in command))
    before = records(dangbu), dangbu("list")
    sidebar.open()
    assert sidebar.type("", NPM, shared=True) == {NPM: "enforced"}
    assert is_stopped_twice(dangbu, "npm install")
    assert sidebar.type(NPM, NPM, shared=False) == {}
    assert ((records(dangbu), dangbu("list")), sidebar.negative_prompt()) == (before, NPM)


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        (["forbid", NPM], "forbidden"),
        (["forbid", "--global", NPM], "forbidden"),
        (["remember", NPM], "standing"),
        (["enforce", "ID", "--lock"], "forbidden"),
        (["edit", "ID", "--global"], "forbidden"),
        (["edit", "ID", "--kind", "standing"], "standing"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else value,
)
def test_what_the_user_makes_their_own_while_it_is_ticked_stays(sidebar, dangbu, command, kind):
    sidebar.open()
    sidebar.type("", NPM, shared=True)
    dangbu(*(id_of(dangbu, NPM) if word == "ID" else word for word in command))
    assert sidebar.negative_prompt() == NPM
    sidebar.type(NPM, NPM, shared=False)
    assert kinds(dangbu) == [(NPM, kind)]


def test_a_ticked_line_that_is_also_said_to_an_agent_is_not_lost(sidebar, dangbu):
    said = "From now on, never use npm."
    sidebar.open()
    sidebar.type("", said, shared=True)
    learn(dangbu, past_session(dangbu, said))
    sidebar.type(said, said, shared=False)
    assert [(quote, kind != "forbidden") for quote, kind in kinds(dangbu)] == [(said, True)]


def test_unticking_reaches_another_machine_and_spares_its_habit(sidebar, dangbu, tmp_path):
    def carry_over():
        (tmp_path / "rules.jsonl").write_text(dangbu("export"), encoding="utf-8")
        dangbu("import", tmp_path / "rules.jsonl", "--trust", env=elsewhere)
        return sorted(record["quote"] for record in dangbu.json("list", env=elsewhere))

    elsewhere = {"DANGBU_HOME": str(tmp_path / "laptop")}
    dangbu("remember", "always answer briefly")
    sidebar.open()
    sidebar.type("", PUSH, shared=True)
    assert carry_over() == ["always answer briefly", PUSH]
    sidebar.type(PUSH, PUSH, shared=False)
    dangbu("remember", PUSH)
    assert carry_over() == ["always answer briefly", PUSH]
    assert {record["kind"] for record in dangbu.json("list", env=elsewhere)} == {"standing"}


@pytest.mark.parametrize("says_what_it_had", [True, False], ids=["this page", "the first release's page"])
def test_a_forgotten_line_stays_gone_and_an_edit_stays_made(sidebar, dangbu, says_what_it_had):
    typed = f"- {PUSH}\n\nsorry, 죄송\n{NPM}"
    sidebar.open()
    sidebar.type("", typed, shared=True)
    sidebar.habits("forgetHabit", id=id_of(dangbu, SORRY))
    dangbu("edit", id_of(dangbu, NPM), "don't use yarn")
    sidebar.until("restoreNegativePrompt", value=f"- {PUSH}\n\n죄송\ndon't use yarn")
    assert not any(b"sorry" in path.read_bytes() for path in dangbu.state.rglob("*") if path.is_file())

    # The page was typed in just before that reached it.
    fields = {"before": typed} if says_what_it_had else {"shared": True}
    sidebar.send("shareNegativePrompt", value=f"{typed}\n강제 삭제 금지", **fields)
    now = sidebar.negative_prompt()
    assert now == f"- {PUSH}\n\n죄송\ndon't use yarn\n강제 삭제 금지"
    assert [quote for quote, _ in kinds(dangbu)] == [
        '"죄송"이라고 말하지 마.',
        "don't use yarn",
        PUSH,
        "강제 삭제 금지",
    ]
    sidebar.type(now, now, shared=False)
    assert records(dangbu) == []


def test_half_typed_words_are_not_forbidden_and_a_slip_costs_no_record(sidebar, dangbu):
    sidebar.open()
    sidebar.type("", PUSH, shared=True)
    before = records(dangbu)
    sidebar.send("saveNegativePrompt", before=PUSH, value="never force pus")
    sidebar.catch_up()
    assert records(dangbu) == before
    sidebar.type("never force pus", f"- {PUSH}")
    assert records(dangbu) == before
    sidebar.send("saveNegativePrompt", before=f"- {PUSH}", value=NPM)
    sidebar.close()
    assert kinds(dangbu) == [(NPM, "forbidden")]


def test_a_line_is_shared_when_its_view_is_hidden_straight_after_typing(sidebar, dangbu):
    sidebar.open()
    sidebar.type("", "", shared=True)
    sidebar.send("saveNegativePrompt", before="", value=PUSH)
    sidebar.send("chatHidden")
    assert [habit["quote"] for habit in sidebar.habits("ready")] == [PUSH]


def test_two_windows_keep_each_others_lines_and_tick(sidebar, other, dangbu):
    sidebar.open()
    other.open()
    sidebar.type("", PUSH, shared=True)
    assert other.type("", NPM) == {PUSH: "enforced", NPM: "enforced"}
    sidebar.until("restoreNegativePrompt", value=f"{PUSH}\n{NPM}", over=PUSH)
    sidebar.type(f"{PUSH}\n{NPM}", NPM)
    other.type(f"{PUSH}\n{NPM}", f"{PUSH}\n{NPM}\nsorry")
    assert (sidebar.negative_prompt(), kinds(dangbu)) == (f"{NPM}\nsorry", [(SORRY, "forbidden"), (NPM, "forbidden")])


def test_what_is_typed_while_the_store_is_locked_is_saved_afterwards(sidebar, other, dangbu):
    sidebar.open()
    sidebar.type("", PUSH)
    other.open()
    with closing(sqlite3.connect(dangbu.state / "memory.db", isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        sidebar.send("saveNegativePrompt", before=PUSH, value=f"{PUSH}\n사과")
        sidebar.send("saveNegativePrompt", before=f"{PUSH}\n사과", value=f"{PUSH}\n사과 금지")
        sidebar.catch_up()
    other.until("restoreNegativePrompt", value=f"{PUSH}\n사과 금지")


def test_a_line_that_is_refused_is_explained_and_kept(sidebar, dangbu):
    typed = f"{PUSH}\n{'never do so ' * 200}"
    sidebar.open()
    sidebar.type("", typed, shared=True)
    assert "Split it" in sidebar.latest("problem")["text"]
    assert (sidebar.latest("updateSharedLines")["shared"], records(dangbu)) == (False, [])
    assert sidebar.negative_prompt() == typed


@pytest.mark.parametrize("line", ["use emoji", "이모지 사용", "emoji", "이모티콘"])
def test_a_line_worded_as_an_order_is_a_prohibition(sidebar, server, dangbu, line):
    server.replies += ["Done 🎉", "Done."]
    sidebar.open()
    assert sidebar.ask("hello", negativePrompt=line)["html"] == "<p>Done.</p>\n"
    assert sidebar.type("", line, shared=True) == {line: "enforced"}
    assert kinds(dangbu) == [(line, "forbidden")]
    assert sidebar.habits("ready")[0]["origin"][0].startswith("Negative Prompt")


@pytest.mark.parametrize("line", ["use npm", "npm 사용"])
@pytest.mark.parametrize("where", ["box", "memory", "terminal"])
def test_a_tool_that_a_ticked_line_names_is_stopped_and_its_rival_is_not(sidebar, dangbu, line, where):
    sidebar.open()
    sidebar.type("", line if where == "box" else PUSH, shared=True)
    if where == "memory":
        sidebar.habits("editHabit", id=id_of(dangbu, PUSH), quote=line)
    elif where == "terminal":
        dangbu("edit", id_of(dangbu, PUSH), line)
        sidebar.until("restoreNegativePrompt", lambda message: message["value"].endswith(line))
    assert (is_stopped_twice(dangbu, "npm install"), is_stopped_twice(dangbu, "pnpm install")) == (True, False)
    text = sidebar.negative_prompt()
    assert text.endswith(line)
    sidebar.type(text, text, shared=False)
    assert records(dangbu) == []


@pytest.mark.parametrize("line", ["answer in English", "영어로 답하기", "English", "영어"])
def test_a_language_that_a_line_names_is_refused_and_not_asked_for(sidebar, server, line):
    english = "The build failed because the lock file is older than the manifest, so install again."
    korean = "잠금 파일이 매니페스트보다 오래되어 빌드가 실패했습니다. 의존성을 다시 설치해 보세요."
    server.replies += [english, korean]
    sidebar.open()
    turn = sidebar.ask("빌드가 왜 실패했어?", negativePrompt=line)
    assert (turn["html"], turn["warning"]) == (f"<p>{korean}</p>\n", "")


def test_forgetting_a_rule_takes_the_chats_notice_that_quotes_it(sidebar, server, dangbu):
    rule = dangbu("forbid", 'never say "Noted"').split()[0]
    sidebar.open()
    sidebar.ask("hello")
    assert files_holding(dangbu.state, "never say")
    sidebar.close()
    dangbu("forget", rule)
    assert files_holding(dangbu.state, "never say") == []
