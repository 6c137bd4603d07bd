"""The How it works page: the idea, the paper's claims and a glossary."""

import streamlit as st

from pages.common.links import linked_tab
from pages.views.how_it_works import idea
from pages.views.research import claims

st.title("How it works", anchor=False)
linked_tab({"The idea": idea.show, "Claims": claims.show, "Glossary": idea.show_glossary})
