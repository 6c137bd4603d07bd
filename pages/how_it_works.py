"""The How it works page: the guided tour and a glossary."""

import streamlit as st

from pages.common.links import linked_tab
from pages.views.how_it_works import glossary, tour

if st.query_params.get("tab") == "claims":  # people have links to this address
    st.switch_page("pages/research.py", query_params={"tab": "claims"})
linked_tab({"Guided tour": tour.show, "Glossary": glossary.show})
