import pytest

from cigar_core.store import Workspace, open_store
from cigar_core.store.access import new_key, owner_of


@pytest.fixture
def new_visitor(home):
    """Each call is a browser with a new cookie."""
    return lambda: Workspace(open_store(), owner_of(open_store(), new_key()))
