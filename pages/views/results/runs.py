"""Choosing which run a view shows."""

from dataclasses import dataclass

import streamlit as st

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.unit import Unit
from cigar_core.store import Record
from pages.common.links import pick_method, pick_problem, pick_repeat
from pages.common.session import experiment_of, units_of
from pages.common.text import notice


@dataclass(frozen=True)
class Selection:
    experiment: Experiment
    units: dict[str, Unit]
    method: str
    repeat: int
    problem: int

    @property
    def unit(self) -> Unit:
        return self.units[self.method]


def select_run(record: Record, *, problem: bool = True, rival: bool = True) -> Selection:
    """Draw the pickers. The page ends here if the chosen unit has not finished."""
    experiment = experiment_of(record)
    with st.container(horizontal=True, gap="large"):
        chosen = pick_problem(experiment) if problem else experiment.last
        repeat = pick_repeat(experiment)
        method = pick_method(experiment, rival=rival)
    units = units_of(record, repeat)
    if method not in units:
        notice("This repeat has not finished. Choose an earlier one, or resume the experiment.")
        st.stop()
    return Selection(experiment, units, method, repeat, chosen)
