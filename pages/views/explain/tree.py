"""The Tree tab: the cluster tree, the card of the chosen case, and the timeline."""

import streamlit as st

from cigar_core.explain.explanation import Case, Explanation
from cigar_core.figures.explain_genes import share_figure
from cigar_core.figures.explain_tree import timeline_chart, tree_chart
from cigar_core.output.chart import Chart, plot_config
from cigar_core.output.wording import generation_span, number
from pages.common.charts import show_figure
from pages.views.explain.cases import ELECTED_HELP, SCHEMA_HELP, go_to, linked_case, pick_case


def show(explanation: Explanation) -> None:
    top = explanation.case(linked_case(explanation, "top", 0))
    left, right = st.columns([3, 2], gap="large")
    with right, st.container(border=True):
        case = explanation.case(pick_case(explanation))
        _show_moves(case, top)
        _show_card(explanation, case)
    with left:
        _show_clickable(tree_chart(explanation, top.number, case.number), "tree")
    _show_clickable(timeline_chart(explanation, top.number), "timeline")


def _show_clickable(chart: Chart, key: str) -> None:
    def choose() -> None:
        for point in st.session_state[key].selection.points:
            if "customdata" in point:
                go_to(case=point["customdata"])

    st.subheader(chart.title, anchor=False)
    st.caption(chart.caption)
    config = plot_config(key)
    st.plotly_chart(chart.figure, key=key, config=config, on_select=choose, selection_mode="points")


def _show_moves(case: Case, top: Case) -> None:
    moves = {
        "Zoom in": ("zoom_in", case.number if case.children else top.number),
        "Zoom out": ("zoom_out", top.parent or 0),
        "Whole tree": ("account_tree", 0),
    }
    with st.container(horizontal=True):
        for label, (icon, target) in moves.items():
            st.button(
                label,
                icon=f":material/{icon}:",
                disabled=target == top.number,
                on_click=go_to,
                kwargs={"top": target},
            )


def _show_card(explanation: Explanation, case: Case) -> None:
    low, mean, high = case.generations
    lines = [
        f"**Weight** {case.weight:,} of the {len(explanation.tree.individuals):,} solutions",
        f"**Score** {number(case.fitness)} on average, {number(case.best)} at best",
        f"**Order** {case.order}: the genes in which all are identical",
        f"**Longevity** {case.longevity}: born in {generation_span(low, high)}, mean {mean:.1f}",
        f"**Depth** {case.depth} below the root",
    ]
    if case.children:
        lines.append(f"**Splits into** cases {case.children[0]} and {case.children[1]}")
    else:
        parents = " and ".join(map(str, dict.fromkeys(case.individual_parents)))
        lines.append(
            f"**Solution** {case.individual}, {f'child of {parents}' if parents else 'new'}"
        )
    st.markdown("  \n".join(lines))
    if case.additive is None:
        show_figure(share_figure(explanation, case.number), "agreement")
        return
    for label, about, text in (
        ("Schema", SCHEMA_HELP, case.schema),
        ("Elected schema", ELECTED_HELP, case.elected),
        ("Additive schema", "How many have a 1 in each place.", " ".join(map(str, case.additive))),
    ):
        st.caption(f"**{label}.** {about}")
        st.code(text, language=None, wrap_lines=True)
    st.button(
        "Draw it, or search inside it",
        on_click=go_to,
        kwargs={"tab": "schema", "case": case.number},
    )
