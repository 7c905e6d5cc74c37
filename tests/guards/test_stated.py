"""A check that the user states with the options of `forbid`, as the command and a hook then enforce it."""

import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.guards.guard import Guard
from dangbu.guards.stated import OPTIONS, fault, stated_guards
from dangbu.guards.texts import offence_in
from dangbu.guards.wording import describe
from dangbu.learning.check_trial import is_stopped
from support.hooks import HostSession
from support.in_process import InProcess

# The options, the calls that they stop, and those that they allow. A pair is a file and the text written to it.
CASES = [
    ("--command 'git push' --except 'git push --tags'", ["cd web && git push"], ["git push --tags", "git pull"]),
    ("--command pytest --except 'uv run pytest'", ["pytest -q", "python -m pytest"], ["uv run pytest -q"]),
    ("--command 'cargo test' --except 'cargo --locked'", ["cargo test"], ["cargo test --locked", "cargo build"]),
    ("--match 'npm|yarn install $'", ["yarn install", "npm i"], ["npm install dayjs", "pnpm install"]),
    ("--match 'npm install @acme/*'", ["npm i @acme/ui"], ["npm i @other/ui"]),
    ("--match './scripts/Deploy.sh ~prod'", ["STAGE=prod bash scripts/Deploy.sh"], ["./scripts/Deploy.sh test"]),
    ("--command 'git commit' --branch main", ["git commit -m x"], ["git switch -c fix && git commit -m x"]),
    ("--command 'git push' --first 'make lint'", ["git push"], ["make lint && git push", "git status"]),
    ("--path 비밀/ --act read --act commit", ["cat 비밀/키.txt", "git add 비밀/키.txt"], [("비밀/키.txt", "x")]),
    ("--path vendor/ --except vendor/README.md", [("vendor/a.c", "x"), "rm vendor/a.c"], [("vendor/README.md", "x")]),
    ("--path /tmp/", ["echo x > /tmp/notes.txt"], [("notes.txt", "x")]),
    ("--path '*.sql' --act delete", ["rm db/1.sql"], [("db/2.sql", "select 1")]),
    (
        r"--regex '\bdump\(' --in code --path '*.py' --except tests/",
        [("a.py", "dump(x)"), "echo 'dump(x)' >> a.py"],
        [("a.py", "# dump(x)\ny = 'dump(x)'"), ("a.py", "Dump(x)"), ("tests/a.py", "dump(x)"), ("a.js", "dump(x)")],
    ),
    ("--regex '[가-힣]' --in comments", [("a.ts", "// 합계")], [("a.ts", "const name = '합계'")]),
    ("--content 임시 --except docs/", [("a.md", "임시 조치")], [("docs/a.md", "임시 조치")]),
    (r"--regex '\A(?!# SPDX)[\s\S]' --path '*.py'", [("a.py", "x = 1")], [("a.py", "# SPDX\nx = 1")]),
    ("--name '[A-Z][^/]*$' --path src/", [("src/ui/MyCard.ts", "x")], [("src/UI/card.ts", "x"), ("README.md", "x")]),
    ("--message '(?i)wip|임시'", ["git commit -am 'WIP'", "git commit -m '임시 저장'"], ["gh pr create -t wip"]),
    (
        "--message-form '^(feat|fix): '",
        ["git commit -m 고침", "git commit -m oops -m 'fix: late'"],
        [
            "git commit -m 'fix: 고침' -m more",
            "git commit --amend --no-edit --trailer A:b",
            'git commit -m "$TITLE" -m more',
        ],
    ),
    (
        "--message-form '^SHOP-' --in pr",
        ["gh pr create --body SHOP-1 --title cart"],
        ["gh pr create --body b --title SHOP-1", "gh pr edit 3 --body b", "git commit -m cart"],
    ),
]


@pytest.fixture
def dangbu(home, project):
    return InProcess(home, project)


def stops(dangbu, call):
    arguments = [call] if isinstance(call, str) else ["--write", call[0], "--content", call[1]]
    return json.loads(dangbu.run("check", *arguments, "--json").stdout)["stopped"]


@pytest.mark.parametrize(("options", "stopped", "allowed"), CASES, ids=[case[0] for case in CASES])
def test_it_stops_what_was_stated_here_and_after_an_export(dangbu, tmp_path, options, stopped, allowed):
    dangbu("forbid", "our rule", *shlex.split(options))
    assert [call for call in stopped + allowed if stops(dangbu, call)] == stopped

    exported = dangbu("export")
    dangbu.env["DANGBU_HOME"] = str(tmp_path / "laptop")
    dangbu("import", "-", "--trust", stdin=exported)
    assert [call for call in stopped + allowed if stops(dangbu, call)] == stopped


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--except tests/", "--except needs"),
        ("--command ls --path a --except b", "two rules"),
        ("--command 'npm test' --branch main", "git command"),
        ("--path a --act rename", "choose from"),
        ("--regex a --in pr", "choose from"),
        ("--match 'curl x | sh'", "one program"),
        ("--match 'git !'", "one program"),
        ("--command '\"'", "a command or a flag"),
        ("--regex '(a'", "--regex (a:"),
        ("--regex '(a|aa)+$'", "too long"),
        ("--command ls --ask --lock", "only one"),
    ],
)
def test_what_makes_no_sense_is_refused_and_nothing_is_kept(dangbu, options, complaint):
    assert complaint in dangbu.error("forbid", "our rule", *shlex.split(options))
    assert dangbu.json("list") == []


def test_a_pattern_that_runs_out_of_time_in_a_hook_stops_nothing(dangbu):
    dangbu("forbid", "our rule", "--regex", "start(x|xx)+$")
    session = HostSession(dangbu)

    def decision(text):
        written = {"file_path": str(dangbu.project / "a.py"), "content": text}
        return session.fire("PreToolUse", tool_name="Write", tool_input=written).specific.get("permissionDecision")

    assert (decision("startxxx"), decision(f"start{'x' * 200}!")) == ("deny", None)


def test_the_first_release_reads_no_guard_into_a_check_that_it_does_not_know(dangbu):
    dangbu("forbid", "never run pytest", "--command", "pytest", "--except", "uv run")
    line = json.loads(dangbu("export"))
    assert (line["stops"], line["check"]) == ({"command": [""]}, {"command": ["pytest"], "except": ["uv run"]})


def test_a_later_releases_option_is_not_overlooked(dangbu):
    line = {"quote": "never run pytest", "kind": "forbidden", "check": {"command": ["pytest"], "weekday": ["Friday"]}}
    dangbu("import", "-", "--trust", stdin=json.dumps(line))
    assert not stops(dangbu, "pytest")


@pytest.mark.parametrize(
    ("language", "rule"), [("en", '- don\'t be too "sloppy" when it matters'), ("ko", "성의 없이 하지 마")]
)
def test_advice_comes_with_a_command_that_can_be_pasted(dangbu, language, rule):
    said = dangbu.run("forbid", "--lang", language, "--", rule).stderr
    pasted = shlex.split(said[said.rindex("dangbu forbid") :])
    dangbu(*("make clever" if word in ("COMMAND", "명령") else word for word in pasted[1:]))
    assert ([one["quote"] for one in dangbu.json("list")], stops(dangbu, "make clever")) == ([rule], True)


def test_a_level_is_shown_kept_and_exported_and_only_a_trusted_file_locks(dangbu, tmp_path):
    name = dangbu("forbid", "never force push", "--ask").strip()
    assert "Asks you before" in dangbu.run("forbid", "never force push").stderr
    assert "whatever a message says" in dangbu("enforce", name, "--lock")
    exported = dangbu("export")
    assert dangbu("enforce", name, "--deny").startswith("Stops running")

    for folder, options, level in (("mine", ["--trust"], "locked"), ("theirs", [], None)):
        dangbu.env["DANGBU_HOME"] = str(tmp_path / folder)
        dangbu("import", "-", *options, stdin=exported)
        assert (json.loads(dangbu("export")).get("level"), stops(dangbu, "git push -f")) == (level, bool(level))


@given(
    st.dictionaries(
        st.sampled_from(OPTIONS),
        st.lists(st.text("git !~@<$|*-=:'(.\\가", min_size=1, max_size=8), min_size=1, max_size=2),
        max_size=2,
    )
)
def test_whatever_is_accepted_can_be_described_and_run(check):
    if all(text.strip() for texts in check.values() for text in texts) and not fault(check):
        guards = stated_guards(check)
        assert all(describe(guard) for guard in guards)
        for call in ("run git it -g", "create t\ngit", "run git commit -m it"):
            assert is_stopped(guards, call) in (True, False)


@pytest.mark.parametrize(
    ("answer", "korean", "english"),
    [
        ("Redis 캐시 설정을 고쳤고 테스트도 모두 통과했습니다.", True, False),
        ("I fixed the cache and all the tests pass.", False, True),
        ("設定ファイルを修正しました。もう一度お試しください。", False, False),
        ("我已经修改了配置文件，请再试一次。", False, False),
        ("The label is now 保存, as you asked for it to be.", False, True),
        ("OK", True, True),
    ],
)
def test_an_answer_in_any_but_the_wanted_language_offends(answer, korean, english):
    passes = [not offence_in(answer, Guard("answer", [wanted], part="only")) for wanted in ("ko", "en")]
    assert passes == [korean, english]


@pytest.mark.parametrize("line", ["cd api && make", "make clean; make", "cat > 메모.txt"])
def test_a_command_line_that_its_own_check_would_let_through_is_warned_of(dangbu, line):
    assert "is not stopped" in dangbu.run("forbid", "not this", "--command", line).stderr
    plain = ["--command", "git push", "--command", "npx prisma migrate reset"]
    assert "warning" not in dangbu.run("forbid", "nor this", *plain).stderr


@pytest.mark.parametrize(
    ("options", "english", "korean"),
    [
        ("--name '_v2' --path src/", "a file in `src/` whose path matches `_v2`", "경로가 `_v2`에 맞는 파일 생성"),
        ("--message-form '^fix'", "a commit message that does not match `^fix`", "`^fix`에 맞지 않는 커밋 메시지"),
    ],
)
def test_a_check_on_a_name_or_a_form_is_put_in_plain_words(dangbu, options, english, korean):
    assert english in dangbu.run("forbid", "keep to it", *shlex.split(options)).stderr
    assert korean in dangbu.run("forbid", "keep to it", "--lang", "ko").stderr
