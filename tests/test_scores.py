"""Quality must not fall. The scorer and its transcripts are not ours to ship, so this runs only where they are."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.command import EXECUTABLE

SCORER = Path(__file__).parents[1].parent / "shared" / "score"
# Just under the figures in docs/figures.md.
FLOORS = {
    "compaction": "standing>=0.9 recent_limits>=0.97 last_requests>=0.99 files_needed_next>=0.9 "
    "terms_needed_next>=0.62 max_chars<=8000",
    "handover": "facts>=0.88",
    "recall": "found>=0.99",
    "turns": "human_found>=0.99 machine_as_human<=0.02 correction_p>=0.52 correction_r>=0.5",
    "detection": "pinned_p>=0.6 pinned_r>=0.1 wrong_per_1000<=1.5 offered_r>=0.65 offered_per_100<=9",
    "habits": "precision>=0.95 one_offs_leaked<=0.04 quotes_per_prompt<=2 silent_when_unrelated>=0.93 "
    "wrongly_stopped<=0.03",
    "guards": "stopped>=0.97 wrongly_stopped<=0.02",
    "rules": "stopped>=0.38 wrongly_stopped<=0.01",
    "adopt": "stopped>=0.39 wrongly_stopped<=0.01",
    "lifts": "wrongly_lifted<=0.02 lifted_on_request>=0.95",
    "faults": "origin>=1 summary>=1 sentences>=1 calls>=1 lifting>=1 memory>=1",
}


@pytest.mark.skipif(not SCORER.exists(), reason="the scorer is not beside the checkout")
@pytest.mark.parametrize("suite", FLOORS)
@pytest.mark.slow
def test_the_scores_stay_above_their_floors(suite):
    command = [sys.executable, SCORER, suite, "--dangbu", EXECUTABLE, "--require", *FLOORS[suite].split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
