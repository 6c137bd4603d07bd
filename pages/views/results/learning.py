"""The Learning tab, and the curve that grows while an experiment runs."""

import time

import streamlit as st

from cigar_core.figures.curves import learning_charts, quality_chart
from cigar_core.output.chart import Chart
from cigar_core.store import Record
from pages.common.charts import show_chart, show_charts
from pages.common.session import cached_for, earlier_record, experiment_of, workspace

FIRST_RESULTS_SECONDS = 0.8


def show(record: Record) -> None:
    shown = _with_earlier(record)
    show_charts(cached_for(shown, "learning", lambda: learning_charts(*map(experiment_of, shown))))


def show_growing(record: Record) -> None:
    st.caption("This carries on if you reload or close the page.")
    record = _await_first_results(record)
    shown = _with_earlier(record)
    if record.progress and (chart := cached_for(shown, "growing", lambda: _so_far(shown))):
        show_chart(chart, "growing")


def _await_first_results(record: Record) -> Record:
    """Wait briefly for a new experiment's first results, which usually beat the next poll."""
    while time.time() < record.created + FIRST_RESULTS_SECONDS:
        if any(experiment_of(record).solved):
            break
        time.sleep(0.02)
        record = workspace().view(record.id)
    return record


def _so_far(records: list[Record]) -> Chart | None:
    experiments = list(map(experiment_of, records))
    return quality_chart(*experiments) if any(experiments[0].solved) else None


def _with_earlier(record: Record) -> list[Record]:
    earlier = earlier_record(record)
    return [record, earlier] if earlier else [record]
