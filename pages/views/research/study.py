"""One stored study: a sweep, a seeding experiment or a trial of the paper's claims."""

import streamlit as st

from cigar_core.domains import can_run
from cigar_core.errors import NotFoundError
from cigar_core.exports.readable import SWEEP_NOTE, readable_sweep
from cigar_core.figures.studies import sweep_charts
from cigar_core.library.states import current_state
from cigar_core.store import Record
from cigar_core.studies.design import Study
from cigar_core.studies.gains import sweep_table, sweep_verdict
from cigar_core.studies.judging import RULE, findings_table, judge
from pages.common.charts import show_charts, show_verdict
from pages.common.links import show_share_button
from pages.common.progress import show_progress, show_unfinished, watch
from pages.common.session import workspace
from pages.common.tables import show_settings
from pages.common.text import heading, notice
from pages.views.research.claims import show_findings, show_no_verdict
from pages.views.research.common import offer_csv, study_of
from pages.views.research.forms import show_tweak_button


def show(study_id: str) -> None:
    st.page_link("pages/research.py", label="Research", icon=":material/arrow_back:")
    try:
        record = current_state(workspace(), workspace().view(study_id, "study"))
    except NotFoundError as error:
        notice(str(error), "plain", "There is no study at this link")
        return
    heading(record.title)
    show_share_button()
    if record.status == "damaged":
        notice(record.message, "bad")
    elif record.active:
        watch(record.id, show_progress, every=1)
        st.caption("This carries on if you reload or close the page. History lists it.")
    else:
        _show_inactive(record)


def _show_inactive(record: Record) -> None:
    study = study_of(record)
    if record.resumable:
        show_unfinished(record)
    if study.design.kind != "claims":
        _show_sweep(record, study)
        show_settings(study.design.cells, study.design.varied)
    elif record.status == "finished":
        show_findings(record)
        st.caption(RULE)
        offer_csv(findings_table(judge(study)), f"{record.id[:6]}-claims")
    else:
        show_no_verdict(study)
    _link_to_cells(study)


def _show_sweep(record: Record, study: Study) -> None:
    show_verdict(sweep_verdict(study))
    if can_run(study.design.cells[0]) and not workspace().read_only:
        show_tweak_button(study.design)
    if not any(experiment.whole_repeats for experiment in study.experiments):
        return
    show_charts(sweep_charts(study))
    st.subheader("The numbers", anchor=False)
    st.dataframe(readable_sweep(study), hide_index=True)
    st.caption(SWEEP_NOTE)
    offer_csv(sweep_table(study), f"{record.id[:6]}-sweep")


def _link_to_cells(study: Study) -> None:
    st.subheader("Look inside", anchor=False)
    labels = {cell.id: study.design.describe(cell.settings) for cell in study.experiments}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox("Experiment", labels, format_func=labels.__getitem__)
        st.page_link(
            "pages/results.py",
            label="Open its results",
            icon=":material/arrow_forward:",
            query_params={"id": chosen or ""},
        )
