"""What a command line runs."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from dangbu.calls.bash import parse_bash
from dangbu.calls.call import ToolCall
from dangbu.calls.checks import check_kind, kind_of, may_check
from dangbu.calls.command import LONGEST_COMMAND, MOST_COMMANDS
from dangbu.calls.plain import parse_plain
from dangbu.calls.shell import commands_of


def shell(script, tool="Bash", **arguments):
    return ToolCall(tool, {"command": script} | arguments)


def lines(call):
    return [" ".join([command.program, *command.arguments]) for command in commands_of(call)]


@pytest.mark.parametrize(
    "script",
    [
        "cd a && git push",
        "true; false || git push &",
        "(cd a; git push) | tail -1",
        "if true; then git push; fi",
        'echo "$(git push)"',
        "A=1 B='x y' git push",
        "sudo -u deploy env A=1 nice -n 5 timeout 30s git push",
        "bash -lc \"sh -c 'git push'\"",
        "bash <<EOF\ngit push\nEOF",
        "echo git push | sh",
        "eval git push",
        "time git push",
        "cat <<EOF; git push\ntext\nEOF",
        "cat <<EOF > a && git push\ntext\nEOF",
        "git \\\n  push",
        "tool=git; $tool 'pu'sh",
        "step='git push'; $step",
        "/usr/bin/git push >/dev/null 2>&1",
        "echo a | xargs -I{} git push",
        "docker compose exec -T -u app api git push",
        "ssh -p 22 box 'git push'",
        "uv run --with x python -m git push",
        "npx --yes git@latest push",
        'powershell.exe -NoProfile -Command "Set-Location a; git push"',
        r"& 'C:\Program Files\Git\git.exe' push; Get-Date",
        "cmd /c git push",
        "rtk proxy git push",
        "nix develop .#ci --command git push",
        "nix run nixpkgs#git -- push",
        "nix-shell -p git --run 'git push'",
        "mise exec node@22 -- git push",
        "devbox run 'git push'",
        "rustup run nightly git push",
        "Start-Process -FilePath git -Args @('push') -NoNewWindow",
    ],
)
def test_a_command_is_found_however_it_is_wrapped(script):
    assert "git push" in lines(shell(script))


@pytest.mark.parametrize(
    "script",
    [
        'echo "git push"',
        "rg 'git push' docs",
        "cat <<'EOF'\n$(git push)\ngit push\nEOF",
        "ls # git push",
        "command -v git push",
        "nix shell nixpkgs#git push",
        "@'\ngit push\n'@ | Set-Content notes.txt",
        "Write-Output 'a; git push'",
    ],
)
def test_a_mention_is_not_a_command(script):
    assert "git push" not in lines(shell(script))


@pytest.mark.parametrize(
    ("script", "subcommand"),
    [("git -C x -c a=b commit -am x", "commit"), ("kubectl -n a --context b get pods", "get"), ("git", "")],
)
def test_the_subcommand_is_found_behind_options_and_their_values(script, subcommand):
    assert commands_of(shell(script))[0].subcommand == subcommand


def test_a_flag_behind_a_redirect_belongs_to_the_command():
    assert commands_of(shell("git push >/dev/null --force"))[0].has_option("--force")


def test_cd_holds_until_its_subshell_ends():
    commands = commands_of(shell("cd a; (cd b; one); two; cd ../c && three"))

    assert {it.program: it.folder for it in commands if it.program != "cd"} == {"one": "a/b", "two": "a", "three": "c"}


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (shell("ri -Rec -Fo dist", "PowerShell"), "rm -r -f dist"),
        (shell("Remove-Item -LiteralPath 'my files' -ErrorAction SilentlyContinue"), "rm my files"),
        (shell(r"node --check src\tools\a.mjs"), r"node --check src\tools\a.mjs"),
        (shell("del a.txt", "shell_command", workdir=r"C:\가게"), "rm a.txt"),
        (shell("$p = 'a.txt'; if (Test-Path $p) { Get-Content $p -Raw }"), "cat a.txt"),
    ],
)
def test_powershell_is_read_as_the_same_unix_command_whichever_tool_brought_it(call, line):
    assert line in lines(call)


def test_a_long_chain_and_a_large_heredoc_are_read_to_their_end():
    assert lines(shell("true && " * (MOST_COMMANDS - 1) + "git push"))[-1] == "git push"
    assert lines(shell("cat > a <<E\n" + "한 줄 $x\n" * 20_000 + "E\ngit push"))[-1] == "git push"


@pytest.mark.parametrize(
    ("script", "tool"),
    [
        pytest.param("true;" * LONGEST_COMMAND, "Bash", id="too long"),
        pytest.param("cd a;" * 20_000, "Bash", id="too many"),
        pytest.param("".join(f"export a{n}=1;" for n in range(9000)) + "ls", "Bash", id="too many variables"),
        pytest.param("cat <<E\n" + "$a " * 50_000 + "\nE", "Bash", id="one long line"),
        pytest.param("a=x;" + "a=$a$a;" * 99 + "rm $a", "Bash", id="doubling"),
        pytest.param("$a='x';" + "$a=$a,$a;" * 99 + "rm $a", "PowerShell", id="doubling a list"),
        pytest.param("for a in 1 2 3; do " * 40 + "b=1" + "; done" * 40, "Bash", id="nested loops"),
    ],
)
def test_reading_gives_way_at_its_limits(script, tool):
    assert len(commands_of(shell(script, tool))) <= MOST_COMMANDS + 1


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ("uv run python -m pytest -q | tail", "test"),
        ("cd web && pnpm --filter shop run test:unit", "test"),
        ("./gradlew :app:testDebugUnitTest", "test"),
        ("cargo build && cargo nextest run", "test"),
        ("python manage.py test", "test"),
        ("node --test", "test"),
        ("./scripts/run_tests.sh", "test"),
        ("go build ./...", "build"),
        ("make -j8", "build"),
        ("mvn -q install", "build"),
        ("npx tsc --noEmit", "lint"),
        ("golangci-lint run", "lint"),
        ("terraform validate", "lint"),
        ("pip install pytest", None),
        ("test -f a && cat tests/test_a.py", None),
        ("git commit -m 'make test pass'", None),
        ("pytest --version", None),
        ("go run ./cmd/build", None),
    ],
)
def test_checks_are_known_in_any_stack(script, kind):
    assert check_kind(shell(script)) == kind


PIECES = st.sampled_from(
    [*"\"'`$(){}<>|&;\\\n =#@-", "<<E", "cd", "rm", "xargs", "find", "-exec", "bash -c", "make", "tsc", "가", "\ud83d"]
)


@given(st.lists(PIECES, max_size=25).map(" ".join), st.sampled_from(["Bash", "PowerShell"]))
def test_any_text_is_read_and_the_pre_test_misses_no_check(script, tool):
    call = shell(script, tool)

    assert may_check(call) or not any(map(kind_of, commands_of(call)))


PLAIN_WORDS = st.sampled_from(
    """git push cd pushd popd - -- -f a/b ../x ~ *.py 가나 2 10 0x1f A=1 B='x;y' a=b=c --x=1
    + += , a,b @x %s a:b 1=2 가=1 a@ A= A=~/x A+=1 _=1 . :
    '' "" 'a|b' "it's" '"' a"b"c "a&&b" '$x' "#" time test let in do export == =~ -eq x*""".split()
)
PLAIN_JOINTS = st.sampled_from(
    [*[" "] * 12, "", "  ", " && ", "||", "; ", " | ", "|", "\n", " > ", " >>", " 2>", " 2>&1 "]
)
PLAIN_LINES = st.lists(st.tuples(PLAIN_JOINTS, PLAIN_WORDS).map("".join), max_size=9).map("".join)


def facts(commands):
    return [
        (it.name, it.arguments, it.folder, it.environment, it.redirects, it.upstream and commands.index(it.upstream))
        for it in commands
    ]


@settings(max_examples=600)
@given(PLAIN_WORDS, PLAIN_LINES)
def test_a_plain_line_is_read_as_the_full_parser_reads_it(first, rest):
    assume("- 2>" not in " ".join((first + rest).split()))  # There the full parser drops the dash.
    plain = parse_plain(first + rest, "api")

    assert plain is None or facts(plain) == facts(parse_bash(first + rest, "api"))


@pytest.mark.parametrize(
    "script",
    ["cd api && git push -f", "CI=1 npm test 2>&1 | tail -5", "git commit -m '합계; 수정' >/dev/null\nls *.py"],
)
def test_everyday_lines_are_plain(script):
    assert facts(parse_plain(script)) == facts(parse_bash(script))
