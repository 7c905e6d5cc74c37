import unicodedata

import pytest

from support.conversation import HOSTS, Conversation


@pytest.fixture
def recall(dangbu, tmp_path):
    return lambda talk, *args: dangbu.json("recall", talk.save(tmp_path), *args)["hits"]


def texts(hits):
    return [hit["text"] for hit in hits]


@pytest.mark.parametrize("host", HOSTS)
def test_a_ref_in_a_summary_leads_to_the_whole_output_after_three_compactions(host, dangbu, recall, tmp_path):
    output = "noise\n" * 500 + "assert total == 1100\n" + "noise\n" * 500 + "1 failed"
    talk = Conversation(host).user("Fix the cart").run("pytest", output, ok=False)
    line = next(line for line in dangbu("compact", talk.save(tmp_path)).splitlines() if "`pytest` failed" in line)
    ref = line.rpartition("(")[2].rstrip(")")
    for _ in range(3):
        talk.compacted().turn("go on")

    assert texts(recall(talk, ref))[1] == output
    (hit,) = recall(talk, "total == 1100")
    assert "assert total == 1100" in talk.save(tmp_path).read_text().splitlines()[hit["line"] - 1]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("배포", "배포는 금요일에 해"),
        ("배포", "운영배포 전에 알려줘"),
        ("배포", unicodedata.normalize("NFD", "배포 미뤄")),
        ("배포를 언제", "배포는 금요일에 해"),
        ("npm", "npm을 쓰자"),
        ("retrying uploads", "the upload will retry twice"),
        (r"E\d{4}", "it prints E4021"),
        ("total(cart", "call total(cart) first"),
    ],
)
def test_words_are_found_in_their_other_forms(recall, query, said):
    hits = recall(Conversation().turn("something else").turn(said), query)
    assert texts(hits) == [unicodedata.normalize("NFC", said)]


def test_keywords_rank_the_entry_with_more_of_them_first(recall):
    talk = Conversation().turn("the cache is cold").turn("redis holds the session cache").turn("a session ended")
    assert texts(recall(talk, "cache session redis"))[0] == "redis holds the session cache"


def test_other_branches_and_roles_are_searched_on_request(recall):
    talk = Conversation().turn("start", "a float is wrong")
    fork = talk.leaf
    talk.turn("make it a float")
    talk.leaf = fork
    talk.turn("make it a decimal")

    assert texts(recall(talk, "float")) == ["a float is wrong"]
    assert texts(recall(talk, "float", "--scope", "all", "--role", "user")) == ["make it a float"]


def test_output_is_bounded_and_says_how_to_get_more(dangbu, tmp_path):
    talk = Conversation().run("cat big.log", "".join(f"row {number}\n" for number in range(5000)))
    for number in range(12):
        talk.turn(f"needle {number}")
    path = talk.save(tmp_path)

    assert "Page 1 of 3. Ask for page 2" in dangbu("recall", path, "needle")
    assert len(dangbu.json("recall", path, "needle", "--page", 3)["hits"]) == 2
    pages = [texts(dangbu.json("recall", path, "#1", "--page", page)["hits"])[0] for page in (1, 2, 3)]
    assert max(map(len, pages)) <= 16_000
    assert "".join(pages).count("row") == 5000


def test_touched_files_lead_to_what_was_written(recall):
    talk = Conversation().user("Fix it").edit("src/cart.py", "total = round(total)").edit("tax.py", ok=False)

    assert [(hit["ref"], hit["text"]) for hit in recall(talk, "--touched")] == [("#1", "Modified: src/cart.py")]
    assert "total = round(total)" in recall(talk, "#1:cart")[0]["text"]


def test_a_file_can_be_named_though_another_path_holds_its_name(recall):
    files = {"app.tsx": "the view", "web/app.ts": "the client", "app.ts": "the server"}
    patch = "".join(f"*** Add File: {path}\n+{text}\n" for path, text in files.items())
    talk = Conversation().user("Start").call("apply_patch", {"input": f"*** Begin Patch\n{patch}*** End Patch"})

    for path, text in files.items():
        assert text in recall(talk, f"#1:{path}")[0]["text"]


def test_the_project_scope_reaches_every_host_and_no_other_project(dangbu, home, project, tmp_path):
    for number, host in enumerate(HOSTS):
        Conversation(host, project, f"session-0000000{number}").turn(
            f"the vendor is Acme, says {host}"
        ).save_as_the_host_does(home)
    Conversation("pi", tmp_path, "session-elsewhere").turn("the vendor is Other").save_as_the_host_does(home)
    hits = dangbu.json("recall", "latest", "vendor", "--scope", "project")["hits"]

    assert sorted(texts(hits)) == sorted(f"the vendor is Acme, says {host}" for host in HOSTS)
    assert all(texts(dangbu.json("recall", "latest", hit["ref"])["hits"]) == [hit["text"]] for hit in hits)


def test_secrets_are_redacted_even_when_searched_for(recall):
    talk = Conversation().user("deploy").run("env", "DATABASE_URL=postgres://app:hunter22@db/shop")
    for query in ("hunter22", "DATABASE_URL", "#2", ""):
        found = " ".join(texts(recall(talk, query)))
        assert "DATABASE_URL" in found
        assert "hunter22" not in found


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("dangbu_recall", {"query": "vendor"}),
        ("exec", 'text(await tools.mcp__dangbu__recall({"query": "vendor"}))'),
        ("bash", {"command": "dangbu recall latest vendor"}),
    ],
)
def test_an_earlier_recall_is_not_found_again(recall, tool, arguments):
    talk = Conversation().turn("the vendor is Acme").call(tool, arguments, "#0 the vendor is Acme")
    assert [hit["ref"] for hit in recall(talk, "vendor")] == ["#0"]


@pytest.mark.parametrize("heading", ["password", "비밀번호"])
def test_a_hit_far_below_what_gives_a_secret_away_is_redacted(recall, heading):
    rows = "".join(f"member{number},Hunter{number:03}!x\n" for number in range(900))
    (found,) = texts(
        recall(Conversation().user("list them").run("cat users.csv", f"name,{heading}\n{rows}"), "member850")
    )
    assert "member850" in found
    assert "Hunter" not in found


def test_an_unknown_ref_is_an_error(dangbu, tmp_path):
    assert "#99" in dangbu.error("recall", Conversation().turn("hi").save(tmp_path), "#99")
