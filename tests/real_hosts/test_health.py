"""What `doctor`, `explain` and the warnings say, held against the real hosts."""

import json

import pytest

from support import tools
from support.attended import attend
from support.model import Say, Shell
from support.processes import wait_until

pytestmark = [pytest.mark.host, pytest.mark.parametrize("name", ["pi", "claude", "codex"])]


def installed(dangbu, host):
    report = json.loads(dangbu.run("doctor", "--json", env={"PATH": host.env["PATH"]}).stdout)
    (found,) = (one for one in report["hosts"] if one["installed"])
    return found


def test_doctor_knows_the_version_and_explain_what_the_model_gets(wired, dangbu, model, name):
    host = wired(name)
    dangbu("forbid", "운영 데이터베이스에는 접속하지 마")
    dangbu.configure({"routing": True})

    host.prompt("hello")

    found = installed(dangbu, host)
    assert found["version"] == tools.HOSTS[name].rpartition("@")[2]
    pin = dangbu.json("explain", "--host", found["host"], env={"PATH": host.env["PATH"]})["pin"]["text"]
    assert "운영 데이터베이스" in pin
    assert pin in model.last.text


def test_the_user_alone_hears_of_a_store_emptied_in_the_middle_of_a_session(wired, dangbu, model, name):
    host = wired(name)
    dangbu("forbid", "never force push")
    user = attend(host)
    user.say("hello")
    model.script(Shell("echo still here"), Say("Done."))

    (dangbu.state / "memory.db").write_bytes(b"")
    user.say("go on")

    wait_until(lambda: user.was_told("emptied"))
    assert "emptied or deleted" not in model.last.text
