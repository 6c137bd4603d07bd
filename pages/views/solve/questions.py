"""Questions about a file that can be read in several ways. An answer is one click."""

import numpy as np
import pandas as pd
import streamlit as st

from cigar_core.library.solve_choices import choose_answers, chosen_answers
from cigar_core.tables.table import InputError, QuestionError, Reading, Table
from pages.common.session import workspace
from pages.common.text import notice

MOST_COLUMNS = 30


def answers_for(table: Table) -> dict[str, int]:
    """The answers so far for files with these headings."""
    key = f"solve.answers.{hash(table.header)}"
    if key not in st.session_state:
        st.session_state[key] = chosen_answers(workspace(), table.header)
    answers: dict[str, int] = st.session_state[key]
    return answers


def show_questions(reading: Reading, error: InputError | None, table: Table) -> None:
    """The answered questions, which can be answered anew, and then the open one."""
    for question, answer in reading.answered.values():
        with st.container(border=True):
            st.text(question.text)
            _offer_choices(question, table, list(question.choices).index(answer))
    if isinstance(error, QuestionError):
        with st.container(border=True):
            notice(error.text, "info", "A question about your file")
            _show_rows(error, reading.table or table)
            _offer_choices(error, table, None)


def _show_rows(question: QuestionError, table: Table) -> None:
    if question.rows:
        rows = np.isin(table.row_numbers, question.rows)
        labels = {f"column {at}": name for at, name in enumerate(table.header[:MOST_COLUMNS])}
        frame = pd.DataFrame(
            table.rows[rows, :MOST_COLUMNS].tolist(), None, list(labels), dtype="str"
        )
        frame.insert(0, "Row", table.row_numbers[rows])
        st.dataframe(frame, column_config=labels, hide_index=True, width="content")


def _offer_choices(question: QuestionError, table: Table, chosen: int | None) -> None:
    key = f"answer.{hash((table.header, question.key, chosen))}"
    labels = list(map(_label, question.choices.values()))

    def save() -> None:
        answers_for(table)[question.key] = st.session_state[key]
        choose_answers(workspace(), table.header, answers_for(table))

    st.radio(
        "Your answer, which is kept for files with these headings",
        range(len(labels)),
        chosen,
        labels.__getitem__,
        key=key,
        on_change=save,
        horizontal=True,
    )


def _label(meaning: str) -> str:
    """A choice, with the user's own text as code, in which Markdown does nothing."""
    words, _, name = meaning.partition('"')
    name = name.removesuffix('"').replace("`", "'")
    return words[0].upper() + words[1:] + (f"`{name}`" if name else "")
