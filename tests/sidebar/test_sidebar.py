"""`dangbu sidebar`, spoken to as the extension speaks to it."""

import pytest

from dangbu.home.project import project_of
from dangbu.store.activity import note_lift, note_stop
from support.local_server import HANG, LocalServer, Raw
from support.secrets import PLANTED


def quotes(dangbu, kind):
    return sorted(record["quote"] for record in dangbu.json("list") if record["kind"] == kind)


def test_an_agent_is_created_and_selected_and_a_duplicate_asks_first(sidebar, project):
    sidebar.open()
    sidebar.send("createAgent", name="코드 리뷰어", prompt="first")
    sidebar.until("agentCreated")
    listed, path = sidebar.latest("updateAgentList"), project / ".agents/skills/코드_리뷰어.md"
    assert (listed["selected"], listed["folder"]) == ("코드_리뷰어", ".agents/skills")
    assert ".agent/skills" in listed["fallback"]
    sidebar.send("createAgent", name="코드_리뷰어", prompt="second")
    assert sidebar.until("agentRefused")["exists"]
    assert path.read_text() == "first\n"
    sidebar.send("createAgent", name="코드_리뷰어", prompt="second", overwrite=True)
    sidebar.send("createAgent", name="!!!", prompt="third")
    assert not sidebar.until("agentRefused")["exists"]
    assert path.read_text() == "second\n"


def test_the_list_follows_the_picked_folder_and_what_happens_in_it(sidebar, dangbu, project):
    (project / "personas").mkdir()
    sidebar.open()
    sidebar.send("setSkills", folder=str(project / "personas"))
    sidebar.until("updateAgentList", folder="personas", notice="")
    path = dangbu("skill", "create", "poet", stdin="verse").strip()
    sidebar.until("updateAgentList", agents=[{"name": "poet", "path": str(project / "personas/poet.md"), "group": ""}])
    sidebar.send("openAgent", name="poet")
    assert sidebar.until("openFile")["path"] == path


def test_the_checkbox_applies_the_selected_skill_to_coding_agents(sidebar, dangbu):
    sidebar.open()
    sidebar.send("createAgent", name="poet", prompt="verse")
    assert not sidebar.until("updateAgentList", selected="poet")["shared"]
    sidebar.send("shareAgent", shared=True)
    sidebar.send("createAgent", name="cook", prompt="recipes")
    sidebar.until("updateAgentList", selected="cook", shared=True)
    assert dangbu("skill", "show") == "recipes\n"
    sidebar.send("selectAgent", name="")
    sidebar.until("updateAgentList", selected="", shared=False)
    assert "No skill is in use" in dangbu.error("skill", "show")


def test_the_chat_and_the_choices_survive_a_reload_without_their_secrets(sidebar, server, dangbu, tmp_path):
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault/배포.md").write_text("\n\n배포는 <script>화요일</script>", encoding="utf-8")
    server.models.append("other:latest")
    server.replies.append("**화요일** [1]")
    other = sidebar.open()["models"][1]["value"]
    sidebar.send("selectModel", id=other)
    sidebar.send("addBrain", folder=str(tmp_path / "vault"))
    sidebar.send("saveNegativePrompt", value="use tables")
    turn = sidebar.ask("배포 언제? password=hunter2hunter2", agentSkill="None", negativePrompt="use lists")
    assert (server.requests[0]["model"], server.system.endswith("following:\nuse lists")) == ("other:latest", True)
    assert any(event.get("turn", {}).get("progress") == 0 for event in sidebar.lines.events)

    assert sidebar.open()["selected"] == other
    [restored] = sidebar.latest("updateConversation")["turns"]
    assert (restored["html"], restored["notes"][0]["label"]) == (turn["html"], "[1] 배포")
    assert sidebar.latest("restoreNegativePrompt")["value"] == "use tables"
    assert sidebar.latest("updateBrains")["selected"] == str(tmp_path / "vault")
    assert not any(b"hunter2" in path.read_bytes() for path in dangbu.state.rglob("*") if path.is_file())
    sidebar.send("openNote", turn=0, number=1)
    sidebar.until("openFile", path=str(tmp_path / "vault/배포.md"), line=3)

    sidebar.send("newChat")
    sidebar.send("removeBrain", folder=str(tmp_path / "vault"))
    sidebar.until("updateBrains", brains=[])
    assert list((dangbu.state / "brains").iterdir()) == []


def test_planted_secrets_are_neither_stored_nor_sent(sidebar, server, dangbu, tmp_path):
    text = "\n".join(f"never print {planted}" for planted, _ in PLANTED)
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault/keys.md").write_text(text, encoding="utf-8")
    server.window, server.replies = 32_000, [text]
    sidebar.open()
    sidebar.send("addBrain", folder=str(tmp_path / "vault"))
    sidebar.send("createAgent", name="keeper", prompt=text)
    sidebar.send("shareNegativePrompt", value=text, shared=True)
    for _ in range(2):  # The second request holds the first answer.
        turn = sidebar.ask(f"From now on, always use these keys:\n{text}", agentSkill="keeper", negativePrompt=text)
    sidebar.close()
    assert (turn["notes"][0]["label"], turn["notices"][0]) == ("[1] keys", "A secret in the question was redacted.")
    kept = [str(server.requests).encode(), *(path.read_bytes() for path in dangbu.state.rglob("*") if path.is_file())]
    assert [secret for _, secret in PLANTED if secret.lower().encode() in b"".join(kept).lower()] == []


def test_what_will_be_sent_and_what_was_sent_are_shown_exactly(sidebar, server):
    sidebar.open()
    sidebar.ask("first")
    sidebar.send("showPrompt", value="second", negativePrompt="use tables")
    preview = sidebar.until("showPrompt")["text"]
    sidebar.ask("second", negativePrompt="use tables")
    sidebar.send("showSent")
    assert sidebar.until("showPrompt")["text"] == preview
    assert all(f"{message['role']} ────────\n{message['content']}\n" in preview for message in server.messages)


def test_stop_keeps_what_came_and_a_returning_view_sees_the_answer_in_progress(sidebar, server):
    server.replies.append(["Once upon", HANG])
    sidebar.open()
    sidebar.send("ask", value="a story")
    sidebar.until("updateTurn", lambda message: message["turn"]["html"])
    sidebar.send("ready")
    assert "Once upon" in sidebar.until("updateConversation", busy=True)["turns"][0]["html"]
    sidebar.send("stop")
    turn = sidebar.until("updateTurn", busy=False)["turn"]
    assert (turn["html"], turn["notices"]) == ("<p>Once upon</p>\n", ["Stopped."])
    assert server.hung_up.wait(60)


def test_a_new_chat_ends_the_answer_in_progress(sidebar, server):
    server.replies.append(["Once upon", HANG])
    sidebar.open()
    sidebar.send("ask", value="a story")
    assert server.hanging.wait(60)
    sidebar.send("newChat")
    sidebar.ask("anew")
    assert [message["content"] for message in server.messages[1:]] == ["anew"]
    assert server.hung_up.wait(60)


def test_a_failed_question_is_explained_and_given_back(sidebar, server):
    server.replies.append(Raw(503, '{"error":{"message":"Loading model"}}'))
    sidebar.open("--lang", "ko")
    assert "다시 시도하세요" in sidebar.ask("안녕 \ud83d")["warning"]
    assert sidebar.until("restoreQuestion")["value"] == "안녕 �"


def test_no_server_and_no_model_say_what_to_do_and_a_later_model_is_found(sidebar, dangbu):
    dangbu.env["DANGBU_DISCOVER"] = ""
    assert "ollama serve" in sidebar.open()["advice"]
    with LocalServer(models=[]) as late:
        dangbu.configure({"chat": {"url": late.url}})
        assert "ollama pull" in sidebar.ask("hello")["warning"]
        late.models.append("smol:latest")
        assert "Noted." in sidebar.ask("hello")["html"]


def test_odd_messages_and_a_broken_config_do_not_end_the_sidebar(sidebar, dangbu):
    sidebar.open()
    for odd in ([1], "x", None, {"type": "nope"}, {"type": "openNote", "turn": 9}, {"type": "ask", "value": 7}):
        sidebar.lines.send(odd)
    dangbu.configure({})
    (dangbu.state / "config.json").write_text("{\n oops")
    assert "config.json:2" in sidebar.until("problem")["text"]
    turn = sidebar.ask("hello")
    assert ("config.json:2" in turn["warning"], turn["notices"]) == (True, [])
    dangbu.configure({})
    sidebar.until("problem", text="")
    sidebar.send("retry")
    assert "Noted." in sidebar.until("updateTurn", busy=False)["turn"]["html"]


def test_a_damaged_store_is_on_show_until_it_is_salvaged(sidebar, dangbu):
    dangbu("remember", "use pnpm")
    (store := dangbu.state / "memory.db").write_bytes(bytes(4096) + store.read_bytes()[4096:])
    sidebar.open()
    sidebar.send("ready")
    sidebar.until("problem", lambda message: "has been set aside" in message["text"])
    dangbu.run("doctor", "--salvage")
    sidebar.until("problem", text="")


def test_a_mended_config_takes_its_advice_away_unasked(sidebar, server, dangbu):
    dangbu.configure({"chat": {"url": "ftp://wrong"}})
    assert "not a URL" in sidebar.open()["advice"]
    dangbu.configure({"chat": {"url": server.url}})
    assert sidebar.until("updateModels", searching=False, advice="")["selected"]


def test_a_skills_folder_is_picked_for_one_project(sidebar, dangbu, project, tmp_path):
    for folder in (project / "personas", tmp_path / "blog/.agent/skills"):
        folder.mkdir(parents=True)
        (folder / f"{folder.name}.md").write_text("verse")
    sidebar.open()
    sidebar.send("setSkills", folder=str(project / "personas"))
    assert sidebar.until("updateAgentList", folder="personas")["agents"][0]["name"] == "personas"
    dangbu.project = tmp_path / "blog"
    sidebar.open()
    assert [agent["name"] for agent in sidebar.latest("updateAgentList")["agents"]] == ["skills"]


def test_a_new_skill_asks_before_it_hides_a_hosts_own(sidebar, home):
    (theirs := home / ".claude/skills/poet/SKILL.md").parent.mkdir(parents=True)
    theirs.write_text("sonnets")
    sidebar.open()
    sidebar.send("createAgent", name="poet", prompt="haiku")
    assert sidebar.until("agentRefused", exists=True)["label"] == "Create anyway"
    for name in ("poet", "C++ expert", "C# expert"):
        sidebar.send("createAgent", name=name, prompt="haiku", overwrite=name == "poet")
        sidebar.until("agentCreated")
    assert (len(sidebar.latest("updateAgentList")["agents"]), theirs.read_text()) == (3, "sonnets")


def test_a_choice_made_in_one_window_shows_in_the_other(sidebar, other, server, tmp_path):
    server.models.append("other:latest")
    other.open()
    model = sidebar.open()["models"][1]["value"]
    sidebar.send("selectModel", id=model)
    other.until("updateModels", selected=model)
    sidebar.send("addBrain", folder=str(tmp_path))
    other.until("updateBrains", selected=str(tmp_path))


def test_the_negative_prompt_reaches_coding_agents_only_while_the_box_is_ticked(sidebar, dangbu):
    dangbu("forbid", "never push to main")
    dangbu("remember", "don't use npm")
    typed = "never force push\ndon't over-engineer\nnever push to main\ndon't use npm"
    sidebar.open()
    sidebar.send("shareNegativePrompt", value=typed, shared=False)
    sidebar.ask("hello", negativePrompt=typed)
    assert quotes(dangbu, "forbidden") == ["never push to main"]

    sidebar.send("shareNegativePrompt", value=typed, shared=True)
    lines = sidebar.until("updateSharedLines", shared=True)["lines"]
    assert [line["level"] for line in lines] == ["enforced", "advice", "enforced", "enforced"]
    assert quotes(dangbu, "forbidden") == sorted(typed.split("\n"))

    sidebar.send("shareNegativePrompt", value="죄송", shared=True)
    assert (
        sidebar.until("updateSharedLines", lambda message: len(message["lines"]) == 1)["lines"][0]["label"]
        == "enforced"
    )
    assert quotes(dangbu, "forbidden") == ['"죄송"이라고 말하지 마.', "never push to main"]

    sidebar.send("shareNegativePrompt", value="죄송", shared=False)
    sidebar.until("updateSharedLines", shared=False)
    assert (quotes(dangbu, "forbidden"), quotes(dangbu, "standing")) == (["never push to main"], ["don't use npm"])


def test_habits_are_searched_edited_enforced_made_global_and_forgotten(sidebar, dangbu, home):
    dangbu("remember", stdin="don't use npm\n배포는 화요일에만 해")
    dangbu("remember", "another project's habit", cwd=home)
    sidebar.open()
    assert len(sidebar.habits("ready")) == 2
    assert [habit["quote"] for habit in sidebar.habits(query="배포를")] == ["배포는 화요일에만 해"]
    [habit] = sidebar.habits(query="NPM")
    assert sidebar.habits("editHabit", id=habit["id"], quote="never use npm")[0]["quote"] == "never use npm"
    assert "enforceHabit" in sidebar.habits("relaxHabit", id=habit["id"])[0]["actions"]
    assert sidebar.habits("enforceHabit", id=habit["id"])[0]["badges"][-1]["level"] == "enforced"
    sidebar.habits("makeGlobal", id=habit["id"])
    assert "never use npm" in dangbu("list", cwd=home)
    assert sidebar.habits("forgetHabit", id=habit["id"]) == []
    assert quotes(dangbu, "standing") == ["배포는 화요일에만 해"]


def test_the_memory_view_shows_where_a_habit_came_from_and_what_was_stopped(sidebar, dangbu, project):
    sidebar.open()
    assert sidebar.habits("ready") == []
    sidebar.ask("explain how the cache works")
    assert "Learned" in sidebar.ask("From now on, always answer in bullet points.")["notices"][0]
    [habit] = sidebar.habits(query="")
    assert "chat" in habit["origin"][0]
    assert "explain how the cache works" in habit["origin"][1]
    note_stop(project_of(str(project)), "codex", "s1", habit["id"], "denied", "git push -f")
    [stop] = sidebar.until("updateMemory", lambda message: message["stops"])["stops"]
    assert (stop["call"], habit["quote"] in stop["quote"], "Codex" in stop["origin"]) == ("git push -f", True, True)


def test_the_memory_view_has_candidates_adopted_lines_and_lifts(sidebar, dangbu, project):
    (project / "AGENTS.md").write_text("# Rules\n\n- Never force push.\n")
    dangbu("adopt", "--yes")
    dangbu("edit", dangbu("remember", "답은 짧게 해").strip(), "--kind", "candidate")
    sidebar.open()
    [candidate] = sidebar.habits("ready")
    [line] = sidebar.latest("updateMemory")["adopted"]
    assert (candidate["list"], line["origin"], line["badges"][0]["level"]) == (
        "candidates",
        ["AGENTS.md:3"],
        "enforced",
    )
    assert sidebar.habits("keepHabit", id=candidate["id"])[0]["list"] == "habits"
    sidebar.send("openLine", view="memory", id=line["id"])
    sidebar.until("openFile", path=str(project / "AGENTS.md"), line=3)
    note_lift(project_of(str(project)), "codex", "s1", line["id"], "git push -f")
    shown = sidebar.until("updateMemory", lambda message: message["lifts"])
    assert (shown["lifts"][0]["call"], shown["stops"]) == ("git push -f", [])
    (project / "AGENTS.md").write_text("# Rules\n")
    sidebar.until("updateMemory", lambda message: message["adopted"][0]["badges"][0]["label"] == "gone")
    sidebar.habits("forgetHabit", id=line["id"])
    assert sidebar.latest("updateMemory")["adopted"] == []


@pytest.mark.parametrize(
    ("words", "why"), [(" ", "cannot be empty"), ("가" * 2001, "2,001 characters")], ids=["0", "2001"]
)
def test_a_refused_edit_names_its_record_and_is_not_reported_as_done(sidebar, dangbu, words, why):
    habit = dangbu("remember", "use pnpm").strip()
    sidebar.open()
    assert sidebar.habits("editHabit", id=habit, quote=words)[0]["quote"] == "use pnpm"
    assert (sidebar.latest("problem")["id"], why in sidebar.latest("problem")["text"]) == (habit, True)
    assert "habitChanged" not in [event["type"] for event in sidebar.lines.events]


def test_the_checkbox_is_unticked_when_the_skill_that_coding_agents_got_is_gone(sidebar, project):
    sidebar.open()
    sidebar.send("createAgent", name="poet", prompt="verse")
    sidebar.send("shareAgent", shared=True)
    sidebar.until("updateAgentList", shared=True)
    (project / ".agents/skills/poet.md").unlink()
    assert not sidebar.until("updateAgentList", agents=[])["shared"]


@pytest.mark.parametrize(("made_global", "notice"), [(False, "Nothing is kept"), (True, "Nothing was taken back")])
def test_an_undo_says_whether_it_took_anything_back(sidebar, dangbu, made_global, notice):
    sidebar.open()
    sidebar.ask("From now on, always answer in bullet points.")
    if made_global:
        sidebar.habits("makeGlobal", id=dangbu.json("list")[0]["id"])
    [said] = sidebar.ask("don't remember that")["notices"]
    assert (said.startswith(notice), len(quotes(dangbu, "standing"))) == (True, made_global)
    assert sidebar.ask("hello")["notices"] == []


@pytest.mark.parametrize("action", ["keepHabit", "makeGlobal", "relaxHabit"])
def test_the_memory_view_says_who_vouched_and_any_action_makes_that_the_user(sidebar, dangbu, action):
    sidebar.open()
    sidebar.ask("From now on, always answer in bullet points.")
    [guess] = sidebar.habits("searchMemory", query="bullet")
    assert ("by detector" in str(guess["badges"]), "keepHabit" in guess["actions"]) == (True, True)
    [kept] = sidebar.habits(action, id=guess["id"])
    assert ("by user" in str(kept["badges"]), "keepHabit" in kept["actions"]) == (True, False)
    assert dangbu.json("list")[0]["vouchedBy"] == "user"


def test_a_folder_that_was_just_renamed_has_its_habits_and_its_pause(sidebar, dangbu):
    dangbu("remember", "존댓말로 답해")
    dangbu("pause", "--project")
    dangbu.project = dangbu.project.rename(dangbu.project.with_name("새 가게"))
    sidebar.open()
    assert sidebar.ask("From now on, always answer in bullet points.")["notices"] == []
    assert [habit["quote"] for habit in sidebar.habits("ready")] == ["존댓말로 답해"]
