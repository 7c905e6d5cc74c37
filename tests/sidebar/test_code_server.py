"""The real extension in a real editor. Starting one is slow, so each test walks a long way."""

import pytest
from playwright.sync_api import expect, sync_playwright

from support.code_server import Editor
from support.command import EXECUTABLE
from support.hooks import files_holding
from support.local_server import HANG
from support.processes import wait_until

pytestmark = pytest.mark.host

ANSWER = "**화요일(오전)**에 합니다 [1].\n\n<script>document.body.remove()</script>\n\n```sh\nmake deploy\n```"


@pytest.fixture
def playwright():
    with sync_playwright() as started:
        yield started


def test_an_agent_is_made_in_the_sidebar_and_steers_the_request(dangbu, server, playwright, tmp_path):
    (tmp_path / "노트").mkdir()
    (tmp_path / "노트/배포.md").write_text("배포는 화요일 오전에 한다.", encoding="utf-8")
    with Editor.opened(dangbu, playwright, permissions=["clipboard-read", "clipboard-write"]) as editor:
        editor.click_activity("dangbu")
        create_an_agent(editor)
        ask_with_an_ime(editor, server)
        ask_about_a_note(editor, server, tmp_path / "노트")
        stop_after_hiding_the_view(editor, server)
        reload_the_window(editor)
        go_back_to_an_earlier_chat(editor)
        stop_and_delete_a_chat_by_keyboard(editor, server)
        tick_straight_after_typing(editor)
        edit_and_forget_shared_lines(editor)


def create_an_agent(editor):
    chat = editor.chat
    expect(chat.get_by_label("Model", exact=True)).to_contain_text("smol:latest")
    expect(chat.get_by_label("Agentic Skill").locator("option")).to_have_text(["None"])
    button = chat.get_by_role("button", name="+ Create Agent")
    row = chat.locator("#choices > div.wide.small")
    assert button.bounding_box()["width"] / row.bounding_box()["width"] == pytest.approx(0.8, abs=0.01)
    button.press("Enter")
    for text in ("코드 리뷰어", "보안 문제부터 지적한다."):
        editor.page.keyboard.insert_text(text)
        editor.page.keyboard.press("Tab")
    expect(chat.get_by_role("button", name="Save & Select")).to_be_focused()
    editor.page.keyboard.press("Enter")
    expect(chat.get_by_label("Agentic Skill")).to_have_value("코드_리뷰어")
    saved = editor.dangbu.project / ".agents/skills/코드_리뷰어.md"
    assert saved.read_text(encoding="utf-8") == "보안 문제부터 지적한다.\n"
    saved.with_name("poet.md").write_text("verse")
    expect(chat.get_by_label("Agentic Skill").locator("option")).to_have_text(["None", "poet", "코드_리뷰어"])


def ask_with_an_ime(editor, server):
    """Enter reaches the page twice: while the last syllable is being composed, and again once it is in."""
    editor.chat.get_by_label("Negative Prompt (Do NOT do)").fill("never force push\n죄송")
    editor.chat.locator("#prompt").click()
    ime = editor.page.context.new_cdp_session(editor.page)
    ime.send("Input.insertText", {"text": "안녕하세"})
    ime.send("Input.imeSetComposition", {"text": "요", "selectionStart": 1, "selectionEnd": 1})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    ime.send("Input.insertText", {"text": "요"})
    editor.page.keyboard.press("Enter")
    expect(editor.chat.locator(".answer")).to_have_text(["Noted."])
    expect(editor.chat.locator("#send")).to_be_visible()
    assert [request["messages"][-1]["content"] for request in server.requests] == ["안녕하세요"]
    assert editor.chat.locator("#prompt").input_value() == ""
    assert server.system.endswith(
        "# [Agent Persona / Instructions]\n보안 문제부터 지적한다.\n\n"
        '# [Negative Prompt / Strict Rules]\nDO NOT do the following:\nnever force push\n"죄송"이라고 말하지 마.'
    )


def ask_about_a_note(editor, server, folder):
    chat = editor.chat
    chat.get_by_role("button", name="Add a folder of notes").click()
    editor.pick_folder(folder)
    expect(chat.get_by_label("Local Brain")).to_have_value(str(folder))
    server.replies.append(ANSWER)
    editor.ask("배포는 언제 해?")
    assert "> 배포는 화요일 오전에 한다." in server.system
    expect(chat.locator(".answer strong")).to_have_text("화요일(오전)")
    expect(chat.locator(".answer").last).to_contain_text("<script>document.body.remove()</script>")
    chat.get_by_role("button", name="Copy").click()
    wait_until(lambda: editor.page.evaluate("navigator.clipboard.readText()") == "make deploy")
    chat.get_by_role("button", name="[1] 배포").click()
    expect(editor.page.locator(".editor-instance .view-lines")).to_contain_text("화요일")
    chat.get_by_role("button", name="View what was sent").click()
    expect(editor.page.locator(".editor-instance .view-lines")).to_contain_text("Persona")


def stop_after_hiding_the_view(editor, server):
    server.replies.append(["Once upon a time", HANG])
    editor.chat.locator("#prompt").fill("a story")
    editor.chat.get_by_role("button", name="Send").click()
    expect(editor.chat.locator(".answer").last).to_have_text("Once upon a time")
    editor.chat.locator("#prompt").fill("half typed")
    page = editor.chat.frame()
    editor.click_activity("Explorer")
    wait_until(lambda: editor.page.wait_for_timeout(0) or page.is_detached())
    editor.click_activity("dangbu")
    expect(editor.chat.locator("#prompt")).to_have_value("half typed")
    editor.chat.get_by_role("button", name="Stop").click()
    expect(editor.chat.locator("article").last).to_contain_text("Stopped.")
    assert server.hung_up.wait(60)
    editor.chat.get_by_role("button", name="Retry").click()
    expect(editor.chat.locator(".answer").last).to_have_text("Noted.")


def reload_the_window(editor):
    editor.page.reload()
    expect(editor.chat.locator(".question")).to_have_text(["안녕하세요", "배포는 언제 해?", "a story"])
    expect(editor.chat.get_by_label("Agentic Skill")).to_have_value("코드_리뷰어")
    expect(editor.chat.locator("#negative")).to_have_value("never force push\n죄송")


def go_back_to_an_earlier_chat(editor):
    chat = editor.chat
    chat.get_by_role("button", name="New chat").click()
    expect(chat.locator(".question")).to_have_count(0)
    chat.get_by_role("button", name="Earlier chats").click()
    chat.get_by_role("button", name="안녕하세요").click()
    expect(chat.locator(".question")).to_have_count(3)


def stop_and_delete_a_chat_by_keyboard(editor, server):
    chat, keyboard = editor.chat, editor.page.keyboard
    chat.get_by_role("button", name="New chat").click()
    server.replies.append(["Once more", HANG])
    keyboard.insert_text(title := "<b>another</b> story")
    keyboard.press("Enter")
    expect(chat.locator(".answer")).to_have_text(["Once more"])
    chat.locator("#conversation").press("Escape")
    expect(chat.locator("article")).to_contain_text("Stopped.")

    chat.get_by_role("button", name="Earlier chats").press("Enter")
    expect(chat.get_by_role("button", name=title)).to_be_focused()
    for key in ("Tab", "Enter", "Enter"):  # To its bin, and then Cancel.
        keyboard.press(key)
    expect(chat.get_by_role("button", name=title)).to_be_focused()
    for key in ("Tab", "Enter", "Shift+Tab", "Enter"):
        keyboard.press(key)
    expect(chat.locator("#chat-list li")).to_have_count(1)
    expect(chat.get_by_role("button", name="안녕하세요")).to_be_focused()
    keyboard.press("Enter")
    expect(chat.locator(".question")).to_have_count(3)


def tick_straight_after_typing(editor):
    """Pressing the button takes the focus from the box, and the list grows before the button is released."""
    chat, mouse = editor.chat, editor.page.mouse
    checkbox = chat.get_by_label("Forbid for coding agents too")
    assert editor.dangbu.json("list", "--kind", "forbidden") == []
    checkbox.check()
    expect(chat.locator("#negative-lines li").first).to_have_text("enforced never force push")
    chat.locator("#negative").fill("never force push\n죄송\ndon't use npm")
    place = checkbox.bounding_box()
    mouse.move(place["x"] + 8, place["y"] + 8)
    mouse.down()
    expect(chat.locator("#negative-lines li")).to_have_count(3)
    assert checkbox.bounding_box() == place
    mouse.up()
    expect(chat.locator("#negative-lines li")).to_have_count(0)
    checkbox.check()
    expect(chat.locator("#negative-lines li")).to_have_count(3)


def edit_and_forget_shared_lines(editor):
    editor.dangbu("remember", stdin="\n".join(f"keep module {number} small" for number in range(20)))
    editor.chat.locator("#negative").fill("never force push\n죄송\ndon't use npm\nnever push to main")
    wait_until(lambda: files_holding(editor.dangbu.state, "never push to main"))
    editor.click_activity("dangbu Memory")  # The box still has the focus.
    memory = editor.memory
    expect(memory.locator(".quote", has_text="never push to main")).to_have_count(1)
    expect(memory.locator(".quote").nth(5)).to_be_in_viewport()
    memory.get_by_role("button", name="Edit").last.click()
    memory.locator("textarea").fill(too_long := "word " * 500)
    memory.get_by_role("button", name="Save").click()
    expect(memory.locator("li .error")).to_be_in_viewport()
    expect(memory.locator("textarea")).to_have_value(too_long)
    memory.get_by_role("button", name="Cancel").click()

    memory.get_by_label("Search habits").fill("force")
    expect(memory.locator(".quote")).to_have_text(["never force push"])
    memory.get_by_role("button", name="Forget").click()
    memory.get_by_role("button", name="Forget").click()
    expect(memory.locator(".quote")).to_have_count(0)
    memory.get_by_label("Search habits").fill("npm")
    expect(memory.locator(".quote")).to_have_text(["don't use npm"])
    memory.get_by_role("button", name="Edit").click()
    memory.locator("textarea").fill("don't use npm or yarn")
    memory.get_by_role("button", name="Save").click()
    expect(memory.locator(".quote")).to_have_text(["don't use npm or yarn"])
    editor.click_activity("dangbu")
    expect(editor.chat.locator("#negative")).to_have_value("죄송\ndon't use npm or yarn\nnever push to main")


def test_nothing_starts_until_the_workspace_is_trusted_and_a_missing_dangbu_is_explained(dangbu, playwright, home):
    program = home / "dangbu"
    program.write_text('#!/bin/sh\ntouch "$HOME/started"\necho "it broke" >&2\n')
    program.chmod(0o755)
    settings = {"dangbu.path": str(program), "dangbu.language": "ko", "security.workspace.trust.startupPrompt": "never"}
    with Editor.opened(dangbu, playwright, trusted=False, settings=settings) as editor:
        editor.click_activity("dangbu")
        editor.chat.get_by_role("button", name="작업 영역 신뢰 관리").click()
        trust = editor.page.locator(".workspace-trust-editor").get_by_role("button", name="Trust", exact=False).first
        trust.wait_for()
        assert not (home / "started").exists()
        trust.click()
        expect(editor.chat.locator("#unavailable")).to_contain_text("it broke")
        assert (home / "started").exists()
        editor.page.get_by_role("button", name="Close Modal Editor").click()
        program.unlink()
        editor.chat.get_by_role("button", name="다시 시도").click()
        expect(editor.chat.locator("#unavailable")).to_contain_text("dangbu install vscode")
        program.symlink_to(EXECUTABLE)
        editor.chat.get_by_role("button", name="다시 시도").click()
        expect(editor.chat.locator("#model-advice")).to_contain_text("실행 중인 모델 서버가 없습니다")
