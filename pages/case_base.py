import streamlit as st

from pages.common.session import pick_experiment
from pages.views.case_base.cases import show_cases
from pages.views.results.runs import select_run
from pages.views.results.similarity import show_case_maps

st.title("Case base", anchor=False)
st.markdown(
    "CIGAR’s memory. Every time a search finds a new best solution, it is kept here as a **case**, "
    "ready to be tried on later problems."
)
chosen = select_run(pick_experiment(), problem=False)
show_cases(chosen)
show_case_maps(chosen)
