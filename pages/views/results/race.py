"""The Race tab: any run, played beside the baseline's."""

import streamlit as st

from cigar_core.store import Record
from pages.common.race import play_race
from pages.common.runs import select_run


def show(record: Record) -> None:
    stage = st.container()
    chosen = select_run(record)
    with stage:
        play_race(record, "race", chosen.method, chosen.repeat, chosen.problem, _go_to)


def _go_to(problem: int) -> None:
    st.query_params["problem"] = str(problem + 1)
