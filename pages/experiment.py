"""The home page: the form that starts an experiment, the example and the gallery."""

import streamlit as st

from cigar_core.domains import load_domain
from cigar_core.figures.curves import quality_chart
from cigar_core.library.studies import current_state
from cigar_core.store import Record
from pages.common.charts import show_figure, show_verdict
from pages.common.form import Form, pick_domain, run_button
from pages.common.layout import grid
from pages.common.progress import show_unfinished, watch
from pages.common.session import cached_for, example, experiment_of, verdict_of, workspace
from pages.common.text import heading, notice

PREPARING = (
    "The first start after installing compiles the search engine, in the background. That happens "
    "once, and takes up to a minute. The example then appears here. You can already look around, "
    "or start an experiment of your own."
)


def show_example(record: Record) -> None:
    show_verdict(verdict_of(record))
    chart = cached_for([record], "example", lambda: quality_chart(experiment_of(record)))
    show_figure(chart.figure.update_layout(height=330), "example")
    st.caption(chart.caption)
    link_to(record, "Explore this example")


def show_gallery(records: list[Record]) -> None:
    st.header("Gallery", anchor=False)
    for cell, record in grid(records, 3):
        with cell, st.container(border=True):
            heading(record.title, small=True)
            headline = current_state(workspace(), record).summary.get("headline", "")
            st.text(f"{headline}. {record.notes[:200]}")
            link_to(record, "Open")


def link_to(record: Record, label: str) -> None:
    icon = ":material/arrow_forward:"
    st.page_link("pages/results.py", label=label, icon=icon, query_params={"id": record.id})


st.title("Can a search learn from experience?", anchor=False)
st.markdown(
    "A genetic algorithm (GA) solves a problem by breeding better and better answers; **CIGAR** "
    "is one that also remembers its good answers and tries them on the next, similar problem."
)
controls, shown = st.columns([2, 3], gap="large")

with controls, st.container(border=True):
    domain = pick_domain("domain")
    chosen = load_domain(domain)
    form = Form(domain, chosen.settings, {"domain": domain, **chosen.preset})
    form.level("basic")
    if st.checkbox(
        "Also try adaptive memory",
        key="adaptive",
        persist_state="session",
        help="A contender that also remembers what it learnt about the problems. It runs with and "
        "without its memory, so that you can see what memory adds.",
    ):
        form.values["methods"] = ("ga", "cigar", "adaptive")
    button = st.container()
    form.advanced()
    with button:
        run_button("Run experiment", form.values)

with shown:
    st.subheader("An example: designing 50 similar logic circuits in a row", anchor=False)
    if (record := example()).active:
        watch(record.id, lambda _: notice(PREPARING, "info", "Getting ready"), every=1)
    elif record.resumable:
        show_unfinished(record)
    else:
        show_example(record)

if published := workspace().gallery():
    show_gallery(published)
