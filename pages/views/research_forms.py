"""Setting up an experiment with any methods, a sweep, or the seeding experiment."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from cigar_core.controls import Level, controls
from cigar_core.domains import load_domain, make_settings
from cigar_core.jobs.experiments import create_experiment
from cigar_core.jobs.studies import create_study
from cigar_core.settings import Settings
from cigar_core.store import Record
from cigar_core.studies import seeding
from cigar_core.studies.design import MAX_CELLS, Design, suggested_values, sweep_design, sweepable
from pages.common.form import SECTIONS, Form, pick_domain
from pages.common.session import workspace
from pages.common.text import friendly_errors
from pages.views.research_common import estimate_text

NOTHING = ""
ALL_SECTIONS: dict[Level, str] = {**SECTIONS, "research": "Variants of the methods"}


def show_methods() -> None:
    st.markdown(
        "Run any methods side by side. A control takes one ingredient away from CIGAR, to show "
        "whether that ingredient matters."
    )
    form = _form("methods", methods=("ga", "cigar", "random-cases", "final-only"))
    form.fields("methods")
    form.level("basic", 3)
    _more_settings(form, without=("methods",))
    _offer("Run experiment", lambda: make_settings(form.values))


def show_sweep() -> None:
    st.markdown(
        "See how the gain from memory depends on one setting (a curve) or two (a heatmap). Each "
        f"combination of values is a whole experiment; there can be up to {MAX_CELLS}."
    )
    form = _form("sweep", problems=20, repeats=20)
    base = make_settings(form.values)
    offered = sweepable(type(base))
    axes: dict[str, Any] = {}
    for label, default in (("Setting to vary", "inject_percent"), ("Second setting", NOTHING)):
        titles = {name: control.title for name, control in offered.items() if name not in axes}
        titles = titles if default else {NOTHING: "None", **titles}
        chooser, values = st.columns(2)
        name = chooser.selectbox(
            label,
            titles,
            list(titles).index(default),
            titles.__getitem__,
            key=f"sweep.{base.domain}.{label}",
            persist_state="session",
        )
        if name:
            with values:
                axes[name] = _pick_values("sweep", base, name, suggested_values(base, name))
    form.fields("methods")
    form.level("basic", 3, without=(*axes,))
    _more_settings(form, without=("methods", *axes))
    _offer("Run sweep", lambda: sweep_design(make_settings(form.values), axes))


def show_seeding() -> None:
    st.markdown(
        "The paper's two-problem experiment. Solve one problem, change it, and start the second "
        "search with a few answers from the first. Are rough, early answers or polished, late ones "
        "the better seeds, as the problems grow apart and grow larger?"
    )
    form = _form("seeding", repeats=seeding.REPEATS)
    base = make_settings(form.values)
    usual, axes = seeding.seeding_axes(base), {}
    for column, (name, values) in zip(st.columns(3), usual.items(), strict=True):
        with column:
            axes[name] = _pick_values("seeding", base, name, values)
    form.level("basic", without=("problems", *axes))
    _more_settings(form, (*seeding.TWO_PROBLEMS, *axes, "inject_every"), SECTIONS)
    _offer(
        "Run seeding experiment", lambda: seeding.seeding_design(make_settings(form.values), axes)
    )


def _form(purpose: str, **start: Any) -> Form:
    domain = pick_domain("research.domain")
    return Form(f"{purpose}.{domain}", load_domain(domain).settings, {"domain": domain, **start})


def _more_settings(
    form: Form, without: tuple[str, ...], sections: Mapping[Level, str] = ALL_SECTIONS
) -> None:
    with st.expander("All other settings"):
        for level, title in sections.items():
            st.markdown(f"**{title}**")
            form.level(level, 3, without)


def _pick_values(purpose: str, base: Settings, name: str, start: list[Any]) -> str | list[Any]:
    control, key = controls(type(base))[name], f"{purpose}.{base.domain}.values.{name}"
    common: dict[str, Any] = {"key": key, "help": control.help, "persist_state": "session"}
    label = f"{control.title}: values to try"
    if control.limits:
        common["help"] += f" Put commas between the values. Each is {control.allowed}."
        typed: str = st.text_input(label, ", ".join(map(control.shown, start)), 400, **common)
        return typed
    return st.multiselect(label, suggested_values(base, name), start, control.shown, **common)


def _offer(label: str, check: Callable[[], Design | Settings]) -> None:
    """Check the form as it stands, say how long it would take, and on a click queue it."""
    work = None
    with friendly_errors():
        work = check()
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button(
            label, type="primary", icon=":material/play_arrow:", disabled=workspace().read_only
        )
        estimate = st.empty()
    if isinstance(work, Design):
        if clicked:
            _open("pages/research.py", create_study(workspace(), work))
        estimate.caption(estimate_text(work.cells))
    elif work:
        if clicked:
            _open("pages/results.py", create_experiment(workspace(), work))
        estimate.caption(estimate_text([work]))


def _open(page: str, record: Record) -> None:
    st.switch_page(page, query_params={"id": record.id})
