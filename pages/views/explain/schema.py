"""The Schema tab: a schema drawn on the solution, and a search inside it."""

import streamlit as st

from cigar_core.explain import schemas
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.gene_findings import early_genes
from cigar_core.figures.explain_genes import early_chart, inside_figure, schema_drawing
from cigar_core.jobs.explanations import restore_schema_search
from pages.common.charts import show_chart, show_drawing, show_figure
from pages.common.links import linked_choice
from pages.common.progress import await_computation
from pages.common.text import notice
from pages.views.explain.cases import pick_case
from pages.views.explain.choice import Source

SHARED_BY = {"all": "All of them (schema)", "most": "Most of them (elected)"}


def show(explanation: Explanation, source: Source) -> None:
    if not (probes := explanation.probes):
        return
    st.markdown(
        "A **schema** is the pattern that a group of solutions shares: 0 or 1 where they agree, "
        "and \\* where anything goes."
    )
    schema = _pick_schema(explanation)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("The schema, drawn on the solution", anchor=False)
        show_drawing(schema_drawing(explanation, probes, schema), "schema")
        _show_search(explanation, source, schema)
    with right:
        show_chart(early_chart(explanation, probes), "early")
        finding = early_genes(explanation.history, probes)
        notice(f"{finding.headline}. {finding.evidence}", "plain")


def _pick_schema(explanation: Explanation) -> str:
    first, second, third = st.columns([1, 2, 5], vertical_alignment="bottom")
    with first:
        case = explanation.case(pick_case(explanation))
    with second:
        shared_by = linked_choice("shared", "Shared by", SHARED_BY, "all")
    start = (case.schema if shared_by == "all" else case.elected) or ""
    typed = third.text_input("Schema, which you may edit", start)
    return schemas.checked("".join(typed.split()), len(start))


def _show_search(explanation: Explanation, source: Source, schema: str) -> None:
    st.subheader("Is a better answer hiding inside it?", anchor=False)
    request = {"source": source, "schema": schema}
    if st.button("Search inside this schema", type="primary", icon=":material/search:"):
        st.session_state["explain.searched"] = request
    if st.session_state.get("explain.searched") != request:
        st.caption("Runs the search again, changing only the genes that the schema leaves open.")
    elif arrays := await_computation("schema-search", "Searching…", **request):
        found = restore_schema_search(arrays)
        notice(str(found))
        show_figure(inside_figure(explanation, found), "inside")
        st.caption("One dot for the answer of each run. The best one found inside the schema:")
        st.code("".join(map(str, found.genome)), language=None, wrap_lines=True)
