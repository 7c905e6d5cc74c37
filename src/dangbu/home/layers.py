"""dangbu's config over pi-vcc-ko's, which its users keep as it is."""

import os

from dangbu.home.config import Config, load_config
from dangbu.home.errors import DangbuError


class LayeredConfig(Config):
    """For each top-level key, the last layer that has it wins."""

    def __init__(self, layers: list[Config]) -> None:
        values = {key: value for layer in layers for key, value in layer.values.items()}
        super().__init__(values, layers[-1].path if layers else "")
        self.layers = layers


def pi_vcc_config_path() -> str:
    agent_folder = os.environ.get("PI_CODING_AGENT_DIR") or os.path.join("~", ".pi", "agent")
    default = os.path.join(agent_folder, "pi-vcc-ko-config.json")
    return os.path.expanduser(os.environ.get("PI_VCC_KO_CONFIG_PATH") or default)


def load_layered_config(trial: str | None = None) -> LayeredConfig:
    """A broken live file is a warning, so that compaction goes on; a broken `trial` is an error."""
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
