"""Exact tests and intervals for small counts."""

from collections.abc import Callable
from math import comb, exp, lgamma, log

_TAIL = 0.025  # Each side of a 95% interval.
_HALVINGS = 50


def sign_test(wins: int, losses: int) -> float:
    """The two-sided chance of a split this uneven if a win and a loss were equally likely. Ties do not count."""
    trials = wins + losses
    tail = sum(comb(trials, count) for count in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << trials))


def exact_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% Clopper-Pearson interval of a share. It leaves out one half exactly when the sign test is below 0.05."""
    low = _where(lambda share: 1 - _at_most(successes - 1, trials, share) >= _TAIL) if successes else 0.0
    high = _where(lambda share: _at_most(successes, trials, share) <= _TAIL) if successes < trials else 1.0
    return low, high


def _at_most(successes: int, trials: int, share: float) -> float:
    """By logarithms, as the binomial coefficients of a thousand trials overflow a float."""
    return sum(
        exp(
            lgamma(trials + 1)
            - lgamma(count + 1)
            - lgamma(trials - count + 1)
            + count * log(share)
            + (trials - count) * log(1 - share)
        )
        for count in range(successes + 1)
    )


def _where(begins_to_hold: Callable[[float], bool]) -> float:
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if begins_to_hold(middle) else (middle, high)
    return (low + high) / 2
