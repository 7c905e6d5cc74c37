"""config.json: comments allowed, read afresh on every use, never rewritten except for the key being set."""

import json
import os

from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder, open_to_read, state_path, write_atomically
from dangbu.home.hosts import PI
from dangbu.home.locale import tr
from dangbu.home.text import decode, decode_to_rewrite

_LARGEST_FILE = 5_000_000  # Bytes.


class Config:
    """Settings by dotted key. A value of the wrong type gives the default and is noted in `warnings`."""

    def __init__(self, values: dict[str, object] | None = None, path: str = "") -> None:
        self.values = values or {}
        self.path = path
        self.warnings: list[str] = []

    def get(self, key: str) -> object:
        value: object = self.values
        for name in key.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def flag(self, key: str, default: bool) -> bool:
        value = self.get(key)
        if isinstance(value, bool):
            return value
        self._expected(key, tr("true or false", "true 또는 false"))
        return default

    def integer(self, key: str, default: int) -> int:
        value = self.get(key)
        if isinstance(value, int) and not isinstance(value, bool) and value >= 0:
            return value
        self._expected(key, tr("a whole number, 0 or more", "0 이상의 정수"))
        return default

    def text(self, key: str, default: str = "") -> str:
        value = self.get(key)
        if isinstance(value, str):
            return value
        self._expected(key, tr("a string", "문자열"))
        return default

    def strings(self, key: str) -> list[str]:
        value = self.get(key)
        strings = [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
        if strings != value:
            self._expected(key, tr("a list of strings", "문자열 목록"))
        return strings

    def _expected(self, key: str, kind: str) -> None:
        if self.get(key) is None:
            return
        warning = tr(f"{self.path}: {key} must be {kind}", f"{self.path}: {key} 값은 {kind}이어야 합니다")
        if warning not in self.warnings:
            self.warnings.append(warning)


class LayeredConfig(Config):
    """For each top-level key, the last layer that has it wins."""

    def __init__(self, layers: list[Config]) -> None:
        values = {key: value for layer in layers for key, value in layer.values.items()}
        super().__init__(values, layers[-1].path if layers else "")
        self.layers = layers


def config_path() -> str:
    return state_path("config.json")


def pi_vcc_config_path() -> str:
    return os.path.expanduser(os.environ.get("PI_VCC_KO_CONFIG_PATH") or PI.path("pi-vcc-ko-config.json"))


def load_config(path: str | None = None) -> Config:
    """dangbu's own config, which may be absent, or the file at `path`, which may not."""
    if path is None and not os.path.exists(config_path()):
        return Config(path=config_path())
    try:
        if path:
            from dangbu.home.links import check_links

            check_links(path)  # It may have come with a repository.
        path = path or config_path()
        return Config(_read_object(path), path)
    except OSError as error:
        raise DangbuError(f"{path}: {error.strerror}") from error


def load_layered_config(trial: str | None = None) -> LayeredConfig:
    """pi-vcc-ko's config under dangbu's own, or under the file `trial`.

    A broken live file is a warning, so that compaction goes on; a broken `trial` is an error.
    """
    layers, warnings = [], []
    inherited = pi_vcc_config_path()
    is_trial = trial is not None and os.path.realpath(trial) == os.path.realpath(inherited)
    for path in ([inherited] if os.path.exists(inherited) and not is_trial else []) + [trial]:
        try:
            layers.append(load_config(path))
        except DangbuError as error:
            if trial is not None and path == trial:
                raise
            warnings.append(str(error))
    config = LayeredConfig(layers)
    config.warnings += warnings
    return config


def save_setting(key: str, value: object) -> None:
    """Set one dotted key in dangbu's config; the user's comments and layout stay."""
    from dangbu.home.jsonc import with_value

    make_state_folder()
    path = config_path()
    source = ""
    if os.path.exists(path):
        with open_to_read(path) as file:
            source = decode_to_rewrite(file.read(), path).replace("\r\n", "\n")
    parse_object(source, path)  # A broken file is refused untouched.
    write_atomically(path, with_value(source, key.split("."), value))


def parse_object(source: str, path: str) -> dict[str, object]:
    """A JSON object that may have comments and trailing commas. An empty file is an empty object."""
    from dangbu.home.jsonc import parse

    values = parse(source, path)
    if not isinstance(values, dict):
        raise DangbuError(tr(f"{path}:1: expected an object, {{…}}", f"{path}:1: 객체 {{…}} 형식이어야 합니다"))
    return values


def _read_object(path: str) -> dict[str, object]:
    """Every hook reads the config, so plain JSON does without the decoder and the comment parser (25 ms)."""
    with open_to_read(path) as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise DangbuError(tr(f"{path}: too large for a config", f"{path}: 설정 파일로는 너무 큽니다"))
    try:
        values = json.loads(data)
    except (ValueError, RecursionError):
        values = None
    return values if isinstance(values, dict) else parse_object(decode(data, path), path)
