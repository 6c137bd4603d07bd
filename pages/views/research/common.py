"""The parts that several views of studies share."""

from collections.abc import Sequence

import pandas as pd

from cigar_core.jobs.estimate import estimate_stored, total_tries
from cigar_core.library.studies import load_study
from cigar_core.output.spreadsheets import to_csv
from cigar_core.settings.search import Settings
from cigar_core.store import Record
from cigar_core.store.workspace import READ_ONLY
from cigar_core.studies.design import Study
from pages.common.session import cached_for, workspace
from pages.common.tables import offer_download
from pages.common.text import duration


def estimate_text(cells: Sequence[Settings]) -> str:
    """A sentence on the time that these would take. It can be slow, so call it last."""
    if workspace().read_only:
        return READ_ONLY
    count = f"{len(cells)} experiments, " if len(cells) > 1 else ""
    tries = total_tries(cells)
    time = duration(estimate_stored(cells))
    return f"{count}{tries:,} tries: roughly {time} if nothing else is running."


def study_of(state: Record) -> Study:
    """The study of a record from `current_state`, which checks that the visitor may see it."""
    return cached_for([state], "study", lambda: load_study(workspace(), state.id))


def offer_csv(table: pd.DataFrame, name: str) -> None:
    offer_download("Download as CSV", to_csv(table), f"cigar-{name}.csv")
