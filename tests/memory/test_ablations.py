import pytest

from benchmarks.adaptive import ABLATIONS, Task, measure

TASKS = (
    Task("circuits", problems=20),
    Task("allocation", problems=10),
    Task("functions", "unrelated", budget=0.5, problems=10),
    Task("jobshop", problems=6),
    Task("circuits", "unrelated"),
)


@pytest.mark.parametrize("ablation", ABLATIONS)
def test_an_ablation_changes_the_search(ablation):
    """One that overrides an outdated name would be reported as having no effect."""
    assert any(measure(task, ablation, 1, 0) != measure(task, "adaptive", 1, 0) for task in TASKS)
