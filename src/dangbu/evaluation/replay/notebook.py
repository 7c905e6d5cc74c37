"""A run's folder: its plan, and a file for each case with every prompt, answer and verdict."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dangbu.evaluation.replay.cases import Case, Selection
from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder, read_text, state_path, write_atomically
from dangbu.home.locale import tr

_RUNS = "replay"


@dataclass(frozen=True)
class Settings:
    """The same settings mean the same run."""

    answerer: str
    judge: str
    cases: int
    seed: int
    days: int
    host: str | None

    def options(self) -> str:
        """As they are typed."""
        counts = f"--cases {self.cases} --seed {self.seed} --days {self.days}"
        return f"--model {self.answerer} --judge {self.judge} {counts}" + (f" --host {self.host}" if self.host else "")


@dataclass
class Entry:
    """One case and its calls, by step. A call has its `system` and `prompt`, and an `answer` or an `error`."""

    path: Path
    case: Case
    calls: dict[str, dict[str, Any]] = field(default_factory=dict)

    def answer(self, step: str) -> Any:
        return self.calls.get(step, {}).get("answer")

    @property
    def errors(self) -> list[str]:
        return [call["error"] for call in self.calls.values() if "error" in call]

    def note(self, step: str, call: dict[str, Any]) -> None:
        self.calls[step] = call
        _write(self.path, {"case": asdict(self.case), "calls": self.calls})


class Notebook:
    def __init__(self, settings: Settings, folder: str | None) -> None:
        self.settings = settings
        name = hashlib.sha256(json.dumps(asdict(settings)).encode()).hexdigest()[:10]
        self._is_ours = folder is None
        self.folder = Path(folder or state_path(_RUNS, name)).absolute()
        self._plan = self.folder / "plan.json"

    def selection(self) -> Selection | None:
        """The cases of the run that was begun here, so that newer history does not change it."""
        if not self._plan.exists():
            return None
        with _reading(self._plan) as plan:
            if plan["settings"] != asdict(self.settings):
                begun = Settings(**plan["settings"]).options()
                english = f"{self.folder} holds a run with other settings. Give those, or another --out: {begun}"
                korean = f"{self.folder}의 실행은 설정이 다릅니다. 다른 --out을 지정하거나 이 설정을 쓰세요: {begun}"
                raise DangbuError(tr(english, korean))
            return Selection(**plan["selection"] | {"cases": [Case(**case) for case in plan["selection"]["cases"]]})

    def begin(self, selection: Selection) -> None:
        if self._is_ours:
            make_state_folder(_RUNS)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _write(self._plan, {"settings": asdict(self.settings), "selection": asdict(selection)})

    def entries(self, selection: Selection) -> list[Entry]:
        entries = [Entry(self.folder / f"case-{n:03}.json", case) for n, case in enumerate(selection.cases, 1)]
        for entry in (each for each in entries if each.path.exists()):
            with _reading(entry.path) as saved:
                if saved["case"] == asdict(entry.case):
                    entry.calls = {step: dict(call) for step, call in saved["calls"].items()}
        return entries


def _write(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, ensure_ascii=False, indent=1).encode(errors="replace"))


@contextmanager
def _reading(path: Path) -> Iterator[Any]:
    try:
        yield json.loads(read_text(path))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        english = f"{path} is damaged ({error!r}). Delete it to make its calls again."
        raise DangbuError(tr(english, f"{path} 파일이 손상됐습니다({error!r}). 지우면 다시 호출합니다.")) from error
