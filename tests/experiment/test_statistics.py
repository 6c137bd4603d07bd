"""Expected values come from printed tables, counting and arithmetic, not from scipy."""

from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cigar_core.domains import make_settings
from cigar_core.engine.run import TRACE
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import compare, holm, paired_gains, repeats_needed
from cigar_core.experiment.targets import times_to_target
from cigar_core.experiment.verdict import verdict
from cigar_core.exports.readable import readable_statistics
from cigar_core.figures.curves import quality_chart, trend
from cigar_core.memory.arrays import SCORE


def gain_of(differences):
    return paired_gains({"": np.array(differences, float)})[""]


def experiment_of(results, maximise=True, problems=None):
    """Each run starts at a poor value and reaches its result at evaluation 40 of 100."""
    repeats, solved = np.shape(next(iter(results.values())))
    sizes = {"repeats": repeats, "problems": problems or solved, "evaluations": 100}
    settings = make_settings({"domain": "circuits", "methods": list(results), **sizes})
    start, scores = -1e6 if maximise else 1e6, {}
    for method, rows in results.items():
        for repeat, row in enumerate(rows):
            scores[method, repeat] = {
                "scores": np.array([(best, 100, 40, 1, 0, 0, 2, 1, 0) for best in row], SCORE),
                "trace": np.array(
                    [step for best in row for step in ((1, start), (40, best))], TRACE
                ),
            }
    return Experiment(settings, "Points", maximise, scores, lambda key: None)


def test_the_interval_is_students_t():
    gain = gain_of([1, 2, 3, 4, 5])  # standard error √0.5; t for 4 degrees of freedom is 2.7764
    assert (gain.low, gain.mean, gain.high) == pytest.approx((1.0368, 3, 4.9632), abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_wilcoxon_and_the_effect_size_agree_with_counting_every_pattern_of_signs(seed):
    differences = np.random.default_rng(seed).normal(0.6, 1, 9)
    ranks = np.abs(differences).argsort().argsort() + 1
    observed = ranks @ np.sign(differences)
    as_extreme = [abs(ranks @ signs) >= abs(observed) for signs in product((-1, 1), repeat=9)]
    gain = gain_of(differences)
    assert gain.p == pytest.approx(np.mean(as_extreme))
    assert gain.effect == pytest.approx(observed / 45)


def test_tied_gains_get_their_exact_p():
    gains = [-1, 1, 1, 2, 2, 2, 2]
    assert gain_of(gains).p == 0.0625
    experiment = experiment_of({"ga": [[0]] * 7, "cigar": [[gain] for gain in gains]})
    assert verdict(experiment).headline == "No clear difference"
    assert readable_statistics(experiment)["p"][1] == "0.0625"


@settings(deadline=None, derandomize=True)
@given(st.lists(st.integers(-4, 4), min_size=1, max_size=11))
def test_p_with_ties_agrees_with_counting_every_pattern_of_signs(differences):
    moved = np.array([difference for difference in differences if difference])
    ranks = np.array(
        [(abs(moved) < d).sum() + ((abs(moved) == d).sum() + 1) / 2 for d in abs(moved)]
    )
    sums = np.array(list(product((-1, 1), repeat=len(moved)))) @ ranks
    assert gain_of(differences).p == pytest.approx(
        np.mean(abs(sums) >= abs(ranks @ np.sign(moved)))
    )


@pytest.mark.parametrize(("wins", "losses"), [(34, 19), (531, 469), (1000, 0)])
def test_many_gains_of_one_size_give_the_sign_test(wins, losses):
    tail = sum(comb(wins + losses, fewer) for fewer in range(losses + 1))
    p = gain_of([1] * wins + [-1] * losses).p
    assert p == pytest.approx(2 * tail / 2 ** (wins + losses), rel=1e-9, abs=0)


def test_p_is_exact_for_the_most_repeats_allowed():
    small, large = 250.5, 750.5  # the mean ranks of 500 gains of each of two sizes
    chances = np.array([comb(500, taken) / 2**500 for taken in range(501)])
    sums = np.add.outer(small * np.arange(501), large * np.arange(501))
    tail = np.outer(chances, chances)[sums <= 240 * small + 230 * large].sum()
    assert gain_of([1] * 260 + [-1] * 240 + [2] * 270 + [-2] * 230).p == pytest.approx(2 * tail)


def test_rounding_noise_is_a_tie():
    assert gain_of([0.1 + 0.2 - 0.3, 1, 2, 3, 4, 5]).ties == 1


def test_a_tiny_p_is_written_without_an_exponent():
    experiment = experiment_of({"ga": [[0]] * 30, "cigar": [[gain] for gain in range(1, 31)]})
    assert readable_statistics(experiment)["p"][1] == "< 0.001"


def test_ties_are_counted_and_left_out_of_the_test():
    gain = gain_of([0, 0, 1, 2, 3, -0.5])
    assert (gain.wins, gain.ties, gain.losses, gain.p) == (3, 2, 1, 0.25)


def test_holms_correction():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.7, 0.6]) == [1, 1]
    assert [repeats_needed(comparisons) for comparisons in (1, 2, 4, 8)] == [6, 7, 8, 9]


def test_only_the_later_half_counts_and_the_repeat_is_the_sample():
    results = {"ga": [[0, 0, 10, 20], [0, 0, 5, 5]], "cigar": [[99, 99, 8, 18], [99, 99, 1, 1]]}
    gain = compare(experiment_of(results, maximise=False))["cigar"]
    assert (gain.mean, gain.repeats) == (3, 2)


def test_expected_evaluations_count_failed_runs():
    early = [0, 0, 0]  # the targets are the medians 4 and 8
    results = {
        "ga": [[*early, 1, 4, 5], [*early, 9, 8, 7]],
        "cigar": [[*early, 4, 4, 6], [*early, 9, 1, 8]],
    }
    times = times_to_target(experiment_of(results))
    assert (times["cigar"].success_rate, times["ga"].success_rate) == (5 / 6, 4 / 6)
    assert times["cigar"].expected_evaluations == pytest.approx((5 * 40 + 100) / 5)
    assert times["cigar"].ecdf(np.array([39, 40])).tolist() == [[0, 1], [0, 2 / 3]]


def test_gains_that_cancel_leave_no_rounding_noise():
    assert gain_of([1 / 3, 1 / 3, -2 / 3]).mean == 0


def test_runs_without_a_usable_score_are_owned_up_to():
    experiment = experiment_of({"ga": [[-np.inf]], "cigar": [[3]]})
    experiment.scores["ga", 0]["scores"]["unusable"] = 100
    text = str(verdict(experiment))
    assert "Plain GA 100, CIGAR 0. 1 run found nothing else" in text
    assert "the same" not in text


@pytest.mark.parametrize(
    ("gains", "maximise", "headline"),
    [
        ([1, 2, 3, 4, 5, 6], True, "Memory helped"),
        ([1, 2, 3, 4, 5, 6], False, "Memory hurt"),
        ([1, -2, 3, -4, 5, -6], True, "No clear difference"),
        ([0] * 6, True, "No clear difference"),
        ([1, 2, 3, 4, 5], True, "Too few repeats to tell"),
        ([1], True, "Too few repeats to tell"),
    ],
)
def test_the_verdict_follows_the_data(gains, maximise, headline):
    results = {"ga": [[10]] * len(gains), "cigar": [[10 + gain] for gain in gains]}
    found = verdict(experiment_of(results, maximise))
    assert found.headline == headline
    assert "nan" not in str(found)


@pytest.mark.parametrize(
    ("start", "gains", "maximise", "values", "line"),
    [
        (10, [1, 2, 3, 4, 5, 9], True, ["40% better", "6 of 6"], "CIGAR found better answers"),
        (10, [1, 2, 3, 4, 5, 9], False, ["40% worse", "0 of 6"], "CIGAR found worse answers"),
        (-2, [1, 2, 3, 4, 5, 9], True, ["4 better", "6 of 6"], "CIGAR found better answers"),
        (10, [1, -2, 3, -4, 5, 3], True, ["10% better", "4 of 6"], "could be luck"),
        (0, [0] * 6, True, ["Level", "0 of 6"], "exactly as well"),
        (10, [2], True, ["20% better", "1 of 1"], "at least 6 repeats"),
    ],
)
def test_the_key_figures_follow_the_data(start, gains, maximise, values, line):
    results = {"ga": [[start]] * len(gains), "cigar": [[start + gain] for gain in gains]}
    found = verdict(experiment_of(results, maximise))
    assert [figure.value for figure in found.key_figures[:2]] == values
    assert line in found.in_brief
    doubtful = found.outcome in ("unclear", "too few") and any(gains)
    assert ("could be luck" in found.key_figures[0].meaning) == doubtful


def test_the_key_figures_give_memory_no_credit_for_a_better_search():
    means = {"ga": 10, "adaptive": 21, "no-memory": 20}
    found = verdict(experiment_of({method: [[mean]] * 8 for method, mean in means.items()}))
    assert [figure.value for figure in found.key_figures] == ["5% better", "8 of 8"]
    assert "20 for Adaptive without memory" in found.key_figures[0].meaning


def test_a_method_without_memory_does_not_get_memory_the_credit():
    results = {"ga": [[0]] * 6, "immigrants": [[gain] for gain in range(1, 7)]}
    assert verdict(experiment_of(results)).headline == "Random immigrants did better than Plain GA"


def test_unfinished_curves_show_only_what_every_method_has_solved():
    experiment = experiment_of({"ga": [[1, 2, 3]], "cigar": [[4, 5]]}, problems=4)
    lines = {trace.name: trace.y for trace in quality_chart(experiment).figure.data}
    np.testing.assert_equal(lines["Plain GA"], [1, 2, np.nan, np.nan])
    assert verdict(experiment).headline == "No verdict yet"


def test_the_trend_is_the_least_squares_line():
    assert trend(np.arange(4.0), np.array([0, 2, 1, 3.0])) == pytest.approx([0.3, 1.1, 1.9, 2.7])
