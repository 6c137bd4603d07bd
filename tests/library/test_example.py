from cigar_core.domains import make_settings
from cigar_core.jobs.direct import run_directly
from cigar_core.library.example import EXAMPLES, find_example, prepare_example
from cigar_core.library.experiments import save_experiment
from cigar_core.store import Workspace, open_store


def test_an_earlier_example_is_succeeded_once_and_keeps_its_link(home):
    store, settings = open_store(), make_settings({"domain": "circuits", "problems": 2})
    examples = Workspace(store, EXAMPLES)
    earlier = save_experiment(examples, run_directly(settings))
    prepare_example(store, run_directly)
    assert examples.records("experiment") == [find_example(store)] == [earlier]
    prepare_example(store)
    prepare_example(store)
    assert find_example(store).request["settings"]["domain"] == "tsp"
    assert {one.id for one in examples.records("experiment")} == {
        earlier.id,
        find_example(store).id,
    }
