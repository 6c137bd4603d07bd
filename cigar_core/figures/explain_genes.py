"""Genes: when they settled, what flipping them costs, and schemas laid over the answer."""

import numpy as np
import plotly.graph_objects as go

from cigar_core.domains import Drawing
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.gene_findings import fixing_order, when_fixed
from cigar_core.explain.history import FIXED_ABOVE, FIXED_FROM, NEVER
from cigar_core.explain.inside import SchemaSearch
from cigar_core.explain.probes import Probes
from cigar_core.explain.schemas import free_places, order
from cigar_core.figures.explain_tree import objective_label
from cigar_core.output import theme
from cigar_core.output.chart import Chart
from cigar_core.output.wording import number

STRIP_WIDTH, MOST_STRIP_ROWS = 20, 25


def gene_notes(explanation: Explanation, probes: Probes) -> list[str]:
    def effect(loss: float) -> str:
        return f"{'costs' if loss > 0 else 'gains'} {number(abs(loss))}" if loss else "does nothing"

    genes = enumerate(zip(explanation.history.fixed_at, probes.loss, strict=True))
    return [f"Gene {gene}: {when_fixed(at)}; a flip {effect(loss)}" for gene, (at, loss) in genes]


def effect_chart(explanation: Explanation, probes: Probes) -> Chart:
    chart = theme.blank_figure("Gene", "Score lost by flipping it", 320)
    notes, idle = np.array(gene_notes(explanation, probes)), np.flatnonzero(probes.loss == 0)
    for name, colour, chosen in (
        ("A flip does harm", theme.ACCENT, probes.loss > 0),
        ("A flip would help", theme.ALERT, probes.loss < 0),
    ):
        genes = np.flatnonzero(chosen)
        chart.add_bar(
            x=genes, y=probes.loss[genes], name=name, marker_color=colour, hovertext=notes[genes]
        )
    chart.add_scatter(
        x=idle,
        y=np.zeros(len(idle)),
        mode="markers",
        name="No effect",
        marker={"color": theme.NEUTRAL, "size": 5},
        hovertext=notes[idle],
    )
    chart.update_traces(hoverinfo="text").update_layout(barmode="overlay", showlegend=True)
    return Chart(
        "Which genes matter?",
        "A solution is a row of genes, each 0 or 1. Each gene of the answer was flipped in turn "
        "and the result scored again: the taller the bar, the more the answer depends on it.",
        chart,
    )


def agreement_chart(explanation: Explanation) -> Chart:
    history = explanation.history
    chart = theme.blank_figure("Gene", "Generation", 400)
    chart.add_heatmap(
        z=(100 * history.agreement).round().astype(np.uint8),
        y=history.moments["generation"],
        zmin=0,
        zmax=100,
        colorscale=theme.DIVERGING,
        colorbar={"ticksuffix": "%", "thickness": 10, "outlinewidth": 0},
        hovertemplate="Gene %{x}, generation %{y}: %{z}% agree<extra></extra>",
    )
    fixed = np.flatnonzero(history.fixed_at != NEVER)
    chart.add_scatter(
        x=fixed,
        y=history.fixed_at[fixed],
        mode="markers",
        marker={"color": "white", "size": 6, "line": {"color": "black", "width": 1}},
        hovertemplate="Gene %{x}: fixed in generation %{y}<extra></extra>",
    )
    return Chart(
        "When did each gene settle?",
        "Time runs upwards. Blue: the population has the answer's value of that gene; orange: it "
        f"has another. A dot marks where the gene became fixed: {FIXED_FROM:.0%} agreed, and at "
        f"least {FIXED_ABOVE:.0%} did from then on.",
        chart,
    )


def early_chart(explanation: Explanation, probes: Probes) -> Chart:
    history = explanation.history
    chart = theme.blank_figure("Generation in which it was fixed", "Effect of flipping it", 400)
    never, notes = history.fixed_at == NEVER, np.array(gene_notes(explanation, probes))
    for name, symbol, genes in (("Fixed", "circle", ~never), ("Never fixed", "x", never)):
        chart.add_scatter(
            x=fixing_order(history)[genes],
            y=np.abs(probes.loss[genes]),
            mode="markers",
            name=name,
            marker={"color": theme.faded(theme.ACCENT, 0.55), "size": 10, "symbol": symbol},
            hovertext=notes[genes],
            hoverinfo="text",
        )
    return Chart(
        "Do early genes matter more?",
        "One mark for each gene. If the thesis is right, the marks fall from top left to bottom "
        "right. Genes that were never fixed stand at the far right.",
        chart,
    )


def share_figure(explanation: Explanation, case: int) -> go.Figure:
    chart = theme.blank_figure("Gene", "Agree with the answer", 220)
    chart.add_bar(
        y=explanation.agreement(case),
        marker={"color": theme.ACCENT, "line": {"width": 0}},
        hovertemplate="Gene %{x}: %{y:.0%}<extra></extra>",
    )
    return chart.update_yaxes(tickformat=".0%", range=[0, 1])


def schema_drawing(explanation: Explanation, probes: Probes, schema: str) -> Drawing:
    """The domain's own picture if it has one, else a strip of genes."""
    subject, notes = explanation.subject, gene_notes(explanation, probes)
    if subject.draw_schema:
        return subject.draw_schema(subject.problem, schema, explanation.history.answer, notes)
    width = max(min(STRIP_WIDTH, len(schema)), -(-len(schema) // MOST_STRIP_ROWS))
    rows, columns = np.divmod(np.arange(len(schema)), width)
    chart = theme.blank_figure(height=110 + 36 * int(rows[-1] + 1))
    free, matters = free_places(schema), probes.loss != 0
    for name, colour, chosen in (
        ("Fixed, and matters", theme.ACCENT, ~free & matters),
        ("Open, and matters", theme.PALETTE[1], free & matters),
        ("No effect on the answer", theme.NEUTRAL, ~matters),
    ):
        genes = np.flatnonzero(chosen)
        chart.add_bar(
            x=columns[genes],
            y=np.full(len(genes), 0.85),
            base=rows[genes] - 0.425,
            width=0.9,
            name=name,
            marker_color=colour,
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
    chart.update_layout(
        barmode="overlay",
        showlegend=True,
        xaxis={"visible": False},
        yaxis={"autorange": "reversed", **ticks},
    )
    return Drawing(
        chart,
        "One box for each gene, read like text; the number beside a row is that of its first "
        "gene. Point at a box to see when it was fixed and what flipping it costs.",
        {"Fixed genes": f"{order(schema)} of {len(schema)}"},
    )


def inside_figure(explanation: Explanation, found: SchemaSearch) -> go.Figure:
    chart = theme.blank_figure(objective_label(explanation), height=220)
    for name, colour, values in (
        ("Anywhere", theme.method_colour("ga"), found.free),
        ("Inside the schema", theme.method_colour("hypothesis"), found.inside),
        ("The run explained", theme.NEUTRAL, np.array([explanation.best])),
    ):
        marker = {"color": theme.faded(colour, 0.6), "size": 13}
        chart.add_scatter(x=values, y=[name] * len(values), mode="markers", marker=marker, name="")
    return chart.update_layout(showlegend=False)
