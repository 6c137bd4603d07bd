"""The Ancestry tab: the answer's line of descent, and the injected solutions."""

import streamlit as st
from streamlit import column_config as column

from cigar_core.explain.explanation import Explanation
from cigar_core.explain.history import MAX_ANCESTORS
from cigar_core.explain.report import Report
from cigar_core.output.wording import counted
from pages.common.tables import show_table

COLUMNS = {
    "id": column.NumberColumn("Solution"),
    "generation": column.NumberColumn("Generation"),
    "source_problem": column.NumberColumn("From problem"),
    "fitness": column.NumberColumn("Score", format="%.6g"),
    "origin": column.TextColumn("Came from"),
    "mother": column.NumberColumn("First parent"),
    "father": column.NumberColumn("Second parent"),
    "agreement": column.ProgressColumn("Genes as in the answer", format="percent", max_value=1),
    "population_mean": column.NumberColumn("Mean score of the population", format="%.6g"),
    "survived": column.NumberColumn("Generations survived"),
    "share": column.ProgressColumn("Share of the family tree", format="percent", max_value=1),
}


def show(explanation: Explanation) -> None:
    st.subheader("The answer’s family line", anchor=False)
    founders = counted(explanation.history.total("founders"), "solution")
    st.caption(
        f"The answer, in the last row, goes back to {founders} without parents. This line follows "
        f"the better parent each time, for up to {MAX_ANCESTORS} steps, and skips plain copies."
    )
    show_table(Report(explanation).ancestry(), COLUMNS)
    if len(injected := Report(explanation).injections()):
        st.subheader("What became of the injected solutions?", anchor=False)
        ahead = explanation.subject.sign * (injected["fitness"] - injected["population_mean"]) > 0
        ancestors = (injected["share"] > 0).sum()
        st.caption(
            f"Of the {len(injected):,} listed, {ahead.sum():,} scored better than the population's "
            f"mean. The answer descends from {ancestors:,}; ancestors come first."
        )
        injected["source_problem"] += 1
        show_table(injected.sort_values("share", ascending=False, kind="stable"), COLUMNS)
