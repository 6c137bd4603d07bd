"""Starting a new experiment from an old one."""

from contextlib import suppress

import streamlit as st

from cigar_core.controls import controls
from cigar_core.errors import NotFoundError
from cigar_core.jobs.experiments import can_rerun, stored_settings
from cigar_core.store import Record
from pages.common.form import SECTIONS, Form, run_button
from pages.common.session import experiment_of, workspace
from pages.common.text import friendly_errors
from pages.views.sharing import show_owner_actions, show_share_button


def earlier_record(record: Record) -> Record | None:
    """The experiment that this one is a tweak of, if it still exists."""
    with suppress(NotFoundError):
        return workspace().view(record.request.get("tweaks") or "", "experiment")
    return None


def show_origin(record: Record) -> None:
    if record.notes:
        st.text(record.notes)
    if first := record.request["first"]:
        st.text(f"Continued: starts from a copy of the memory of {first} earlier problems.")
    if earlier := earlier_record(record):
        before, after = stored_settings(earlier), stored_settings(record)
        changes = [
            f"{control.title}: {control.shown(old)} → {control.shown(new)}"
            for name, control in controls(type(after)).items()
            if (old := getattr(before, name, None)) != (new := getattr(after, name))
        ]
        st.text(f"Changed from the earlier experiment: {'; '.join(changes) or 'nothing'}.")


def show_actions(record: Record) -> None:
    known = experiment_of(record).domain is not None and not workspace().read_only
    with st.container(horizontal=True):
        if (
            known
            and can_rerun(workspace(), record)
            and st.button("Tweak and rerun", icon=":material/tune:")
        ):
            tweak(record)
        can_continue = known and record.status == "finished"
        if can_continue and st.button("Continue with this memory", icon=":material/fast_forward:"):
            carry_on(record)
        show_share_button()
        show_owner_actions(record)


@st.dialog("Tweak and rerun", width="medium")
@friendly_errors()
def tweak(record: Record) -> None:
    st.caption("The new curves are drawn over these ones. This result stays as it is.")
    settings = stored_settings(record)
    form = Form(f"tweak.{record.id}", type(settings), dict(settings))
    form.level("basic")
    form.advanced(sections=SECTIONS | {"research": "For researchers"})
    run_button("Run with these settings", form.values, tweaks=record.id)


@st.dialog("Continue with this memory", width="medium")
@friendly_errors()
def carry_on(record: Record) -> None:
    st.caption(
        "A new experiment on further problems. Each method starts with a copy of all that it has "
        "remembered so far; this result stays as it is."
    )
    settings = stored_settings(record)
    form = Form(f"continue.{record.id}", type(settings), dict(settings) | {"continues": record.id})
    form.level("basic", without=("repeats",))
    form.fields("stream")
    run_button("Run further problems", form.values)
