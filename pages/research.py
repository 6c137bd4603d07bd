"""The Research page: forms for methods, sweeps, comparisons and claims, or one stored study."""

import streamlit as st

from pages.common.links import linked_tab
from pages.views.research import claims, compare, forms, study

if study_id := st.query_params.get("id"):
    study.show(study_id)
else:
    st.title("Research", anchor=False)
    linked_tab(
        {
            "Methods": forms.show_methods,
            "Sweep": forms.show_sweep,
            "Seeding": forms.show_seeding,
            "Compare": compare.show,
            "Claims": claims.show,
        }
    )
