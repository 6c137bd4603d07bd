import pytest

from harness.ablations import ABLATIONS, Task

TASKS = (
    Task("circuits", problems=20),
    Task("allocation", problems=10),
    Task("functions", "unrelated", budget=0.5, problems=10),
    Task("jobshop", problems=6),
    Task("circuits", "unrelated"),
)


def bests(task, method):
    return [run.best for run in task.runner(method, 1, 0).advance().unit.runs]


@pytest.mark.parametrize("ablation", ABLATIONS)
def test_an_ablation_changes_the_search(ablation):
    """One that overrides an outdated name would be reported as having no effect."""
    assert any(bests(task, ablation) != bests(task, "adaptive") for task in TASKS)
