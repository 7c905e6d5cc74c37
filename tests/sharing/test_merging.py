"""Habits on their way between two machines, or two teammates."""

import json

import pytest

from support.conversation import Conversation
from support.hooks import HostSession, dated, files_holding, learn, past_session, quotes
from support.systems import named

PNPM = "Always use pnpm in this repo, never npm."
KOREAN = "커밋 메시지는 항상 한국어로 써"
FORCE = "never force push"


def send(source, target, *options, export=()):
    return target.json("import", "-", *options, stdin=source("export", *export))


def counts(result):
    return {name: count for name, count in result["counts"].items() if count}


def add(dangbu, command, *args, **options):
    return dangbu(command, *args, **options).strip()


def is_stopped(dangbu, command):
    return HostSession(dangbu).shell(command).specific.get("permissionDecision") == "deny"


def test_imported_lines_are_shown_to_both_user_and_agent_and_guard_nothing_until_confirmed(dangbu, other):
    dangbu("remember", KOREAN)
    dangbu("enforce", add(dangbu, "forbid", FORCE))
    dangbu("forbid", "releases are mine", "--command", "make release")

    printed = other("import", "-", stdin=dangbu("export"))
    assert all(words in printed for words in (KOREAN, FORCE, "make release", "dangbu review"))
    assert len([line for line in HostSession(other).start().quotes if "확인하지 않음" in line]) == 3
    assert (is_stopped(other, "git push -f"), is_stopped(other, "make release")) == (False, False)

    other("review", stdin="kkk")
    assert (is_stopped(other, "git push -f"), is_stopped(other, "make release")) == (True, True)


def test_a_trusted_import_exports_the_same_bytes_and_a_second_import_changes_nothing(dangbu, other):
    dangbu("remember", stdin=f"{PNPM}\n{KOREAN}\nsay “done” 🙂\u2028and stop")
    dangbu("edit", add(dangbu, "forbid", FORCE), "--host", "codex")
    dangbu("remember", "--global", "answer briefly")
    dangbu("forget", add(dangbu, "remember", "use tabs"))

    assert counts(send(dangbu, other, "--trust", export=["--all"])) == {"added": 5}
    assert counts(send(dangbu, other, "--trust", export=["--all"])) == {"known": 5}
    exported = other("export", "--all")
    assert exported == dangbu("export", "--all")
    assert exported.splitlines() == sorted(exported.splitlines())
    assert len(exported.splitlines()) == 6


def test_a_new_habit_adds_one_line_and_a_deletion_replaces_one_without_its_words(dangbu):
    doomed = add(dangbu, "remember", KOREAN)
    dangbu("remember", stdin="\n".join(f"keep module {number} small" for number in range(8)))
    first = dangbu("export").splitlines()
    dangbu("forget", doomed)
    second = dangbu("export").splitlines()
    [changed] = [new for old, new in zip(first, second, strict=True) if old != new]
    assert (json.loads(changed)["kind"], "커밋" in changed) == ("forgotten", False)
    dangbu("remember", PNPM)
    assert [line for line in dangbu("export").splitlines() if PNPM not in line] == second


def test_requests_calls_candidates_and_paths_stay_behind_unless_asked_for(dangbu, other):
    conversation = Conversation("claude-code", dangbu.project).user("add the invoice parser").run("npm install csv")
    dated(conversation.turn(PNPM).turn("no, revert that change"), 1).save(dangbu.home / "history")
    learn(dangbu)
    [line] = dangbu("export").splitlines()
    assert not any(words in line for words in ("invoice", "npm install", str(dangbu.home), conversation.id))

    [record] = send(dangbu, other, export=["--with-context"])["records"]
    assert (record["request"], record["call"]["arguments"]) == (
        "add the invoice parser",
        {"command": "npm install csv"},
    )


def test_global_habits_are_exported_only_on_request(dangbu, other):
    dangbu("remember", "--global", KOREAN)
    plain = dangbu.run("export")
    assert (plain.stdout, "--global" in plain.stderr) == ("", True)
    assert [one["project"] for one in send(dangbu, other, export=["--global"])["records"]] == [None]


@pytest.mark.parametrize("options", [[], ["--trust"]])
def test_a_deletion_travels_and_no_older_file_brings_the_habit_back(dangbu, other, machine, options):
    habit = add(dangbu, "remember", KOREAN)
    old = dangbu("export")
    send(dangbu, other, *options)
    other("edit", habit, "--confirm")
    dangbu("forget", habit)

    assert counts(send(dangbu, other, *options)) == {"deleted": 1}
    assert files_holding(other.state, KOREAN) == []
    third, fourth = machine("third"), machine("fourth")
    send(other, third)
    for anyone in (dangbu, other, third):
        assert counts(anyone.json("import", "-", *options, stdin=old)) == {"forgotten": 1}
    fourth("import", "-", stdin=old + dangbu("export"))
    assert [quotes(anyone) for anyone in (dangbu, other, third, fourth)] == [[]] * 4


def test_what_the_user_declined_stays_out_even_under_another_id(dangbu, other, machine):
    third = machine("third")
    for teammate in (dangbu, third):
        teammate("remember", PNPM)
    send(dangbu, other)
    other("review", stdin="f")
    assert counts(send(dangbu, other)) == counts(send(third, other)) == {"forgotten": 1}


def test_a_habit_stated_anew_after_its_deletion_travels_again(dangbu, other):
    habit = add(dangbu, "remember", PNPM)
    send(dangbu, other)
    dangbu("forget", habit)
    deletion = dangbu("export")
    dangbu("remember", PNPM)
    other("import", "-", stdin=deletion)
    send(dangbu, other)
    other("import", "-", "--trust", stdin=deletion)
    assert quotes(other) == [PNPM]


def test_a_teammates_deletion_only_retires_the_users_own_line_and_once(dangbu, other):
    line = add(dangbu, "forbid", FORCE)
    send(dangbu, other)
    other("forget", line)

    assert "--restore" in dangbu("import", "-", stdin=other("export"))
    assert quotes(dangbu, "forbidden") == []
    dangbu("edit", line, "--restore")
    assert counts(send(other, dangbu)) == {"known": 1}
    assert quotes(dangbu, "forbidden") == [FORCE]
    assert counts(send(other, dangbu, "--trust")) == {"deleted": 1}


def test_a_teammates_deletion_spares_the_same_words_that_the_user_said_or_says_later(dangbu, other):
    dangbu("remember", KOREAN)
    for habit in (KOREAN, PNPM):
        other("forget", add(other, "remember", habit))
    send(other, dangbu)
    session = HostSession(dangbu)
    session.conversation.turn(PNPM)
    dangbu("learn", session.save())
    assert sorted(quotes(dangbu)) == [PNPM, KOREAN]


def test_an_edit_travels_and_must_be_confirmed_again_but_never_rewords_the_users_own(dangbu, other):
    habit = add(dangbu, "remember", "use pnpm")
    old = dangbu("export")
    send(dangbu, other)
    dangbu("edit", habit, PNPM)
    other("edit", habit, "--confirm")

    [record] = send(dangbu, other)["records"]
    assert (record["quote"], record["state"]) == (PNPM, "unconfirmed")
    other("import", "-", stdin=old)
    assert quotes(other) == [PNPM]

    other("edit", habit, "use yarn")
    assert (counts(send(other, dangbu)), quotes(dangbu)) == ({"differs": 1}, [PNPM])
    send(other, dangbu, "--trust")
    assert quotes(dangbu) == ["use yarn"]


def test_a_line_reworded_in_the_file_is_taken_and_the_users_own_choices_stay(dangbu, other):
    line = add(dangbu, "forbid", FORCE)
    send(dangbu, other)
    other("relax", line)
    other("import", "-", stdin=dangbu("export").replace(FORCE, "never force push to main"))
    assert json.loads(other("export")).items() >= {"quote": "never force push to main", "enforcement": "advice"}.items()


def test_a_teammates_habit_that_the_user_lifted_stays_lifted(dangbu, other):
    past_session(dangbu, "Always use tabs for indentation.", days_ago=3)
    learn(dangbu)
    send(dangbu, other)
    past_session(other, "scratch that, stop using tabs for indentation", days_ago=2)
    past_session(dangbu, "Always use tabs for indentation.", days_ago=1)
    for teammate in (other, dangbu):
        learn(teammate)
    assert counts(send(dangbu, other)) == {"differs": 1}
    assert "Always use tabs for indentation." not in quotes(other)


def test_a_reversal_travels_without_the_words_that_reversed_it(dangbu, other):
    past_session(dangbu, "Always use tabs for indentation.", days_ago=3)
    learn(dangbu)
    old = dangbu("export")
    send(dangbu, other)
    past_session(dangbu, "scratch that, stop using tabs for indentation", days_ago=2)
    learn(dangbu)

    [retired] = [line for line in dangbu("export").splitlines() if "Always use tabs" in line]
    assert "scratch that" not in retired
    assert counts(other.json("import", "-", stdin=retired)) == {"retired": 1}
    other("import", "-", stdin=old)
    assert quotes(other) == []


def test_the_same_words_are_not_doubled_and_the_users_own_stay_confirmed(dangbu, other):
    dangbu("remember", PNPM)
    other("remember", PNPM.lower())
    assert counts(send(dangbu, other)) == {"known": 1}
    assert [one["state"] for one in other.json("list")] == ["active"]


def test_a_dry_run_says_the_same_and_writes_nothing(dangbu, other):
    dangbu("remember", KOREAN)
    assert counts(send(dangbu, other, "--dry-run")) == {"added": 1}
    assert not other.state.exists()


@pytest.mark.parametrize(
    "remotes",
    [
        {"origin": "https://kim:s3cret@Example.com/Acme/shop"},
        {"origin": "ssh://git@example.com:2222/acme/shop.git/"},
        {"origin": "git@example.com:kim/shop.git", "upstream": "https://example.com/acme/shop.git"},
    ],
    ids=["https", "ssh", "fork"],
)
def test_a_project_is_found_by_its_remote_from_anywhere(dangbu, machine, remotes):
    other = machine("theirs", **remotes)
    Conversation("codex", other.project / "src").turn("hello").save_as_the_host_does(other.home)
    dangbu("remember", PNPM)
    other("import", "-", stdin=dangbu("export"), cwd=other.home)
    assert quotes(other) == [PNPM]
    assert "s3cret" not in other("export")


def test_lines_of_an_unknown_project_are_named_and_placed_by_hand(dangbu, other, repository):
    for name in ("blog", "가계부"):
        dangbu("remember", f"keep {name} simple", cwd=repository(name, origin=f"git@example.com:me/{name}.git"))
    dangbu("remember", PNPM)
    everything, journal = dangbu("export", "--all"), repository("journal")

    printed = other("import", "-", stdin=everything)
    assert all(words in printed for words in ("example.com/me/blog", "keep 가계부 simple", "--from"))
    assert counts(other.json("import", "-", "--project", journal, stdin=everything)) == {}
    assert "example.com/me/blog" in other.error("import", "-", "--from", "blog", stdin=everything)
    other("import", "-", "--project", journal, "--from", "example.com/me/blog", stdin=everything)
    assert (quotes(other), quotes(other, cwd=journal)) == ([PNPM], ["keep blog simple"])


def test_a_project_without_a_remote_goes_to_its_namesake_else_to_the_working_directory(dangbu, other, repository):
    dangbu("remember", KOREAN, cwd=repository("a/메모"))
    exported = dangbu("export", "--all")
    assert other.json("import", "-", "--dry-run", stdin=exported)["records"][0]["project"] == named(other.project)
    namesake = repository("b/메모")
    other("remember", PNPM, cwd=namesake)
    other("import", "-", stdin=exported)
    assert KOREAN in quotes(other, cwd=namesake)


def test_habits_are_copied_to_a_second_project_of_the_same_machine(dangbu, repository):
    second, habit = repository("second"), add(dangbu, "remember", PNPM)
    for expected in ({"added": 1}, {"known": 1}):
        assert counts(send(dangbu, dangbu, "--project", second)) == expected
    assert quotes(dangbu) == quotes(dangbu, cwd=second) == [PNPM]
    dangbu("forget", habit)
    send(dangbu, dangbu, "--project", second)
    assert quotes(dangbu, cwd=second) == []
