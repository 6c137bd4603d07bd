"""The example experiment, which a new server has yet to run."""

from cigar_core.store import Record
from pages.common.progress import show_unfinished, watch
from pages.common.session import example
from pages.common.text import notice

PREPARING = (
    "The first start after installing compiles the search engine, in the background. That happens "
    "once, and takes up to half a minute. The example then appears here. You can already look "
    "around, or start an experiment of your own."
)


def await_example() -> Record | None:
    """The finished example, or None with a notice in its place; the page then reruns."""
    if (record := example()).active:
        watch(record.id, lambda _: notice(PREPARING, "info", "Getting ready"), every=1)
    elif record.resumable:
        show_unfinished(record)
    else:
        return record
    return None
