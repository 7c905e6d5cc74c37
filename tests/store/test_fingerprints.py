"""A fingerprint is all that is left of forgotten words, so it must mean the same in every release."""

import hashlib

import pytest

from dangbu.language import secrets
from dangbu.learning import decide, messages
from dangbu.store import first_redaction
from dangbu.store import quotes as stored_quotes
from dangbu.store.quotes import fingerprints_if_forgotten
from support.hooks import learn, past_session, quotes

# As the first release made them.
RELEASED = {
    "Never force push.": "a4e08f5317e798603070",
    "앞으로 커밋은 하지 마!": "23af7922c37f2e0467ed",
    "Don’t log in with password=hunter22": "0bf5894da4bddbac7cae",
    "비번은 abcd1234 쓰지 마": "ceed782ade57da76c7c8",
    f"never paste sk-{'A1' * 12} again": "ff2d41420607796ccf53",
    "stay off postgres://app:s3cret@db/shop": "d1bafdf58b34330eb5e3",
}


@pytest.fixture
def as_the_first_release(monkeypatch):
    for module in (secrets, decide, messages, stored_quotes):
        monkeypatch.setattr(module, "redact", first_redaction.redact_as_at_first)
    return monkeypatch


@pytest.mark.parametrize("words", RELEASED)
def test_words_have_the_fingerprint_that_they_had(words):
    assert RELEASED[words] in fingerprints_if_forgotten(words)


def test_the_patterns_behind_fingerprints_are_not_edited():
    assert hashlib.sha256(repr(first_redaction.PATTERNS).encode()).hexdigest().startswith("e0a9a9bd589003ed")


@pytest.mark.parametrize(
    "habit",
    [
        "From now on always log in with PW: Maple2031!",
        "From now on always hand the token to oauth2_gateway.",
        "앞으로 관리자 비밀번호는 항상 Maple2031! 써",
        "앞으로 비밀번호는 10~64자로만 받아",
    ],
)
def test_forgotten_words_stay_out_though_more_or_less_of_them_is_redacted_now(dangbu, as_the_first_release, habit):
    assert secrets.redact(habit) == first_redaction.redact_as_at_first(habit)
    past_session(dangbu, habit, days_ago=2)
    [record] = dangbu.json("learn", dangbu.home / "history")["records"]
    dangbu("forget", record["id"])

    as_the_first_release.undo()
    past_session(dangbu, habit, days_ago=1)
    learn(dangbu)

    assert secrets.redact(habit) != first_redaction.redact_as_at_first(habit)
    assert dangbu.json("list") == []


def test_a_habit_in_which_the_first_release_hid_a_plain_word_swallows_no_other(dangbu):
    habits = ["copy the credentials to [redacted]", *(f"copy the credentials to s3://vault-{n}/in" for n in "ab")]
    for habit in habits:
        dangbu("remember", habit)
    assert sorted(quotes(dangbu)) == habits


def test_ones_own_export_rewords_no_habit_of_which_more_is_redacted_now(dangbu, as_the_first_release):
    habit = "From now on always log in with PW: Maple2031!"
    dangbu("remember", habit)
    as_the_first_release.undo()
    dangbu("export", "-o", "habits.jsonl")

    assert "Maple2031" not in (dangbu.project / "habits.jsonl").read_text("utf-8")
    for trust in ([], ["--trust"]):
        assert dangbu.json("import", "habits.jsonl", *trust)["counts"]["known"] == 1
    assert quotes(dangbu) == [habit]
