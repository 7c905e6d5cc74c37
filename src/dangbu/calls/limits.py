"""How much of a call is read. What lies beyond runs unchecked, as a hook must not stall its host."""

LONGEST_COMMAND = 200_000  # Characters. A longer one is not read at all.
MOST_COMMANDS = 500
MOST_ARGUMENTS = 500
DEEPEST_RUNNER = 8
LONGEST_PATH = 1000
LARGEST_FILE = 2_000_000  # Characters of written text. The path of a larger file is still judged.


class Variables:
    """A script's variables. They stop expanding once they have given a whole command line's worth of text."""

    def __init__(self) -> None:
        self._values: dict[str, list[str]] = {}
        self._allowance = LONGEST_COMMAND

    def assign(self, name: str, values: list[str]) -> None:
        self._values[name] = values

    def expand(self, name: str, as_written: str) -> list[str]:
        values = self._values.get(name, []) if self._allowance > 0 else []
        self._allowance -= sum(len(value) + 1 for value in values)
        return values or [as_written]
