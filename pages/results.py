"""The Results page: one experiment's progress, or its verdict and tabs."""

from functools import partial

import streamlit as st

from cigar_core.library.experiments import stored_settings
from cigar_core.output.wording import counted
from cigar_core.settings.controls import controls
from cigar_core.store import Record
from pages.common.charts import show_verdict
from pages.common.links import linked_tab
from pages.common.progress import POLL_SECONDS, show_progress, show_unfinished, watch
from pages.common.session import earlier_record, experiment_of, linked_record, verdict_of
from pages.common.text import heading
from pages.views.results import details, injections, learning, race, similarity, solutions
from pages.views.results.actions import show_actions


def show_origin(record: Record) -> None:
    if record.notes:
        st.text(record.notes)
    if first := record.request["first"]:
        problems = counted(first, "earlier problem")
        st.text(f"Continued: starts from a copy of the memory of {problems}.")
    if earlier := earlier_record(record):
        before, after = stored_settings(earlier), stored_settings(record)
        changes = [
            f"{control.title}: {control.shown(old)} → {control.shown(new)}"
            for name, control in controls(type(after)).items()
            if control.level != "hidden"
            if (old := getattr(before, name, None)) != (new := getattr(after, name))
        ]
        st.text(f"Changed from the earlier experiment: {'; '.join(changes) or 'nothing'}.")


def show_live(record: Record) -> None:
    show_progress(record)
    learning.show_growing(record)


record = linked_record()
heading(record.title)
show_origin(record)
if record.active:
    show_actions(record)
    # Each look reads every unit so far, so a large experiment is looked at less often.
    watch(
        record.id, show_live, every=max(POLL_SECONDS, record.request["settings"]["repeats"] / 200)
    )
    st.stop()

if record.resumable:
    show_unfinished(record)
show_verdict(verdict_of(record))
show_actions(record)
if any(experiment_of(record).solved):
    views = {
        "Learning": learning,
        "Race": race,
        "Solutions": solutions,
        "Similarity": similarity,
        "Injections": injections,
        "Details": details,
    }
    linked_tab({label: partial(view.show, record) for label, view in views.items()})
