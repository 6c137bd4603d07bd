import numpy as np
import pytest

from cigar_core import run_experiment
from cigar_core.domains import BUILT_IN, load_domain
from cigar_core.figures.catalogue import all_charts
from cigar_core.figures.heatmaps import help_heatmap
from cigar_core.settings.controls import controls

SMALL = {"problems": 8, "repeats": 1, "population": 20, "generations": 40}


def heatmaps(domain, **changes):
    charts = all_charts(run_experiment(domain, **SMALL | changes).experiment)
    return {name: chart.figure.data[0] for name, chart in charts.items()}


def brightness(trace):
    """Where plotly puts the mean cell among the colours, from 0 for dark to 1 for bright."""
    low = np.nanmin(trace.z) if trace.zmin is None else trace.zmin
    high = np.nanmax(trace.z) if trace.zmax is None else trace.zmax
    place = np.nanmean((trace.z - low) / (high - low)) if high > low else 0.5
    return 1 - place if trace.reversescale else place


@pytest.mark.parametrize("domain", BUILT_IN)
def test_alike_and_unrelated_get_opposite_ends_of_one_scale(domain):
    most = controls(load_domain(domain).settings)["change"].limits[1]
    same, changed = (heatmaps(domain, change=change) for change in (0, most))
    unrelated = heatmaps(domain, stream="unrelated")
    assert brightness(same["problems"]) == 1
    assert brightness(changed["problems"]) < 0.9
    assert brightness(unrelated["problems"]) < 0.2
    assert brightness(unrelated["answers-ga"]) < 0.3
    assert brightness(same["answers-cigar"]) > brightness(unrelated["answers-ga"]) + 0.2
    for name in ("problems", "answers-ga", "answers-cigar", "cases-ga", "cases-cigar"):
        scales = {(maps[name].zmin, maps[name].zmax) for maps in (same, changed, unrelated)}
        assert len(scales) == 1
        assert None not in scales.pop()


def test_the_scale_of_help_does_not_stretch_to_the_gains():
    methods = "ga,cigar,previous-best"
    experiment = run_experiment("circuits", methods=methods, **SMALL).experiment
    units = experiment.units(0)
    spread = np.std([run.best for run in units["ga"].runs])
    for method in ("cigar", "previous-best"):
        gains = help_heatmap(units, method, experiment).figure.data[0]
        assert (gains.zmin, gains.zmax) == pytest.approx((-2 * spread, 2 * spread))
    shares = help_heatmap({"cigar": units["cigar"]}, "cigar", experiment).figure.data[0]
    assert (shares.zmin, shares.zmax) == (0, 1)
