"""The Case base page: what experiments and users' own functions have left in memory."""

import streamlit as st

from pages.common.links import linked_tab
from pages.views.case_base import cases, own_memories

st.title("Case base", anchor=False)
linked_tab({"Experiments": cases.show, "Your own functions": own_memories.show})
