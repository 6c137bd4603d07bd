"""`adaptive` on real genomes, through `optimise`."""

import numpy as np
import pytest
from scipy.stats import ortho_group

from cigar_core import Reals, optimise
from cigar_core.library.case_bases import NamedCaseBase
from cigar_core.memory.adaptive.reals.valley import Texture, Valley

pytestmark = pytest.mark.usefixtures("home")
BOX = Reals(6, -2, 2)
AXES = ortho_group.rvs(6, random_state=0) * np.logspace(0, 1.5, 6)
FUNCTIONS = {
    Texture.SMOOTH: lambda z, rng: z @ z,
    Texture.KINKED: lambda z, rng: np.abs(z).sum(),
    Texture.STEPPED: lambda z, rng: np.floor(np.abs(z)).sum(),
    Texture.NOISY: lambda z, rng: z @ z + rng.normal(0, 0.01),
    Texture.RUGGED: lambda z, rng: np.linalg.norm(z) * (2 + np.sin(40 * z).mean()),
}


def values_of_each_day(function, centres, **options):
    days, rng = [], np.random.default_rng(0)
    for centre in centres:
        days.append([])

        def loss(x, centre=centre):
            days[-1].append(function((x - centre) @ AXES, rng))
            return days[-1][-1]

        optimise(loss, BOX, maximise=False, **{"memory": "daily", "evaluations": 500} | options)
    return days


def drift(days, step=0.05):
    return np.random.default_rng(1).normal(0, step, (days, 6)).cumsum(axis=0)


def learnt(workspace):
    runs = NamedCaseBase(workspace, "daily").load(BOX, maximise=False).case_base.runs
    return Valley.from_shape(runs[-1].shape, BOX.length)


def calls_until(values, target):
    return 1 + [value <= target for value in values].index(True)


@pytest.mark.parametrize("texture", FUNCTIONS, ids=lambda texture: texture.name)
def test_the_texture_is_found_from_the_values(texture, workspace):
    values_of_each_day(FUNCTIONS[texture], drift(3))
    assert learnt(workspace).texture == texture


def test_the_stored_metric_is_the_valleys_and_saves_most_calls(workspace):
    warm = values_of_each_day(FUNCTIONS[Texture.SMOOTH], drift(4))[-1]
    [cold] = values_of_each_day(FUNCTIONS[Texture.SMOOTH], drift(4)[-1:], memory=None)
    assert np.linalg.cond(learnt(workspace).metric.axes @ AXES) < 1.2
    assert calls_until(warm, 0.01) <= 12 < 50 < calls_until(cold, 0.01)


def test_each_family_gets_its_own_answer_back():
    regimes = np.array([[-1.0] * 6, [1.0] * 6, [-1, 1] * 3])[[0, 1, 2, 0, 2, 1, 1, 0, 2]]
    days = values_of_each_day(FUNCTIONS[Texture.SMOOTH], regimes + drift(9, 0.01))
    assert max(calls_until(values, 0.01) for values in days[6:]) <= 20


def test_many_optima_are_noticed_and_the_deepest_is_kept(workspace):
    def dents(z, rng):
        x = 2 * z @ np.linalg.inv(AXES)
        return (x**2 + 10 * (1 - np.cos(2 * np.pi * x))).sum()

    days = values_of_each_day(dents, drift(6, 0.02), evaluations=1000)
    assert learnt(workspace).many_optima
    assert calls_until(days[-1], 0.01) < 40


def test_a_rugged_function_is_searched_across_its_dips():
    days = values_of_each_day(FUNCTIONS[Texture.RUGGED], drift(5), evaluations=1000)
    assert min(days[-1]) < 0.05 * days[-1][0]


def test_a_function_that_stops_being_rugged_is_noticed(workspace):
    values_of_each_day(FUNCTIONS[Texture.RUGGED], drift(3))
    values_of_each_day(FUNCTIONS[Texture.SMOOTH], drift(3))
    assert learnt(workspace).texture == Texture.SMOOTH


def test_a_few_dozen_calls_a_problem_are_enough_to_learn():
    days = values_of_each_day(FUNCTIONS[Texture.SMOOTH], drift(10), evaluations=40)
    assert min(days[-1]) < 0.01 * days[-1][0]


@pytest.mark.parametrize("size", [6, 60])
def test_an_optimum_on_the_walls_is_reached(size):
    aim = np.resize([3, -3, 0, 0, 1, 1], size)
    found = optimise(lambda x: ((x - aim) ** 2).sum(), Reals(size, -2, 2), maximise=False)
    assert found.genome == pytest.approx(aim.clip(-2, 2), abs=1e-3)
