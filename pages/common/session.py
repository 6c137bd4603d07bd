"""The visitor's workspace, and cached reading of the experiments in it."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import streamlit as st

from cigar_core.errors import NotFoundError
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.unit import Unit
from cigar_core.experiment.verdict import Verdict, verdict
from cigar_core.jobs.launcher import ensure_worker
from cigar_core.library.example import EXAMPLES, find_example
from cigar_core.library.experiments import load_experiment
from cigar_core.settings.hosting import MEGABYTE, hosting_from_environment
from cigar_core.store import Record, Workspace, open_store
from cigar_core.store.access import new_key, owner_of
from cigar_core.store.database import DISK_FULL
from pages.common.links import linked_choice
from pages.common.middleware import owner_from
from pages.common.text import notice

Built = TypeVar("Built")


def workspace() -> Workspace:
    """This browser's workspace. Without cookies it lasts only as long as the session."""
    if "workspace" not in st.session_state:
        store = open_store()
        owner = owner_from(st.context.cookies) or owner_of(store, new_key()) or ""
        read_only = hosting_from_environment().read_only
        st.session_state["workspace"] = Workspace(store, owner, read_only=read_only)
    own: Workspace = st.session_state["workspace"]
    return own


def upload_limit() -> int:
    """The largest file that this visitor may upload, in megabytes."""
    most: int = st.get_option("server.maxUploadSize")
    visitors = max(min(hosting_from_environment().visitor_upload_mb, most), 1)
    return most if workspace().is_operator else visitors


def keep_worker_alive() -> None:
    home = workspace().home
    if shutil.disk_usage(home).free < MEGABYTE:
        notice(DISK_FULL, "bad")
    ensure_worker(home)


def example() -> Record:
    return find_example(open_store())


def own_experiments() -> list[Record]:
    records = workspace().records("experiment")
    return [record for record in records if not record.parent and record.status != "damaged"]


def linked_record() -> Record:
    """The experiment in the address; else the one last looked at, the newest or the example."""
    wanted = st.query_params.get("id")
    try:
        record = workspace().view(wanted or st.session_state.get("last_id", ""), "experiment")
    except NotFoundError:
        if wanted:
            notice(
                "It may have been deleted, or the link may be incomplete or from another server.",
                "plain",
                "There is no experiment at this link",
            )
            st.page_link("pages/experiment.py", label="Run an experiment", icon=":material/home:")
            st.stop()
        record = next(iter(own_experiments()), None) or example()
    st.session_state["last_id"] = record.id
    if not wanted:
        st.query_params["id"] = record.id
    return record


def pick_experiment() -> Record:
    """The experiment chosen in a select box, which starts at the linked one."""
    linked = linked_record()
    records = {record.id: record for record in (*own_experiments(), example(), linked)}
    labels = {record.id: record_label(record) for record in records.values()}
    return records[linked_choice("id", "Experiment", labels, linked.id)]


def earlier_record(record: Record) -> Record | None:
    """The experiment that this one is a tweak of, if it still exists."""
    with suppress(NotFoundError):
        return workspace().view(record.request.get("tweaks") or "", "experiment")
    return None


def record_label(record: Record) -> str:
    """The title, with a suffix that tells apart experiments of the same title."""
    return f"{record.title} ({'example' if record.owner == EXAMPLES else record.id[:6]})"


def experiment_of(record: Record) -> Experiment:
    """The experiment of a record, cached unless it is running. The caller checks access."""
    if record.active:
        return load_experiment(workspace(), record.id)
    return cached_for([record], "experiment", lambda: load_experiment(workspace(), record.id))


def verdict_of(record: Record) -> Verdict:
    return cached_for([record], "verdict", lambda: verdict(experiment_of(record)))


def cached_for(records: Sequence[Record], name: str, build: Callable[[], Built]) -> Built:
    """The result of `build`, cached for all visitors until one of the records changes."""
    built: Built = _built(tuple(record.model_dump_json() for record in records), name, build)
    return built


def units_of(record: Record, repeat: int) -> dict[str, Unit]:
    return cached_for([record], f"units {repeat}", lambda: experiment_of(record).units(repeat))


@st.cache_resource(max_entries=48, show_spinner=False)
def _built(versions: tuple[str, ...], name: str, _build: Callable[[], Any]) -> Any:
    return _build()
