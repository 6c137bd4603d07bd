"""The example on the home page."""

import streamlit as st

from cigar_core.figures.curves import quality_chart
from cigar_core.store import Record
from pages.common.charts import show_figure, show_verdict
from pages.common.progress import show_unfinished, watch
from pages.common.session import cached_for, example, experiment_of, verdict_of
from pages.common.text import notice

PREPARING = (
    "The first start after installing compiles the search engine, in the background. That happens "
    "once, and takes up to a minute. The example then appears here. You can already look around, "
    "or start an experiment of your own."
)


def show_example() -> None:
    record = example()
    st.subheader("An example: designing 50 similar logic circuits in a row", anchor=False)
    if record.active:
        watch(record.id, lambda _: notice(PREPARING, "info", "Getting ready"), every=1)
    elif record.resumable:
        show_unfinished(record)
    else:
        _show_finished(record)


def _show_finished(record: Record) -> None:
    show_verdict(verdict_of(record))
    chart = cached_for([record], "example", lambda: quality_chart(experiment_of(record)))
    show_figure(chart.figure.update_layout(height=330), "example")
    st.caption(chart.caption)
    st.page_link(
        "pages/results.py",
        label="Explore this example",
        icon=":material/arrow_forward:",
        query_params={"id": record.id},
    )
