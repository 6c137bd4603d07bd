"""An experiment's report as one HTML file. It includes plotly, so that it opens offline."""

from html import escape
from string import Template

import numpy as np
from plotly.offline import get_plotlyjs

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.verdict import verdict
from cigar_core.exports.readable import STATISTICS_NOTE, readable_statistics
from cigar_core.exports.settings_file import settings_toml
from cigar_core.figures.catalogue import all_charts
from cigar_core.figures.race import as_json, player_file, stored_race, typical_problem
from cigar_core.output.chart import Chart, plot_config

PAGE = Template("""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>$title</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 60rem; margin: 2rem auto;
  padding: 0 1rem; }
.note { color: #666; font-size: 0.9rem; } .wide { overflow-x: auto; }
.written { white-space: pre-wrap; }
table { border-collapse: collapse; } th, td { padding: 0.3rem 0.7rem; text-align: left;
  border-bottom: 1px solid #ddd; }
$player_style</style><script>$plotly</script></head><body>
<h1>$title</h1><p class="written">$notes</p><h2>$headline</h2><p>$sentences</p>
<div class="wide">$statistics</div><p class="note">$statistics_note</p>
$races
$charts
<h2>Settings</h2><pre>$settings</pre>
</body></html>""")
RACES = Template("""<h2>The race</h2><div id="races"></div><script type="module">$player
for (const races of $races) {
  let shown = 0;
  const onNext = () => player.show(races[++shown % races.length]);
  const player = new RacePlayer(document.getElementById("races"), { onNext });
  player.show(races[0]);
}
</script>""")
MAX_RACES = 12


def html_report(experiment: Experiment) -> bytes:
    found = verdict(experiment)
    return PAGE.substitute(
        title=escape(experiment.title),
        notes=escape(experiment.notes),
        headline=escape(found.headline),
        sentences=escape(" ".join(found.sentences)),
        statistics=readable_statistics(experiment).to_html(index=False, border=0),
        statistics_note=escape(STATISTICS_NOTE),
        races=_races(experiment),
        player_style=player_file("race.css"),
        charts="\n".join(_section(*entry) for entry in all_charts(experiment).items()),
        # A report is passed around, and an id would open an experiment.
        settings=escape(settings_toml(experiment, without=("continues",))),
        plotly=get_plotlyjs(),
    ).encode()


def _races(experiment: Experiment) -> str:
    """A player for each rival: a typical problem of the first repeat, then others, spread out."""
    units = experiment.units(0)
    methods = [method for method in experiment.rivals or experiment.methods if method in units]
    races = []
    for method in methods:
        typical = typical_problem(experiment, method)
        spread = np.linspace(experiment.first, experiment.last, max(MAX_RACES // len(methods), 2))
        others = {round(problem) for problem in spread.tolist()} - {typical}
        problems = [typical, *sorted(others, key=lambda problem: (problem < typical, problem))]
        races.append([stored_race(experiment, units, method, 0, problem) for problem in problems])
    return RACES.substitute(player=player_file("race.js"), races=as_json(races)) if races else ""


def _section(name: str, chart: Chart) -> str:
    plot = chart.figure.to_html(full_html=False, include_plotlyjs=False, config=plot_config(name))
    return f'<h2>{escape(chart.title)}</h2>{plot}<p class="note">{escape(chart.caption)}</p>'
