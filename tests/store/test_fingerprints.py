"""A fingerprint is all that is left of forgotten words, so it must mean the same in every release."""

import hashlib

import pytest

from dangbu.language import secrets
from dangbu.store.quotes import fingerprint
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
HIDES_MORE = (*secrets.FROZEN_PATTERNS, (("zebra",), r"zebra\d+"))


@pytest.mark.parametrize("words", RELEASED)
def test_words_have_the_fingerprint_that_they_had(words):
    assert fingerprint(words) == RELEASED[words]


def test_the_patterns_behind_fingerprints_are_not_edited():
    assert hashlib.sha256(repr(secrets.FROZEN_PATTERNS).encode()).hexdigest().startswith("e0a9a9bd589003ed")


@pytest.mark.parametrize(
    "habit", ["From now on never deploy to zebra42 with password=hunter22.", "앞으로 zebra42 서버에는 절대 배포하지 마"]
)
@pytest.mark.parametrize(
    ("before", "after"),
    [(secrets.FROZEN_PATTERNS, HIDES_MORE), (secrets.FROZEN_PATTERNS, ()), (HIDES_MORE, HIDES_MORE)],
    ids=["then-more-is-redacted", "then-less-is-redacted", "more-was-redacted"],
)
def test_forgotten_words_stay_out_when_redaction_changes(dangbu, monkeypatch, habit, before, after):
    monkeypatch.setattr(secrets, "PATTERNS", before)
    past_session(dangbu, habit, days_ago=2)
    [record] = dangbu.json("learn", dangbu.home / "history")["records"]
    dangbu("forget", record["id"])

    monkeypatch.setattr(secrets, "PATTERNS", after)
    past_session(dangbu, habit, days_ago=1)
    learn(dangbu)

    assert record["kind"] == "standing"
    assert quotes(dangbu) == []
