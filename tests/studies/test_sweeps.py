import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from cigar_core import SettingsError, estimate_seconds, run_experiment, run_sweep
from cigar_core.api.studies import read_design
from cigar_core.domains import BUILT_IN, make_settings
from cigar_core.exports.readable import readable_sweep
from cigar_core.figures.studies import sweep_charts
from cigar_core.studies.design import MAX_CELLS, Study, suggested_values, sweep_design, sweepable
from cigar_core.studies.gains import sweep_table, sweep_verdict
from tests.studies.made_up import made_up_study, stopped

SMALL = {"problems": 4, "repeats": 3, "generations": 8, "seed": 3}


@settings(deadline=None, max_examples=25)
@given(*[st.lists(st.integers(1, 40), min_size=2, max_size=6, unique=True)] * 2)
def test_a_sweep_has_each_combination_once_and_changes_nothing_else(shares, intervals):
    base = make_settings({"domain": "circuits", "seed": 9})
    text = ", ".join(map(str, [*shares, float(shares[0])]))
    cells = sweep_design(base, {"inject_percent": text, "inject_every": intervals}).cells
    assert [dict(cell) for cell in cells] == [
        dict(base) | {"inject_percent": share, "inject_every": interval}
        for share in sorted(shares)
        for interval in sorted(intervals)
    ]


@pytest.mark.parametrize("domain", ["circuits", "jobshop"])
def test_gains_are_those_of_separate_experiments(domain):
    table = run_sweep(domain, {"change": [5, 40]}, **SMALL).table()
    gains = []
    for change in (5, 40):
        rows = run_experiment(domain, change=change, **SMALL).table().query("problem >= 2")
        means = rows.pivot_table("best", "repeat", "method")
        gains.append((means["cigar"] - means["ga"]) * (1 if domain == "circuits" else -1))
    assert table["gain"].tolist() == pytest.approx([gain.mean() for gain in gains])
    interval = stats.ttest_rel(gains[1], gains[0]).confidence_interval()
    assert table.loc[1, ["versus_first_low", "versus_first_high"]].tolist() == pytest.approx(
        list(interval)
    )


def test_the_whole_sweep_is_one_family_of_tests():
    design = read_design("jobshop", {"change": [1, 2, 3, 4]}, False, {"repeats": 8})
    study = made_up_study(
        design,
        lambda cell, method, repeat: (method == "cigar") * (cell.change - 1.5) * (9 + repeat),
    )
    assert sweep_table(study)["gain_p_holm"].tolist() == pytest.approx([4 * 2 / 2**8] * 4)
    verdict = sweep_verdict(study)
    assert verdict.headline == "Clearly better in 3 of 4 comparisons, clearly worse in 1"
    assert ": 4”, where" in verdict.sentences[0]


def sweep_where_the_largest_gain_has_the_worst_results(domain, **more):
    def merit(cell, method, repeat):
        return cell.population + repeat + (method == "cigar") * 100 / cell.population

    axes = {"population": [10, 50], **more}
    return made_up_study(read_design(domain, axes, False, {"repeats": 9, "problems": 2}), merit)


@pytest.mark.parametrize(("domain", "sign"), [("circuits", 1), ("jobshop", -1)])
def test_each_method_has_its_own_results_beside_the_gain(domain, sign):
    study = sweep_where_the_largest_gain_has_the_worst_results(domain)
    plain, cigar = (sign * 14, sign * 54), (sign * 24, sign * 56)
    table = sweep_table(study)
    assert table["gain"].tolist() == [10, 2]
    assert (tuple(table["baseline_mean"]), tuple(table["mean"])) == (plain, cigar)
    assert readable_sweep(study)["Result of Plain GA"][0].startswith(f"{plain[0]} [")
    lines = sweep_charts(study)["results"].figure.data
    assert {line.name: line.y for line in lines} == {"Plain GA": plain, "CIGAR": cigar}
    text = str(sweep_verdict(study))
    assert f"largest gain, 10, was at “Population: 10”, where CIGAR averaged {cigar[0]} " in text
    assert f"is better) was {cigar[1]}, by CIGAR at “Population: 50”. That took " in text


def test_results_on_different_problems_have_no_best():
    study = sweep_where_the_largest_gain_has_the_worst_results("circuits", inputs=[4, 6])
    assert "The problems differ" in str(sweep_verdict(study))
    assert [line.y for line in sweep_charts(study)["results-ga"].figure.data] == [(14, 54)] * 2


def test_a_stopped_sweep_says_what_is_missing_and_names_no_best():
    design = read_design("circuits", {"change": [1, 2, 3]}, False, {"repeats": 10, "problems": 2})
    done, half, unbegun = made_up_study(design, lambda _, method, r: r * len(method)).experiments
    study = Study(design, [done, stopped(half, 4), stopped(unbegun, 0)])
    verdict = sweep_verdict(study)
    assert verdict.headline == "Unfinished, so no verdict yet"
    assert re.fullmatch(
        r"It has finished 14 of its 30 repeats. Missing: 10 at “.*: 3” and 6 at “.*: 2”. "
        r"It takes at least 7 repeats to tell this from luck.",
        " ".join(verdict.sentences),
    )
    assert sweep_table(study)["repeats"].tolist() == [10, 4, 0]


def test_two_repeats_state_no_result():
    design = read_design("circuits", {"change": [1, 2]}, False, {"repeats": 2})
    study = made_up_study(design, lambda cell, method, _: cell.change * len(method))
    assert str(sweep_verdict(study)) == (
        "Too few repeats to tell. It takes at least 7 repeats to tell this from luck."
    )


@pytest.mark.parametrize(
    ("name", "typed", "understood"),
    [
        ("generations", "1200, 1", "1 and 1200"),
        ("generations", "100,200", "100 and 200"),
        ("generations", "30; 10 20,", "10, 20 and 30"),
        ("change", "0,40", "0 and 40"),
        ("mutation", "1, 0", "0 and 1"),
        ("mutation", "0.1,0.05", "0.05 and 0.1"),
        ("inject_every", "3, Automatic", "Automatic and 3"),
        ("stage", "late,early", "Late and Early"),
    ],
)
def test_the_title_shows_typed_values_as_understood(name, typed, understood):
    assert read_design("circuits", {name: typed}, False, {}).title.endswith(f" at {understood}")


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("generations", "1,200"),
        ("generations", "600, 1,200"),
        ("generations", "1,000,2,000"),
        ("mutation", "0,1"),
        ("inject_percent", "0,05"),
        ("inject_percent", "2,5; 7,5"),
    ],
)
def test_a_comma_that_may_be_part_of_a_number_is_refused(name, typed):
    with pytest.raises(SettingsError, match="could separate values or be part of a number"):
        read_design("circuits", {name: typed}, False, {})


def test_a_setting_that_no_method_uses_is_pointed_out():
    assert "exactly the same" in str(
        run_sweep("circuits", {"stage": "early,late"}, **SMALL).verdict
    )


def test_charts_put_each_gain_at_its_values():
    design = read_design("circuits", {"change": [30, 10], "inject_every": [None, 2]}, False, SMALL)
    study = made_up_study(
        replace(design, cells=design.cells[::-1]),  # stored sweeps may be in any order
        lambda cell, method, _: (method == "cigar") * (cell.change + (cell.inject_every or 0)),
    )
    charts = sweep_charts(study)
    heatmap, lines = charts["heatmap-cigar"].figure.data[0], charts["sweep-cigar"].figure.data
    assert sorted(zip(heatmap.z, heatmap.x, heatmap.y, strict=True)) == [
        (10, "10", "Automatic"),
        (12, "10", "2"),
        (30, "30", "Automatic"),
        (32, "30", "2"),
    ]
    layout = charts["heatmap-cigar"].figure.layout
    assert layout.xaxis.categoryarray == ("10", "30")
    assert layout.yaxis.categoryarray == ("Automatic", "2")
    assert [(line.name, line.x, line.y) for line in lines] == [
        ("Automatic", (10, 30), (10, 30)),
        ("2", (10, 30), (12, 32)),
    ]
    assert readable_sweep(study)["Generations between injections"][1] == "Automatic"


@pytest.mark.parametrize("domain", BUILT_IN)
def test_every_suggested_sweep_is_valid(domain):
    base = make_settings({"domain": domain})
    for name in sweepable(type(base)):
        assert len(sweep_design(base, {name: suggested_values(base, name)}).cells) > 1


@pytest.mark.parametrize("domain", BUILT_IN)
def test_seeding_runs_over_size_distance_and_stage(domain):
    results = run_sweep(domain, {"stage": "early,late"}, seeding=True, repeats=2, generations=3)
    assert len(results.cells) == 2 * 3 * 2
    assert [len(chart.figure.data) for chart in results.charts().values()] == [2, 2, 3, 3]
    seeds = results.cells[-1].injections()
    assert set(seeds["problem"]) == {1}
    assert set(seeds["generation"]) == {0}


def test_late_seeds_solve_an_unchanged_problem_at_least_as_well():
    axes = {"change": [0], "inputs": [6], "stage": ["late"]}
    rows = run_sweep("circuits", axes, seeding=True, repeats=10).cells[0].table()
    first, second = rows.query("method != 'ga'").pivot_table("best", "problem", "repeat").to_numpy()
    assert np.all(second >= first)


@pytest.mark.parametrize(
    ("vary", "more", "message"),
    [
        ({}, {}, "one or two settings"),
        ({"change": [1, 2], "inputs": [4], "columns": [3]}, {}, "one or two settings"),
        ({"change": [5, 5.0]}, {}, "two different values"),
        ({"change": ""}, {}, "at least one value"),
        ({"change": "5,many"}, {}, "must be a number from 0 to 50; got many"),
        ({"chnage": [1, 2]}, {}, "Did you mean change"),
        ({"seed": [1, 2]}, {}, "cannot be varied"),
        (["change"], {}, "maps each setting"),
        ({"change": range(MAX_CELLS + 1)}, {}, "at most 48 combinations"),
        ({"change": range(10**12)}, {}, "at most 48 combinations"),
        ({"change": range(20)}, {"repeats": 1000}, "at most 1,000,000"),
        ({"change": [1, 2]}, {"methods": "cigar"}, "choose two"),
        ({"change": [1, 2]}, {"continues": "abc"}, "empty memory"),
        ({"change": [1, 2]}, {"workers": 0}, "workers"),
        ({"mutation": [0.1]}, {"seeding": True}, "varies inputs, change, stage"),
        ({}, {"seeding": True, "problems": 5}, "problems cannot be changed"),
    ],
)
def test_refusals(vary, more, message):
    with pytest.raises(SettingsError, match=message):
        run_sweep("circuits", vary, **more)


def test_estimates_scale_with_the_work():
    """These share one probe, so their ratios are exact whatever the machine's speed."""
    one = estimate_seconds("circuits", repeats=10)
    assert one > 0
    assert estimate_seconds("circuits", repeats=30) == pytest.approx(3 * one)
    assert estimate_seconds("circuits", repeats=10, workers=4) == pytest.approx(one / 4)
    assert estimate_seconds("circuits", repeats=10, workers=500) == pytest.approx(one / 20)
    apart = one + estimate_seconds("circuits", repeats=10, problems=500)
    assert estimate_seconds("circuits", {"problems": [50, 500]}) == pytest.approx(apart)


def test_local_search_adds_to_an_estimate():
    assert estimate_seconds("jobshop", local_search=1000) > 10 * estimate_seconds("jobshop")


def test_a_sweep_is_the_same_on_two_workers():
    vary, sizes = {"change": [5, 40]}, {"problems": 3, "repeats": 2}
    one, two = (run_sweep("circuits", vary, workers=n, **sizes).table() for n in (1, 2))
    assert one.equals(two)
