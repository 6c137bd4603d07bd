"""The server's start-up: the example, the worker and the operator's link."""

import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from cigar_core.jobs.direct import run_directly
from cigar_core.jobs.launcher import begin_work, supervise_worker
from cigar_core.library.example import prepare_example
from cigar_core.settings.hosting import hosting_from_environment
from cigar_core.store import open_store
from cigar_core.store.access import operator_key

EVERY_ADDRESS = (None, "0.0.0.0", "::")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    store = open_store()
    hosting = hosting_from_environment()
    print("Starting CIGAR.", flush=True)
    if hosting.read_only:
        prepare_example(store, run_directly)
    else:
        begin_work(store)
        threading.Thread(target=supervise_worker, args=[store.home], daemon=True).start()
    link = f"{_address()}?key={operator_key(store)}"
    print(
        f"\nYour own link, with your history and no limits. Keep it secret:\n  {link}\n"
        f"\nThe address to give to others:\n  {_address()}\n{_who_can_connect()}",
        flush=True,
    )
    if _has_screen() and not os.environ.get("CIGAR_NO_BROWSER"):
        threading.Timer(0.5, webbrowser.open, [link]).start()
    yield


def _address() -> str:
    host = st.get_option("server.address")
    host = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path}{'/' if path else ''}"


def _who_can_connect() -> str:
    host = st.get_option("server.address")
    if host in EVERY_ADDRESS:
        return "On other computers, put this one's name or address in place of localhost.\n"
    if host in ("127.0.0.1", "localhost", "::1"):
        return "It opens only on this computer. To let others in, start with --host 0.0.0.0.\n"
    return ""


def _has_screen() -> bool:
    """Whether there is a display. Without one, `webbrowser` would start a text browser."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
