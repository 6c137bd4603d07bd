"""Showing text that users or files supplied. Streamlit would read Markdown in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from cigar_core.errors import CigarError
from cigar_core.output.theme import ACCENT, ALERT, GOOD, NEUTRAL, faded

Tone = Literal["good", "bad", "plain", "info"]
TONES = {"good": GOOD, "bad": ALERT, "plain": NEUTRAL, "info": ACCENT}

STYLES = """<style>
[data-testid="stMainBlockContainer"] { padding-top: 4.5rem; max-width: 84rem; }
.notice { border-left: 4px solid; border-radius: 0.4rem; padding: 0.7rem 1rem;
  overflow-wrap: anywhere; }
.notice strong { display: block; font-size: 1.25rem; }
.notice summary { cursor: pointer; font-size: 0.9rem; margin-top: 0.4rem; }
.key-figures { display: flex; flex-wrap: wrap; gap: 0.6rem 1.5rem; line-height: 1.35; }
.key-figures > div { flex: 1 1 9rem; font-size: 0.9rem; }
.key-figures > :first-child { flex: 1.6 1 14rem; font-size: 1rem; }
.key-figures :is(b, strong) { display: block; font-size: 1.6rem; }
/* A link within the page, made to look like the page links above it. */
.st-key-onward .stMarkdown a { color: inherit; text-decoration: none; font-size: 0.875rem;
  display: inline-flex; align-items: center; gap: 0.6rem; padding: 0 0.6rem; }
.st-key-narration h1 { font-size: 1.7rem; padding-top: 0; }
.st-key-narration .stMarkdown p { font-size: 1.2rem; }
.heading { font-size: 1.8rem; font-weight: 700; margin: 0; padding: 0; overflow-wrap: anywhere; }
.heading.small { font-size: 1.05rem; font-weight: 600; }
/* A table's own CSV button would let a spreadsheet run names such as =1+1. */
[data-testid="stElementToolbarButton"]:has([aria-label="Download as CSV"]) { display: none; }
[data-testid="stCaptionContainer"] { opacity: 0.8; }
/* Streamlit's own Stop ends the drawing of the page, not the experiment. */
[data-testid="stStatusWidget"] button { display: none; }
/* On a phone, the pages hide behind an unlabelled arrow. */
[data-testid="stExpandSidebarButton"] { width: auto; }
[data-testid="stExpandSidebarButton"]::after { content: "Menu"; padding: 0 0.3rem; }
/* Where columns are stacked, the home page's verdict comes before its race and its links. */
@media (max-width: 640px) {
  .st-key-example [data-testid="stColumn"]:has(.notice),
  .st-key-example [data-testid="stColumn"]:has(.notice) > div { display: contents; }
  .st-key-example [data-testid="stHorizontalBlock"] { gap: 1rem; }
  .st-key-example [data-testid="stElementContainer"]:has(.notice) { order: -1; }
  [data-testid="stMain"]:has(.st-key-example) h1 { font-size: 5.5vw; padding-top: 0; }
}
/* On a projector, larger type fills the room that would be margins. */
@media (min-width: 1800px) { html:root { font-size: 20px; } }
@media (prefers-reduced-motion: reduce) {
  *, ::before, ::after { animation-duration: 1ms !important; transition-duration: 0s !important;
    animation-iteration-count: 1 !important; scroll-behavior: auto !important; }
}
</style>"""


def add_styles() -> None:
    st.html(STYLES)


def heading(text: str, *, small: bool = False) -> None:
    tag, size = ("h3", " small") if small else ("h1", "")
    st.html(f'<{tag} class="heading{size}">{escape(text)}</{tag}>')


def notice(text: str, tone: Tone = "info", headline: str = "") -> None:
    strong = f"<strong>{escape(headline)}</strong>" if headline else ""
    html_notice(f"{strong}{escape(text)}", tone)


def html_notice(html: str, tone: Tone) -> None:
    """A notice of markup, in which the caller has escaped all text."""
    colour, role = TONES[tone], "alert" if tone == "bad" else "status"
    style = f"border-color: {colour}; background: {faded(colour, 0.12)}"
    st.html(f'<div class="notice" role="{role}" style="{style}">{html}</div>')


@contextmanager
def friendly_errors() -> Iterator[None]:
    """Show a `CigarError` as a notice. Fragments and dialogs, which rerun alone, need their own."""
    try:
        yield
    except CigarError as error:
        notice(str(error), "bad")


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} seconds" if seconds >= 1.5 else "a second"
