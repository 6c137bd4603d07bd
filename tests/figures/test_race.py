"""The data of a race, and the domains' sketches in it."""

import json
import re
from dataclasses import dataclass, replace

import numpy as np
import pytest

from cigar_core import Bits, run_experiment
from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.domains.functions.problem import Landscape
from cigar_core.exports.report import html_report
from cigar_core.figures.race import as_json, stored_race, typical_problem
from cigar_core.jobs.direct import run_directly
from tests.domains.test_every_domain import EXTREMES

SMALL = {"problems": 4, "repeats": 1, "population": 20, "generations": 12}


def races(experiment, method="cigar"):
    units = experiment.units(0)
    for problem in range(experiment.first, experiment.last + 1):
        yield problem, json.loads(as_json(stored_race(experiment, units, method, 0, problem)))


def numbers(outline):
    return np.array(re.findall(r"-?\d+", outline), int)


def frame_of(race, lane, step=-1):
    frame = race["lanes"][lane]["frames"][step]
    layers = race["sketch"]["layers"]
    return [layer["frames"][frame if len(layer["frames"]) > 1 else 0] for layer in layers]


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_last_frame_is_the_stored_result(name):
    experiment = run_directly(make_settings(SMALL | {"domain": name}))
    units, table = experiment.units(0), experiment.table().set_index(["method", "problem"])["best"]
    for problem, race in races(experiment):
        runs = [units[method].runs[problem] for method in ("ga", "cigar")]
        # The first frames set the scale of a Gantt chart.
        genomes = np.array([run.genomes[at] for at in (-1, 0) for run in runs])
        answers = experiment.domain.sketch(units["ga"].problems[problem], genomes).plain()
        expected = {"sketch": json.loads(as_json(answers)), "lanes": [{"frames": [0, 1]}]}
        best = [table["ga", problem], table["cigar", problem]]
        for place, lane in enumerate(race["lanes"]):
            assert lane["values"][-1] == best[place]
            assert frame_of(race, place) == frame_of(expected, 0, place)
        ahead = np.sign(experiment.sign * (best[1] - best[0]))
        assert race["winner"] == {1: 1, 0: None, -1: 0}[ahead]
        assert race["outcome"].startswith(
            {1: "CIGAR wins", 0: "A draw", -1: "Plain GA wins"}[ahead]
        )
        assert [bool(lane["arrivals"]) for lane in race["lanes"]] == [False, problem > 0]


def test_a_leading_arrival_names_the_problem_whose_solution_it_is():
    experiment = run_directly(make_settings(SMALL | {"domain": "tsp", "change": 2}))
    runs, checked = experiment.unit("cigar", 0).runs, 0
    for problem, race in races(experiment):
        for arrival in race["lanes"][1]["arrivals"]:
            if arrival["leader"]:
                [genome] = runs[problem].genomes[
                    runs[problem].cases["evaluations"] == arrival["tries"]
                ]
                source = runs[int(arrival["leader"].removeprefix("problem ")) - 1]
                checked += 1
                assert (source.genomes == genome).all(axis=1).any()
    assert checked


def test_the_typical_problem_is_nearest_the_median_gain_of_the_later_half_of_a_continuation():
    settings = make_settings(SMALL | {"domain": "tsp", "problems": 10, "repeats": 3})
    experiment = run_directly(settings, earlier=run_directly(settings))
    every = experiment.grid("ga") - experiment.grid("cigar")
    gains, median, problem = every[0], np.median(every[:, 5:]), typical_problem(experiment, "cigar")
    assert abs(gains[problem - 10] - median) == abs(gains[5:] - median).min()
    tally = f"Of the 10 problems in repeat 1, CIGAR won {sum(gains > 0)} and lost {sum(gains < 0)}."
    assert dict(races(experiment))[problem]["tally"] == tally


@pytest.mark.parametrize(("name", "size"), [(n, size) for n in BUILT_IN for size in EXTREMES[n]])
def test_the_smallest_and_largest_problems_make_small_races(name, size):
    settings = make_settings(SMALL | {"domain": name, "problems": 1, "generations": 150, **size})
    [(_, race)] = races(run_directly(settings))
    size = len(as_json(race))
    assert size < 400_000
    assert all(lane["tries"] == sorted(lane["tries"]) for lane in race["lanes"])


@pytest.mark.parametrize(
    ("methods", "labels"), [("ga", ["Plain GA"]), ("ga,adaptive", ["Plain GA", "Adaptive CIGAR"])]
)
def test_any_method_races_and_one_alone_has_one_lane(methods, labels):
    experiment = run_directly(make_settings(SMALL | {"domain": "functions", "methods": methods}))
    for _, race in races(experiment, methods.split(",")[-1]):
        assert [lane["label"] for lane in race["lanes"]] == labels


@dataclass
class Unusable:
    encoding = Bits(300)
    maximise = True
    objective = "</script><b>"

    def evaluate(self, genomes):
        return np.where(genomes[:, :7].all(axis=1), genomes.sum(axis=1), np.nan)


@pytest.mark.filterwarnings("ignore:invalid value")
def test_without_a_sketch_the_genes_are_drawn_and_users_text_stays_text():
    experiment = run_experiment([Unusable()] * 4, **SMALL).experiment
    shown = dict(races(experiment))
    assert any(None in race["lanes"][0]["values"] for race in shown.values())
    heights = -numbers(frame_of(shown[3], 1)[0])[2::3]
    assert np.array_equal(heights > 100, experiment.unit("cigar", 0).runs[3].best_genome[:200])
    assert b"</script><b>" not in html_report(experiment)


def sketched(name, **size):
    domain, rng = load_domain(name), np.random.default_rng(0)
    problem = domain.stranger(make_settings({"domain": name, **size}), rng)
    genomes = problem.encoding.random(3, rng)
    return problem, genomes, domain.sketch(problem, genomes).layers


def test_a_sketched_trip_is_as_long_as_its_score():
    problem, genomes, (trips, _) = sketched("tsp")
    for outline, length in zip(trips.frames, problem.evaluate(genomes), strict=True):
        stops = numbers(outline).reshape(-1, 2)
        assert np.hypot(*(stops - np.roll(stops, 1, 0)).T).sum() == pytest.approx(length, rel=1e-3)


def test_sketched_schedules_share_a_scale_and_end_at_their_line():
    problem, genomes, (*bars, finishes) = sketched("jobshop")
    makespans = problem.evaluate(genomes)
    for frame, share in enumerate(makespans / makespans.max()):
        x, _, width = numbers("".join(layer.frames[frame] for layer in bars)).reshape(-1, 3).T
        assert len(x) == problem.durations.size
        assert numbers(finishes.frames[frame])[0] == round(1000 * share)
        assert (x + width).max() == pytest.approx(1000 * share, abs=5)


@pytest.mark.parametrize("inputs", [3, 6, 8])
def test_a_sketched_circuit_has_a_square_for_each_correct_output(inputs):
    problem, genomes, (_, _, squares, crosses, *_) = sketched("circuits", inputs=inputs)
    correct = problem.evaluate(genomes)
    assert [frame.count("M") for frame in squares.frames] == list(correct)
    assert [frame.count("M") for frame in crosses.frames] == list(2**inputs - correct)


def test_a_sketched_allocation_has_a_dashed_line_for_each_risky_trip():
    problem, genomes, (risky, *_) = sketched("allocation")
    count = replace(problem, value=np.ones(problem.size))
    assert [frame.count("M") for frame in risky.frames] == [count.terms(g).risk for g in genomes]


def test_the_star_is_on_the_darkest_ground_and_a_perfect_answer_on_the_star():
    landscape = Landscape("sphere", np.array([2.56, 2.56, -1.0]))
    ground, star, diamonds = (
        layer.frames[0]
        for layer in load_domain("functions").sketch(landscape, landscape.optimum[None]).layers
    )
    assert (star[:8], diamonds.count("M750 250")) == ("M750 250", 2)
    assert ground[16][47] == "0" < ground[47][16]
