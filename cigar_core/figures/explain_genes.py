"""Charts of genes: when they settled, what flipping them costs, and schemas."""

import numpy as np
import plotly.graph_objects as go

from cigar_core.domains import Drawing
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.gene_findings import fixation_times, when_fixed
from cigar_core.explain.history import FIXED_ABOVE, FIXED_FROM, NEVER
from cigar_core.explain.inside import SchemaSearch
from cigar_core.explain.probes import Probes
from cigar_core.explain.schemas import free_places, order
from cigar_core.figures.explain_tree import objective_label
from cigar_core.output import theme
from cigar_core.output.chart import Chart
from cigar_core.output.traces import OUTLINE, add_dots
from cigar_core.output.wording import number

STRIP_WIDTH, MOST_STRIP_ROWS = 20, 25


def gene_notes(explanation: Explanation, probes: Probes) -> list[str]:
    def effect(loss: float) -> str:
        return f"{'costs' if loss > 0 else 'gains'} {number(abs(loss))}" if loss else "does nothing"

    genes = enumerate(zip(explanation.history.fixed_at, probes.loss, strict=True))
    return [f"Gene {gene}: {when_fixed(at)}; a flip {effect(loss)}" for gene, (at, loss) in genes]


def effect_chart(explanation: Explanation, probes: Probes) -> Chart:
    figure = theme.blank_figure("Gene", "Score lost by flipping it", 320)
    notes, idle = np.array(gene_notes(explanation, probes)), np.flatnonzero(probes.loss == 0)
    for name, colour, chosen in (
        ("A flip does harm", theme.ACCENT, probes.loss > 0),
        ("A flip would help", theme.ALERT, probes.loss < 0),
    ):
        genes = np.flatnonzero(chosen)
        figure.add_bar(
            x=genes, y=probes.loss[genes], name=name, marker_color=colour, hovertext=notes[genes]
        )
    add_dots(figure, idle, 0 * idle, theme.NEUTRAL, 5, name="No effect", hovertext=notes[idle])
    figure.update_traces(hoverinfo="text").update_layout(barmode="overlay", showlegend=True)
    return Chart(
        "Which genes matter?",
        "A solution is a row of genes, each 0 or 1. Each gene of the answer was flipped in turn "
        "and the result scored again: the taller the bar, the more the answer depends on it.",
        figure,
    )


def agreement_chart(explanation: Explanation) -> Chart:
    history = explanation.history
    figure = theme.blank_figure("Gene", "Generation", 400)
    figure.add_heatmap(
        z=(100 * history.agreement).round().astype(np.uint8),
        y=history.snapshots["generation"],
        zmin=0,
        zmax=100,
        colorscale=theme.DIVERGING,
        colorbar={"ticksuffix": "%", "thickness": 10, "outlinewidth": 0},
        hovertemplate="Gene %{x}, generation %{y}: %{z}% agree<extra></extra>",
    )
    fixed = np.flatnonzero(history.fixed_at != NEVER)
    hover = "Gene %{x}: fixed in generation %{y}<extra></extra>"
    add_dots(
        figure, fixed, history.fixed_at[fixed], "white", 6, marker_line=OUTLINE, hovertemplate=hover
    )
    return Chart(
        "When did each gene settle?",
        "Time runs upwards. Blue: the population has the answer's value of that gene; orange: it "
        f"has another. A dot marks where the gene became fixed: {FIXED_FROM:.0%} agreed, and at "
        f"least {FIXED_ABOVE:.0%} did from then on.",
        figure,
    )


def early_chart(explanation: Explanation, probes: Probes) -> Chart:
    history = explanation.history
    figure = theme.blank_figure("Generation in which it was fixed", "Effect of flipping it", 400)
    never, notes = history.fixed_at == NEVER, np.array(gene_notes(explanation, probes))
    x, y, colour = fixation_times(history), np.abs(probes.loss), theme.faded(theme.ACCENT, 0.55)
    for name, symbol, genes in (("Fixed", "circle", ~never), ("Never fixed", "x", never)):
        add_dots(figure, x[genes], y[genes], colour, 10, symbol, name=name, hovertext=notes[genes])
    figure.update_traces(hoverinfo="text")
    return Chart(
        "Do early genes matter more?",
        "One mark for each gene. If the thesis is right, the marks fall from top left to bottom "
        "right. Genes that were never fixed stand at the far right.",
        figure,
    )


def share_figure(explanation: Explanation, case: int) -> go.Figure:
    figure = theme.blank_figure("Gene", "Agree with the answer", 220)
    figure.add_bar(
        y=explanation.agreement(case),
        marker={"color": theme.ACCENT, "line": {"width": 0}},
        hovertemplate="Gene %{x}: %{y:.0%}<extra></extra>",
    )
    return figure.update_yaxes(tickformat=".0%", range=[0, 1])


def schema_drawing(explanation: Explanation, probes: Probes, schema: str) -> Drawing:
    """The domain's own picture if it has one, else a strip of genes."""
    subject, notes = explanation.subject, gene_notes(explanation, probes)
    if subject.draw_schema:
        return subject.draw_schema(subject.problem, schema, explanation.history.answer, notes)
    width = max(min(STRIP_WIDTH, len(schema)), -(-len(schema) // MOST_STRIP_ROWS))
    rows, columns = np.divmod(np.arange(len(schema)), width)
    figure = theme.blank_figure(height=110 + 36 * int(rows[-1] + 1))
    free, matters = free_places(schema), probes.loss != 0
    for name, colour, chosen in (
        ("Fixed, and matters", theme.ACCENT, ~free & matters),
        ("Open, and matters", theme.PALETTE[1], free & matters),
        ("No effect on the answer", theme.NEUTRAL, ~matters),
    ):
        genes = np.flatnonzero(chosen)
        figure.add_bar(
            x=columns[genes],
            y=np.full(len(genes), 0.85),
            base=rows[genes] - 0.425,
            width=0.9,
            name=name,
            marker_color=colour,
            marker_pattern={
                "shape": "/" * (colour == theme.NEUTRAL),
                "fillmode": "overlay",
                "fgopacity": 0.25,
            },
            constraintext="none",
            textposition="inside",
            textfont={"color": "black", "size": 13},
            text=[schema[gene] for gene in genes],
            insidetextanchor="middle",
            textangle=0,
            hovertext=[notes[gene] for gene in genes],
            hoverinfo="text",
        )
    ticks = {"tickvals": np.unique(rows), "ticktext": np.unique(rows) * width, "showgrid": False}
    figure.update_layout(
        barmode="overlay",
        showlegend=True,
        xaxis={"visible": False},
        yaxis={"autorange": "reversed", **ticks},
    )
    return Drawing(
        figure,
        "One box for each gene, read like text; the number beside a row is that of its first "
        "gene. Point at a box to see when it was fixed and what flipping it costs.",
        {"Fixed genes": f"{order(schema)} of {len(schema)}"},
    )


def inside_figure(explanation: Explanation, found: SchemaSearch) -> go.Figure:
    figure = theme.blank_figure(objective_label(explanation), height=220)
    for name, colour, values in (
        ("Anywhere", theme.method_colour("ga"), found.free),
        ("Inside the schema", theme.method_colour("hypothesis"), found.inside),
        ("The run explained", theme.NEUTRAL, np.array([explanation.best])),
    ):
        add_dots(figure, values, [name] * len(values), theme.faded(colour, 0.6), 13, name="")
    return figure.update_layout(showlegend=False)
