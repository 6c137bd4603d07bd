"""The store of records on disk. No other package imports diskcache."""

from cigar_core.store.codec import pack, unpack
from cigar_core.store.record import OPERATOR, Record, Status
from cigar_core.store.store import Store, open_store
from cigar_core.store.workspace import Workspace, operator_workspace

__all__ = [
    "OPERATOR",
    "Record",
    "Status",
    "Store",
    "Workspace",
    "open_store",
    "operator_workspace",
    "pack",
    "unpack",
]
