import streamlit as st

from cigar_core.experiment.result import Experiment
from cigar_core.figures.curves import learning_charts, quality_chart
from cigar_core.store import Record
from pages.common.charts import show_chart, show_charts
from pages.common.session import experiment_of
from pages.views.rerun import earlier_record


def show(record: Record) -> None:
    show_charts(learning_charts(experiment_of(record), _earlier(record)))


def show_growing(record: Record) -> None:
    st.caption("This carries on if you reload or close the page.")
    if any((experiment := experiment_of(record)).solved):
        show_chart(quality_chart(experiment, _earlier(record)), "growing")


def _earlier(record: Record) -> Experiment | None:
    earlier = earlier_record(record)
    return experiment_of(earlier) if earlier else None
