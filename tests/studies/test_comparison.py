import pandas as pd
import pytest

from cigar_core import SettingsError, compare_experiments
from cigar_core.api.experiments import Results
from cigar_core.domains import make_settings
from cigar_core.exports.readable import readable_comparison
from tests.studies.made_up import made_up_experiment


def results(lead, domain="jobshop", **changes):
    def merit(cell, method, repeat):
        return repeat + (method != "ga") * lead

    return Results(made_up_experiment(make_settings({"domain": domain, **changes}), merit))


def test_results_on_the_same_problems_are_paired_over_common_repeats():
    comparison = compare_experiments(results(2), results(5, repeats=8, methods="ga,adaptive"))
    row = comparison.table().iloc[-1]
    assert (row["mean"], row["gain"], row["versus_a"]) == (-8.5, 5, 3)
    assert (row["a_method"], row["versus_a_wins"]) == ("cigar", 8)
    assert comparison.differences()["Setting"].tolist() == ["Repeats", "Methods"]
    assert comparison.cautions() == []


@pytest.mark.parametrize(
    "changes", [{"seed": 1}, {"change": 5}, {"jobs": 9}, {"stream": "mixed"}, {"domain": "tsp"}]
)
def test_results_on_other_problems_are_not_subtracted(changes):
    comparison = compare_experiments(results(2), results(5, **changes))
    assert "versus_a" not in comparison.table()
    assert "B met other problems" in comparison.cautions()[0]
    assert len(comparison.charts()) == 1 + ("domain" in changes)
    assert readable_comparison(comparison)["Gain"].tolist() == ["", "2 [2, 2]", "", "5 [5, 5]"]


def test_unequal_budgets_are_pointed_out():
    comparison = compare_experiments(results(2), results(2, generations=200))
    assert "not an even contest" in comparison.cautions()[0]


def test_too_few_repeats_are_pointed_out():
    (caution,) = compare_experiments(results(2), results(5, repeats=2)).cautions()
    assert "too few repeats. It takes at least 7" in caution


def test_a_comparison_shows_no_id_of_a_continued_experiment():
    comparison = compare_experiments(results(2), results(2, continues="0123456789abcdef"))
    assert "0123456789abcdef" not in comparison.differences().to_string()


def test_a_lone_method_has_a_mean_and_no_gain():
    table = compare_experiments(results(1, methods="cigar"), results(3, methods="cigar")).table()
    assert "gain" not in table
    assert pd.isna(table["versus_a"][0])
    assert table["versus_a"][1] == 2


@pytest.mark.parametrize("count", [1, 7])
def test_the_number_of_experiments_is_limited(count):
    with pytest.raises(SettingsError, match="from 2 to 6"):
        compare_experiments(*["id"] * count)
