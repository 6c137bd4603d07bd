import streamlit as st

from cigar_core.store import Record

PAGE = "pages/solve.py"


def open_solve(record: Record) -> None:
    st.switch_page(PAGE, query_params={"id": record.id})
