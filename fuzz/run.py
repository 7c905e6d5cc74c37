"""Coverage-guided fuzzing with atheris: `python fuzz/run.py TARGET [libFuzzer options]`. See CONTRIBUTING.md."""

import json
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["dangbu"]):
    from dangbu.calls.call import ToolCall
    from dangbu.calls.effects import effects_of
    from dangbu.compaction.summary import summarize
    from dangbu.compaction.trim import trim_for_a_summary
    from dangbu.detection.detect import Context, find_corrections
    from dangbu.guards.compiler import compile_line
    from dangbu.home.errors import DangbuError
    from dangbu.home.text import clean
    from dangbu.language.denoise import DenoiseRules, load_denoise_rules
    from dangbu.transcripts.reader import read_session

from support.conversation import HOSTS, Conversation


def transcript(data):
    Path("input").write_bytes(data)
    with suppress(DangbuError):
        summary = summarize(read_session("input", trim=trim_for_a_summary()), DenoiseRules(), 1500)
        assert len(summary.encode().decode()) <= 1500


def config(data):
    Path("input").write_bytes(data)
    with suppress(DangbuError):
        load_denoise_rules("input").hit("agentNotices", "배포는 npm으로 해")


def sentence(data):
    text = clean(data.decode(errors="replace"))
    compile_line(text)
    assert all(finding.quote in text for finding in find_corrections(text, Context()))


def command(data):
    for shell in ("bash", "powershell"):
        effects_of(ToolCall(shell, {"command": data.decode(errors="replace")}))


def seeds(target):
    if target is transcript:
        talks = (Conversation(host).turn("main에 푸시하지 마").run("pytest", "1 failed").edit("a.py") for host in HOSTS)
        return ["\n".join(map(json.dumps, talk.compacted().records)) for talk in talks]
    return {
        config: [
            '{"rules": {"agentNotices": ["^\\\\b(a|[가-힣]){2}",]}, /* x */ "disableBuiltinRules": ["taskVerbs"]}'
        ],
        sentence: [
            "never run `git push -f`, except on *.md",
            "prod/ 는 건드리지 마, pip 말고 uv 써",
            "test before you commit",
        ],
        command: [
            "cd a && sudo bash -c 'sed -i s/a/b/ \"$(ls)\"' <<E > x\nE",
            "gci C:\\a | % { Remove-Item -Path $_ }",
        ],
    }[target]


if __name__ == "__main__":
    chosen = {each.__name__: each for each in (transcript, config, sentence, command)}[sys.argv[1]]
    os.environ["HOME"] = os.environ["DANGBU_HOME"] = tempfile.mkdtemp(prefix="dangbu-fuzz-")
    os.chdir(os.environ["HOME"])
    os.mkdir("corpus")
    for number, seed in enumerate(seeds(chosen)):
        Path("corpus", str(number)).write_text(seed, encoding="utf-8")
    print(f"Failing inputs are saved in {os.getcwd()}")
    atheris.Setup([sys.argv[0], "corpus", "-timeout=10", *sys.argv[2:]], chosen)
    atheris.Fuzz()
