import pytest

from dangbu.compaction.cut import choose_cut, parse_keep
from dangbu.compaction.trim import trim
from dangbu.transcripts.reader import session_from
from support.conversation import Conversation


def session_of(*tokens_per_turn):
    talk = Conversation()
    for number, tokens in enumerate(tokens_per_turn):
        talk.user(f"turn {number}")
        for _ in range(tokens // 1000):
            talk.run("cat", "x" * 3950)
        talk.agent("Done.")
    return session_from(talk.records, trim=trim)


@pytest.mark.parametrize(
    ("instructions", "parsed"),
    [
        ("keep:2", (2, "")),
        ("keep:0 go on", (0, "go on")),
        ("계속해 keep:3", (3, "계속해")),
        ("a keep:1 b", (None, "a keep:1 b")),
    ],
)
def test_keep_counts_only_as_the_first_or_last_word(instructions, parsed):
    assert parse_keep(instructions) == parsed


@pytest.mark.parametrize(
    ("turns", "options", "kept"),
    [
        ((9000, 9000, 9000), {}, 1),
        ((9000, 20_000, 9000, 1000), {}, 2),
        ((9000, 20_000, 9000, 1000), {"smart": False}, 1),
        ((9000, 20_000, 9000, 1000), {"keep": 3}, 3),
        ((9000, 9000), {"keep": 0}, 0),
        ((9000, 9000), {"keep": 2}, 0),
    ],
)
def test_the_tail_is_whole_turns(turns, options, kept):
    cut = choose_cut(session_of(*turns), **options)
    assert (cut.kept_turns, cut.mid_turn, cut.first_kept_id is None) == (kept, False, kept == 0)


@pytest.mark.parametrize(("window", "most"), [(0, 25_000), (32_000, 6250)])
def test_a_huge_turn_is_cut_inside_but_never_before_a_result(window, most):
    session = session_of(1000, 80_000)
    cut = choose_cut(session, window=window)

    assert cut.mid_turn
    assert most - 1100 < cut.kept_tokens <= most
    assert session.branch[cut.end].role == "assistant"


def test_two_live_messages_are_too_few():
    assert choose_cut(session_from(Conversation().turn("one").turn("two").compacted().turn("three").records)) is None


def test_keep_on_the_command_line_leaves_the_last_turns_out(dangbu, tmp_path):
    path = Conversation().turn("Add an exporter").turn("add a header").turn("add a footer").save(tmp_path)
    result = dangbu.json("compact", path, "--keep", 1)

    assert ("header" in result["summary"], "footer" in result["summary"], result["first_kept"]) == (True, False, "#4")
