"""Widgets that several parts of the page use. They keep to a visitor's limits."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from pandas.api.types import is_datetime64_dtype

from cigar_core.errors import LimitError
from cigar_core.output.wording import counted
from cigar_core.planning.solving import DEFAULT_SECONDS
from cigar_core.planning.title_order import EXTENSION
from cigar_core.settings.hosting import MEGABYTE
from cigar_core.store import Record, open_store
from pages.common.session import upload_limit, workspace
from pages.common.text import notice

PAGE = "pages/solve.py"
MEMORY_BOX = "solve.memory"
TIME_LIMITS = (1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800)
MOST_FILES = 12
MOMENT = "ddd D MMM YYYY, HH:mm"


class Upload(NamedTuple):
    id: str
    name: str
    data: bytes


def open_solve(record: Record) -> None:
    st.switch_page(PAGE, query_params={"id": record.id})


def file_stem(title: str) -> str:
    return re.sub(r"\W+", "-", EXTENSION.sub("", title))[:60]


def moment(time: float) -> str:
    """A time by the browser's clock, to the second so that it tells plans of one title apart."""
    minutes = st.context.timezone_offset
    zone = UTC if minutes is None else timezone(timedelta(minutes=-minutes))
    when = datetime.fromtimestamp(time, zone)
    return f"{when.day} {when:%b %Y, %H:%M:%S}"


def show_rows(table: pd.DataFrame, shares: Collection[str] = ()) -> None:
    """A table with headings such as `late_by` in words. Those with capitals are the user's own."""
    columns = {}
    for name in map(str, table):
        label = name.replace("_", " ").capitalize() if name.islower() else name
        if name in shares:
            columns[name] = st.column_config.NumberColumn(label, format="percent")
        elif is_datetime64_dtype(table[name]):
            seconds = ":ss" * bool(table[name].dt.second.any())
            columns[name] = st.column_config.DatetimeColumn(label, format=MOMENT + seconds)
        else:
            columns[name] = st.column_config.Column(label)
    st.dataframe(table, column_config=columns, hide_index=True, width="content")


def show_not_modelled(sentences: Sequence[str]) -> None:
    if sentences:
        notice(" ".join(sentences), "info", "In your file, but not in the plan")


def pick_file(label: str, key: str, help: str | None = None) -> Upload | None:
    file = _uploader(label, key=key, help=help)
    return Upload(file.file_id, file.name, file.getvalue()) if file else None


def pick_files(label: str, key: str, help: str, on_change: Callable[[], None]) -> list[Upload]:
    """The limit on a file's size holds for all of them together."""
    files = _uploader(label, key=key, help=help, on_change=on_change, accept_multiple_files=True)
    if len(files) > MOST_FILES or sum(file.size for file in files) > upload_limit() * MEGABYTE:
        most = f"{MOST_FILES} files, of {upload_limit():,} MB together"
        raise LimitError(f"A plan may come in up to {most}. Remove some.")
    return [Upload(file.file_id, file.name, file.getvalue()) for file in files]


def _uploader(label: str, **options: Any) -> Any:
    closed = workspace().read_only
    files = st.file_uploader(label, max_upload_size=upload_limit(), disabled=closed, **options)
    if closed:
        st.caption("This server is read-only, so it takes no files.")
    return files


def pick_seconds() -> float:
    most = TIME_LIMITS[-1] if workspace().is_operator else open_store().hosting.visitor_seconds
    offered = [seconds for seconds in TIME_LIMITS if seconds <= max(most, 1)]
    return st.selectbox(
        "Time limit",
        offered,
        sum(seconds <= DEFAULT_SECONDS for seconds in offered) - 1,
        lambda s: counted(s // 60, "minute") if s > 60 else counted(s, "second"),
        key="solve.seconds",
        persist_state="session",
        width=160,
        help="You see the best plan so far, and can stop at any time and keep it.",
    )
