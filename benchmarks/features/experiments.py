"""Running experiments, sweeps and claims, also with a user's own code."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import cigar_core
from benchmarks.features.feature import SEED, Client, Feature
from cigar_core.api.studies import read_design
from cigar_core.domains import make_settings
from cigar_core.library.experiments import create_experiment
from cigar_core.library.studies import create_study
from cigar_core.store import operator_workspace
from cigar_core.studies.claims import trial_design

FINISHED = "Continue with this memory"
EXAMPLES = Path(__file__).parents[2] / "examples"
DAYS = """from calibrations import LOADS, Calibration, np

DAYS = [Calibration(np.sin(3 * LOADS + day / 50)) for day in range({})]
"""


def set_options(values: Mapping[str, object]) -> list[str]:
    return [f"--set={key}={value}" for key, value in values.items()]


def running(client: Client, _: Path, scale: float) -> Iterator[Feature]:
    def queue(values: dict[str, object]) -> None:
        record = create_experiment(operator_workspace(), make_settings(values))
        client.open("results", FINISHED, id=record.id)

    for name, preset, more in (
        ("Run circuits", "circuits", {}),
        ("Run adaptive job shop", "jobshop", {"methods": "ga,adaptive", "repeats": 2}),
    ):
        values = {"problems": int(50 * scale), "seed": SEED, **more}
        yield Feature(
            name,
            partial(lambda *a, **k: cigar_core.run_experiment(*a, **k).verdict, preset, **values),
            ["run", preset, *set_options(values)],
            partial(queue, {"domain": preset, **values}),
        )

    vary, sizes = {"inject_percent": [5, 10, 20]}, {"problems": int(20 * scale), "seed": SEED}

    def queue_sweep() -> None:
        study = create_study(operator_workspace(), read_design("circuits", vary, False, sizes))
        client.open("research", "The numbers", id=study.id)

    yield Feature(
        "Sweep of three",
        lambda: cigar_core.run_sweep("circuits", vary, **sizes).verdict,
        ["sweep", "circuits", "--vary=inject_percent=5,10,20", *set_options(sizes)],
        queue_sweep,
    )


def claiming(client: Client, _: Path, scale: float) -> Iterator[Feature]:
    sizes = {"repeats": int(10 * scale), "seed": SEED}

    def queue() -> None:
        study = create_study(operator_workspace(), trial_design("circuits", sizes))
        client.open("research", "The claim:", id=study.id)

    yield Feature(
        "Test a claim",
        partial(cigar_core.check_claims, "circuits-quality", **sizes),
        ["claims", "circuits-quality", *set_options(sizes)],
        queue,
    )


def extending(_: Client, folder: Path, scale: float) -> Iterator[Feature]:
    """The dashboard runs only installed code, so these have no page."""
    days, stream = int(12 * scale), folder / "days.toml"
    (folder / "calibrations.py").write_bytes((EXAMPLES / "calibrations.py").read_bytes())
    (folder / f"days_{days}.py").write_text(DAYS.format(days))
    stream.write_text(f'domain = "days_{days}:DAYS"\npopulation = 20\nevaluations = 200\n')
    for name, file, sizes in (
        ("Run your own method", EXAMPLES / "nelder_mead.toml", {"problems": int(10 * scale)}),
        ("Run your own problems", stream, {}),
    ):
        values = {"repeats": 3, "seed": SEED, **sizes}
        yield Feature(
            name,
            partial(lambda *a, **k: cigar_core.run_experiment(*a, **k).verdict, file, **values),
            ["run", str(file), *set_options(values)],
            None,
        )
