"""The files that a call reads, writes and deletes."""

import pytest

from dangbu.calls.call import ToolCall, may_change_files
from dangbu.calls.command import MOST_PATHS
from dangbu.calls.effects import effects_of
from dangbu.calls.paths import identity, inside, relative

PATCH = "*** Begin Patch\n*** Update File: a.py\n-x\n+y\n*** Delete File: b.py\n*** End Patch"


def shell(script):
    return ToolCall("Bash", {"command": script})


@pytest.mark.parametrize(
    ("script", "written", "deleted"),
    [
        ("cd src && echo x > a.txt 2>/dev/null", ["src/a.txt"], []),
        ("make 2>&1 | tee -a 기록.txt", ["기록.txt"], []),
        ("sed -i '' -e 's/a/b/' a.py b.py", ["a.py", "b.py"], []),
        ("perl -pi -e 's/a/b/' a.pl", ["a.pl"], []),
        ("git -C api mv a.go b.go", ["api/b.go"], ["api/a.go"]),
        ("git checkout main -- a.py", ["a.py"], []),
        ("git checkout HEAD~1 a.py; git restore --staged --worktree b.py", ["a.py", "b.py"], []),
        ("rsync -a src out/ --exclude gen; black app/ --exclude app/gen", ["out/src", "app"], []),
        ("cp a.txt b.txt out/", ["out/a.txt", "out/b.txt"], []),
        ('for f in a b; do rm -f "tmp/$f"; done', [], ["tmp/a", "tmp/b"]),
        ('for d in a b; do for f in x y; do cp "$f" "$d/$f"; done; done', ["a/x", "a/y", "b/x", "b/y"], []),
        ("chmod -x run.sh; git checkout --theirs a.py", ["run.sh", "a.py"], []),
        ("ls logs | xargs -I% mv % old/", ["old/*"], ["logs/*"]),
        (r"$p = (Resolve-Path src\a.md).Path; Set-Content $p 'x'", ["src/a.md"], []),
        ("$top = 'out'; Remove-Item (Join-Path $top 'a'), \"$top/b\"", [], ["out/a", "out/b"]),
        (r"$all = @('a\b', 'c'); foreach ($one in $all) { Remove-Item -LiteralPath $one }", [], ["a/b", "c"]),
        ("Get-ChildItem logs -Recurse | Remove-Item", [], ["logs/*"]),
        ("rm src/{a,b}.py", [], ["src/a.py", "src/b.py"]),
        ("rm {src,lib}/a.{js,map}", [], ["src/a.js", "src/a.map", "lib/a.js", "lib/a.map"]),
        ("rm ${HOME}/{a,b}.txt; cd ${HOME}/x && rm c", [], ["~/a.txt", "~/b.txt", "~/x/c"]),
        (r"cd $env:USERPROFILE\x; Remove-Item a.txt", [], ["~/x/a.txt"]),
        ("git restore -SW a.py", ["a.py"], []),
        ("grep -l -R draft notes | xargs rm", [], ["notes/*"]),
        ("find logs -name '*.gz' | xargs rm", [], ["logs/**/*.gz"]),
        ("gofmt -w main.go && ruff format app/a.py", ["main.go", "app/a.py"], []),
        (f"cd api && apply_patch <<'EOF'\n{PATCH}\nEOF", ["api/a.py"], ["api/b.py"]),
        ("python3 - <<'EOF'\np = 'a.py'\nopen(p, 'w').write('x')\nEOF", ["a.py"], []),
        (r"cd C:\가게; 'x' | Out-File -Append -Encoding utf8 .\a.txt", ["C:/가게/a.txt"], []),
        ("make >& 기록.txt 3<> lock", ["기록.txt", "lock"], []),
        ("Set-Content -Path:a.txt -Val:x; New-Item src -Name b.txt", ["a.txt", "src/b.txt"], []),
        ("Remove-Item -Lit a.txt -Confirm:$false -WhatIf:$false", [], ["a.txt"]),
        ("Rename-Item src/a.txt b.txt", ["src/b.txt"], ["src/a.txt"]),
        ("[System.IO.File]::WriteAllText('a.txt', 'x')", ["a.txt"], []),
    ],
)
def test_a_commands_changes_are_found_and_the_pre_test_lets_them_through(script, written, deleted):
    effects = effects_of(shell(script))

    assert (effects.written, effects.deleted) == (written, deleted)
    assert may_change_files(shell(script))


@pytest.mark.parametrize(
    "script",
    [
        "sed -n '1,5p' a.py",
        "echo 'rm a > b'",
        "ls >/dev/null 2>&1",
        "echo failed >&2 3>&- 4>&1-",
        "git rm --cached a.py",
        "git checkout -b cart origin/cart",
        "black --check a.py",
        "rm $UNKNOWN",
        "rm $HOMEBREW_PREFIX/a.conf; cd $HOME_OF_APP && rm b.conf",
        "git restore -S a.py",
        "git rm -n a.py; git mv -n a.py b.py; rsync -avn src/ out/",
        "rsync -a a.txt me@box:/srv/; rsync a.txt box:",
        r"cd C:\shop; Set-Content $env:TEMP\a.txt 'x'; Remove-Item $_.FullName",
        "ssh box rm a.txt",
        "New-Item -ItemType Directory out",
    ],
)
def test_these_change_no_file_here(script):
    assert not effects_of(shell(script)).changes


def test_a_command_that_only_looks_need_not_be_parsed():
    assert not may_change_files(shell("git status && sed -n 1,9p a.py 2>&1 | grep x >/dev/null"))


@pytest.mark.parametrize(
    ("script", "read"),
    [
        ("head -n 5 a.txt", ["a.txt"]),
        ("tail -f a.log; sort -n b.txt; base64 -d c.txt; uniq -c d.txt", ["a.log", "b.txt", "c.txt", "d.txt"]),
        ("cut -d = -f 2 .env; sort -k 2 -t , a.csv", [".env", "a.csv"]),
        ("grep -rn -A 3 b.txt src", ["src"]),
        ("rg --max-count 1 -T js b.txt src; grep -r --exclude-dir out b.txt lib", ["src", "lib"]),
        ("rsync -a --exclude b.txt src out; git diff --stat b.txt", ["src"]),
        ("jq -r .name < a.json", ["a.json"]),
        ('echo "$(< a.txt)"', ["a.txt"]),
        ("rg -g '*.pem' -g '!old' BEGIN keys", ["keys", "keys/*.pem"]),
        ("git show main:a.py", ["a.py"]),
        ("Select-String -Pattern x -Path a.txt", ["a.txt"]),
    ],
)
def test_a_pattern_or_a_count_is_not_a_file_that_is_read(script, read):
    assert effects_of(shell(script)).read == read


def test_a_call_that_names_too_many_files_is_read_in_part():
    assert len(effects_of(shell(f"rm {'a ' * 100};" * 400)).changes) == MOST_PATHS
    assert len(effects_of(shell("rm " + "{a,b,c,d,e,f,g,h,i,j}" * 40)).changes) <= MOST_PATHS
    assert len(effects_of(ToolCall("Grep", {"glob": "{a,b} " * MOST_PATHS})).read) <= MOST_PATHS


def test_the_text_that_a_command_writes_is_known():
    changes = effects_of(shell("cat <<EOF | tee a.py\nx = 1\nEOF\nsed -i 's/old/new/' b.py")).changes

    assert [(change.added, change.removed) for change in changes] == [("x = 1\n", ""), ("new", "old")]


def test_a_windows_path_is_one_path_in_every_spelling():
    assert {identity(path) for path in (r"C:\Work\A", "c:/work/a", "/c/work/a", "/mnt/c/work/x/../a")} == {"c:/work/a"}
    assert inside("/c/work/Src/A.py", r"C:\Work") == "Src/A.py"


def test_a_path_is_shortened_only_inside_the_project():
    assert relative("/shop/src/a.py", "/shop") == "src/a.py"
    assert relative("../shop-old/a.py", "/shop") == "/shop-old/a.py"
