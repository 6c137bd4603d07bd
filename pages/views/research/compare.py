"""The Compare tab: stored experiments side by side."""

import streamlit as st

from cigar_core.errors import NotFoundError
from cigar_core.exports.readable import COMPARISON_NOTE, readable_comparison
from cigar_core.figures.studies import comparison_charts
from cigar_core.store import Record
from cigar_core.studies.comparison import MAX_COMPARED, Comparison
from pages.common.charts import show_charts
from pages.common.session import example, experiment_of, own_experiments, record_label, workspace
from pages.common.text import notice
from pages.views.research.common import offer_csv

PICKER = "compare.ids"


def show() -> None:
    linked = _linked_records()
    records = {record.id: record for record in (*own_experiments(), example(), *linked)}
    st.session_state[PICKER] = [record.id for record in linked]
    st.multiselect(
        "Experiments to compare",
        records,
        format_func=lambda record_id: record_label(records[record_id]),
        max_selections=MAX_COMPARED,
        key=PICKER,
        on_change=lambda: st.query_params.update(ids=",".join(st.session_state[PICKER])),
        help="The first is the yardstick. The address of this page can be shared.",
    )
    if len(linked) < 2:
        st.markdown(f"Choose from 2 to {MAX_COMPARED} experiments to see them side by side.")
    else:
        _show_comparison(Comparison([experiment_of(record) for record in linked]))


def _linked_records() -> list[Record]:
    ids = list(dict.fromkeys(filter(None, st.query_params.get("ids", "").split(","))))
    if len(ids) > MAX_COMPARED:
        notice(f"This link names {len(ids)} experiments; the first {MAX_COMPARED} are shown.")
    records = []
    for record_id in ids[:MAX_COMPARED]:
        try:
            records.append(workspace().view(record_id, "experiment"))
        except NotFoundError:
            notice(f"There is no experiment {record_id[:24]}. It may have been deleted.", "plain")
    return records


def _show_comparison(comparison: Comparison) -> None:
    st.text("\n".join(f"{letter}: {one.title}" for letter, one in comparison.lettered.items()))
    if cautions := comparison.cautions():
        notice(" ".join(cautions), "plain")
    show_charts(comparison_charts(comparison))
    st.subheader("The numbers", anchor=False)
    st.dataframe(readable_comparison(comparison), hide_index=True)
    st.caption(COMPARISON_NOTE)
    offer_csv(comparison.table(), "comparison")
    st.subheader("What differs", anchor=False)
    if len(differences := comparison.differences()):
        st.dataframe(differences, hide_index=True)
    else:
        st.markdown("Nothing: the settings are the same.")
