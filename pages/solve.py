import streamlit as st

from cigar_core.domains.kinds import kinds
from pages.common.links import linked_tab
from pages.views.solve import earlier, memories, result, start

if record_id := st.query_params.get("id"):
    result.show(record_id)
else:
    st.title("Solve your own problem", anchor=False)
    subjects = " or ".join(f"of **{kind.subject}**" for kind in kinds().values())
    st.markdown(
        f"Bring a spreadsheet {subjects}, and get a checked plan in seconds. Each plan is "
        "remembered, so next week’s starts from this week’s."
    )
    linked_tab({"New plan": start.show, "Earlier plans": earlier.show, "Memories": memories.show})
