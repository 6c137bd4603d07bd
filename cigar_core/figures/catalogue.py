"""Every chart of an experiment by name, for reports and exports."""

from cigar_core.errors import CigarError
from cigar_core.experiment.replay import replay
from cigar_core.experiment.result import Experiment
from cigar_core.explain.solution import explain_solution
from cigar_core.figures import curves, heatmaps
from cigar_core.figures.runs import convergence_chart
from cigar_core.figures.shapes import shape_chart
from cigar_core.output.chart import Chart

MOST_EXPLAINED = 200_000
"""Evaluations of a run. Explaining it takes a replay and forty more searches."""


def all_charts(
    experiment: Experiment, repeat: int = 0, problem: int | None = None
) -> dict[str, Chart]:
    """The charts by name. Those of one run show `repeat` and `problem`, by default the last."""
    charts = curves.learning_charts(experiment)
    problem = experiment.last if problem is None else problem
    experiment.check_run(experiment.baseline, repeat, problem)
    units = experiment.units(repeat)
    if not units:
        return charts
    where = f"repeat {repeat + 1}"
    convergence = convergence_chart(
        experiment, {m: unit.runs[problem] for m, unit in units.items()}
    )
    charts["convergence"] = convergence._replace(
        title=f"Progress in problem {problem + 1}, {where}"
    )
    if experiment.domain is None:
        return charts
    if explained := _explanation_chart(experiment, repeat, problem):
        charts["explanation"] = explained
    any_unit = next(iter(units.values()))
    if alike := heatmaps.problem_heatmap(any_unit, experiment.domain, experiment.settings):
        charts["problems"] = alike
    for method, unit in units.items():
        own = {"answers": heatmaps.answer_heatmap(unit), "cases": heatmaps.case_heatmap(unit)}
        if experiment.about[method].remembers:
            own["help"] = heatmaps.help_heatmap(units, method, experiment)
            if shape := shape_chart(unit.case_base, unit.problems[problem].encoding, problem):
                own["shape"] = shape
        if drawing := experiment.domain.draw(
            unit.problems[problem], unit.runs[problem].best_genome
        ):
            facts = "".join(f"{name}: {value}. " for name, value in drawing.facts.items())
            title = f"The answer to problem {problem + 1}"
            own["solution"] = Chart(title, facts + drawing.caption, drawing.figure)
        for name, chart in own.items():
            title = f"{chart.title} ({experiment.label(method)}, {where})"
            charts[f"{name}-{method}"] = chart._replace(title=title)
    return charts


def _explanation_chart(experiment: Experiment, repeat: int, problem: int) -> Chart | None:
    """What Explain begins with, for the first rival. None unless its run replays exactly."""
    method = (experiment.rivals or experiment.methods)[0]
    domain, unit = experiment.domain, experiment.unit(method, repeat)
    settings = experiment.settings
    runs = settings.problems * settings.repeats * len(settings.methods)
    if not (domain and unit) or settings.cost > MOST_EXPLAINED * runs:
        return None
    if not (parts := domain.answer_parts(unit.problems[problem], unit.runs[problem].best_genome)):
        return None
    try:
        replayed = replay(experiment, method, repeat, problem)
    except CigarError:
        return None
    if not replayed.faithful:
        return None
    report = explain_solution(parts, replayed.search, unit.case_base, settings.seed)
    title, caption, figure = report.chart()
    said = [f"{finding.headline}. {finding.evidence}" for finding in report.findings]
    where = f"{experiment.label(method)}, problem {problem + 1}, repeat {repeat + 1}"
    return Chart(f"{title} ({where})", " ".join([*said, caption]), figure)
