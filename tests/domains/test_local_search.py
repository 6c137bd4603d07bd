import numpy as np
import pytest

from cigar_core import SettingsError, run_experiment
from cigar_core.domains import load_domain, make_settings

pytestmark = pytest.mark.parametrize("name", ["jobshop", "tsp"])
SMALL = {"problems": 2, "repeats": 1, "population": 8, "generations": 3}


@pytest.mark.parametrize("seed", range(3))
def test_it_improves_every_genome_and_never_spoils_one(name, seed):
    domain, rng = load_domain(name), np.random.default_rng(seed)
    settings = make_settings({"domain": name, "local_search": 200})
    problem = domain.stranger(settings, rng)
    genomes = problem.encoding.random(6, rng)
    before = problem.evaluate(genomes)
    domain.local_search(problem, settings)(genomes, rng)
    polished = problem.evaluate(genomes)
    assert (polished < 0.8 * before).all()
    domain.local_search(problem, settings.model_copy(update={"local_search": 1}))(genomes, rng)
    assert (problem.evaluate(genomes) <= polished + 1e-6).all()


def test_every_method_gets_it_and_results_repeat(name):
    plain = run_experiment(name, **SMALL).table()
    polished, again = (run_experiment(name, local_search=20, **SMALL).table() for _ in range(2))
    assert (polished["best"] < plain["best"]).all()
    assert polished["evaluations"].equals(plain["evaluations"])
    assert polished.equals(again)


def test_it_is_off_by_default_and_costs_more_when_on(name):
    off, little, much = (make_settings({"domain": name, "local_search": n}) for n in (0, 1, 500))
    assert off == make_settings({"domain": name})
    assert off.cost == off.budget * off.problems * off.repeats * len(off.methods)
    assert off.cost < little.cost < much.cost


def test_a_generation_has_a_limit(name):
    most = load_domain(name).settings.MAX_MOVES_PER_GENERATION // 100
    make_settings({"domain": name, "population": 100, "local_search": most})
    with pytest.raises(SettingsError, match="local_search"):
        make_settings({"domain": name, "population": 100, "local_search": most + 1})
    with pytest.raises(SettingsError, match="working_set"):
        make_settings(
            {"domain": name, "methods": "adaptive", "working_set": 101, "local_search": most}
        )
