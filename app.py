"""Navigation and server set-up."""

import streamlit as st
from starlette.middleware import Middleware

from pages.common.dialogs import show_open_dialog
from pages.common.middleware import AccessMiddleware
from pages.common.session import keep_worker_alive
from pages.common.startup import lifespan
from pages.common.text import add_styles, friendly_errors


def main() -> None:
    st.set_page_config(page_icon="🧬", layout="wide")
    page = st.navigation(
        {
            "": [st.Page("pages/experiment.py", title="Home", default=True)],
            "See it learn": [
                st.Page("pages/playground.py", title="Playground"),
                st.Page("pages/how_it_works.py", title="How it works", url_path="how-it-works"),
            ],
            "Look into a result": [
                st.Page("pages/results.py", title="Results"),
                st.Page("pages/explain.py", title="Explain"),
                st.Page("pages/history.py", title="History"),
                st.Page(
                    "pages/case_base.py", title="History", url_path="case-base", visibility="hidden"
                ),
            ],
            "Put it to work": [
                st.Page("pages/solve.py", title="Solve"),
                st.Page("pages/research.py", title="Research"),
            ],
        },
        position="top",
    )
    st.set_page_config(page_title=f"{page.title} · CIGAR")
    add_styles()
    with friendly_errors():
        keep_worker_alive()
        show_open_dialog(page.title)
        page.run()


app = st.App(main, lifespan=lifespan, middleware=[Middleware(AccessMiddleware)])
