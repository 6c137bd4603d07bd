"""Starting a new experiment from an old one."""

from contextlib import suppress
from functools import partial

import streamlit as st

from cigar_core.domains import domain_table
from cigar_core.errors import NotFoundError
from cigar_core.library.experiments import fixed_by_memory, stored_settings
from cigar_core.output.wording import counted
from cigar_core.settings.controls import controls
from cigar_core.store import Record
from pages.common.dialogs import dialog_button
from pages.common.form import SECTIONS, Form, run_button
from pages.common.session import workspace
from pages.views.results.sharing import show_owner_actions, show_share_button


def earlier_record(record: Record) -> Record | None:
    """The experiment that this one is a tweak of, if it still exists."""
    with suppress(NotFoundError):
        return workspace().view(record.request.get("tweaks") or "", "experiment")
    return None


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


def show_actions(record: Record) -> None:
    with st.container(horizontal=True):
        if can_rerun(record) and not record.active:
            tweak_button(record, icon=":material/tune:")
        if can_rerun(record) and record.status == "finished":
            dialog_button(
                "Continue with this memory",
                partial(_carry_on, record),
                "medium",
                icon=":material/fast_forward:",
            )
        show_share_button()
        show_owner_actions(record)


def can_rerun(record: Record) -> bool:
    return record.request["settings"]["domain"] in domain_table() and not workspace().read_only


def tweak_button(record: Record, icon: str | None = None) -> None:
    dialog_button(
        "Tweak and rerun", partial(_tweak, record), "medium", key=f"tweak.{record.id}", icon=icon
    )


def _tweak(record: Record, key: str) -> None:
    st.caption("The new curves are drawn over these ones. This result stays as it is.")
    settings = stored_settings(record)
    fixed = (*fixed_by_memory(settings), "repeats", "methods") if settings.continues else ()
    if fixed:
        st.caption(
            "It starts from the same memory as this one, so the methods, the repeats, the random "
            "seed and the size of the problems stay as they are."
        )
    form = Form(key, type(settings), dict(settings))
    form.level("basic", without=fixed)
    form.advanced(SECTIONS | {"research": "For researchers"}, fixed)
    run_button("Run with these settings", form.values, tweaks=record.id)


def _carry_on(record: Record, key: str) -> None:
    st.caption(
        "A new experiment on further problems. Each method starts with a copy of all that it has "
        "remembered so far; this result stays as it is."
    )
    settings = stored_settings(record)
    form = Form(key, type(settings), dict(settings) | {"continues": record.id})
    form.level("basic", without=("repeats",))
    form.fields("stream")
    run_button("Run further problems", form.values)
