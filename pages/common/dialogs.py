"""Dialogs that stay open when the page behind them is drawn again, as it is when a job ends."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple, NoReturn

import streamlit as st

from cigar_core.store.record import new_id
from pages.common.text import friendly_errors

OPEN = "dialog"
Width = Literal["small", "medium"]


class Dialog(NamedTuple):
    title: str
    width: Width
    body: Callable[[], None]
    place: tuple[str, str | None] | None = None
    """The page and the id in its address, once the dialog has been shown over them."""


def dialog_button(
    label: str, body: Callable[[str], None], width: Width = "small", title: str = "", **button: Any
) -> None:
    """A button that opens a dialog. `body` gets a new key each time, so no earlier edit returns."""

    def open_dialog() -> None:
        st.session_state[OPEN] = Dialog(title or label, width, partial(body, new_id()))

    st.button(label, on_click=open_dialog, **button)


def show_open_dialog(page: str) -> None:
    """Draw the open dialog, if any. Call it before the page, which may stop halfway."""
    dialog: Dialog | None = st.session_state.get(OPEN)
    place = page, st.query_params.get("id")
    if not dialog or dialog.place not in (None, place):
        _forget()
        return
    st.session_state[OPEN] = dialog._replace(place=place)

    @st.dialog(dialog.title, width=dialog.width, on_dismiss=_forget)
    @friendly_errors()
    def show() -> None:
        dialog.body()

    show()


def close_dialog() -> NoReturn:
    _forget()
    st.rerun()


def _forget() -> None:
    st.session_state.pop(OPEN, None)
