"""The paper's claims. A verdict appears only once its experiments have been run here."""

import streamlit as st

from cigar_core.exports.readable import readable_evidence
from cigar_core.library.states import current_state
from cigar_core.library.studies import create_study, latest_trials
from cigar_core.store import Record
from cigar_core.studies.claims import TRIALS, claims_of, trial_design
from cigar_core.studies.design import Study
from cigar_core.studies.judging import OUTCOMES, RULE, judge
from pages.common.charts import VERDICT_TONES
from pages.common.progress import show_progress, show_unfinished, watch
from pages.common.session import workspace
from pages.common.text import friendly_errors, notice
from pages.views.research.common import estimate_text, study_of

EVIDENCE_NOTE = (
    "A positive difference is what the claim predicts; unless it says otherwise, it is in the "
    "problem's own units. The last column counts repeats."
)


def show() -> None:
    st.markdown(
        "Louis and McDonnell, who invented CIGAR, made these claims in *Learning with "
        "case-injected genetic algorithms* (2004). Each button runs the experiment here and "
        "now, and the verdict is worked out from the results."
    )
    with st.expander("How a verdict is reached"):
        st.markdown(RULE)
    latest = latest_trials(workspace())
    untested = {}
    for name, trial in TRIALS.items():
        with st.container(border=True):
            st.subheader(trial.title, anchor=False)
            st.caption(trial.about)
            record = current_state(workspace(), latest[name]) if name in latest else None
            if record and record.status != "damaged":
                _show_started(name, record)
            else:
                _show_untested(name)
                untested[name] = st.empty()
    for name, place in untested.items():
        place.caption(estimate_text(trial_design(name).cells))


def show_findings(record: Record) -> None:
    for finding in judge(study_of(record)):
        tone = VERDICT_TONES.get(OUTCOMES[finding.ruling], "plain")
        notice(f"The claim: {finding.statement} {finding.tally}", tone, finding.ruling.capitalize())
        with st.expander("Evidence"):
            st.dataframe(readable_evidence(finding), hide_index=True)
            st.caption(EVIDENCE_NOTE)


def show_no_verdict(study: Study) -> None:
    notice(study.missing(), "plain", "Unfinished, so no verdict yet")


def _show_untested(trial: str) -> None:
    for name, claim in claims_of(trial).items():
        statement, button = st.columns([4, 1], vertical_alignment="center")
        statement.markdown(f"{claim.statement} :gray-badge[Not tested yet]")
        if button.button(
            "Test this claim", key=f"claim.{name}", width="stretch", disabled=workspace().read_only
        ):
            with friendly_errors():
                create_study(workspace(), trial_design(trial))
                st.rerun()


def _show_started(trial: str, record: Record) -> None:
    if record.status == "finished":
        show_findings(record)
        st.page_link(
            "pages/research.py",
            label="See the experiments behind this",
            icon=":material/arrow_forward:",
            query_params={"id": record.id},
        )
        return
    for claim in claims_of(trial).values():
        st.markdown(claim.statement)
    if record.active:
        watch(record.id, show_progress, every=1)
    else:
        show_unfinished(record)
        show_no_verdict(study_of(record))
