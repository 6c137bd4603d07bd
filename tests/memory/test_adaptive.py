from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.encodings import Bits, Permutation, Reals, Sequence, Tour
from cigar_core.engine import Search
from cigar_core.experiment.methods import make_rules
from cigar_core.experiment.runner import UnitRunner
from cigar_core.memory.adaptive.discrete.blocks import Blocks
from cigar_core.memory.adaptive.method import Adaptive
from cigar_core.memory.cases import CaseBase
from cigar_core.settings.search import SearchSettings

SMALL = {"problems": 12, "population": 20, "generations": 25, "working_set": 5}
LENGTH = 60


def runner(domain, method="adaptive", repeat=0, inherited=None, **values):
    chosen = make_settings({"domain": domain, **values})
    return UnitRunner(load_domain(domain), chosen, method, repeat, inherited)


def record(run):
    tables = run.trace, run.cases, run.genomes, run.injections, run.shape
    return [table.tobytes() for table in tables]


def late_mean(domain, method, repeats, **values):
    units = [runner(domain, method, repeat, **values).advance().unit for repeat in range(repeats)]
    return np.mean([[run.best for run in unit.runs[len(unit) // 2 :]] for unit in units])


@dataclass
class Match:
    """Bits shared with a target, turned into an objective by `measure`."""

    target: np.ndarray
    measure: object = np.positive
    maximise: bool = True
    encoding = Bits(LENGTH)
    scored = 0

    def evaluate(self, genomes):
        self.scored += len(genomes)
        return self.measure((genomes == self.target).sum(axis=1).astype(float))


def targets(count, seed=0):
    return Bits(LENGTH).random(count, np.random.default_rng(seed))


def drifting(count):
    flips = np.random.default_rng(1).random((count, LENGTH)) < 0.1
    return targets(1) ^ flips


def solve_all(problems, **values):
    chosen = SearchSettings(**{"population": 20, "generations": 25, "mutation": 0.02, **values})
    method = Adaptive(chosen, CaseBase())
    for index, problem in enumerate(problems):
        method.begin(np.empty(0), np.random.default_rng([1, index]))
        search = Search(problem, make_rules(chosen), np.random.default_rng([2, index]))
        method.case_base.add(np.empty(0), method.solve(search))
    return method


def test_an_injection_share_of_zero_gives_the_search_without_memory():
    names = "adaptive", "no-memory"
    runners = (runner("circuits", name, inject_percent=0, **SMALL) for name in names)
    ours, plain = (list(map(record, each.advance().unit.runs)) for each in runners)
    assert ours == plain


@pytest.mark.parametrize("domain", BUILT_IN)
def test_a_fresh_object_repeats_any_run_from_the_case_base(domain):
    unit = runner(domain, stream="mixed", **SMALL).advance().unit
    for index, run in enumerate(unit.runs):
        fresh = runner(domain, inherited=unit.before(index), stream="mixed", **SMALL)
        assert record(fresh.solve(unit.problems[index])[0]) == record(run)


@pytest.mark.parametrize("earlier", ["ga", "cigar", "immigrants", "previous-best"])
def test_it_continues_the_memory_of_another_method(earlier):
    unit = runner("functions", earlier, **SMALL).advance().unit
    run = runner("functions", inherited=unit, **SMALL).solve(unit.problems[-1])[0]
    assert run.best <= unit.runs[-1].best


MEASURES = [
    np.positive,
    np.zeros_like,
    lambda bits: (bits - 30) * 5e306,
    lambda bits: np.full_like(bits, np.nan),
    lambda bits: np.where(bits > 32, bits, np.nan),
    lambda bits: np.where(bits > 36, np.inf, np.where(bits < 31, -np.inf, bits)),
]


@dataclass
class Distance:
    """For any encoding: closeness to a target, from 0 to LENGTH, turned by `measure`."""

    encoding: object
    target: np.ndarray
    measure: object
    maximise: bool
    scored = 0

    def evaluate(self, genomes):
        assert self.encoding.holds(genomes)
        self.scored += len(genomes)
        return self.measure(LENGTH / (1 + np.abs(genomes - self.target).mean(axis=1)))


ENCODINGS = [
    *(kind(length) for kind in (Bits, Permutation) for length in (2, 9)),
    Sequence(2, 2),
    Sequence(9, 4),
    Tour(np.ones((6, 6))),
    *(Reals(length, -1, 2) for length in (2, 5, 41)),
]


@pytest.mark.filterwarnings("error")
@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    encoding=st.sampled_from(ENCODINGS),
    measure=st.sampled_from([*MEASURES, np.floor]),
    maximise=st.booleans(),
    population=st.integers(4, 12),
    extra=st.integers(0, 15) | st.integers(0, 250),
    working_set=st.integers(1, 12),
)
def test_any_objective_and_budget_is_spent_exactly(encoding, measure, maximise, extra, **values):
    budget = values["population"] + extra
    aims = encoding.random(6, np.random.default_rng(extra)).astype(float)
    problems = [Distance(encoding, target, measure, maximise) for target in aims]
    method = solve_all(problems, evaluations=budget, **values)
    base = method.case_base
    assert [problem.scored for problem in problems] == [budget] * len(problems)
    assert len(method.experience.working_set) <= values["working_set"]
    for stored, run in zip(base.starts, base.runs, strict=False):
        assert set(run.injections["case"].tolist()) <= set(range(stored))
        assert np.isfinite(run.shape).all()


@pytest.mark.parametrize("domain", BUILT_IN)
@pytest.mark.parametrize("scale", [0, 1, 1e30])
def test_any_finite_shape_from_a_file_is_harmless(domain, scale):
    unit = runner(domain, **SMALL | {"problems": 1}).advance().unit
    shape = unit.runs[0].shape
    shape[:] = np.random.default_rng(0).normal(0, scale, len(shape))
    run = runner(domain, inherited=unit, **SMALL).solve(unit.problems[0])[0]
    assert run.evaluations == 520
    assert run.cases["value"][0] == unit.runs[0].best


def test_hidden_groups_are_found_and_remembered():
    rng = np.random.default_rng(3)
    groups, good = rng.permutation(LENGTH).reshape(-1, 4), rng.integers(16, size=(2, 15))

    class Groups(Match):
        def evaluate(self, genomes):
            codes = genomes[:, groups] @ (1 << np.arange(4))
            return ((codes[:, None] == good) * self.target).sum(axis=(1, 2))

    runs = solve_all(map(Groups, rng.uniform(1, 2, (8, 2, 15))), evaluations=3000).case_base.runs
    found = Blocks.from_shape(runs[-1].shape, Bits(LENGTH)).linked_genes()
    assert all(any(set(genes) <= set(group) for group in groups) for genes in found)
    assert sum(len(genes) == 4 for genes in found) >= 12
    assert runs[-1].evaluations_to_best < runs[0].evaluations_to_best / 3


@pytest.mark.parametrize("noise", [0, 0.05])
def test_links_that_form_no_separate_groups_are_found_even_under_noise(noise):
    rng = np.random.default_rng(3)
    ring = rng.permutation(LENGTH)

    class Ring(Match):
        def evaluate(self, genomes):
            agree = genomes[:, ring] == genomes[:, np.roll(ring, 1)]
            return agree @ self.target + rng.normal(0, noise, len(genomes))

    runs = solve_all(map(Ring, rng.uniform(1, 2, (3, LENGTH))), evaluations=3000).case_base.runs
    links = Blocks.from_shape(runs[-1].shape, Bits(LENGTH)).links
    found = {frozenset((row[0], other)) for row in links for other in row[1:] if other >= 0}
    true = set(map(frozenset, zip(ring, np.roll(ring, 1), strict=True)))
    assert len(found & true) >= 50
    assert len(found - true) <= 3


def test_one_lucky_score_does_not_hold_the_search():
    true = []

    class Lucky(Match):
        def evaluate(self, genomes):
            values = super().evaluate(genomes)
            true.extend(values)
            values[0] += 100 * (self.scored == len(genomes))
            return values

    solve_all([Lucky(targets(1)[0])], evaluations=170)
    assert max(true[100:]) >= max(true[:24]) + 6


def test_scale_offset_and_direction_of_the_objective_change_nothing():
    plain = solve_all([Match(target) for target in drifting(12)])
    turned = solve_all(
        [Match(target, lambda bits: 5 - 1024 * bits, False) for target in drifting(12)]
    )
    assert np.array_equal(plain.case_base.genomes, turned.case_base.genomes)


def test_a_budget_of_one_population_still_uses_memory():
    runs = solve_all([Match(targets(1)[0])] * 30, evaluations=20).case_base.runs
    results = [run.best for run in runs]
    assert results == sorted(results)


def test_a_family_is_remembered_after_a_long_absence_and_nothing_is_deleted():
    rare = Match(targets(1, seed=9)[0])
    method = solve_all([rare, *map(Match, drifting(40)), rare], working_set=6)
    base = method.case_base
    newcomers = base.runs[-1].injections
    assert base.sources(newcomers["case"][[newcomers["share"].argmax()]]) == [0]
    assert len(method.experience.working_set) == 6
    assert len(base) == sum(len(run.cases) for run in base.runs)


@pytest.mark.parametrize(
    ("domain", "budget"), [("circuits", 232), ("jobshop", 2525), ("tsp", 1000), ("functions", 637)]
)
def test_memory_beats_the_same_search_without_it(domain, budget):
    ours, control = (
        late_mean(domain, method, 4, evaluations=budget, problems=24)
        for method in ("adaptive", "no-memory")
    )
    assert (ours - control) / control * (1 if load_domain(domain).maximise else -1) > 0.05


def test_it_escapes_the_harm_that_cigar_does_on_allocation():
    plain, cigar, ours = (
        late_mean("allocation", method, 2, problems=30) for method in ("ga", "cigar", "adaptive")
    )
    assert cigar < plain - 1 < plain < ours


def test_help_comes_from_the_problems_own_family():
    unit = runner("functions", stream="mixed", problems=30).advance().unit
    for run, family in zip(unit.runs[15:], unit.families[15:], strict=True):
        helpers = np.array(unit.families)[unit.case_base.sources(run.injections["case"])]
        assert run.injections["share"][helpers == family].sum() > 0.5
