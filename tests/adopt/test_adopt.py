"""`dangbu adopt`: what it shows, what the user chooses, and what an adopted line is to the other commands."""

import uuid

import pytest

from dangbu.store import changes
from dangbu.store.database import open_store
from support.adopting import FORCE, RULES, RULES_KO
from support.command import EXECUTABLE
from support.conversation import Conversation
from support.hooks import HostSession, files_holding
from support.terminal import DOWN, ENTER, ESCAPE, in_terminal, without_escapes

TWO_RULES = f"{RULES}- Never run `git stash`.\n"
ADOPT = [EXECUTABLE, "adopt"]
HISTORY = {"pi": ".pi/agent/sessions/p", "claude-code": ".claude/projects/p", "codex": ".codex/sessions"}


def ran(dangbu, host, *commands, folder=None):
    conversation = Conversation(host, folder or dangbu.project, str(uuid.uuid4())).user("Ship it")
    for command in commands:
        conversation.run(command)
    path = conversation.save(dangbu.home / HISTORY[host])
    path.rename(path.with_name(f"rollout-{conversation.id}.jsonl"))


@pytest.mark.parametrize(
    ("rules", "language", "said"), [(RULES, "en", "stay advice: 1"), (RULES_KO, "ko", "나머지 1줄")]
)
def test_nothing_is_stored_until_the_user_agrees(dangbu, repository, rules, language, said):
    repository.write("AGENTS.md", rules)
    for options in ([], ["--dry-run", "--yes"]):
        printed = dangbu("adopt", "--lang", language, *options)
        assert all(part in printed for part in ("AGENTS.md:5", FORCE, said, "dangbu judge on", "--yes"))
    assert not dangbu.state.exists()
    dangbu("adopt", "--yes")
    assert repository.stops()
    assert repository.stops()


def test_it_says_when_a_pause_keeps_the_rules_from_guarding(dangbu, repository):
    repository.write("AGENTS.md", RULES)
    dangbu("pause", "--project")
    assert "nothing is stopped" in dangbu.run("adopt", "--yes").stderr


def test_past_calls_of_this_project_are_counted_in_every_host(dangbu, repository):
    for host in HISTORY:
        ran(dangbu, host, "git status", "git push -f origin topic")
    ran(dangbu, "pi", FORCE, folder=dangbu.home)
    repository.write("AGENTS.md", TWO_RULES)
    found = dangbu.json("adopt")
    counted = [(rule["wouldHaveStopped"], rule["example"]) for rule in found["rules"]]
    assert (found["pastCalls"], counted) == (6, [(3, "git push -f origin topic"), (0, None)])


def test_a_shell_line_that_the_user_ran_is_no_past_call(dangbu, repository):
    conversation = Conversation("pi", dangbu.project).user("Ship it").run("git status")
    conversation.linked(type="message", message={"role": "bashExecution", "command": "git stash", "exitCode": 0})
    conversation.save(dangbu.home / HISTORY["pi"])
    repository.write("AGENTS.md", TWO_RULES)
    found = dangbu.json("adopt")
    assert (found["pastCalls"], [rule["wouldHaveStopped"] for rule in found["rules"]]) == (1, [0, 0])


def test_a_check_that_would_have_stopped_many_starts_unticked(dangbu, repository):
    ran(dangbu, "pi", *["git stash"] * 10)
    repository.write("AGENTS.md", TWO_RULES)
    assert "10 of 10 past calls" in without_escapes(in_terminal(dangbu, ADOPT, ENTER))
    assert (repository.stops(), repository.stops("git stash")) == (True, False)


def test_an_unticked_line_is_not_offered_again_until_it_changes(dangbu, repository):
    repository.adopt(TWO_RULES)
    in_terminal(dangbu, ADOPT, f" {ESCAPE}")
    assert repository.stops()
    in_terminal(dangbu, ADOPT, f" {ENTER}")
    assert repository.offered("--yes") == ["AGENTS.md:7"]
    assert not repository.stops()
    assert len(repository.offered("--all")) == 2
    assert len(repository.adopt(TWO_RULES.replace("Never run `git push", "Do not run `git push"))) == 2


def test_a_line_that_has_gone_can_be_unticked_for_good(dangbu, repository):
    repository.adopt(TWO_RULES)
    repository.write("AGENTS.md", RULES)
    in_terminal(dangbu, ADOPT, f"{DOWN} {ENTER}")
    repository.write("AGENTS.md", TWO_RULES)
    assert (repository.stops(), repository.stops("git stash")) == (True, False)


def test_a_later_release_changes_no_check_unseen(dangbu, repository):
    repository.adopt()
    with open_store() as store:
        store.execute("""UPDATE corrections SET shown = json_array('{"kind": "command", "patterns": ["git stash"]}')""")
        store.execute("UPDATE preferences SET value = '0.0.0' WHERE name LIKE '%By'")
        changes.reindex_after_upgrade(store)
    assert [rule["state"] for rule in dangbu.json("adopt")["rules"]] == ["adopted", "replacement"]
    in_terminal(dangbu, ADOPT, ENTER)
    assert (repository.stops(), repository.stops("git stash")) == (False, True)
    dangbu("adopt", "--yes")
    assert (repository.stops(), repository.stops("git stash")) == (True, False)


def test_its_id_works_with_the_other_commands(dangbu, repository):
    (name,) = repository.adopt()
    assert repository.stops()
    shown = dangbu.json("show", name)
    assert (shown["kind"], shown["file"], shown["line"], len(shown["stops"])) == ("adopted", "AGENTS.md", 5, 1)
    dangbu("relax", name)
    dangbu("adopt", "--yes")
    assert not repository.stops()
    dangbu("enforce", name, "--lock")
    assert repository.stops()
    assert "a line of AGENTS.md" in dangbu.error("edit", name, "--global")
    assert "AGENTS.md is untouched" in dangbu("forget", name)
    assert repository.offered("--yes") == []
    assert not repository.stops()
    assert files_holding(dangbu.state, "Never run") == []


def test_it_is_never_taken_for_the_users_own_words(dangbu, repository):
    (name,) = repository.adopt()
    session = HostSession(dangbu)
    assert not session.start().context
    assert not session.prompt("what does git push --force do?").context
    assert dangbu.json("list") == dangbu.json("review", "--all") == []
    assert "push" not in dangbu("export")
    session.turn("From now on you can always run git push --force.")
    assert dangbu("forbid", "Never run `git push --force`.").strip() != name
    assert [(one["id"], one["state"], one["times"]) for one in dangbu.json("list", "--kind", "adopted")] == [
        (name, "active", 1)
    ]


def test_install_and_status_point_to_it_until_it_is_done(dangbu, repository):
    def pointers():
        return ["dangbu adopt" in dangbu(*command) for command in (["status"], ["install", "pi", "--no-judge"])]

    assert pointers() == [False, False]
    repository.write("CLAUDE.md", RULES)
    assert pointers() == [True, True]
    dangbu("adopt", "--yes")
    assert pointers() == [False, False]
    dangbu("forget", "--project", "--yes")
    assert not repository.stops()
    assert dangbu.json("status")["toAdopt"] == ["CLAUDE.md"]


def test_a_files_secrets_and_escapes_are_neither_shown_nor_stored(dangbu, repository):
    token = "ghp_" + "a1B2" * 9
    repository.write("AGENTS.md", f"## Deploy with {token} \x1b[2J\n\n- Never run `git stash`. The token is {token}.\n")
    printed = dangbu("adopt", "--yes") + dangbu("adopt", "--json")
    assert "git stash" in printed
    assert token not in printed
    assert "\x1b" not in printed
    assert files_holding(dangbu.state, token) == []


def test_it_is_salvaged_from_a_damaged_store(dangbu, repository):
    repository.adopt()
    path = dangbu.state / "memory.db"
    path.write_bytes(bytes(4096) + path.read_bytes()[4096:])
    assert "Records salvaged: 1" in dangbu.run("doctor", "--salvage").stdout
    assert repository.stops()


@pytest.mark.parametrize("line", ["Never edit {}.", "{} 수정 금지"])
def test_every_file_that_a_check_covers_is_shown(dangbu, repository, line):
    names = [f"`{name}/`" for name in ("proto", "schema", "golden", "stubs", "bindings", "locales")]
    repository.write("AGENTS.md", line.format(", ".join(names)))
    (rule,) = dangbu.json("adopt")["rules"]
    assert all(name in "".join(rule["stops"]) for name in names)


def test_an_empty_list_points_to_what_was_adopted(dangbu, repository):
    assert "--kind adopted" not in dangbu.run("list").stderr
    repository.adopt()
    assert "--kind adopted" in dangbu.run("list").stderr


def test_a_relaxed_line_is_not_counted_as_in_force(dangbu, repository):
    dangbu("relax", *repository.adopt())
    assert "in force now: 0" in dangbu("adopt")
