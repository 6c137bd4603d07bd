import re

import numpy as np
import pytest

from cigar_core import explain_run, run_experiment
from cigar_core.domains import BUILT_IN
from cigar_core.explain.bit_functions import BitFunction
from cigar_core.explain.presets import PRESETS
from cigar_core.figures.catalogue import all_charts

SMALLEST = {
    "circuits": {"inputs": 3, "columns": 1},
    "allocation": {"platforms": 2},
    "jobshop": {"jobs": 2, "machines": 2},
    "tsp": {"cities": 5},
    "functions": {"dimensions": 2, "function": "sphere"},
}
NOUNS = "ancestor|block|case|gate|gene|generation|problem|repeat|run|solution|step|stop|trie"
CLUMSY = re.compile(
    rf"(?<![\d.,])1 (\w+ )?({NOUNS})s\b|\de[-+]\d|\b(nan|inf)\b|generations (\d+) to \4\b"
)


def clumsy(texts):
    return [text for text in texts if CLUMSY.search(text)]


def chart_texts(charts):
    for chart in charts.values():
        yield from (chart.title, chart.caption)
        for trace in chart.figure.data:
            yield from map(str, np.ravel(trace.hovertext))


def explanation_texts(explained):
    yield explained.report()["title"]
    yield from explained.caveats
    yield from chart_texts(explained.charts())
    for finding in explained.findings:
        yield from (finding.headline, finding.evidence)
    if explained.explanation.binary:
        yield str(explained.search_inside(explained.promising.number))


@pytest.mark.parametrize("domain", BUILT_IN)
@pytest.mark.parametrize(("problems", "generations"), [(1, 1), (2, 2), (2, 150)])
def test_the_smallest_experiments_read_well(domain, problems, generations):
    sizes = {"problems": problems, "generations": generations, "repeats": 1, "population": 4}
    results = run_experiment(domain, change=0, **sizes, **SMALLEST[domain])
    assert not clumsy(chart_texts(all_charts(results.experiment)))
    assert not clumsy(explanation_texts(explain_run(results, weight_limit=1)))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_smallest_presets_read_well(preset):
    explained = explain_run(preset, population=4, generations=2, method="hypothesis")
    assert not clumsy(explanation_texts(explained))


@pytest.mark.parametrize("scale", [1.17e-8, 1e30])
def test_tiny_and_huge_scores_and_one_unusable_try_read_well(scale):
    calls = iter(range(10**9))

    def score(genomes):
        values = scale * (genomes @ np.arange(40.0))
        values[0] = values[0] if next(calls) else np.nan
        return values

    texts = list(explanation_texts(explain_run(BitFunction(40, score), generations=60)))
    assert any("no usable score" in text for text in texts)
    assert not clumsy(texts)
