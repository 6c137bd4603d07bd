"""Heatmaps of the similarity of problems and solutions, and of where help came from."""

import numpy as np
import plotly.graph_objects as go
import scipy

from cigar_core.domains import AnyDomain
from cigar_core.experiment.fates import help_matrix
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.unit import Unit
from cigar_core.figures.curves import PROBLEM_AXIS
from cigar_core.numerics.problem import Floats, Ints
from cigar_core.output.chart import Chart
from cigar_core.output.theme import DIVERGING, SEQUENTIAL, blank_figure
from cigar_core.output.wording import number
from cigar_core.settings.search import Settings

MAX_SIDE = 300
MAX_COMPARED_GENES = 20_000_000
"""Long genomes get a smaller sample, so that a heatmap never keeps a page waiting."""
RANDOM_SAMPLE = 16
"""Random problems or genomes, from which the "unrelated" end of a colour scale is measured."""
COLOUR_KEY = (
    "Yellow means identical, and dark purple no more alike than two picked at random; the "
    "diagonal, where each meets itself, is left blank."
)


def _evenly_spaced(count: int, most: int = MAX_SIDE) -> Ints:
    """Up to `most` evenly spaced positions among `count`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def problem_heatmap(unit: Unit, domain: AnyDomain, settings: Settings) -> Chart | None:
    """None for problems without a signature."""
    if not len(unit.case_base.signatures[0]):
        return None
    shown = _evenly_spaced(len(unit))
    signatures = np.array([unit.case_base.signatures[problem] for problem in shown])
    distances = scipy.spatial.distance.cdist(signatures, signatures, "cityblock")
    rng = np.random.default_rng(0)
    random = [domain.stranger(settings, rng).signature for _ in range(RANDOM_SAMPLE)]
    unrelated = scipy.spatial.distance.pdist(np.array(random), "cityblock").mean() or 1.0
    figure = _similarity_heatmap(
        np.maximum(1 - distances / unrelated, 0), shown + 1, PROBLEM_AXIS, 0
    )
    caption = f"Each cell compares the descriptions of two problems. {COLOUR_KEY}"
    return Chart("How alike are the problems?", caption + _sampled(shown, len(unit)), figure)


def answer_heatmap(unit: Unit) -> Chart:
    shown = _evenly_spaced(len(unit), _most_genomes(unit))
    figure = _genome_heatmap(unit, unit.case_base.finals[shown], shown + 1, PROBLEM_AXIS)
    caption = (
        f"Each cell compares the final answers to two problems. {COLOUR_KEY} Bright blocks are "
        "stretches in which one design kept being reused."
    )
    return Chart("How alike are the answers?", caption + _sampled(shown, len(unit)), figure)


def case_heatmap(unit: Unit) -> Chart:
    base = unit.case_base
    shown = _evenly_spaced(len(base), _most_genomes(unit))
    figure = _genome_heatmap(unit, shown, shown + 1, "Stored solution, oldest first")
    caption = (
        f"Each cell compares two stored solutions. {COLOUR_KEY} Small squares on the diagonal are "
        "single runs; bright areas away from it are ideas carried from one problem to another."
    )
    return Chart(
        "How alike are the stored solutions?", caption + _sampled(shown, len(base)), figure
    )


def help_heatmap(units: dict[str, Unit], method: str, experiment: Experiment) -> Chart:
    """Each answer's descent from earlier problems, weighted by its gain over the control."""
    unit, plain = units[method], units.get(experiment.without_memory(method) or "")
    shares = matrix = help_matrix(unit, MAX_SIDE // 3)
    title = "Where did each answer come from?"
    style = {"zmin": 0.0, "zmax": 1.0, "colorscale": SEQUENTIAL}
    meaning = "The colour is that share; descent alone does not show that it did any good."
    if plain:
        pairs = zip(unit.runs, plain.runs, strict=True)
        gains = experiment.sign * np.array([ours.best - theirs.best for ours, theirs in pairs])
        matrix = help_matrix(unit, MAX_SIDE // 3, gains)
        title, full = "Which problem helped which?", _large_gain(plain)
        style = {"zmin": -full, "zmax": full, "colorscale": DIVERGING}
        meaning = (
            "Its colour is that share of the gain over the same search without memory: blue "
            f"helped, orange hurt. Full colour stands for {number(full)} or more, which is large "
            "beside that search's own ups and downs."
        )
    numbers = 1 + np.arange(len(matrix)) * len(unit) / len(matrix)
    figure = blank_figure("Problem being solved", "Problem that the memory came from", 460)
    figure.add_heatmap(
        z=np.where(shares > 0, matrix, np.nan).astype(np.float32),
        x=numbers,
        y=numbers,
        colorbar={"title": {"text": "Gain" if plain else "Share"}, "thickness": 12},
        hoverongaps=False,
        hovertemplate="From problem %{y:.0f} to problem %{x:.0f}: %{z:.3~r}<extra></extra>",
        **style,
    )
    caption = (
        "Each column is one final answer. A cell is filled if a share of its family tree goes back "
        f"to solutions remembered from that earlier problem. {meaning}"
    )
    pooled = " Neighbouring problems are pooled." if len(matrix) < len(unit) else ""
    return Chart(title, caption + pooled, figure)


def _large_gain(plain: Unit) -> float:
    """Two standard deviations of the control's results, so that a trifling gain stays pale."""
    return 2 * float(np.ma.masked_invalid([run.best for run in plain.runs]).std() or 0.5)


def _genome_heatmap(unit: Unit, cases: Ints, numbers: Ints, axis: str) -> go.Figure:
    encoding, genomes = unit.problems[0].encoding, unit.case_base.genomes[cases]
    random = encoding.random(2 * RANDOM_SAMPLE, np.random.default_rng(0))
    unrelated = encoding.similarity(*np.split(random, 2)).mean()
    return _similarity_heatmap(encoding.similarity(genomes, genomes), numbers, axis, unrelated)


def _most_genomes(unit: Unit) -> int:
    length = unit.case_base.genomes.shape[1]
    work = length * max(length // 256, 1)
    return max(min(MAX_SIDE, int((MAX_COMPARED_GENES / work) ** 0.5)), 20)


def _sampled(shown: Ints, count: int) -> str:
    return f" Shown: {len(shown)} of {count:,}, evenly spaced." if len(shown) < count else ""


def _similarity_heatmap(matrix: Floats, numbers: Ints, axis: str, unrelated: float) -> go.Figure:
    """A heatmap of similarities, whose colours always run from `unrelated` to 1."""
    figure = blank_figure(axis, axis, 460)
    figure.add_heatmap(
        z=np.where(np.eye(len(matrix)), np.nan, matrix).astype(np.float32),
        x=numbers,
        y=numbers,
        colorscale=SEQUENTIAL,
        zmin=unrelated,
        zmax=1,
        colorbar={
            "tickvals": [unrelated, 1],
            "ticktext": ["Unrelated", "Identical"],
            "thickness": 12,
        },
        hoverongaps=False,
        hovertemplate="%{x} and %{y}: %{z:.0%} alike<extra></extra>",
    )
    return figure.update_xaxes(showgrid=False).update_yaxes(showgrid=False)
