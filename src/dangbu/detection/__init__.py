"""Which sentences may be habits or corrections, with no language model. `detect` scores each with the `model` (which
reads `english` and `korean`), holds it to the `gates`, and cuts its `quotes`. `traits` tells more of a quote."""
