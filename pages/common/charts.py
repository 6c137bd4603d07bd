"""Showing charts, verdicts and drawings of solutions."""

from html import escape

import plotly.graph_objects as go
import streamlit as st

from cigar_core.domains import Drawing
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.verdict import Verdict
from cigar_core.exports.tables import genome_text
from cigar_core.numerics.problem import Genome, Genomes, Problem
from cigar_core.output.chart import Chart, plot_config
from cigar_core.output.wording import number
from pages.common.layout import grid
from pages.common.text import Tone, html_notice, notice

VERDICT_TONES: dict[str, Tone] = {"better": "good", "worse": "bad"}


def show_figure(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=plot_config(key))


def show_chart(chart: Chart, key: str) -> None:
    st.subheader(chart.title, anchor=False)
    show_figure(chart.figure, key)
    st.caption(chart.caption)


def show_charts(charts: dict[str, Chart]) -> None:
    for cell, name in grid(charts, min(len(charts), 2), gap="large"):
        with cell:
            show_chart(charts[name], name)


def show_verdict(verdict: Verdict) -> None:
    tone = VERDICT_TONES.get(verdict.outcome, "plain")
    sentences = " ".join(verdict.sentences)
    if not verdict.key_figures:
        notice(sentences, tone, verdict.headline)
        return
    figures = "".join(
        f"<div><b>{escape(value)}</b>{escape(meaning)}</div>"
        for value, meaning in verdict.key_figures
    )
    html_notice(
        f'<div class="key-figures"><div><strong>{escape(verdict.headline)}</strong>'
        f"{escape(verdict.in_brief)}</div>{figures}</div>"
        f"<details><summary>How sure is this?</summary>{escape(sentences)}</details>",
        tone,
    )


def show_drawing(drawing: Drawing, key: str) -> None:
    with st.container(horizontal=True, gap="medium"):
        for name, value in drawing.facts.items():
            st.metric(name, value, width="content")
    show_figure(drawing.figure, key)
    st.caption(drawing.caption)
    for title, table in drawing.tables.items():
        with st.expander(title):
            st.dataframe(table, hide_index=True)


def show_solution(
    experiment: Experiment,
    problem: Problem,
    genome: Genome,
    value: float,
    key: str,
    population: Genomes | None = None,
    up_to: float | None = None,
) -> None:
    """The domain's picture, or the bare genome if there is none.

    `up_to` is the largest value among pictures that should share a scale.
    """
    domain = experiment.domain
    if drawing := domain and domain.draw(problem, genome, population):
        if drawing.x_is_objective and up_to:
            drawing.figure.update_xaxes(range=[0, 1.01 * up_to])
        show_drawing(drawing, key)
    else:
        st.text(f"{experiment.objective}: {number(value)}")
        st.code(genome_text(genome), language=None, wrap_lines=True)
