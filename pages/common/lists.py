"""Long lists of records, a page at a time."""

import math
import time

import streamlit as st

from cigar_core.store import Record
from pages.common.text import duration

PAGE_SIZE = 10


def pick_page(records: list[Record]) -> list[Record]:
    pages = math.ceil(len(records) / PAGE_SIZE)
    page = st.selectbox(f"Page (of {pages})", range(1, pages + 1), width=140) if pages > 1 else 1
    return records[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]


def ago(moment: float) -> str:
    return f"{duration(time.time() - moment)} ago"
