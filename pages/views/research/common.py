"""What the screens that start and show studies have in common."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from cigar_core.jobs.estimate import estimate_stored, total_tries
from cigar_core.library.studies import load_study
from cigar_core.output.spreadsheets import to_csv
from cigar_core.settings.search import Settings
from cigar_core.store import Record
from cigar_core.studies.design import Study
from pages.common.session import workspace
from pages.common.text import duration


def estimate_text(cells: Sequence[Settings]) -> str:
    """Ask for it last on a page: the first estimate for a domain has to load its code."""
    if workspace().read_only:
        return "This server is read-only: it shows results and starts no work."
    count = f"{len(cells)} experiments, " if len(cells) > 1 else ""
    tries = total_tries(cells)
    time = duration(estimate_stored(cells))
    return f"{count}{tries:,} tries: roughly {time} if nothing else is running."


def study_of(state: Record) -> Study:
    """`state` must come from `current_state`, which has checked that this visitor may see it."""
    return _settled_study(state.id, state.status, state.size)


def offer_csv(table: pd.DataFrame, name: str) -> None:
    st.download_button(
        "Download as CSV",
        to_csv(table),
        f"cigar-{name}.csv",
        icon=":material/download:",
        on_click="ignore",
    )


@st.cache_resource(max_entries=12, show_spinner=False)
def _settled_study(study_id: str, status: str, size: int) -> Study:
    return load_study(workspace(), study_id)
