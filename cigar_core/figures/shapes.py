"""What `adaptive` has learnt about a family of problems: its blocks, its edges or its valley."""

import numpy as np

from cigar_core.encodings import Reals
from cigar_core.memory.adaptive.discrete.blocks import Blocks, Discrete, symbols_of
from cigar_core.memory.adaptive.reals.valley import Texture, Valley
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Genomes
from cigar_core.output.chart import Chart
from cigar_core.output.theme import ACCENT, ALERT, NEUTRAL, SEQUENTIAL, blank_figure, faded
from cigar_core.output.traces import add_dots, add_line
from cigar_core.output.wording import counted, listed, number, numbered

TEXTURES = {
    Texture.SMOOTH: "smooth",
    Texture.KINKED: "kinked, with sharp creases",
    Texture.STEPPED: "made of flat steps",
    Texture.NOISY: "noisy: one point scores differently each time",
    Texture.RUGGED: "rugged, with many small dips",
}


def shape_chart(case_base: CaseBase, encoding: Encoding, problem: int) -> Chart | None:
    """What was known after that problem; None for a method that learns no shape."""
    shape = case_base.runs[problem].shape
    answers = case_base.recent_answers(problem + 1)
    if isinstance(encoding, Reals):
        valley = Valley.from_shape(shape, encoding.length)
        return _valley_chart(valley, encoding, answers) if valley else None
    if isinstance(encoding, Discrete) and (blocks := Blocks.from_shape(shape, encoding)):
        return _blocks_chart(blocks) if symbols_of(encoding) else _edges_chart(answers)
    return None


def _blocks_chart(blocks: Blocks) -> Chart:
    gains = blocks.gains_by_gene()
    rows = ["Single genes", *(f"Blocks of {2**row}" for row in range(1, len(gains)))]
    figure = blank_figure("Gene: one place in a solution", "What was changed", 340)
    figure.add_heatmap(
        z=np.where(gains > 0, gains, np.nan).astype(np.float32),
        y=rows,
        colorscale=[(0, faded(ACCENT, 0.1)), (1, ACCENT)],
        zmin=0,
        ygap=2,
        colorbar={"title": {"text": "Times it paid"}, "thickness": 12},
        hoverongaps=False,
        hovertemplate="%{y} at gene %{x}: paid %{z:.1f} times<extra></extra>",
    )
    figure.update_xaxes(range=[-0.5, gains.shape[1] - 0.5]).update_yaxes(showgrid=False)
    caption = (
        "The stronger the blue, the more often a change in that place has improved a solution, "
        "with recent problems counting most. The search tries those places more often."
    )
    if groups := [numbered("gene", genes.tolist()) for genes in blocks.linked_genes()]:
        named = "; ".join(groups[:4]) + ("; and more" if len(groups) > 4 else "")
        caption += f" It also found {counted(len(groups), 'group')} to change as a whole: {named}."
    return Chart("Which blocks have paid?", caption, figure)


def _edges_chart(answers: Genomes) -> Chart:
    pairs = np.sort(np.stack([answers[:, :-1], answers[:, 1:]], axis=2).reshape(-1, 2), axis=1)
    edges, counts = np.unique(pairs, axis=0, return_counts=True)
    figure = blank_figure("Item", "Its neighbour", 460)
    figure.add_scatter(
        x=edges[:, 0],
        y=edges[:, 1],
        mode="markers",
        marker={
            "color": counts,
            "colorscale": SEQUENTIAL,
            "cmin": 0,
            "cmax": len(answers),
            "symbol": "square",
            "size": 4 + 6 * counts / len(answers),
            "colorbar": {"title": {"text": "Answers"}, "thickness": 12},
        },
        hovertemplate="%{x} beside %{y} in %{marker.color} answers<extra></extra>",
    )
    caption = (
        f"Each square is a pair of items that were neighbours in some of the last "
        f"{counted(len(answers), 'answer')}; the large, bright ones in most of them. "
        "The search copies such pairs, and stretches of them, into new solutions."
    )
    return Chart("Which neighbours belong together?", caption, figure)


def _valley_chart(valley: Valley, encoding: Reals, answers: Genomes) -> Chart:
    """The valley seen along the two genes that depend most on each other."""
    metric = valley.metric
    axes = metric.axes if metric.coupled else np.diag(metric.axes[:2])
    axes = axes * encoding.width[: axes.shape[1]]
    spread = axes.T @ axes
    correlation = spread / np.sqrt(np.outer(spread.diagonal(), spread.diagonal()))
    flat = (np.abs(correlation) - 2 * np.eye(len(spread))).argmax()
    pair = sorted(divmod(int(flat), len(spread)))
    squares, directions = np.linalg.eigh(spread[np.ix_(pair, pair)])
    angles = np.linspace(0, 2 * np.pi, 100)
    ring = np.c_[np.cos(angles), np.sin(angles)] * np.sqrt(np.abs(squares)) @ directions.T
    figure = blank_figure(f"Gene {pair[0]}", f"Gene {pair[1]}", 420)
    for share in (1, 2 / 3, 1 / 3):
        x, y = (answers[-1, pair] + share * ring).T
        name = "Equally good points" if share == 1 else None
        add_line(figure, x, y, ACCENT, 1, name=name, fill="toself", fillcolor=faded(ACCENT, 0.12))
    x, y = answers[:, pair].T
    add_dots(figure, x[:-1], y[:-1], NEUTRAL, 7, name="Earlier answers")
    add_dots(figure, x[-1:], y[-1:], ALERT, 14, "star", name="This answer")
    figure.update_yaxes(scaleanchor="x")
    lengths = np.linalg.svd(axes, compute_uv=False)
    found = [f"is {TEXTURES[valley.texture]}", *["has many valleys"] * valley.many_optima]
    caption = (
        "The rings are contours of the valley round the answer, as on a map, for the two genes "
        f"that depend most on each other. It is {number(lengths[0] / lengths[-1], 2)} times as "
        "long as it is wide, and the search steps in proportion, so that the next problem takes "
        f"few tries. The function {listed(found)}."
    )
    return Chart("How is the valley bent?", caption, figure)
