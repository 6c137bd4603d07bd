"""Solutions side by side, drawn as the race draws them."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from cigar_core.domains import AnyDomain, DomainProblem
from cigar_core.figures.race import as_json, player_file
from cigar_core.numerics.problem import Genome
from cigar_core.output.theme import NEUTRAL, better
from cigar_core.output.wording import number

_stills = st.components.v2.component(
    "stills",
    js=player_file("race.js") + Path(__file__).with_suffix(".js").read_text("utf-8"),
    css=player_file("race.css"),
)


class Still(NamedTuple):
    title: str
    problem: DomainProblem
    genome: Genome
    colour: str = NEUTRAL


def show_stills(domain: AnyDomain, *stills: Still) -> None:
    shown, caption = [], ""
    for title, problem, genome, colour in stills:
        if sketch := domain.sketch(problem, genome[None]):
            score, caption = number(problem.evaluate(genome[None])[0]), sketch.caption
            shown.append(
                {"title": title, "score": score, "colour": colour, "sketch": sketch.plain()}
            )
    caption = f"The number: {domain.objective} {better(domain.maximise)}. {caption}"
    _stills(key="stills", data=as_json({"stills": shown, "caption": caption}).encode())
