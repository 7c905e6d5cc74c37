import copy
import os
import shlex
import unicodedata
from datetime import UTC, datetime, timedelta

import pytest

from support.conversation import HOSTS
from support.history import dated, id_of


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def test_every_host_is_searched_and_other_projects_only_on_request(past, project, tmp_path):
    paths = {host: past.said(f"the vendor is Acme, says {host}", host=host) for host in HOSTS}
    past.said("the vendor is Globex", folder=tmp_path / "elsewhere")

    hits = {hit["host"]: hit for hit in past.hits("vendor")}
    assert {host: (hit["session"], hit["project"], hit["role"], hit["time"]) for host, hit in hits.items()} == {
        host: (id_of(path), os.path.normcase(project), "user", "2026-03-02T09:00:00+00:00")
        for host, path in paths.items()
    }
    assert past.files_with("Globex") == []
    assert len(past.hits("vendor", "--all-projects")) == 4
    assert past.texts("vendor", "--host", "codex") == ["the vendor is Acme, says codex"]


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("정산서는 매달 말일에 만들어", "정산서를"),
        ("어제 배포가 실패했잖아", "배포 실패"),
        ("스테이징에 배포해", "배포했어요"),
        ("컴파일 에러가 또 났어", "컴파일에러"),
        ("컴파일 에러가 또 났어", "compile error"),
        ("the migration locked the table", "마이그레이션 테이블"),
        ("put CloudFront in front of the bucket", "cloudfront"),
        ("put cloudfront before the bucket", "CloudFront"),
        ("CloudFront를 앞에 두자", "cloudfront"),
        ("rename getUserById first", "get_user_by_id"),
        ("see src/billing/tax_rate.py", "tax_rate.py"),
        ("we are retrying the uploads", "retry upload"),
        ("정산서는 매달 만들어", unicodedata.normalize("NFD", "정산서")),
        ("지점마다 따로 세어줘", "지점별"),
        ("just do it again", "do it again"),
        ("请先检查数据库连接", "数据库"),
        ("invoices are rounded half up", "how did we say that invoices get rounded?"),
    ],
)
def test_a_message_is_found_by_another_form_of_its_words(past, said, asked):
    past.said("이미 끝난 이야기야", "a user was put in the table by id", said)
    assert past.texts(asked) == [said]


def test_a_word_is_not_cut_down_to_another(past):
    past.said("이미 끝난 이야기야")
    assert past.texts("이미지") == []


def test_the_common_words_of_a_question_find_nothing_by_themselves(past):
    past.said("tell me the reason, and ask if you must", "the ledger is frozen")
    assert past.texts("didn't I tell you the reason about the ledger?") == ["the ledger is frozen"]


def test_two_words_must_both_be_there_and_a_quoted_phrase_as_it_stands(past):
    past.said("the pool has one connection", "the connection pool is full", "a swimming pool")
    assert past.texts("connection", "pool") == ["the connection pool is full", "the pool has one connection"]
    assert past.texts('"connection pool"') == ["the connection pool is full"]


@pytest.mark.parametrize("words", ['"', '""', "*", "NOT OR", "a:b NEAR(", "100%", "_", "'; DROP TABLE words", "(?:"])
def test_the_words_are_never_read_as_a_query(past, words):
    past.said("plain talk")
    assert past.texts(words, "--role", "call") == []


def test_what_was_typed_and_what_is_newer_come_first(past):
    past.save(dated(past.talk().turn("go on", "sharding by tenant C"), days_ago(1)))
    past.said("sharding by tenant B", at=days_ago(90))
    past.said("sharding by tenant D", at=days_ago(2))

    assert [text[-1] for text in past.texts("sharding")] == ["D", "B", "C"]
    assert [text[-1] for text in past.texts("sharding", "--since", "1w")] == ["D", "C"]
    assert [text[-1] for text in past.texts("sharding", "--since", f"{days_ago(9):%F}", "--role", "user")] == ["D"]
    assert "2026-03-01" in past.dangbu.error("search", "sharding", "--since", "lately")


def test_what_a_fork_copied_is_shown_once_but_not_what_was_said_twice(past):
    first = past.talk("pi").turn("ship the ledger")
    fork = copy.deepcopy(first)
    fork.id = fork.records[0]["id"] = "forked-0000-0001"
    past.save(first), past.save(fork.turn("hold the ledger"))
    assert sorted(past.texts("ledger")) == ["hold the ledger", "ship the ledger"]

    past.said("ship the ledger", at=days_ago(1))
    assert len(past.texts("ledger")) == 3


@pytest.mark.parametrize("host", HOSTS)
def test_calls_are_indexed_redacted_and_their_output_is_not(past, host):
    talk = past.talk(host).user("connect with password=hunter2222").run("psql postgres://app:swordfish9@db", "walrus")
    past.save(talk.run("dangbu search psql").edit("ledger.py", "narwhal = 1"))

    assert [(hit["role"], hit["text"].split(": ")[1]) for hit in past.hits("psql")] == [
        ("call", "psql postgres://app:[redacted]@db")
    ]
    assert len(past.hits("ledger.py")) == 1
    assert [past.files_with(word) for word in ("hunter", "swordfish", "walrus", "narwhal")] == [[]] * 4


@pytest.mark.posix
def test_a_hit_shows_its_sentence_and_the_commands_under_it_work(past, dangbu, project):
    answer = "Some groundwork first. " * 20 + "The cache lives in \x1b[2JValkey now. " + "And more besides. " * 20
    path = past.save(past.talk().turn("one").turn("where to keep it?", answer).turn("three").turn("four"))

    heading, hit, *steps = dangbu("search", "valkey").strip().split("\n")
    assert heading.startswith("2026-03-0")
    assert heading.endswith(f"Claude Code  {project}")
    assert hit == "  #4 agent: The cache lives in [2J«Valkey» now."
    read, resume, hand_over = (step.split(": ")[1] for step in steps)
    assert resume == f"cd '{project}' && claude --resume {id_of(path)}"
    assert hand_over == f'codex "$(dangbu compact {id_of(path)})"'
    around = dangbu.json(*shlex.split(read)[1:])["hits"]
    assert [one["text"][:5] for one in around] == ["one", "Done.", "where", "Some ", "three", "Done.", "four"]


def test_without_words_the_recent_sessions_are_listed_by_their_goals(past):
    past.said("hi", "Move the cart to the new API", "and test it", at=days_ago(5))
    past.said("장바구니 합계가 틀리는 원인을 찾아줘", host="codex", at=days_ago(1))
    assert past.texts() == ["장바구니 합계가 틀리는 원인을 찾아줘", "Move the cart to the new API"]


def test_recall_with_no_file_searches(past, dangbu, project):
    (project / "tests").mkdir()
    (project / "need").write_text("a file, and no transcript")
    past.save(past.talk().user("the tests need CloudFront").run("curl cdn", "x-cache: Miss"))

    for words in (["cloudfront"], ["tests", "need"], ["need"], ["Cloud(Front|Watch)"], ["#1"]):
        assert [hit["text"] for hit in dangbu.json("recall", *words)["hits"]] == ["the tests need CloudFront"]
    assert "x-cache: Miss" in dangbu("recall", "x-cache", "--role", "tool_result")
    assert "No such file" in dangbu.error("recall", "missing.jsonl", "cloudfront")
    assert "No such file" in dangbu.error("recall", "0a1b2c3d-0000-7000-8000-00000000dead", "cloudfront")


def test_the_project_scope_has_dates_and_no_limit_and_still_reads_tool_output(past, dangbu):
    oldest = past.save(past.talk("codex").turn("the vendor is Acme").run("make", "segfault in libquux"))
    os.utime(oldest, (1, 1))
    for number in range(205):
        past.said(f"chore {number}")

    for words in ("vendor", "libquux", "vendor is (Acme|Globex)"):
        (hit,) = dangbu.json("recall", "latest", words, "--scope", "project")["hits"]
        assert (hit["path"], hit["host"], hit["date"][:9]) == (str(oldest), "codex", "2026-03-0")


def test_a_ref_does_not_lead_into_another_project(past, dangbu, tmp_path):
    past.said("ours")
    other = past.said("the vendor is Globex", folder=tmp_path / "elsewhere")
    assert len(past.hits("vendor", "--all-projects")) == 1

    assert dangbu.json("recall", "latest", "vendor", "--scope", "project")["hits"] == []
    assert "no session of this project" in dangbu.error("recall", "latest", f"{other.stem[-8:]}#1")


def test_what_another_session_wrote_keeps_that_sessions_ref(past, dangbu):
    talk = past.talk("pi").user("Fix it").edit("cart.py")
    past.save(talk)
    ref = f"{talk.id[-8:]}#1"
    assert [hit["ref"] for hit in dangbu.json("recall", past.said("a new day"), f"{ref}:cart.py")["hits"]] == [ref]


def test_the_project_scope_reads_the_transcripts_when_the_index_cannot_be_opened(past, dangbu):
    os.utime(past.said("the vendor is Acme"), (1, 1))
    past.said("another day")
    (dangbu.state / "history.db").mkdir(parents=True)

    assert "the vendor is Acme" in dangbu("recall", "latest", "vendor", "--scope", "project")
    assert "history.db" in dangbu.error("search", "vendor")
