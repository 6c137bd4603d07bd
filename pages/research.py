import streamlit as st

from pages.common.links import linked_tab
from pages.views.research import compare as research_compare
from pages.views.research import forms as research_forms
from pages.views.research import study as research_study

if study_id := st.query_params.get("id"):
    research_study.show(study_id)
else:
    st.title("Research", anchor=False)
    linked_tab(
        {
            "Methods": research_forms.show_methods,
            "Sweep": research_forms.show_sweep,
            "Seeding": research_forms.show_seeding,
            "Compare": research_compare.show,
        }
    )
