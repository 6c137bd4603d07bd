import numpy as np
import pytest

from cigar_core.domains import make_settings
from cigar_core.domains.jobshop import JobShop
from cigar_core.domains.jobshop.gantt import THICKNESS
from cigar_core.domains.jobshop.search.routing import Routing


def settings(**values):
    return make_settings({"domain": "jobshop", **values})


def fangs_starts(shop, genome):
    jobs, steps = shop.machines.shape
    unfinished, done = list(range(jobs)), [0] * jobs
    job_free, machine_free, starts = [0] * jobs, [0] * steps, np.zeros((jobs, steps), int)
    for gene in genome.tolist():
        job = unfinished[gene % len(unfinished)]
        step = done[job]
        machine = shop.machines[job, step]
        starts[job, step] = max(job_free[job], machine_free[machine])
        job_free[job] = machine_free[machine] = starts[job, step] + shop.durations[job, step]
        done[job] += 1
        if done[job] == steps:
            unfinished.remove(job)
    return starts


@pytest.mark.parametrize(("jobs", "machines"), [(2, 2), (2, 30), (7, 3), (15, 15), (100, 30)])
def test_makespans_and_starts_match_fangs_list_scheduler(jobs, machines):
    rng = np.random.default_rng(jobs)
    shop = JobShop().stranger(settings(jobs=jobs, machines=machines), rng)
    genomes = shop.encoding.random(10, rng)
    for genome, makespan in zip(genomes, shop.evaluate(genomes), strict=True):
        starts = fangs_starts(shop, genome)
        assert np.array_equal(shop.starts(genome), starts)
        assert makespan == (starts + shop.durations).max()


def test_the_decoder_times_a_schedule_as_the_solver_does():
    rng = np.random.default_rng(0)
    shop = JobShop().stranger(settings(jobs=9, machines=7), rng)
    routing = Routing.of(np.arange(9).repeat(7), shop.machines.ravel(), shop.durations.ravel())
    for genome in shop.encoding.random(20, rng):
        starts = shop.starts(genome).ravel()
        assert np.array_equal(routing.starts(np.argsort(starts, kind="stable")), starts)


def test_the_preset_changes_40_percent_of_the_first_shop_by_up_to_20_percent():
    rng, preset = np.random.default_rng(0), settings()
    founder = shop = JobShop().founder(preset, rng, 0)
    assert (np.sort(founder.machines) == np.arange(15)).all()
    shifts = []
    for _ in range(30):
        shop = JobShop().relative(founder, shop, preset, rng)
        shifts.append(shop.durations - founder.durations)
        assert np.array_equal(shop.machines, founder.machines)
    assert np.count_nonzero(shifts, axis=(1, 2)).max() == 90
    assert (np.min(shifts), np.max(shifts)) == (-20, 20)


def test_durations_stay_at_least_one():
    rng, wild = np.random.default_rng(0), settings(change=100, shift=100)
    founder = JobShop().founder(wild, rng, 0)
    assert JobShop().relative(founder, founder, wild, rng).durations.min() == 1


def test_the_drawing_shows_every_task_and_outlines_a_whole_makespan():
    rng = np.random.default_rng(0)
    shop = JobShop().stranger(settings(jobs=6, machines=4), rng)
    genome = shop.encoding.random(1, rng)[0]
    drawing, makespan = JobShop().draw(shop, genome), shop.evaluate(genome[None])[0]
    bars, critical, outlined = drawing.figure.data
    assert np.array_equal(bars.base, fangs_starts(shop, genome).ravel())
    assert np.array_equal(bars.x, shop.durations.ravel())
    assert np.array_equal(bars.y, shop.machines.ravel())
    outline = np.dot(critical.x[:-1], critical.y[1:]) - np.dot(critical.x[1:], critical.y[:-1])
    assert outline / 2 == pytest.approx(makespan * THICKNESS)  # the area that it encloses
    assert (outlined.x[1::6] - outlined.x[::6]).sum() == makespan
    assert drawing.facts["Finishing time"] == f"{makespan:,.0f}"
