"""Charts of the cluster tree: a dendrogram, and a timeline of its branches."""

from typing import NamedTuple

import numpy as np

from cigar_core.explain.explanation import Explanation
from cigar_core.explain.subtrees import branches, disjoint_subtrees
from cigar_core.explain.tree import Tree
from cigar_core.numerics.problem import Ints
from cigar_core.output import theme
from cigar_core.output.chart import Chart
from cigar_core.output.traces import add_dots, add_line
from cigar_core.output.wording import counted, generation_span, number

BRANCHES = 24
MOST_LIFETIMES = 40
ROW_PIXELS = 20


class Place(NamedTuple):
    level: int
    row: float


def tree_layout(tree: Tree, top: int) -> dict[int, Place]:
    """Where each visible case goes. Tips take a row each; a parent lies between its children."""
    cases, tips = tree.cases, branches(tree, top, BRANCHES).tolist()
    rows = {tip: float(row) for row, tip in enumerate(tips)}
    inner = set()
    for case in tips:
        while case != top:
            inner.add(case := int(cases["parent"][case]))
    for case in sorted(inner, reverse=True):
        rows[case] = (rows[cases["left"][case]] + rows[cases["right"][case]]) / 2
    depths = cases["depth"] - cases["depth"][top]
    return {case: Place(int(depths[case]), rows[case]) for case in sorted(rows)}


def tree_chart(explanation: Explanation, top: int = 0, selected: int | None = None) -> Chart:
    """The dendrogram below the case `top`. Every node has its case number as `customdata`."""
    cases, places = explanation.tree.cases, tree_layout(explanation.tree, top)
    numbers, (levels, rows) = np.array(list(places)), np.array(list(places.values())).T
    x: list[float | None] = []
    y: list[float | None] = []
    for case, place in list(places.items())[1:]:
        parent = places[cases["parent"][case]]
        x += [parent.level, parent.level, place.level, None]
        y += [parent.row, place.row, place.row, None]
    figure = theme.blank_figure(height=max(130 + ROW_PIXELS * round(rows.max() + 1), 260))
    add_line(figure, x, y, theme.faded(theme.NEUTRAL, 0.7), 1.2)
    sizes = 9 + 15 * np.sqrt(cases["weight"][numbers] / cases["weight"][top])
    answer = cases["start"][explanation.answer_case]

    def label(case: int) -> str:
        leaves = explanation.tree.leaves(case)
        star = " ★" if leaves.start <= answer < leaves.stop else ""
        gap = "\N{EN SPACE}" if case == selected else " "
        return "" if cases["left"][case] in places else f"{gap}{cases['weight'][case]:,}{star}"

    figure.add_scatter(
        x=levels.tolist(),
        y=rows.tolist(),
        mode="markers+text",
        text=[label(case) for case in numbers],
        textposition="middle right",
        cliponaxis=False,
        **_nodes(explanation, numbers, sizes.tolist()),
    )
    if selected in places:
        size = sizes[numbers == selected][0] + 8
        level, row = places[selected]
        ring = {"marker_line_width": 3, "hoverinfo": "skip"}
        add_dots(figure, [level], [row], theme.ALERT, size, "circle-open", **ring)
    figure.update_layout(
        xaxis={"visible": False, "range": [-0.5, levels.max() * 1.1 + 0.6], "fixedrange": True},
        yaxis={"visible": False, "range": [rows.max() + 1, -1], "fixedrange": True},
        showlegend=False,
        hovermode="closest",
    )
    return Chart(
        "The solutions, grouped by likeness",
        "Each dot is a group of similar solutions, called a case, which splits into the two to "
        "its right. Colour is its mean score; the number at a tip counts its solutions, and ★ "
        "marks the branch with the answer. Click a dot to read its card.",
        figure,
    )


def timeline_chart(explanation: Explanation, top: int = 0) -> Chart:
    """The lifetimes of the disjoint subtrees or, when zoomed in, of the visible branches."""
    tree = explanation.tree
    numbers = branches(tree, top, BRANCHES)
    if not top and len(cut := disjoint_subtrees(tree, explanation.weight_limit)) <= MOST_LIFETIMES:
        numbers = cut
    numbers = numbers[np.argsort(tree.cases["generation"][numbers], kind="stable")]
    cases, names = tree.cases[numbers], [f"Case {case}" for case in numbers]
    figure = theme.blank_figure("Generation", height=170 + ROW_PIXELS * len(numbers))
    figure.add_bar(
        y=names,
        x=cases["last_alive"] - cases["low"] + 1,
        base=cases["low"] - 0.5,
        orientation="h",
        marker_color=theme.faded(theme.NEUTRAL, 0.35),
        width=0.45,
        hoverinfo="skip",
    )
    nodes = _nodes(explanation, numbers, 14)
    figure.add_scatter(x=cases["generation"].tolist(), y=names, mode="markers", **nodes)
    figure.update_layout(
        yaxis={"range": [len(names) - 0.3, -0.7], "dtick": 1}, showlegend=False, hovermode="closest"
    )
    return Chart(
        "When each group was alive",
        "A bar runs from a group's first birth until its last member left the population. The "
        "dot marks its mean generation of birth, and has the colour of its mean score.",
        figure,
    )


def objective_label(explanation: Explanation) -> str:
    subject = explanation.subject
    return f"{theme.plain(subject.objective)} {theme.better(subject.problem.maximise)}"


def _nodes(explanation: Explanation, numbers: Ints, size: object) -> dict[str, object]:
    cases, sign = explanation.tree.cases[numbers], explanation.subject.sign
    title = {"text": objective_label(explanation), "side": "top"}
    return {
        "customdata": numbers.tolist(),
        "hoverinfo": "text",
        "hovertext": [
            f"Case {node}: {counted(case['weight'], 'solution')}<br>Mean score "
            f"{number(sign * case['fitness'])}<br>"
            f"Born in {generation_span(case['low'], case['high'])}"
            for node, case in zip(numbers, cases, strict=True)
        ],
        "unselected": {"marker": {"opacity": 1}},
        "marker": {
            "size": size,
            "opacity": 1,
            "color": sign * cases["fitness"],
            "colorscale": theme.SEQUENTIAL,
            "reversescale": sign < 0,
            "line": {"color": theme.NEUTRAL, "width": 1},
            "colorbar": {"title": title, "orientation": "h", "thickness": 10, "outlinewidth": 0},
        },
    }
