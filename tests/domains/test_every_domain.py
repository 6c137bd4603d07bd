import subprocess
import sys

import numpy as np
import pytest

from cigar_core.domains import BUILT_IN, load_domain, make_settings

EXTREMES = {
    "circuits": [{"inputs": 3, "columns": 1, "gates": "simple"}, {"inputs": 8, "columns": 12}],
    "allocation": [{"platforms": 2}, {"platforms": 32}],
    "jobshop": [{"jobs": 2, "machines": 2}, {"jobs": 100, "machines": 30}],
    "tsp": [{"cities": 5}, {"cities": 500}],
    "functions": [{"dimensions": 2, "function": "step"}, {"dimensions": 200}],
}


def mean_distance(name, change):
    domain, rng = load_domain(name), np.random.default_rng(0)
    settings = make_settings({"domain": name, "change": change})
    founder = domain.founder(settings, rng, 0)
    relatives = [domain.relative(founder, founder, settings, rng) for _ in range(30)]
    return np.mean([np.abs(each.signature - founder.signature).sum() for each in relatives])


@pytest.mark.parametrize("name", BUILT_IN)
def test_more_change_means_greater_distance(name):
    none, little, some, much = (mean_distance(name, change) for change in (0, 2, 6, 30))
    assert 0 == none < little < some < much


@pytest.mark.parametrize("name", BUILT_IN)
def test_generators_are_seeded_and_leave_the_founder_alone(name):
    domain, settings = load_domain(name), make_settings({"domain": name})
    founder = domain.founder(settings, np.random.default_rng(0), 0)
    signature = founder.signature.copy()
    one, again, other = (
        domain.relative(founder, founder, settings, np.random.default_rng(seed)).signature
        for seed in (1, 1, 2)
    )
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)
    assert np.array_equal(founder.signature, signature)


@pytest.mark.parametrize(
    ("name", "size"), [(name, size) for name in BUILT_IN for size in EXTREMES[name]]
)
def test_the_smallest_and_largest_problems_are_drawn_in_few_traces(name, size):
    domain, rng = load_domain(name), np.random.default_rng(0)
    problem = domain.stranger(make_settings({"domain": name, **size}), rng)
    genomes = problem.encoding.random(1, rng)
    drawing = domain.draw(problem, genomes[0])
    assert 0 < len(drawing.figure.data) <= 8
    assert len(drawing.figure.to_json()) < 1_000_000
    headline = next(iter(drawing.facts.values())).split()[0].replace(",", "")
    assert float(headline) == pytest.approx(problem.evaluate(genomes)[0], rel=1e-3, abs=0.005)


def test_loading_a_domain_does_not_load_the_drawing_libraries():
    program = (
        "import sys; from cigar_core.domains import BUILT_IN, load_domain; "
        "[load_domain(name) for name in BUILT_IN]; print({'plotly', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
