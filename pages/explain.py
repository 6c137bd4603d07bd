"""The Explain page: why one run's answer works."""

from functools import partial

import streamlit as st

from cigar_core.explain.findings import caveats
from cigar_core.output.theme import better
from cigar_core.output.wording import number
from pages.common.links import linked_tab
from pages.common.text import notice
from pages.views.explain import ancestry, choice, findings, genes, report, schema, solution, tree

if not {"id", "preset"} & st.query_params.keys():
    choice.offer_presets()
    st.stop()

source, explanation = choice.linked_explanation()
if explanation:
    optimum, maximise = explanation.subject.optimum, explanation.subject.problem.maximise
    st.markdown(
        f"The search tried **{explanation.history.total('evaluations'):,}** solutions. The best "
        f"of them, *the answer*, scores **{number(explanation.best)}** {better(maximise)}."
        + ("" if optimum is None else f" The best possible is {number(optimum)}.")
    )
    notes = " ".join(caveats(explanation))
    if not explanation.faithful:
        notice(notes, "bad")
    tabs = (
        {"Solution": partial(solution.show, explanation.solution)} if explanation.solution else {}
    )
    tabs |= {
        "Findings": partial(findings.show, explanation),
        "Tree": partial(tree.show, explanation),
        "Genes": partial(genes.show, explanation),
        "Schema": partial(schema.show, explanation, source),
        "Report": partial(report.show, explanation),
        "Ancestry": partial(ancestry.show, explanation),
    }
    if not explanation.binary:
        del tabs["Schema"]
    if linked_tab(tabs) != "Solution" and explanation.faithful and notes:
        st.caption(notes)
