"""The live picture of each step of the tour, made from the first repeat of the example."""

import numpy as np
import streamlit as st
from numpy.random import Generator

from cigar_core.domains import AnyDomain, DomainProblem, load_domain, make_settings
from cigar_core.experiment.unit import Unit
from cigar_core.explain.settings import ExplainSettings
from cigar_core.figures.curves import quality_chart
from cigar_core.figures.race import typical_problem
from cigar_core.jobs.explanations import stored_run
from cigar_core.output.theme import method_colour
from cigar_core.store import Record
from pages.common.charts import show_figure, show_verdict
from pages.common.form import pick_domain
from pages.common.links import linked_number, linked_position
from pages.common.race import play_race
from pages.common.session import cached_for, experiment_of, units_of, verdict_of, workspace
from pages.common.text import heading
from pages.views.explain.choice import await_explanation
from pages.views.how_it_works.stills import Still, show_stills

PLAIN, CIGAR = "ga", "cigar"


def current_problem(example: Record) -> int:
    """The problem in the address, or a typical one. Never the first, which has none before it."""
    experiment = experiment_of(example)
    typical = typical_problem(experiment, CIGAR)
    return linked_number("problem", range(2, experiment.last + 2), typical + 1) - 1


def guessing(example: Record) -> None:
    domain, problem = _domain(example), _unit(example).problems[current_problem(example)]
    with st.container(horizontal=True, vertical_alignment="center"):
        rng = _luck("Guess again")
        st.markdown(f"**{domain.summary}**")
    show_stills(domain, _guess(problem, rng))


def breeding(example: Record) -> None:
    _play(example, PLAIN)


def neighbours(example: Record) -> None:
    unit, today = _unit(example, PLAIN), _pick_problem(example)
    answer, colour = unit.runs[today - 1].best_genome, method_colour(PLAIN)
    show_stills(
        _domain(example),
        Still("Yesterday’s answer", unit.problems[today - 1], answer, colour),
        Still("The same answer today", unit.problems[today], answer, colour),
    )


def remembering(example: Record) -> None:
    problem, cases = _unit(example).problems[0], _unit(example).runs[0].genomes
    about = "Each was the best answer so far, when it was stored."
    case = linked_position("stored", "Cases of problem 1", 0, len(cases) - 1, 0, about)
    show_stills(
        _domain(example),
        Still(f"Case {case + 1}", problem, cases[case], method_colour(CIGAR)),
        Still(f"The last of {len(cases)}", problem, cases[-1], method_colour(CIGAR)),
    )


def injecting(example: Record) -> None:
    experiment, unit, today = experiment_of(example), _unit(example), _pick_problem(example)
    problem, injections = unit.problems[today], unit.runs[today].injections
    first = injections[injections["generation"] == injections["generation"][0]]
    case = first["case"][(experiment.sign * first["value"]).argmax()]
    guess, remembered = _unit(example, PLAIN).runs[today].genomes[0], unit.case_base.genomes[case]
    show_stills(
        _domain(example),
        Still(f"Best of {experiment.settings.population} guesses", problem, guess),
        Still(f"Best of {len(first)} memories", problem, remembered, method_colour(CIGAR)),
    )


def racing(example: Record) -> None:
    _play(example, CIGAR)


def repeating(example: Record) -> None:
    show_verdict(verdict_of(example))
    chart = cached_for([example], "tour", lambda: quality_chart(experiment_of(example)))
    show_figure(chart.figure.update_layout(height=330), "quality")
    st.caption(chart.caption)


def explaining(example: Record) -> None:
    place = CIGAR, 0, current_problem(example)
    if workspace().read_only:
        unit = _unit(example)
        problem, answer = unit.problems[place[2]], unit.runs[place[2]].best_genome
        show_stills(_domain(example), Still("The answer", problem, answer, method_colour(CIGAR)))
        st.caption(
            "This server is read-only, so it cannot run the search again to trace the parts."
        )
        return
    subject = stored_run(experiment_of(example), *place).subject
    source = {"experiment": example.id, "place": list(place)}
    explanation = await_explanation(source, subject, ExplainSettings())
    if explanation and (report := explanation.solution):
        chart = report.chart()
        heading(" ".join(f"{one.headline}." for one in report.findings[1:]), small=True)
        show_figure(chart.figure.update_layout(height=460), "solution")
        st.caption(chart.caption)


def misleading(example: Record) -> None:
    domain, rng = _domain(example), _luck("Another unrelated problem")
    problem = domain.stranger(experiment_of(example).settings, rng)
    remembered = _unit(example).runs[current_problem(example)].best_genome
    memory = Still("A remembered answer", problem, remembered, method_colour(CIGAR))
    show_stills(domain, _guess(problem, rng), memory)


def other_kinds(example: Record) -> None:
    name, rng = pick_domain("tour.domain"), np.random.default_rng(0)
    domain = load_domain(name)
    problem = domain.founder(make_settings({"domain": name}), rng, 0)
    show_stills(domain, _guess(problem, rng))


def _domain(example: Record) -> AnyDomain:
    return load_domain(experiment_of(example).settings.domain)


def _unit(example: Record, method: str = CIGAR) -> Unit:
    return units_of(example, 0)[method]


def _pick_problem(example: Record) -> int:
    last, about = experiment_of(example).last, "The later steps stay with this problem."
    return linked_position("problem", "Today’s problem", 1, last, current_problem(example), about)


def _play(example: Record, method: str) -> None:
    def go_to(problem: int) -> None:
        st.query_params["problem"] = str(max(problem, 1) + 1)

    play_race(example, f"race-{method}", method, 0, current_problem(example), go_to)


def _luck(label: str) -> Generator:
    """A button, and random numbers that change with each press."""
    key = f"tour.{label}"
    pressed = st.button(label, icon=":material/casino:")
    st.session_state[key] = st.session_state.get(key, 0) + pressed
    # Spawned, since a plain seed of 0 would draw the example's own problem again.
    return np.random.default_rng(st.session_state[key]).spawn(1)[0]


def _guess(problem: DomainProblem, rng: Generator) -> Still:
    return Still("A blind guess", problem, problem.encoding.random(1, rng)[0])
