"""Quality must not fall. The scorer and its transcripts are not ours to ship, so this runs only where they are."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.command import EXECUTABLE

SCORER = Path(__file__).parents[2] / "shared" / "score"
# Just under the figures in docs/figures.md.
FLOORS = {
    "compaction": "standing>=0.87 recent_limits>=0.97 last_requests>=0.99 files_needed_next>=0.96 "
    "terms_needed_next>=0.62 max_chars<=8000",
    "recall": "found>=0.99",
    "turns": "human_found>=0.99 machine_as_human<=0.02 correction_p>=0.65 correction_r>=0.62 standing_p>=0.48 "
    "standing_r>=0.75",
    "habits": "delivered>=0.85 precision>=0.95 quote_length<=1.55 one_offs_leaked<=0.08 reminded>=0.37 "
    "quotes_per_prompt<=2 silent_when_unrelated>=0.93 stopped>=0.47 wrongly_stopped<=0.03",
    "guards": "stopped>=0.97 wrongly_stopped<=0.02",
}


@pytest.mark.skipif(not SCORER.exists(), reason="the scorer is not beside the checkout")
@pytest.mark.parametrize("suite", FLOORS)
@pytest.mark.slow
def test_the_scores_stay_above_their_floors(suite):
    command = [sys.executable, SCORER, suite, "--dangbu", EXECUTABLE, "--require", *FLOORS[suite].split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
