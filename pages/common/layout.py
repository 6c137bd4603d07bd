"""Laying out many items: in a grid, or a page at a time."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import streamlit as st

from cigar_core.store import Record

Item = TypeVar("Item")
PAGE_SIZE = 10


def grid(items: Iterable[Item], across: int, **style: Any) -> Iterator[tuple[Any, Item]]:
    """Each item with the cell to draw it in."""
    for place, item in enumerate(items):
        if place % across == 0:
            row = st.columns(across, **style)
        yield row[place % across], item


def pick_page(records: list[Record]) -> list[Record]:
    pages = math.ceil(len(records) / PAGE_SIZE)
    page = st.selectbox(f"Page (of {pages})", range(1, pages + 1), width=140) if pages > 1 else 1
    return records[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
