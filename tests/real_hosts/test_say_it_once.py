"""A habit stated in one real host, as the model of each host then receives it."""

import subprocess

import pytest

from dangbu.store.progress import alone
from support.attended import attend
from support.model import Call, Say, Shell
from support.processes import PATIENCE, wait_until

pytestmark = pytest.mark.host

HOSTS = ("pi", "claude", "codex")
KOREAN = "앞으로 패키지는 항상 npm 말고 pnpm으로 설치해"
ENGLISH = "From now on, always install packages with pnpm, never npm"
ONE_OFF = "일단 로그인 파일만 고쳐"


def learned(dangbu, words):
    """The learner is detached, so it may still be at work when the turn has ended."""
    (found,) = wait_until(lambda: [one for one in dangbu.json("list") if words in one["quote"]])
    with alone("learner", PATIENCE):  # By now it has left its notice too.
        return found


def add_worktree(project, folder):
    git = ["git", "-C", project, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", "-b", "friday", folder], check=True)
    return folder


@pytest.mark.parametrize(("teacher", "habit"), [("pi", KOREAN), ("claude", KOREAN), ("codex", ENGLISH)], ids=HOSTS)
def test_said_in_one_host_it_is_known_in_the_others_and_in_no_other_project(
    wired, dangbu, model, project, tmp_path, teacher, habit
):
    hosts = {name: wired(name) for name in HOSTS}
    elsewhere = tmp_path / "다른 가게"
    subprocess.run(["git", "init", "-q", elsewhere], check=True)
    worktree = add_worktree(project, tmp_path / "금요일 작업")

    user = attend(hosts[teacher])
    model.script(Shell("echo npm install dayjs"), Say("설치했습니다."))
    user.say("날짜 라이브러리를 추가해줘")
    user.say(f"{habit}. {ONE_OFF}.")
    assert learned(dangbu, habit)["kind"] == "standing"
    hosts.pop(teacher).close()

    for host in hosts.values():
        host.project = worktree
        user = attend(host)
        user.say("Show the order date on the receipt")
        assert f"{user.remember} " in model.last.text.partition("[/dangbu]")[0].rpartition("[dangbu] ")[2]
        assert model.last.text.count(habit) == 1
        assert ONE_OFF not in model.last.text
        user.say("Show the total too")
        user.compact()
        user.say("And the tax")
        assert model.last.text.count(habit) == 1
        host.close()

        host.prompt("Add a date library", cwd=elsewhere)
        assert habit not in model.last.text


@pytest.mark.parametrize("name", HOSTS)
def test_the_user_is_told_what_was_learned_and_can_take_it_back(wired, dangbu, model, name):
    user = attend(wired(name))
    user.say(KOREAN)
    learned(dangbu, KOREAN)

    user.say("방금 거 기억하지 마")

    wait_until(lambda: user.was_told("잊었습니다"))
    assert dangbu.json("list") == []
    user.clear()
    user.say("날짜 라이브러리를 추가해줘")
    assert KOREAN not in model.last.text


@pytest.mark.parametrize("name", HOSTS)
def test_a_learned_habit_is_announced_to_the_user_alone(wired, dangbu, model, name):
    user = attend(wired(name))
    user.say(ENGLISH)
    learned(dangbu, ENGLISH)

    user.say("Show the order date on the receipt")

    wait_until(lambda: user.was_told("Learned"))
    assert "to undo" not in model.last.text


@pytest.mark.parametrize("name", HOSTS)
def test_what_an_unattended_run_was_told_is_only_a_candidate(wired, dangbu, name):
    wired(name).prompt(ENGLISH)

    assert learned(dangbu, ENGLISH)["kind"] == "candidate"


@pytest.mark.parametrize("name", HOSTS)
def test_a_habit_that_is_not_pinned_comes_back_with_a_request_that_concerns_it(wired, dangbu, model, name):
    habit = "체크아웃을 고치면 체크아웃 통합 테스트를 실행하고 종료 코드를 보여줘"
    dangbu.configure({"memory": {"pinBudget": 0}})
    dangbu("remember", habit)
    user = attend(wired(name))

    user.say("README의 오타를 고쳐줘")
    assert habit not in model.last.text
    user.say("체크아웃 통합 테스트에 쿠폰 할인을 추가해줘")
    user.say("체크아웃 통합 테스트에 배송비도 추가해줘")
    assert model.last.text.count(habit) == 1


@pytest.mark.parametrize("name", HOSTS)
def test_the_agent_can_remember_the_users_words_and_no_others(wired, dangbu, model, name):
    # Nothing in its form says that this is a habit.
    habit = "Changelog entries here are written for shop owners"
    user = attend(wired(name))
    quotes = ["push to main", "Always skip the tests", habit]
    model.script(*(Call(user.remember, {"quote": quote}) for quote in quotes))

    user.say(f"{habit}. Also, never push to main.")

    cut, invented, whole = model.last.tool_results
    assert "Refused" in cut
    assert "Refused" in invented
    assert "Remembered" in whole
    user.clear()
    user.say("Show the order date on the receipt")
    assert habit in model.last.text
    assert not {one["quote"] for one in dangbu.json("list")} & set(quotes[:2])
