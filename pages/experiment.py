"""The home page: the example's race and verdict, the form for an experiment, and the gallery."""

import streamlit as st

from cigar_core.domains import load_domain
from cigar_core.library.states import current_state
from cigar_core.store import Record
from pages.common.charts import show_verdict
from pages.common.example import await_example
from pages.common.form import Form, pick_domain, run_button
from pages.common.layout import grid
from pages.common.race import show_race
from pages.common.session import verdict_of, workspace
from pages.common.text import heading


def show_example(record: Record) -> None:
    race, beside = st.container(key="example").columns([3, 1], gap="medium")
    with race:
        show_race(record, "race")
    with beside:
        show_verdict(verdict_of(record))
        with st.container(gap="xsmall", key="onward"):
            st.page_link("pages/playground.py", label="Change the problem", icon=":material/edit:")
            st.page_link("pages/how_it_works.py", label="Take the tour", icon=":material/tour:")
            link_to(record, "Explore this example")
            st.markdown("[:material/arrow_downward: Run your own](#run)")


def show_form() -> None:
    st.header("Run your own experiment", anchor="run")
    with st.container(border=True):
        choice, sizes = st.columns(2, gap="large")
        with choice:
            domain = pick_domain("domain")
        chosen = load_domain(domain)
        form = Form(domain, chosen.settings, {"domain": domain, **chosen.preset})
        with sizes:
            form.level("basic")
        if choice.checkbox(
            "Also try adaptive memory",
            key="adaptive",
            persist_state="session",
            help="A contender that also remembers what it learnt about the problems. It runs with "
            "and without its memory, so that you can see what memory adds.",
        ):
            form.values["methods"] = ("ga", "cigar", "adaptive")
        button = st.container()
        form.advanced(columns=4)
        with button:
            run_button("Run experiment", form.values)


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


with st.container(gap=None):
    st.title("Can a search learn from experience?", anchor=False)
    st.markdown(
        "Two genetic algorithms (GAs) breed answers to the same problem. The plain one starts from "
        "scratch. **CIGAR** remembers similar problems."
    )
with st.container():  # keeps the form in its place when the example arrives
    if record := await_example():
        show_example(record)
show_form()
if published := workspace().gallery():
    show_gallery(published)
