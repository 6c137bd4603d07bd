"""The How it works page: the guided tour and a glossary."""

import streamlit as st

from pages.common.links import linked_tab
from pages.views.how_it_works import glossary, tour
from pages.views.research import claims

if st.query_params.get("tab") == "claims":  # people have links to this address
    st.title("Claims", anchor=False)
    claims.show()
else:
    linked_tab({"Guided tour": tour.show, "Glossary": glossary.show})
