"""The choice of a run and of the settings. All of it is kept in the address."""

from collections.abc import Mapping
from typing import Any
from uuid import uuid4

import streamlit as st

from cigar_core.explain.explanation import EXPLANATION_VERSION, Explanation
from cigar_core.explain.presets import PRESETS
from cigar_core.explain.settings import ExplainSettings, PresetAndExplainSettings
from cigar_core.explain.subject import Subject
from cigar_core.jobs.explanations import preset_run, split_settings, stored_run
from cigar_core.settings.controls import Validated, controls, validate
from pages.common.form import Form
from pages.common.layout import grid
from pages.common.progress import await_computation
from pages.common.runs import pick_method, pick_problem, pick_repeat
from pages.common.session import (
    example,
    experiment_of,
    linked_record,
    own_experiments,
    record_label,
)
from pages.common.text import friendly_errors, heading

PAGE = "pages/explain.py"
ANALYSIS = tuple(controls(ExplainSettings))
SEARCH = (
    "seed", "population", "generations", "mutation",
    "survival", "method", "hypothesis_timing", "hypothesis_source",
)  # fmt: skip
MOST_OFFERED = 4
Source = dict[str, Any]


def offer_presets() -> None:
    st.title("Why does a solution work?", anchor=False)
    st.markdown(
        "A search tries hundreds of solutions and keeps only the best. This page looks at all of "
        "them, to show where the answer came from and which of its parts matter. For any other "
        "run, open **Solutions** in its results and follow *Why does this answer work?*"
    )
    st.subheader("The last answer of an experiment", anchor=False)
    finished = [r for r in (example(), *own_experiments()) if r.status == "finished"]
    for record in finished[:MOST_OFFERED]:
        # A link's label is Markdown, so the title stands beside it.
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.text(record_label(record))
            icon, place = ":material/account_tree:", {"id": record.id}
            st.page_link(PAGE, label="**Explain it**", icon=icon, query_params=place)
    st.subheader("Small puzzles, studied gene by gene", anchor=False)
    for column, (name, preset) in grid(PRESETS.items(), 3):
        with column.container(border=True, height="stretch"):
            label, icon = f"**{preset.title}**", ":material/account_tree:"
            st.page_link(PAGE, label=label, icon=icon, query_params={"preset": name})
            st.caption(preset.summary)


def linked_explanation() -> tuple[Source, Explanation | None]:
    """The run in the address, and its explanation once the worker has made it."""
    source, subject = _linked_run() if "id" in st.query_params else _linked_preset()
    settings = validate(ExplainSettings, _linked(ANALYSIS))
    return source, await_explanation(source, subject, settings)


def await_explanation(
    source: Source, subject: Subject, settings: ExplainSettings
) -> Explanation | None:
    arrays = await_computation(
        "explain",
        "Running the search again and studying it… (the first time also compiles the analysis)",
        source=source,
        fitness_weight=settings.fitness_weight,
        version=EXPLANATION_VERSION,
    )
    return Explanation.restore(subject, settings, arrays) if arrays else None


def _linked_preset() -> tuple[Source, Subject]:
    st.page_link(PAGE, label="All examples", icon=":material/arrow_back:")
    name = st.query_params["preset"]
    run = preset_run(name, _linked(SEARCH + ANALYSIS))
    heading(run.subject.title)
    st.caption(f"{PRESETS[name].summary}  \n{run.subject.run_label}")
    values = run.settings.model_dump()
    with st.expander("Settings"):
        _settings_form(PresetAndExplainSettings, SEARCH + ANALYSIS, values)
    return {"preset": name, "changes": split_settings(values)[0]}, run.subject


def _linked_run() -> tuple[Source, Subject]:
    record = linked_record()
    experiment, title = experiment_of(record), st.container(gap="xxsmall")
    with st.expander("Another run, and settings"):
        columns = st.columns(3)
        with columns[0]:
            method = pick_method(experiment)
        with columns[1]:
            repeat = pick_repeat(experiment)
        with columns[2]:
            problem = pick_problem(experiment)
        values = validate(ExplainSettings, _linked(ANALYSIS)).model_dump()
        _settings_form(ExplainSettings, ANALYSIS, values)
    place = {"method": method, "repeat": str(repeat + 1), "problem": str(problem + 1)}
    with title:
        st.page_link(
            "pages/results.py",
            label="Back to this run’s results",
            icon=":material/arrow_back:",
            query_params={"id": record.id, "tab": "solutions", **place},
        )
        subject = stored_run(experiment, method, repeat, problem).subject
        heading(subject.title)
        st.caption(subject.run_label)
    return {"experiment": record.id, "place": [method, repeat, problem]}, subject


def _linked(names: tuple[str, ...]) -> dict[str, str]:
    return {name: st.query_params[name] for name in names if name in st.query_params}


def _settings_form(
    model: type[Validated], names: tuple[str, ...], values: Mapping[str, Any]
) -> None:
    # A form keeps what was typed under its name, so each arrival at a run needs a new one.
    shown = [st.query_params.get("preset"), st.query_params.get("id"), values]
    if st.session_state.get("explain.shown") != shown:
        st.session_state.update({"explain.shown": shown, "explain.form": f"explain.{uuid4()}"})
    form = Form(st.session_state["explain.form"], model, values)
    form.grid(names, 4)
    if st.button("Explain with these settings", type="primary"):
        with friendly_errors():
            validate(model, form.values)
            changed = {n: form.values[n] for n in names if form.values[n] != values[n]}
            kept = {n: text for n, text in st.query_params.items() if n not in ("case", "top")}
            texts = {name: "" if value is None else str(value) for name, value in changed.items()}
            st.query_params.from_dict(kept | texts)
            st.rerun()
