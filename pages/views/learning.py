import streamlit as st

from cigar_core.experiment.result import Experiment
from cigar_core.figures.curves import gain_chart, quality_chart, target_chart, time_chart
from cigar_core.store import Record
from pages.common.charts import show_chart
from pages.common.session import experiment_of
from pages.views.rerun import earlier_record


def show(record: Record) -> None:
    experiment, earlier = experiment_of(record), _earlier(record)
    charts = {"quality": quality_chart(experiment, earlier)}
    if experiment.rivals:
        charts["gain"] = gain_chart(experiment, earlier)
    if experiment.rivals and experiment.whole_repeats:
        charts["target"] = target_chart(experiment)
    charts["time"] = time_chart(experiment, earlier)
    for place, (name, chart) in enumerate(charts.items()):
        if place % 2 == 0:
            row = st.columns(2, gap="large")
        with row[place % 2]:
            show_chart(chart, name)


def show_growing(record: Record) -> None:
    st.caption("This carries on if you reload or close the page.")
    if any((experiment := experiment_of(record)).solved):
        show_chart(quality_chart(experiment, _earlier(record)), "growing")


def _earlier(record: Record) -> Experiment | None:
    earlier = earlier_record(record)
    return experiment_of(earlier) if earlier else None
