import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.transcripts.reader import read_session, session_from
from support.conversation import HOSTS, Conversation, write_records


def typed(entries):
    return [entry.text for entry in entries if entry.origin == "human"]


@pytest.mark.parametrize("host", HOSTS)
def test_every_host_gives_the_same_session(host, tmp_path):
    talk = (
        Conversation(host)
        .user("장바구니 합계를 고쳐줘")
        .run("pytest", "1 failed", ok=False)
        .edit("cart.py")
        .agent("고쳤습니다.")
    )
    session = read_session(talk.save(tmp_path))

    assert (session.host, session.id, session.cwd) == (host, talk.id, "/work/shop")
    assert typed(session.branch) == ["장바구니 합계를 고쳐줘"]
    uses = [use for entry in session.branch for use in entry.uses]
    assert [(use.call.kind, use.ok) for use in uses] == [("shell", False), ("edit", True)]
    assert uses[0].result.text == "1 failed"
    assert [entry.text for entry in session.branch if entry.role == "assistant" and entry.text] == ["고쳤습니다."]


@pytest.mark.parametrize("host", ["pi", "claude-code"])
def test_a_rewound_turn_leaves_the_branch_but_not_the_session(host):
    talk = Conversation(host).turn("add a tax field")
    fork = talk.leaf
    talk.turn("make it a float")
    talk.leaf = fork
    session = session_from(talk.turn("make it a decimal").records)

    assert typed(session.branch) == ["add a tax field", "make it a decimal"]
    assert "make it a float" in typed(session.entries)


@pytest.mark.parametrize("host", HOSTS)
def test_the_branch_reaches_back_past_a_compaction(host):
    session = session_from(Conversation(host).turn("first request").compacted().turn("second request").records)

    assert typed(session.branch) == ["first request", "second request"]
    assert typed(session.branch[session.live_from :]) == ["second request"]


@pytest.mark.parametrize("host", ["pi", "claude-code"])
def test_a_malformed_line_is_named_and_does_not_cut_the_branch(host, tmp_path):
    path = Conversation(host).turn("first request", "lost answer").turn("second request").save(tmp_path)
    lines = path.read_text().splitlines()
    broken = next(number for number, line in enumerate(lines) if "lost answer" in line)
    lines[broken] = lines[broken].replace("lost answer", "lost \\* answer")
    path.write_text("\n".join(lines))
    session = read_session(path)

    assert typed(session.branch) == ["first request", "second request"]
    assert [warning.split(": ")[0] for warning in session.warnings] == [f"{path}:{broken + 1}"]


def test_a_glued_record_is_kept_without_shifting_later_refs(tmp_path):
    lines = [json.dumps(record) for record in Conversation().turn("one").turn("two").turn("three").records]
    path = tmp_path / "glued.jsonl"
    path.write_text("\n".join([*lines[:2], lines[2] + lines[3], *lines[4:], lines[-1][:40]]))
    session = read_session(path)

    assert [(entry.text, entry.ref) for entry in session.branch if entry.origin == "human"] == [
        ("one", "#0"),
        ("two", "#0.3"),
        ("three", "#2"),
    ]
    assert len(session.warnings) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp949"])
def test_a_transcript_saved_by_an_editor_reads_the_same(encoding, tmp_path):
    path = Conversation().turn("배포 스크립트를 고쳐줘").save(tmp_path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    session = read_session(path)

    assert (typed(session.branch), session.warnings) == (["배포 스크립트를 고쳐줘"], [])


def test_a_line_torn_inside_a_character_does_not_garble_the_record_after_it(tmp_path):
    path = Conversation().turn("배포").turn("푸시 금지").save(tmp_path)
    lines = (json.dumps({"type": ""} | json.loads(line), ensure_ascii=False) for line in path.read_bytes().splitlines())
    head, torn, _, *rest = (f"{line}\n".encode() for line in lines)
    path.write_bytes(b"".join([head, torn[: torn.index("배".encode()) + 2], *rest]))

    assert typed(read_session(path).branch) == ["푸시 금지"]


def test_text_arrives_composed_whole_and_encodable(tmp_path):
    said = unicodedata.normalize("NFD", "배포") + "\u2028cut \ud83d"
    assert typed(read_session(Conversation().turn(said).save(tmp_path)).branch) == ["배포\u2028cut \ufffd"]


@pytest.mark.parametrize(
    "content", [b"", b"# Notes\n", b'{"name": "package"}\n', b"\x89PNG\r\n\x1a\n\0\xff", b"[" * 5000]
)
def test_a_file_that_is_no_transcript_gets_one_line(dangbu, tmp_path, content):
    path = tmp_path / "other.jsonl"
    path.write_bytes(content)
    assert dangbu.error("compact", path) == f"Error: {path}: not a transcript of pi, Claude Code or Codex\n"


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "id"]), inner),
    max_leaves=4,
)


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


@pytest.mark.parametrize("host", HOSTS)
@given(data=st.data())
def test_a_record_of_any_shape_costs_only_itself(host, tmp_path, data):
    talk = Conversation(host).turn("first request")
    start = len(talk.records)
    talk.user("second").run("ls", "a.py").edit("a.py").compacted()
    for container, key in data.draw(st.lists(st.sampled_from(list(places(talk.records[start:]))), max_size=3)):
        if isinstance(container, dict):
            container[key] = data.draw(JUNK)
    session = read_session(write_records(tmp_path / "odd.jsonl", talk.turn("last request").records))

    assert {"first request", "last request"} <= set(typed(session.entries))
    assert all(isinstance(entry.text, str) for entry in session.entries)
    assert len({entry.ref for entry in session.entries}) == len(session.entries)
