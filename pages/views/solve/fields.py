"""The boxes for what a kind of plan asks, and the user's word on a file's goal and start."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import streamlit as st

from cigar_core.planning.forms import Field

EARLIEST, LATEST = datetime(1900, 1, 1), datetime(2200, 12, 31)
OPTIONS = "solve.options"


def ask(field: Field, key: str, **more: Any) -> Any:
    """Draw the field's box, and return its value."""
    st.session_state.setdefault(key, field.default)
    label, more = field.label, more | {"key": key, "help": field.help}
    match field.holds:
        case "choice":
            return st.selectbox(label, field.choices, format_func=field.choices.__getitem__, **more)
        case "moment":
            return st.datetime_input(label, None, EARLIEST, LATEST, format="YYYY-MM-DD", **more)
        case "number":
            return st.number_input(label, value=None, step=1.0, format="%g", **more)
    return st.text_input(label, **more)


def chosen_options() -> dict[str, Any]:
    """Those that the user has set for the open files. The others are as the files say."""
    chosen: dict[str, Any] = st.session_state.setdefault(OPTIONS, {})
    return chosen


def ask_options(fields: Sequence[Field]) -> None:
    def save(name: str) -> None:
        chosen_options()[name] = st.session_state[f"option.{name}"]

    for field in fields:
        key = f"option.{field.name}"
        st.session_state[key] = chosen_options().get(field.name) or field.default
        ask(field, key, on_change=save, args=(field.name,), width=220)
