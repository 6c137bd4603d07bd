import pytest

from cigar_core.domains.kinds import all_formats, read_problem
from tests.planning.weeks import examples, templates


@pytest.mark.parametrize("key", sorted(templates().keys() - {"plant"}))
def test_each_template_reads_cleanly_as_its_layout(key):
    reading = read_problem(templates()[key].content)
    layouts = all_formats().layouts
    assert reading.layout == layouts[key].description
    assert reading.notes == []


@pytest.mark.parametrize(
    ("key", "names", "size"), [("workshop", "job_names", 30), ("deliveries", "names", 241)]
)
def test_a_tenth_is_replaced_in_week_two(key, names, size):
    readings = [read_problem(week.content) for week in examples()[key].weeks]
    first, second = (set(getattr(reading.problem, names)) for reading in readings)
    assert len(first) == len(second) == size
    assert len(second - first) == size // 10
    assert not any(reading.notes for reading in readings)


def test_the_plants_template_shows_every_rule():
    reading = read_problem(templates()["plant"].content)
    unused = {name for name, value in reading.problem.values().items() if value is None}
    assert unused == {"chosen_goal", "other_headings", "other_cells"}
    assert reading.not_modelled == []
    assert not any("Unused" in note for note in reading.notes)


def test_the_plants_second_week_carries_on_the_first():
    readings = [read_problem(week.content) for week in examples()["plant"].weeks]
    assert [reading.not_modelled for reading in readings] == [[], []]
    first, second = (reading.problem for reading in readings)
    assert (first.start, second.start) == ("2027-03-01T07:00:00", "2027-03-08T07:00:00")
    running = [second.job_names[job] for job in second.job[second.fixed_start < 0]]
    assert running
    assert set(running) < set(first.job_names) & set(second.job_names) < set(first.job_names)
    assert (second.due < 0).any()


def test_the_workshop_is_as_described_and_repeatable():
    workshop = examples()["workshop"]
    shop = read_problem(workshop.weeks[0].content).problem
    assert (
        f"{len(shop.job_names)} orders on {len(shop.machine_names)} machines"
        in workshop.description
    )
    assert examples()["workshop"] == workshop
