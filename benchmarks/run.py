"""Every published speed figure, as a ratio of times taken in this run. `make bench ONLY=hooks` runs one part."""

import os
import platform
import sys
import tempfile
from pathlib import Path

from brain import brain
from compaction import compaction, memory
from hooks import hooks
from learning import learn
from search import search

if __name__ == "__main__":
    parts = {part.__name__: part for part in (hooks, compaction, memory, learn, brain, search)}
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
