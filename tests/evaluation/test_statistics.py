import pytest
from hypothesis import given
from hypothesis import strategies as st

from dangbu.evaluation.statistics import exact_interval, sign_test


@pytest.mark.parametrize(
    ("wins", "losses", "p"), [(17, 8, 0.1078), (8, 17, 0.1078), (6, 0, 0.03125), (5, 0, 0.0625), (4, 4, 1), (0, 0, 1)]
)
def test_the_sign_test_is_exact_and_two_sided(wins, losses, p):
    assert sign_test(wins, losses) == pytest.approx(p, abs=1e-4)


@pytest.mark.parametrize(
    ("successes", "trials", "interval"),
    [
        (17, 25, (0.4650, 0.8505)),
        (5, 10, (0.1871, 0.8129)),
        (0, 10, (0, 0.3085)),
        (10, 10, (0.6915, 1)),
        (0, 0, (0, 1)),
    ],
)
def test_the_interval_is_clopper_and_pearsons(successes, trials, interval):
    assert exact_interval(successes, trials) == pytest.approx(interval, abs=1e-4)


@given(st.integers(0, 60), st.integers(0, 60))
def test_the_interval_leaves_out_a_half_just_when_the_test_is_significant(wins, losses):
    low, high = exact_interval(wins, wins + losses)
    assert (not low <= 0.5 <= high) == (sign_test(wins, losses) < 0.05)


def test_thousands_of_trials_do_not_overflow():
    assert sign_test(1500, 1500) == 1
    assert exact_interval(1500, 3000) == pytest.approx((0.482, 0.518), abs=1e-3)
