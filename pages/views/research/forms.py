"""The forms for an experiment with any methods, a sweep, and the seeding experiment."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import streamlit as st

from cigar_core.domains import load_domain, make_settings
from cigar_core.library.experiments import create_experiment
from cigar_core.library.studies import create_study
from cigar_core.settings.controls import Level, controls
from cigar_core.settings.search import Settings
from cigar_core.studies import seeding
from cigar_core.studies.design import (
    MAX_CELLS,
    Design,
    describe_axes,
    suggested_values,
    sweep_design,
    sweepable,
)
from pages.common.dialogs import dialog_button
from pages.common.form import SECTIONS, Form, pick_domain
from pages.common.session import workspace
from pages.common.text import friendly_errors
from pages.views.research.common import estimate_text

Values: TypeAlias = Mapping[str, list[Any]]
"""For each varied setting, its values."""

NOTHING = ""
COMPARED = ("methods", "baseline")
OTHERS = "All other settings"
ALL_SECTIONS: dict[Level, str] = {**SECTIONS, "research": "Variants of the methods"}


def show_methods() -> None:
    st.markdown(
        "Run any methods side by side. A control takes one ingredient away from CIGAR, to show "
        "whether that ingredient matters."
    )
    name, base = _start("methods", methods=("ga", "cigar", "random-cases", "final-only"))
    form = Form(name, type(base), dict(base))
    _pick_methods(form)
    form.level("basic", 3)
    form.advanced(ALL_SECTIONS, COMPARED, OTHERS, 3)
    _submit_button("Run experiment", lambda: make_settings(form.values))


def show_sweep() -> None:
    st.markdown(
        "See how the gain from memory depends on one setting (a curve) or two (a heatmap). Each "
        f"combination of values is a whole experiment; there can be up to {MAX_CELLS}."
    )
    _sweep_form(*_start("sweep", problems=20, repeats=20), {})


def show_seeding() -> None:
    st.markdown(
        "The paper's two-problem experiment. Solve one problem, change it, and start the second "
        "search with a few answers from the first. Are rough, early answers or polished, late ones "
        "the better seeds, as the problems grow apart and grow larger?"
    )
    _seeding_form(*_start("seeding", repeats=seeding.REPEATS), {})


def show_tweak_button(design: Design) -> None:
    dialog_button("Tweak and rerun", partial(_tweak, design), "medium", icon=":material/tune:")


def _tweak(design: Design, name: str) -> None:
    st.caption("This starts a new study. The one that you came from stays as it is.")
    show_form = _seeding_form if design.kind == "seeding" else _sweep_form
    show_form(name, design.cells[0], {setting: design.values(setting) for setting in design.varied})


def _sweep_form(name: str, base: Settings, earlier: Values) -> None:
    form, offered = Form(name, type(base), dict(base)), sweepable(type(base))
    defaults = [*(earlier or ["inject_percent"]), NOTHING]
    axes: dict[str, Any] = {}
    for label, default in zip(("Setting to vary", "Second setting"), defaults, strict=False):
        titles = {key: control.title for key, control in offered.items() if key not in axes}
        titles = {NOTHING: "None", **titles} if axes else titles
        chooser, values = st.columns(2)
        varied = chooser.selectbox(
            label,
            titles,
            list(titles).index(default) if default in titles else 0,
            titles.__getitem__,
            key=f"{name}.{label}",
            persist_state="session",
        )
        if varied:
            start = earlier.get(varied) or suggested_values(base, varied)
            with values:
                axes[varied] = _pick_values(name, base, varied, start)
    _pick_methods(form)
    form.level("basic", 3, without=(*axes,))
    form.advanced(ALL_SECTIONS, (*COMPARED, *axes), OTHERS, 3)
    _submit_button("Run sweep", lambda: sweep_design(make_settings(form.values), axes))


def _seeding_form(name: str, base: Settings, earlier: Values) -> None:
    form, axes = Form(name, type(base), dict(base)), {}
    start = earlier or seeding.seeding_axes(base)
    for column, (varied, values) in zip(st.columns(3), start.items(), strict=True):
        with column:
            axes[varied] = _pick_values(name, base, varied, values)
    form.level("basic", without=("problems", *axes))
    form.advanced(SECTIONS, (*seeding.TWO_PROBLEMS, *axes, "inject_every"), OTHERS, 3)
    _submit_button(
        "Run seeding experiment", lambda: seeding.seeding_design(make_settings(form.values), axes)
    )


def _pick_methods(form: Form) -> None:
    for column, name in zip(st.columns([2, 1], vertical_alignment="bottom"), COMPARED, strict=True):
        with column:
            form.fields(name)


def _start(purpose: str, **changes: Any) -> tuple[str, Settings]:
    """The name of the form for the domain that is picked, and the settings it begins with."""
    domain = pick_domain("research.domain")
    preset = load_domain(domain).preset
    return f"{purpose}.{domain}", make_settings({"domain": domain, **changes, **preset})


def _pick_values(form: str, base: Settings, name: str, start: list[Any]) -> str | list[Any]:
    control, key = controls(type(base))[name], f"{form}.values.{name}"
    common: dict[str, Any] = {"key": key, "help": control.help, "persist_state": "session"}
    label = f"{control.title}: values to try"
    if control.limits:
        common["help"] += f" Write them like 0.5, 20, 1200. Each is {control.allowed}."
        typed: str = st.text_input(label, ", ".join(map(control.shown, start)), 400, **common)
        return typed
    return st.multiselect(label, suggested_values(base, name), start, control.shown, **common)


def _submit_button(label: str, check: Callable[[], Design | Settings]) -> None:
    """Check the form as it stands, say how long it would take, and on a click queue it."""
    work = None
    # One container whatever it holds, so that the button is not replaced in the middle of a click.
    with st.container(), friendly_errors():
        work = check()
        if isinstance(work, Design):
            st.text(f"It will try: {describe_axes(work.cells, work.varied)}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button(
            label, type="primary", icon=":material/play_arrow:", disabled=workspace().read_only
        )
        estimate = st.empty()
    if clicked and isinstance(work, Design):
        st.switch_page("pages/research.py", query_params={"id": create_study(workspace(), work).id})
    elif clicked and isinstance(work, Settings):
        record = create_experiment(workspace(), work)
        st.switch_page("pages/results.py", query_params={"id": record.id})
    elif work:
        estimate.caption(estimate_text(work.cells if isinstance(work, Design) else [work]))
