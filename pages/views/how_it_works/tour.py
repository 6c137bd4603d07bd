"""The guided tour: its steps, and the controls that move between them."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import streamlit as st

from cigar_core.store import Record
from pages.common.example import await_example
from pages.common.links import linked_number
from pages.views.how_it_works import pictures


class Link(NamedTuple):
    label: str
    page: str
    tab: str | None = None
    of_example: bool = True

    def query(self, example: Record) -> Mapping[str, str]:
        """The example, at the problem that the tour is showing."""
        run = {"id": example.id, "problem": str(pictures.current_problem(example) + 1)}
        return (run if self.of_example else {}) | ({"tab": self.tab} if self.tab else {})


class Step(NamedTuple):
    title: str
    text: str
    picture: Callable[[Record], None]
    links: tuple[Link, ...]


RESULTS = "pages/results.py"
STEPS = (
    Step(
        "Too many answers to try",
        "Any answer is easy to score. But there are far too many to try them all, and blind "
        "guesses are poor. Try a few.",
        pictures.guessing,
        (Link("See a good answer", RESULTS, "solutions"),),
    ),
    Step(
        "Breed better answers",
        "A **genetic algorithm** (GA) begins with a crowd of guesses. It keeps the better ones, "
        "mixes them in pairs, changes them a little, and goes round again.\n\n"
        "Watch its best answer improve.",
        pictures.breeding,
        (Link("See every curve", RESULTS, "learning"),),
    ),
    Step(
        "Problems seldom come alone",
        "Today's problem is often much like yesterday's. So yesterday's answer still fits, apart "
        "from a few places.\n\n"
        "A plain GA takes no notice. It forgets all that, and begins again with guesses.",
        pictures.neighbours,
        (Link("See how alike they are", RESULTS, "similarity"),),
    ),
    Step(
        "Remember",
        "**CIGAR** is the same GA with a memory. Whenever it finds its best answer so far, it "
        "stores it as a **case**.\n\nRough early cases are kept as well as polished ones.",
        pictures.remembering,
        (Link("Browse the memory", "pages/history.py", "case-base"),),
    ),
    Step(
        "Try what worked before",
        "On a new problem, CIGAR now and then swaps its worst answers for remembered ones. That "
        "is called **injection**.\n\nThose that fit go on to breed. The others die out.",
        pictures.injecting,
        (Link("See what became of them", RESULTS, "injections"),),
    ),
    Step(
        "The race",
        "Both get the same problem and the same number of tries. Trying a remembered answer "
        "counts as a try.\n\nEach diamond on the curve marks remembered answers arriving.",
        pictures.racing,
        (Link("Change the problem yourself", "pages/playground.py", of_example=False),),
    ),
    Step(
        "Was it luck?",
        "One race proves little. So the whole row of problems is run again and again, each time "
        "with new luck and an empty memory.\n\nAt first there is nothing to remember. Does a gap "
        "open after that?",
        pictures.repeating,
        (Link("See the statistics", RESULTS, "details"),),
    ),
    Step(
        "Why does the answer work?",
        "Every answer has a family tree. So we can ask which of its parts other good answers "
        "have too, and which earlier problem handed them down.",
        pictures.explaining,
        (Link("Explain it in full", "pages/explain.py"),),
    ),
    Step(
        "When memory does not help",
        "On an unrelated problem, a remembered answer is just another guess. It costs tries, and "
        "one that looks good at first can lead the search astray.",
        pictures.misleading,
        (Link("Test what its inventors claimed", "pages/research.py", "claims", False),),
    ),
    Step(
        "Your turn",
        "The search needs only a way to score an answer, so it fits many kinds of problem. Memory "
        "can help wherever similar ones keep coming.",
        pictures.other_kinds,
        (
            Link("Run an experiment", "pages/experiment.py", of_example=False),
            Link("Solve your own problem", "pages/solve.py", of_example=False),
        ),
    ),
)
NUMBERS = range(1, len(STEPS) + 1)


def show() -> None:
    step = STEPS[_pick_step() - 1]
    words, picture = st.columns([1, 3], gap="large")
    narration = words.container(key="narration")
    with narration:
        st.title(step.title, anchor=False)
        st.markdown(step.text)
    with picture.container(key=f"picture-{step.picture.__name__}"):
        if not (example := await_example()):
            return
        step.picture(example)
    for link in step.links:
        icon, query = ":material/arrow_forward:", link.query(example)
        narration.page_link(link.page, label=link.label, icon=icon, query_params=query)


def _pick_step() -> int:
    number = st.session_state["tour.step"] = linked_number("step", NUMBERS, 1)

    def go_to(target: int) -> None:
        st.query_params["step"] = str(target)

    def move(label: str, by: int, key: str, kind: Literal["primary", "secondary"]) -> None:
        ends = number + by not in NUMBERS
        st.button(label, on_click=go_to, args=[number + by], disabled=ends, shortcut=key, type=kind)

    with st.container(horizontal=True, vertical_alignment="center"):
        move("Back", -1, "Left", "secondary")
        move("Next", 1, "Right", "primary")
        st.segmented_control(
            "Step",
            NUMBERS,
            required=True,
            key="tour.step",
            on_change=lambda: go_to(st.session_state["tour.step"]),
            label_visibility="collapsed",
            wrap=True,
        )
        st.caption(f"Step {number} of {len(STEPS)}, about a minute each", width="content")
    return number
