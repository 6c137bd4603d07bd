"""Charts as SVG files, drawn by Kaleido in Chromium."""

import re
from xml.etree import ElementTree

import pytest

from cigar_core import run_experiment
from cigar_core.domains import BUILT_IN
from harness.processes import cigar


@pytest.mark.parametrize("domain", BUILT_IN)
def test_every_chart_is_exported_with_its_data_and_labels(domain, home, tmp_path):
    results = run_experiment(domain, problems=4, repeats=2, generations=12)
    folder = tmp_path / "Größe"
    done = cigar("export", results.save(), "svg", folder)
    assert done.returncode == 0, done.stderr
    assert {path.stem for path in folder.iterdir()} == set(results.charts())
    for name, chart in results.charts().items():
        svg = ElementTree.parse(folder / f"{name}.svg").getroot()
        for kind in {trace.type for trace in chart.figure.data}:
            layer = f".//{{*}}g[@class='{kind}layer mlayer']"
            mark = "image" if kind == "heatmap" else "path[@d]"
            assert svg.findall(f"{layer}//{{*}}{mark}"), name
        text = "".join(svg.itertext())
        assert chart.figure.data, name
        for axis in (chart.figure.layout.xaxis, chart.figure.layout.yaxis):
            assert re.sub("<.*?>", "", axis.title.text or "") in text, name
