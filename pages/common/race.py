"""The race of a stored experiment: two methods side by side on one problem, as an animation."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from cigar_core.figures.race import as_json, player_file, stored_race, typical_problem
from cigar_core.store import Record
from pages.common.session import experiment_of, units_of
from pages.common.text import friendly_errors, notice

_player = st.components.v2.component(
    "race",
    js=player_file("race.js") + Path(__file__).with_suffix(".js").read_text("utf-8"),
    css=player_file("race.css"),
)


@st.fragment
def show_race(record: Record, key: str, problem: int | None = None) -> None:
    """Play the baseline against the first other method, in the first repeat of an experiment.

    It opens at `problem`, counted from 0, or else at a typical one. In problem 0 nothing is
    remembered yet. **Next problem** reruns only the race. `key` must be unique on the page.
    """
    with friendly_errors():
        experiment, units = experiment_of(record), units_of(record, 0)
        method = (experiment.rivals or [experiment.baseline])[0]
        if method not in units:
            notice("The race appears once the first repeat has finished.")
            return
        chosen = f"{key}.{record.id}.{problem}"
        opening = typical_problem(experiment, method) if problem is None else problem
        shown = st.session_state.get(chosen, opening)
        play_race(record, key, method, 0, shown, lambda to: st.session_state.update({chosen: to}))


def play_race(
    record: Record, key: str, method: str, repeat: int, problem: int, go_to: Callable[[int], None]
) -> None:
    """Play one finished run against the baseline's. **Next problem** calls `go_to`."""
    experiment = experiment_of(record)
    race = stored_race(experiment, units_of(record, repeat), method, repeat, problem)
    following = problem + 1 if problem < experiment.last else experiment.first
    _player(key=key, data=as_json(race).encode(), on_next_change=lambda: go_to(following))
