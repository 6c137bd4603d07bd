"""The playground's board, race and memory. The address holds all of it."""

import math
import secrets
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from cigar_core.errors import CigarError, SettingsError
from cigar_core.experiment.playground import Playground, playable
from cigar_core.figures.playground import playground_view
from cigar_core.figures.race import as_json, player_file
from cigar_core.library.example import EXAMPLE
from cigar_core.settings.hosting import hosting_from_environment
from pages.common.links import linked_number
from pages.common.session import workspace
from pages.common.text import friendly_errors

SEEDS = range(1_000_000)
SEPARATOR = "_"
RESTART = "restart"
FIRST_DOMAIN = str(EXAMPLE["domain"])

_game = st.components.v2.component(
    "playground",
    js=player_file("race.js") + Path(__file__).with_suffix(".js").read_text("utf-8"),
    css=player_file("race.css") + Path(__file__).with_suffix(".css").read_text("utf-8"),
)


@st.fragment
def show_game() -> None:
    refusal = st.session_state.pop("playground.refusal", "")
    with friendly_errors():
        try:
            playground = _linked()
        except CigarError as error:
            playground = _held_or_new()
            refusal = refusal or f"This link could not be followed. {error}"
        view = playground_view(playground) | {
            "query": urlencode(_query(playground)),
            "refusal": refusal,
            # The board is locked until it gets an answer, which must differ from the one before.
            "answer": secrets.token_hex(4),
        }
        _game(key="game", data=as_json(view).encode(), on_move_change=_move)


def linked_domain() -> str:
    """The kind of problem in the address; else the one last played, or the example's."""
    earlier = _held()
    name = st.query_params.get("domain", earlier.settings.domain if earlier else FIRST_DOMAIN)
    return name if name in playable() else FIRST_DOMAIN


def start(domain: str) -> None:
    """A new problem and new luck, drawn at random."""
    st.query_params.from_dict({"domain": domain, "seed": str(secrets.choice(SEEDS))})


def _linked() -> Playground:
    """The playground in the address. One that the session holds is carried on, not replayed."""
    if not {"seed", "moves"} & st.query_params.keys():
        return _held_or_new()
    domain, seed = st.query_params.get("domain", ""), linked_number("seed", SEEDS, -1)
    if seed < 0:
        raise SettingsError("Its seed is missing or damaged.")
    playground = _held()
    if not playground or (playground.settings.domain, playground.settings.seed) != (domain, seed):
        playground = Playground.of(domain, seed)
    moves = st.query_params.get("moves", "")
    return _play(playground, moves.split(SEPARATOR) if moves else [])


def _held() -> Playground | None:
    return st.session_state.get("playground")


def _held_or_new() -> Playground:
    if (playground := _held()) and playground.settings.domain == linked_domain():
        return playground
    return _play(Playground.of(linked_domain(), secrets.choice(SEEDS)), [])


def _play(playground: Playground, moves: list[str]) -> Playground:
    most = math.inf if workspace().is_operator else hosting_from_environment().visitor_work * 1e6
    st.session_state["playground"] = playground = playground.played(moves, most)
    return playground


def _move() -> None:
    move = str(st.session_state["game"]["move"])
    if move == RESTART:
        start(linked_domain())
        return
    try:
        before = _held_or_new()
        st.query_params.from_dict(_query(_play(before, [*before.moves, move])))
    except CigarError as error:
        st.session_state["playground.refusal"] = str(error)


def _query(playground: Playground) -> dict[str, str]:
    query = {"domain": playground.settings.domain, "seed": str(playground.settings.seed)}
    return query | ({"moves": SEPARATOR.join(playground.moves)} if playground.moves else {})
