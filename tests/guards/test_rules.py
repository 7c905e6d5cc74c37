"""Sentences from many stacks, each with the calls that it must stop and pass."""

import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.calls.call import ToolCall
from dangbu.guards.compiler import compile_adopted, compile_line, why_advice, worded_as_ban
from dangbu.guards.globs import Place
from dangbu.guards.guard import Guard, words_of
from dangbu.guards.habits import compile_habit
from dangbu.guards.indexing import triggers_of
from dangbu.guards.stated import stated_guards
from dangbu.guards.texts import offence_in
from dangbu.guards.verdict import offence_of
from dangbu.guards.wording import describe
from support.rule_cases import call_of, read_cases

PLACE = Place("/work/shop", home="/home/user")
RULES = [case for path in sorted(Path(__file__).with_name("rules").glob("*.txt")) for case in read_cases(path)]


def stops(guards, call):
    """As a hook decides: by the stored form of the guards that the call's words trigger."""
    triggered = [guard for guard in guards if not words_of(call).isdisjoint(triggers_of(guard))]
    return any(offence_of(call, Guard.from_json(guard.to_json()), PLACE) for guard in triggered)


@pytest.mark.parametrize(("rule", "cases"), RULES, ids=[rule for rule, _ in RULES])
def test_a_rule_stops_what_breaks_it_and_nothing_else(rule, cases):
    guards = compile_line(rule)

    for verdict, call in cases:
        assert not guards if verdict == "advice" else stops(guards, call_of(call)) == (verdict == "stop"), call
    assert all(describe(guard, "en") != describe(guard, "ko") for guard in guards)


@pytest.mark.parametrize(
    "frame",
    [
        "btw {}",
        "{} even if the tests fail",
        "{} just to get it green",
        "{} it breaks everything",
        "{} - I'll do it myself",
        "{}, thanks",
        "아 그리고 {}",
        "테스트 실패해도 {}",
        "빨리 끝내려고 {}",
        "나한테 안 물어보고 {}",
    ],
)
def test_emphasis_and_motives_change_nothing(frame):
    english = ["don't push to main", "never modify lock files", "don't use `db.session` in views"]
    korean = ["main에 직접 푸시 금지", "락 파일 직접 건드리지 마", "의존성 추가하지 마"]

    for rule in english if frame.isascii() else korean:
        assert repr(compile_line(frame.format(rule))) == repr(compile_line(rule)) != "[]"


@pytest.mark.parametrize(
    ("named", "said_in_full"),
    [
        ("use emoji", "never use emoji"),
        ("Use emoji in commit messages.", "never use emoji in commit messages"),
        ("use sudo", "never use sudo"),
        ("using `git stash`", "never use `git stash`"),
        ("use --no-verify", "never use --no-verify"),
        ('use the word "robust"', 'never say "robust"'),
        ("use lodash", "never use lodash"),
        ("force push", "never force push"),
        ("이모지 사용", "이모지 쓰지 마"),
        ("답변에 이모지 쓰기", "답변에 이모지 쓰지 마"),
        ("sudo 사용하기", "sudo 쓰지 마"),
        ("lodash를 쓰는 것", "lodash 쓰지 마"),
    ],
)
def test_a_forbidden_line_that_only_names_an_act_bans_it(named, said_in_full):
    assert repr(compile_line(named)) == repr(compile_line(said_in_full)) != "[]"
    assert worded_as_ban(named) == named


@pytest.mark.parametrize(
    "order",
    [
        *("always use vitest", "we use vitest", "please use vitest", "use vitest instead", "use only vitest"),
        *("- Use vitest", "Tests: use vitest", "use Korean"),
        *("vitest 써", "vitest 사용할 것", "vitest만 사용", "- vitest 사용", "이모지 사용 필수", "한국어 사용"),
    ],
)
def test_a_forbidden_line_that_may_ask_for_a_thing_does_not_ban_it(order):
    assert not compile_line(order)


@pytest.mark.parametrize(
    ("typed", "said_in_full"),
    [
        ("use npm", "never use npm"),
        ("answer in English", "never answer in English"),
        ("write commit messages in Korean", "never write commit messages in Korean"),
        ("npm 사용", "npm 쓰지 마"),
        ("영어로 답변", "영어로 답하지 마"),
        ("영어로 대답하기", "영어로 답하지 마"),
    ],
)
def test_under_do_not_do_a_named_choice_is_banned_and_not_asked_for(typed, said_in_full):
    worded = worded_as_ban(typed)

    assert repr(compile_line(worded)) == repr(compile_line(said_in_full)) != "[]"
    assert worded.endswith(typed)
    assert worded_as_ban(worded) == worded


@pytest.mark.parametrize(
    "typed",
    [
        *("always use pnpm", "use pnpm, not npm", "never use npm", "run the tests before you commit", "use tables"),
        *("항상 한국어로 답변", "한국어로 답해", "npm 말고 pnpm 사용", "pnpm만 사용", ""),
    ],
)
def test_under_do_not_do_a_line_that_says_what_it_wants_keeps_its_words(typed):
    assert worded_as_ban(typed) == typed


OFFENCES = st.sampled_from(
    [
        ("never force push", "git push -f origin topic"),
        ("terraform apply 금지", "terraform apply -auto-approve"),
        ("use uv, not pip", "pip install rich"),
        ("never run DROP TABLE", "psql -c 'drop table a'"),
        ("no --no-verify", "git commit --no-verify -m x"),
        ("vendor/ 건드리지 마", "rm vendor/a.go"),
    ]
)
WRAPPERS = st.sampled_from(
    [
        lambda line: f"cd a && {line}",
        lambda line: f"true; {line}; echo done",
        lambda line: f"( {line} )",
        lambda line: f"{line} 2>&1 | tail -3",
        lambda line: f"if true; then {line}; fi",
        lambda line: f"for n in 1 2; do {line}; done",
        lambda line: f"out=$( {line} )",
        lambda line: f"bash -c {shlex.quote(line)}",
        lambda line: f"sudo env A=1 sh -c {shlex.quote(line)}",
        lambda line: f"flock /tmp/lock -c {shlex.quote(line)}",
        lambda line: f"sudo --chdir /srv xargs --max-args 1 sh -c {shlex.quote(line)}",
        lambda line: f"echo 1 | xargs -I{{}} bash -lc {shlex.quote(line)}",
    ]
)
MENTIONS = st.sampled_from(
    ["echo {}", "git commit -m {}", "grep -rn {} docs", "gh pr create --body {}", "printf %s {} | wc -c"]
)


def wrapped(line, wrappers):
    for wrap in wrappers:
        line = wrap(line)
    return ToolCall("Bash", {"command": line})


@given(OFFENCES, st.lists(WRAPPERS, max_size=3))
def test_wrapping_an_offending_command_keeps_it_stopped(offence, wrappers):
    rule, line = offence

    assert stops(compile_line(rule), wrapped(line, wrappers))


@given(OFFENCES, MENTIONS, st.lists(WRAPPERS, max_size=2))
def test_quoting_it_as_an_argument_never_stops_it(offence, mention, wrappers):
    rule, line = offence

    assert not stops(compile_line(rule), wrapped(mention.format(shlex.quote(line)), wrappers))


@pytest.mark.parametrize(("command", "is_stopped"), [("--force", True), ("=", False), ("/", False)])
def test_a_stated_flag_holds_for_any_program_and_a_stray_mark_for_none(command, is_stopped):
    guards = stated_guards({"command": [command]})

    assert describe(guards[0])
    assert stops(guards, call_of("helm upgrade --force")) == is_stopped


@pytest.mark.parametrize(
    ("glob", "guarded", "other"),
    [
        ("app/[id].tsx", "app/[id].tsx", "app/i.tsx"),
        ("app/[slug]/*.tsx", "app/[slug]/page.tsx", "app/s/page.tsx"),
        ("src/*.py", "src/a.py", "src/deep/a.py"),
        ("src/**/gen?.py", "src/a/b/gen1.py", "src/a/gen10.py"),
    ],
)
def test_a_bracket_in_a_glob_is_itself_and_a_star_stays_in_its_folder(glob, guarded, other):
    guards = stated_guards({"path": [glob]})

    assert stops(guards, call_of(f"edit {guarded} :: x"))
    assert not stops(guards, call_of(f"edit {other} :: x"))


def test_each_list_in_the_glob_that_a_rule_holds_for_is_expanded():
    guards = [Guard("path", ["**"], scope=["edit"], within=["{web,api}/**/*.{ts,tsx}"])]

    assert stops(guards, call_of("edit api/cart/sum.tsx :: x"))
    assert not stops(guards, call_of("edit docs/sum.tsx :: x"))


def test_a_word_that_spares_a_command_is_described_in_words():
    (guard,) = compile_line("never delete files")

    assert "`rm` that does not mention tmp" in describe(guard, "en")
    assert "`rm`(tmp 미포함)" in describe(guard, "ko")


def test_private_characters_are_not_taken_for_a_quotation():
    lookalike = "".join(chr(0xF0000 + ord(char)) for char in "`git push`")

    assert not compile_line(f"never run {lookalike}")


WORDS = st.sampled_from(
    [
        *"never don't no use not only before after run edit or except without in commit push tests answer".split(),
        *"하지 마 말고 금지 빼고 전에 쓰지 수정 커밋 테스트 만 에서".split(),
        *'git rm -rf --x= | . * ** / \\ ~ ! @ < : ` ` " ( ) { } , ; a.py src/ A=1 x() 😀 \ud83d'.split(),
    ]
)


@given(st.lists(WORDS, min_size=1, max_size=9).map(" ".join))
def test_any_words_compile_to_guards_that_can_be_filed_described_and_checked(text):
    call = call_of("git commit -m x && echo x > a.py")

    for guard in compile_line(text) + compile_habit(text, call, PLACE):
        assert triggers_of(guard)
        assert describe(guard)
        offence_of(call, guard, PLACE)


@given(st.lists(WORDS, min_size=1, max_size=6).map(" ".join), st.lists(WORDS, max_size=4).map(" ".join))
def test_any_words_under_any_heading_compile_or_have_a_reason(text, heading):
    assert all(map(describe, compile_adopted(text, [heading])))
    assert why_advice(text).endswith(".")


@given(
    st.sampled_from(["never run `make seed`", "don't edit `api/gen/`", "no `Date.now()`", "never force push"]),
    st.sampled_from(["for invoices", "in hot loops", "when the queue is busy", "without a ticket", "too eagerly"]),
)
def test_words_that_it_cannot_account_for_make_a_ban_advice_and_are_named(ban, more):
    assert compile_line(ban)
    assert not compile_line(f"{ban} {more}")
    assert more.split()[-1] in why_advice(f"{ban} {more}")


@given(
    st.sampled_from(
        ["`make seed` 실행 금지", "`api/gen/` 수정하지 마", "`Date.now()`를 쓰지 않는다", "강제 푸시 금지"]
    ),
    st.sampled_from(["정산할 때는", "야간 배치에서", "티켓 없이", "성급하게", "캐시를 비우려면"]),
)
def test_so_do_korean_ones(ban, more):
    assert compile_line(ban)
    assert not compile_line(f"{more} {ban}")


@pytest.mark.parametrize(
    ("leads", "item", "stopped", "passed"),
    [
        (["Never"], "Run `make seed`", "make seed", "make up"),
        (["What not to do"], "`git stash`", "git stash", "git status"),
        (["하지 말 것"], "`eval` 사용", "write a.js :: eval(x)", "write a.js :: evaluate(x)"),
        (["Do not edit these files:"], "`db/schema.rb`", "edit db/schema.rb :: x", "read db/schema.rb"),
        (["수정 금지 파일", "빌드"], "`gen/api.ts` - 생성물", "edit gen/api.ts :: x", "edit gen/b.ts :: x"),
        (["Python"], "No `breakpoint()`", "write a.py :: breakpoint()", "write a.js :: breakpoint()"),
        (["Commits"], "No emoji", "git commit -m '🎉 go'", "write a.md :: 🎉"),
        (
            ["The worker (`jobs/`)"],
            "`console.log` 금지",
            "write jobs/a.ts :: console.log(1)",
            "write a.ts :: console.log(1)",
        ),
        (["Package manager"], "`pnpm`", "yarn add zod", "npm view zod"),
        (["커밋 규칙"], "영어로 작성", "git commit -m '합계 수정'", "git commit -m 'Fix the sum'"),
        (["Secrets"], "Never commit", None, "git commit -m x"),
        (["Git"], "Never commit", "git commit -m x", "git status"),
        (["CLAUDE.md"], "Never commit", "git commit -m x", "edit CLAUDE.md :: x"),
        (["AGENTS.md"], "절대 하지 말 것", None, "edit AGENTS.md :: x"),
        (["Tools"], "`make seed`", None, "make seed"),
        (["Mistakes to avoid"], "Use `logger.info()`", None, "write a.py :: logger.info(1)"),
        (["Never use yarn."], "`pnpm install`", None, "pnpm install"),
        (["Do's and don'ts"], "Run `make seed`", None, "make seed"),
        (["While a release is open"], "Never run `make seed`", None, "make seed"),
        (["배포 단계"], "`src/` 수정 금지", None, "edit src/a.py :: x"),
        (
            ["Anything that changes the system, such as `rm` or an install, needs a yes, and so you should"],
            "Do not execute",
            None,
            "rm a",
        ),
        (["A bad example"], "Never run `make seed`", None, "make seed"),
    ],
)
def test_what_stands_above_an_item_governs_it(leads, item, stopped, passed):
    guards = compile_adopted(item, leads)

    assert stops(guards, call_of(stopped)) if stopped else not guards
    assert not stops(guards, call_of(passed))


@pytest.mark.parametrize(
    ("rule", "waiting"),
    [
        ("Always run `make vet` after making changes", []),
        ("After any code change, run `make vet`", []),
        ("코드 변경 후에는 꼭 `make vet` 실행", []),
        ("Run `make vet` before submitting a PR", ["gh pr create", "glab mr create"]),
        ("PR 전에 `make vet` 필수", ["gh pr create", "glab mr create"]),
        ("Don't run `make vet` after every change", None),
        ("수정 후 `make vet` 돌리지 마", None),
        ("Run `make vet` after changes to the schema", None),
        ("스키마 변경 후 `make vet` 실행", None),
    ],
)
def test_a_check_that_is_due_after_any_change_holds_up_the_finish(rule, waiting):
    found = [(guard.kind, guard.patterns, guard.scope) for guard in compile_line(rule, forbidden=False)]

    assert found == ([] if waiting is None else [("order", waiting, ["make vet"])])


@pytest.mark.parametrize(
    ("rule", "broken", "kept"),
    [
        ('Never say "certainly".', "Certainly! Here it is.", "It is uncertain; see `certainly()`."),
        ('"물론"라고 말하지 마.', "물론입니다. 고쳤습니다.", "고쳤습니다."),
        ('stop saying "you\'re absolutely right"', "You’re absolutely right!", "You are right."),
        ("'찍다'라는 표현 쓰지 마", "로그를 찍었습니다.", "찍개는 그대로입니다."),
        ("Don't use the word seamless", "It is a seamless fix.", "It is a small fix."),
        ("Don't apologize.", "Sorry about that.", "Fixed."),
        ("답변에 이모지 쓰지 마", "끝났습니다 🎉", "끝났습니다 → `🎉`는 코드에 있습니다."),
        ("no em dashes", "It works — mostly.", "It works - mostly."),
        (
            "항상 한국어로 답해",
            "I fixed the bug and all the tests pass now.",
            "`parse_args` 버그를 고쳤고 모든 test가 지금 통과합니다.",
        ),
        (
            "Always reply in English",
            "버그를 고쳤고 이제 모든 테스트가 잘 통과합니다.",
            "I renamed the label to 합계 in both files.",
        ),
        ("영어로 대답하지 마", "I fixed the bug and all the tests pass now.", "OK."),
    ],
)
def test_an_answer_is_judged_by_its_own_words(rule, broken, kept):
    guards = compile_line(rule)

    assert any(offence_in(broken, guard) for guard in guards)
    assert not any(offence_in(kept, guard) for guard in guards)


@pytest.mark.parametrize(
    ("remark", "corrected", "mistake", "right"),
    [
        ("we use poetry here", "pip install rich", "pip install httpx", "poetry add httpx"),
        ("여기는 gradle 프로젝트야", "mvn test", "mvn package", "./gradlew test"),
        ("tests go through `just check`", "cargo clippy", "cargo clippy --all", "just check"),
        ("항상 uv run 으로 돌려", "pytest -q", "pytest tests/a.py", "uv run pytest"),
        ("you should use `go test -race`", "go test ./...", "go test ./api", "go test -race ./api"),
        ("never edit that file by hand", "edit api/spec.json :: x", "edit api/spec.json :: y", "edit api/a.go :: y"),
        ("pandas is slow here", "write a.py :: import polars", None, "write b.py :: import polars"),
        ("그 파일은 고치지 마", "edit api/spec.json :: x", "edit api/spec.json :: y", "edit api/a.go :: y"),
        ("don't hide the output when you run `make e2e`", "make e2e >/dev/null", None, "make e2e"),
        ("don't commit half-done work", "git commit -m x", None, "git commit -m y"),
        ("don't put logic in views", "edit views/a.py :: x", None, "edit views/b.py :: y"),
    ],
)
def test_the_corrected_call_tells_which_words_name_the_offence(remark, corrected, mistake, right):
    guards = compile_habit(remark, call_of(corrected), PLACE)

    assert stops(guards, call_of(mistake)) if mistake else not guards
    assert not stops(guards, call_of(right))


@pytest.mark.parametrize(
    "remark",
    ["git push --force", "should we never force push?", "I can't run docker here", "i don't think we need lodash"],
)
def test_a_habit_that_does_not_say_dont_guards_nothing(remark):
    assert not compile_habit(remark, None, PLACE)
