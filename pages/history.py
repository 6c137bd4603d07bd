import streamlit as st

from pages.common.session import workspace
from pages.views.history.entries import show_history
from pages.views.results.sharing import show_import, show_recovery

st.title("History", anchor=False)
records = [record for record in workspace().records("experiment", "study") if not record.parent]
if records:
    show_history(records)
else:
    st.markdown("Experiments that you run are kept here, until you delete them.")
    st.page_link("pages/experiment.py", label="Run your first one", icon=":material/play_arrow:")
if not workspace().read_only:
    show_import()
show_recovery()
