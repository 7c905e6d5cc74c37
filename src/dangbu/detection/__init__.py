"""Which sentences may be habits or corrections, with no language model. `detect` scores each with the `model`, which
reads its words and `cues`, and calls it a habit only if it is `plain`. `traits` tells more of a quote."""
