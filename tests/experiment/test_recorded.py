"""A list of problems as the stream."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pytest

import cigar_core
from cigar_core import Bits, CigarError, Reals, SettingsError, Tour, run_experiment
from cigar_core.domains import domain_table
from cigar_core.exports.catalogue import EXPORTS
from cigar_core.settings.methods import METHODS

pytestmark = pytest.mark.usefixtures("home")
SMALL = {"repeats": 2, "population": 10, "evaluations": 60}


@pytest.fixture(autouse=True)
def _forget_lists():
    yield
    domain_table.cache_clear()


@dataclass
class Level:
    """Its scores lie from `floor` up to `floor` + 1, which tells the problems apart."""

    floor: int
    encoding: object = field(default=Reals(3, 0, 1))
    maximise: bool = False

    def evaluate(self, genomes):
        return self.floor + 0.9 * genomes.mean(axis=1)


def levels(floors=(5, 2, 9, 4, 7)):
    return [Level(floor) for floor in floors]


def floors_met(results):
    return results.table()["best"].astype(int).tolist()


def test_every_method_and_repeat_meets_the_list_in_its_order_with_its_own_luck():
    methods = [method for method in METHODS if method != "cigar-problem"]
    results = run_experiment(levels(), methods=methods, **SMALL)
    assert floors_met(results) == [5, 2, 9, 4, 7] * 2 * len(methods)
    assert results.table().query("method == 'ga'")["best"].is_unique
    assert results.experiment.title == "Level: 5 recorded problems"
    assert "varied only the search's luck" in str(results.verdict)
    assert results.replay("cigar")["matches_record"].all()
    assert "problems" not in results.charts()


def test_several_workers_give_the_same_results():
    alone = run_experiment(levels(), **SMALL)
    assert run_experiment(tuple(levels()), workers=2, **SMALL).table().equals(alone.table())


def test_a_continuation_takes_the_rest_of_the_list():
    first = run_experiment(levels(), problems=3, **SMALL).save()
    assert floors_met(run_experiment(levels(), problems=2, continues=first, **SMALL)) == [4, 7] * 4
    with pytest.raises(SettingsError, match="at most 2, since the list has no more"):
        run_experiment(levels(), problems=3, continues=first, **SMALL)


def test_results_open_without_the_list_and_say_what_needs_it():
    results = run_experiment(levels(), **SMALL)
    stored_id = results.save()
    domain_table.cache_clear()
    stored = cigar_core.open_experiment(stored_id)
    assert stored.verdict == results.verdict
    assert stored.cases().equals(results.cases())
    assert all(EXPORTS[kind].write(stored.experiment) for kind in EXPORTS.keys() - {"archive"})
    for needs_code in (
        lambda: stored.replay("ga"),
        lambda: cigar_core.explain_run(stored),
        lambda: EXPORTS["archive"].write(stored.experiment),
    ):
        with pytest.raises(CigarError, match="problems are Python code"):
            needs_code()


def test_only_equal_lists_are_paired():
    one = run_experiment(levels(), **SMALL)
    same = run_experiment(levels(), seed=1, **SMALL)
    other = run_experiment(levels((5, 2, 9, 4, 8)), **SMALL)
    table = cigar_core.compare_experiments(one, same, other).table()
    assert set(table.dropna(subset="versus_a")["experiment"]) == {"B"}


def test_a_short_list_is_swept_and_estimated():
    sweep = cigar_core.run_sweep(
        levels((1, 2)), {"inject_percent": [10, 30]}, **SMALL | {"repeats": 8}
    )
    assert "The best result" in str(sweep.verdict)
    assert "varied only the search's luck" in str(sweep.verdict)
    assert cigar_core.estimate_seconds(levels((1, 2)), **SMALL) > 0


def test_plain_objects_with_tours_signatures_and_an_objective():
    def trip(places):
        distances = np.abs(places[:, None] - places)
        return SimpleNamespace(
            encoding=Tour(distances),
            maximise=False,
            objective="Length",
            signature=places,
            evaluate=lambda tours: distances[tours, np.roll(tours, 1, axis=1)].sum(axis=1),
        )

    trips = [trip(np.arange(4.0) * scale) for scale in (1, 2, 3)]
    results = run_experiment(trips, methods="ga,cigar-problem", **SMALL)
    assert results.table()["best"].tolist() == [6, 12, 18] * 4
    assert results.verdict.sentences[0].startswith("Length on")
    assert "problems" in results.charts()
    with pytest.raises(SettingsError, match="use workers=1"):
        run_experiment(trips, workers=2, **SMALL)


@pytest.mark.parametrize(
    ("problems", "settings", "message"),
    [
        ([], {}, "list of problems is empty"),
        ([Level(1), sum], {}, r"problems\[1\] must be an object with encoding, maximise"),
        ([Level(1, maximise="min")], {}, r"maximise \(True or False\)"),
        ([Level(1), Level(1, Reals(4, 0, 1))], {}, r"length of genome.* 3 and problems\[1\] has 4"),
        ([Level(1), Level(1, Reals(3, 0, 2))], {}, "same encoding"),
        ([Level(1), Level(1, Bits(3))], {}, "same encoding"),
        ([Level(1), Level(1, maximise=True)], {}, r"direction.*problems\[1\] has maximise=True"),
        (levels(), {"problems": 6}, "at most 5, since the list has no more"),
        (levels(), {"stream": "mixed"}, "must be one of recorded"),
        (levels(), {"methods": "cigar-problem"}, "needs a signature"),
        (iter(levels()), {}, "a list of problems"),
    ],
)
def test_a_list_that_cannot_be_a_stream_is_refused_with_the_reason(problems, settings, message):
    with pytest.raises(SettingsError, match=message):
        run_experiment(problems, **settings)
