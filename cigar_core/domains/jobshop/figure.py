import numpy as np

from cigar_core.domains.base import Drawing
from cigar_core.domains.jobshop.gantt import CAPTION, gantt
from cigar_core.domains.jobshop.problem import Workshop
from cigar_core.numerics.problem import Genome


def draw(shop: Workshop, genome: Genome) -> Drawing:
    jobs, machines = shop.machines.shape
    starts = shop.starts(genome)
    makespan = (starts + shop.durations).max()
    figure = gantt(
        np.arange(jobs).repeat(machines),
        shop.machines.ravel(),
        starts.ravel().astype(np.float64),
        shop.durations.ravel().astype(np.float64),
        [str(job + 1) for job in range(jobs)],
        [f"Machine {machine + 1}" for machine in range(machines)],
    )
    facts = {
        "Finishing time": f"{makespan:,}",
        "Machines busy": f"{shop.durations.sum() / (machines * makespan):.0%}",
    }
    return Drawing(figure, CAPTION, facts, x_is_objective=True)
