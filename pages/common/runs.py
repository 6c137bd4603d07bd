"""Choosing which run a view shows."""

from dataclasses import dataclass

import streamlit as st

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.unit import Unit
from cigar_core.store import Record
from pages.common.links import linked_choice, linked_position
from pages.common.session import experiment_of, units_of
from pages.common.text import notice


@dataclass(frozen=True)
class Selection:
    """The run that the pickers chose, with the finished units of its repeat."""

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


def pick_repeat(experiment: Experiment) -> int:
    about = "The whole experiment was run several times, each with its own luck."
    return linked_position("repeat", "Repeat", 0, experiment.settings.repeats - 1, 0, about)


def pick_problem(experiment: Experiment) -> int:
    about = "The later the problem, the more there was to remember."
    first, last = experiment.first, experiment.last
    return linked_position("problem", "Problem", first, last, last, about)


def pick_method(experiment: Experiment, *, rival: bool = False) -> str:
    """The chosen method. `rival` leaves out a baseline without memory; one option is not shown."""
    baseline = experiment.baseline
    rivals = experiment.rivals or [baseline]
    rival = rival and not experiment.about[baseline].remembers
    options = {m: experiment.label(m) for m in (rivals if rival else experiment.methods)}
    if len(options) == 1:
        return rivals[0]
    return linked_choice("method", "Method", options, rivals[0], "Whose runs to look at.")
