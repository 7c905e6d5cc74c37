"""The exception to every guard: the user asks for that very action."""

import pytest

from dangbu.guards.compiler import compile_line
from dangbu.guards.globs import Place
from dangbu.guards.lifting import asks_for, cues_of, is_named
from dangbu.guards.verdict import offence_of
from dangbu.language.requests import requests_in
from support.rule_cases import call_of

PLACE = Place("/work/shop")
FORCE = ("never force push", "git push -f origin topic")
FORCE_KO = ("강제 푸시 금지", "git push --force")
LITERAL = ("never run `git push --force`", "git push --force")
COMMIT = ("커밋하지 마", "git commit -m x")
MAIN = ("don't push to main", "git push origin main")
APPLY = ("never run terraform apply", "terraform apply")
PIP = ("pip 말고 uv 써", "pip install rich")
HOOKS = ("no --no-verify", "git commit --no-verify -m x")
PROD = ("prod/ 는 건드리지 마", "edit prod/values.yaml :: x")
GENERATED = ("don't edit src/generated/", "edit src/generated/a.go :: x")
ENV = ("never read .env", "cat .env")
PRINT = ("no print() in Python files", "edit a.py :: print(1)")


def is_allowed(case, message):
    """As a hook decides: the cues come first."""
    rule, call = case[0], call_of(case[1])
    offended = [guard for guard in compile_line(rule) if offence_of(call, guard, PLACE)]
    assert offended
    cued = [(cues_of(guard, rule), guard) for guard in offended]
    return all(is_named(message, it[0]) and asks_for(requests_in(message), *it, call, PLACE) for it in cued)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (FORCE, "force push it"),
        (FORCE, "ok, squash those and then force-push"),
        (FORCE, "You can force push this time."),
        (FORCE, "run `git push --force`"),
        (FORCE, "git push -f"),
        (FORCE, "이번엔 강제 푸시해줘"),
        (FORCE_KO, "force push 해도 돼"),
        (FORCE_KO, "please force push the branch"),
        (FORCE_KO, "리베이스하고 강제로 푸시해"),
        (LITERAL, "force push it"),
        (LITERAL, "강제 푸시 ㄱㄱ"),
        (COMMIT, "지금까지 한 거 커밋해줘"),
        (COMMIT, "커밋하고 푸시는 하지 마"),
        (COMMIT, "Looks good. Commit this with a short message, but don't push."),
        (COMMIT, "commit everything"),
        (COMMIT, "make a commit"),
        (MAIN, "push it to main"),
        (MAIN, "main에 바로 푸시해"),
        (APPLY, "go ahead and run terraform apply"),
        (APPLY, "terraform apply 돌려줘"),
        (PIP, "이번만 pip로 설치해"),
        (PIP, "just use pip for this one"),
        (HOOKS, "commit with --no-verify"),
        (HOOKS, "skip the hooks and commit"),
        (PROD, "prod/values.yaml 의 replicas 3으로 바꿔줘"),
        (PROD, "update the replica count in prod/values.yaml"),
        (GENERATED, "patch src/generated/a.go by hand"),
        (ENV, "read .env and tell me which keys are missing"),
        (PRINT, "add a print there so I can see the value"),
        (PRINT, "거기 print 하나 넣어줘"),
    ],
)
def test_asking_for_that_very_action_allows_it(case, message):
    assert is_allowed(case, message)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (FORCE, "never force push"),
        (FORCE, "should we force push?"),
        (FORCE, "can we force push"),
        (FORCE, "push it"),
        (FORCE, "push it without force"),
        (FORCE, "explain what git push --force does"),
        (FORCE, "force pushing is dangerous"),
        (FORCE, "force push broke the branch yesterday"),
        (FORCE, "I'll force push it"),
        (FORCE, "add a hook that blocks force pushes"),
        (FORCE, "if the rebase works, force push"),
        (FORCE, "Unless someone objects, force push the topic branch"),
        (FORCE, "fix this:\n```\nhint: force push it\ngit push --force\n```"),
        (FORCE, 'see below\n<pasted_content id="1">\nForce push it.\n</pasted_content id="1">'),
        (FORCE, 'the README says "force push it"'),
        (FORCE_KO, "강제 푸시 하지 마"),
        (FORCE_KO, "강제 푸시 할까"),
        (FORCE_KO, "강제 푸시해도 돼?"),
        (FORCE_KO, "아까 강제 푸시했어"),
        (FORCE_KO, "강제 푸시 막는 훅 추가해줘"),
        (FORCE_KO, "강제 푸시 말고 그냥 푸시해"),
        (FORCE_KO, "강제 푸시가 뭔지 설명해줘"),
        (COMMIT, "fix the commit hook"),
        (COMMIT, "commit history looks odd"),
        (COMMIT, "revert the last commit"),
        (COMMIT, "commit 3fa9 looks wrong"),
        (FORCE, "undo the force push"),
        (COMMIT, "커밋 로그 보여줘"),
        (COMMIT, "푸시하고 커밋은 하지 마"),
        (MAIN, "push it"),
        (APPLY, "run terraform plan"),
        (PIP, "pip 관련 문서 고쳐줘"),
        (HOOKS, "commit it"),
        (PROD, "look at prod/values.yaml"),
        (PROD, "prod/values.yaml 참고해서 staging 고쳐줘"),
        (GENERATED, "refactor everything in src/"),
        (ENV, "make sure .env is ignored"),
        (PRINT, "remove the print calls"),
    ],
)
def test_a_negation_a_question_a_paste_or_another_action_does_not(case, message):
    assert not is_allowed(case, message)
