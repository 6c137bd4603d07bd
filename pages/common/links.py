"""Widgets whose value lives in the address, so that a link opens the same view."""

from collections.abc import Callable, Container, Mapping
from typing import Any
from urllib.parse import urlencode

import streamlit as st


def linked_tab(tabs: Mapping[str, Callable[[], None]], default: str | None = None) -> str:
    """Draw the tabs, compute only the one that is open, and return its label."""
    by_slug = {label.lower().replace(" ", "-"): label for label in tabs}
    slugs = {label: slug for slug, label in by_slug.items()}
    shown = by_slug.get(st.query_params.get("tab", ""), default or next(iter(tabs)))
    containers = st.tabs(list(tabs), **_bound("tab", shown, slugs.__getitem__))
    with containers[list(tabs).index(shown)]:
        tabs[shown]()
    return shown


def linked_choice(
    name: str, label: str, options: Mapping[str, str], default: str, help: str | None = None
) -> str:
    value = st.query_params.get(name, default)
    value = value if value in options else default
    st.selectbox(label, options, format_func=options.__getitem__, help=help, **_bound(name, value))
    return value


def linked_number(name: str, allowed: Container[int], default: int) -> int:
    """The whole number in the address, if it is allowed."""
    text = st.query_params.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 and int(text) in allowed else default


def linked_position(name: str, label: str, low: int, high: int, default: int, help: str) -> int:
    """A slider over positions that count from 0, shown and linked as people count, from 1."""
    value = linked_number(name, range(low + 1, high + 2), default + 1)
    if low < high:
        st.slider(label, low + 1, high + 1, help=help, **_bound(name, value))
    return value - 1


def linked_stop(name: str, label: str, stops: list[int]) -> int:
    """A slider with fixed stops, which starts at the first."""
    value = linked_number(name, stops, stops[0])
    if len(stops) > 1:
        st.select_slider(label, stops, **_bound(name, value))
    return value


def linked_toggle(name: str, label: str) -> bool:
    value = st.query_params.get(name) == "on"
    st.toggle(label, **_bound(name, value, lambda on: "on" if on else "off"))
    return value


def show_share_button() -> None:
    with st.popover("Share", icon=":material/link:"):
        st.markdown("Anyone with this link sees this very view, and cannot change it.")
        view = {name: value for name, value in st.query_params.items() if name != "key"}
        st.code(f"{st.context.url}?{urlencode(view)}", language=None, wrap_lines=True)
        st.caption("Point at the link to copy it.")


def _bound(name: str, value: Any, as_text: Callable[[Any], str] = str) -> dict[str, Any]:
    key = f"link.{name}"
    st.session_state[key] = value

    def write() -> None:
        st.query_params[name] = as_text(st.session_state[key])

    return {"key": key, "on_change": write}
