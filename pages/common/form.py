"""Forms drawn from the settings' own declarations. Values survive a change of page."""

from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st

from cigar_core.domains import domain_table, load_domain, make_settings
from cigar_core.library.experiments import create_experiment
from cigar_core.settings.controls import Control, Level, Validated, controls
from cigar_core.store.workspace import READ_ONLY
from pages.common.layout import grid
from pages.common.session import workspace
from pages.common.text import friendly_errors

ROUND_NUMBERS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000)
SECTIONS: dict[Level, str] = {"problem": "The problems", "search": "The search", "memory": "Memory"}


class Form:
    """Widgets for the fields of `model`. Forms with the same name share their values."""

    def __init__(
        self, name: str, model: type[Validated], start: Mapping[str, Any] | None = None
    ) -> None:
        self._name = name
        self._controls = controls(model)
        self.values = {name: control.default for name, control in self._controls.items()}
        self.values |= start or {}

    def fields(self, *names: str) -> None:
        for name in names:
            self.values[name] = self._widget(self._controls[name])

    def grid(self, names: Iterable[str], columns: int) -> None:
        for cell, name in grid(names, columns, vertical_alignment="bottom"):
            with cell:
                self.fields(name)

    def level(self, level: Level, columns: int = 1, without: tuple[str, ...] = ()) -> None:
        self.grid(self._names(level, without), columns)

    def advanced(
        self,
        sections: Mapping[Level, str] = SECTIONS,
        without: tuple[str, ...] = (),
        label: str = "Advanced",
        columns: int = 2,
    ) -> None:
        with st.expander(label):
            for level, title in sections.items():
                if names := self._names(level, without):
                    st.markdown(f"**{title}**")
                    self.grid(names, columns)

    def _names(self, level: Level, without: tuple[str, ...]) -> list[str]:
        return [n for n, c in self._controls.items() if c.level == level and n not in without]

    def _widget(self, control: Control) -> Any:
        key, start = f"{self._name}.{control.name}", self.values[control.name]
        common: dict[str, Any] = {"key": key, "help": control.help, "persist_state": "session"}
        title, labels = control.title, control.choices
        if control.kind is tuple:
            return st.multiselect(title, labels, list(start), labels.__getitem__, **common)
        if labels:
            options = ["", *labels] if control.optional else list(labels)
            index = options.index("" if start is None else start)
            return st.selectbox(title, options, index, control.shown, **common)
        if control.kind is bool:
            return st.checkbox(title, start, **common)
        if control.limits is None:
            return st.text_input(title, start, **common)
        low, high = map(control.kind, control.limits)
        if control.level == "basic" and high <= 100:
            step = control.kind(1)
            return st.slider(title, low, high, control.kind(start), step, "%g", **common)
        if control.level == "basic":
            stops = sorted({start, *(n for n in ROUND_NUMBERS if low <= n <= high)})
            return st.select_slider(title, stops, start, **common)
        # No limits on the widget: the browser would silently keep the old value instead of letting
        # the settings refuse the new one by name.
        common["help"] += f" Allowed: {control.allowed}."
        if control.optional:
            st.session_state.setdefault(key, start)
            return st.number_input(title, value=None, step=1, placeholder="Automatic", **common)
        step = 0.01 if high <= 1 else control.kind(1)
        style = "%g" if control.kind is float else None
        return st.number_input(title, value=control.kind(start), step=step, format=style, **common)


def pick_domain(key: str) -> str:
    titles = {name: load_domain(name).title for name in domain_table()}
    name = st.pills(
        "What should it solve?",
        titles,
        default=next(iter(titles)),
        required=True,
        format_func=titles.__getitem__,
        key=key,
        persist_state="session",
        wrap=True,
        help="Each choice is a stream of related puzzles, made up afresh for every repeat.",
    )
    st.caption(load_domain(name).summary)
    return name


def run_button(label: str, values: Mapping[str, Any], tweaks: str | None = None) -> None:
    """Check the settings as they stand, and on a click queue them and open the results."""
    settings = None
    with friendly_errors():
        settings = make_settings(values)
    icon, locked = ":material/play_arrow:", workspace().read_only
    if locked:
        st.caption(READ_ONLY)
    if st.button(label, type="primary", icon=icon, width="stretch", disabled=locked) and settings:
        with friendly_errors():
            record = create_experiment(workspace(), settings, tweaks)
            st.switch_page("pages/results.py", query_params={"id": record.id})
