"""Explaining a run: what it recovers, what hypotheses gain, and its time and memory."""

import multiprocessing
import resource
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from benchmarks.meters import seconds
from benchmarks.report import command_line, show
from cigar_core.api.explain import Explained, explain_run
from cigar_core.domains.circuits import truth_table
from cigar_core.domains.circuits.problem import Circuit
from cigar_core.experiment.statistics import paired_gains
from cigar_core.explain import history
from cigar_core.explain.gene_findings import SIGNIFICANT, early_correlation
from cigar_core.explain.presets import PRESETS
from cigar_core.jobs.explanations import preset_run

SEEDS = range(1000, 1030)
"""None of them was used to choose a setting."""
CIRCUIT = Circuit(truth_table("parity", 6), 5, "all")
VARIANTS = {
    "twice": {},
    "continuous": {"hypothesis_timing": "continuous"},
    "twice, lost": {"hypothesis_source": "lost"},
}


def recovery() -> None:
    blocks, idle, naive, drifted = [], [], [], []
    for seed in SEEDS[:20]:
        explained = explain_run("planted", seed=seed)
        explanation = explained.explanation
        planted = explanation.subject.problem.function.blocks
        irrelevant = set(range(len(explanation.history.answer))) - set(planted.ravel())
        called = [g for f in explained.findings if f.kind == "unimportant" for g in f.genes]
        uniform = explanation.history.uniform_at_end
        blocks.append(overlap(map(frozenset, explained.blocks().genes), map(frozenset, planted)))
        idle.append(overlap(called, irrelevant))
        naive.append(overlap(np.flatnonzero(~uniform), irrelevant))
        drifted.append(uniform[list(irrelevant)].mean())
    scores = {
        "blocks, exactly": precision_and_recall(blocks),
        "irrelevant bits": precision_and_recall(idle),
        "irrelevant bits, if judged by fixation alone": precision_and_recall(naive),
    }
    rows = [
        (name, f"{precision:.3f}", f"{recall:.3f}") for name, (precision, recall) in scores.items()
    ]
    show("Planted blocks, 20 seeds", ("recovered", "precision", "recall"), rows)
    print(f"\n{np.mean(drifted):.0%} of the irrelevant bits had drifted to fixation.")
    signs = sum(explain_run("linear", seed=seed).findings[0].genes == (0,) for seed in SEEDS)
    print(f"On linear, the sign bit matters most in {signs} of {len(SEEDS)} runs.")


def overlap(found: Iterable[object], true: Iterable[object]) -> tuple[int, int, int]:
    found, true = set(found), set(true)
    return len(found & true), len(found), len(true)


def precision_and_recall(overlaps: list[tuple[int, int, int]]) -> tuple[float, float]:
    hits, found, true = np.sum(overlaps, axis=0)
    return hits / found, hits / true


def hypotheses() -> None:
    def bests(preset: str, **changes: str) -> np.ndarray:
        return np.array([preset_run(preset, changes | {"seed": s}).search()[1].best for s in SEEDS])

    plain, differences = {preset: bests(preset) for preset in PRESETS}, {}
    for preset in PRESETS:
        sign = preset_run(preset, {}).subject.sign
        for name, changes in VARIANTS.items():
            theirs = bests(preset, method="hypothesis", **changes)
            differences[f"{preset} {name}"] = sign * (theirs - plain[preset])
    gains = paired_gains(differences)

    def cell(name: str) -> str:
        gain = gains[name]
        verdict = "" if gain.outcome == "unclear" else f" **{gain.outcome}**"
        return f"{gain.mean:+.2g} ± {gain.high - gain.mean:.2g}{verdict}"

    show(
        f"Gain of hypotheses over the GA, {len(SEEDS)} paired repeats (positive is better)",
        ("preset", "GA's mean best", *VARIANTS),
        [(p, f"{plain[p].mean():.4g}", *(cell(f"{p} {v}") for v in VARIANTS)) for p in PRESETS],
    )


def early() -> None:
    rows = []
    for preset in PRESETS:
        runs = (explain_run(preset, seed=seed).explanation for seed in SEEDS)
        tests = [test for run in runs if (test := early_correlation(run.history, run.probes))]
        correlation, p = np.array(tests).T
        clear = correlation[p < SIGNIFICANT]
        rows.append(
            (preset, len(tests), f"{correlation.mean():+.2f}", sum(clear > 0), sum(clear < 0))
        )
    header = ("preset", "testable runs", "mean ρ", "clearly more", "clearly less")
    show(f"Do genes that are fixed early matter more? {len(SEEDS)} seeds", header, rows)


def explain_circuit(evaluations: int) -> Explained:
    explained = explain_run(CIRCUIT, population=100, evaluations=evaluations, mutation=0.1)
    explained.report()
    return explained


def speed() -> None:
    tree = explain_circuit(10_000).explanation.tree
    if np.unique(tree.genomes, axis=0).shape != (10_000, 150):
        sys.exit("The run does not have 10,000 distinct individuals of 150 bits.")
    fitness = tree.individuals["fitness"]
    matrix = np.column_stack([tree.genomes / np.sqrt(150), fitness / np.ptp(fitness)])
    matrix = matrix[np.argsort(tree.individuals["id"])]
    ours = min(seconds(lambda: explain_circuit(10_000)) for _ in range(3))
    theirs = min(seconds(lambda: linkage(pdist(matrix), "ward")) for _ in range(3))
    show(
        "10,000 distinct individuals of 150 bits, best of three",
        ("run, tree, flips and report", "scipy's pdist and linkage", "ratio"),
        [(f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}")],
    )


def memory() -> None:
    def row(name: str, evaluations: int) -> tuple[str, ...]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            peak = pool.submit(peak_gigabytes, evaluations).result()
        return name, f"{evaluations:,}", f"{peak:.2f} GB"

    runs = {"largest unsampled": history.MAX_BIT_STRINGS, "longest": history.MAX_EVALUATIONS}
    show("Peak memory", ("run", "evaluations", "memory"), map(row, runs, runs.values()))


def peak_gigabytes(evaluations: int) -> float:
    explain_circuit(evaluations)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


PARTS = {part.__name__: part for part in (recovery, hypotheses, early, memory, speed)}


if __name__ == "__main__":
    for name in command_line(__doc__, PARTS).parse_args().parts or PARTS:
        PARTS[name]()
