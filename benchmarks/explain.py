"""Explaining a run: what it recovers, what hypotheses gain, and its time and memory."""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from benchmarks.report import show, show_targets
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
    show_targets(
        ("linear: the sign bit matters most", f"{signs} of {len(SEEDS)}", signs == len(SEEDS)),
        *(
            (f"{name}: both at least 0.9", f"{min(scores[name]):.3f}", min(scores[name]) >= 0.9)
            for name in list(scores)[:2]
        ),
    )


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
    better = sum(gains[f"{preset} twice"].outcome == "better" for preset in PRESETS)
    claim = "the thesis: injecting twice helps on every problem"
    show_targets((claim, f"{better} of {len(PRESETS)}", better == len(PRESETS)))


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
    ours = seconds(lambda: explain_circuit(10_000))
    theirs = seconds(lambda: linkage(pdist(matrix), "ward"))
    rows = [("run, tree, flips and report", *ours), ("scipy's pdist and linkage", *theirs)]
    show(
        "10,000 distinct individuals of 150 bits, best of three",
        ("work", "seconds", "CPU seconds"),
        [(name, f"{wall:.2f}", f"{cpu:.2f}") for name, wall, cpu in rows],
    )
    ratio = ours[0] / theirs[0]
    show_targets(("at most 0.67 of scipy's time", f"{ratio:.2f}", ratio <= 2 / 3))


def seconds(work: Callable[[], object]) -> np.ndarray:
    spans = []
    for _ in range(3):
        start = np.array([time.perf_counter(), time.process_time()])
        work()
        spans.append([time.perf_counter(), time.process_time()] - start)
    return np.min(spans, axis=0)


def memory() -> None:
    runs = {
        "the largest unsampled run": history.MAX_BIT_STRINGS,
        "the longest run": history.MAX_EVALUATIONS,
    }
    targets = []
    for name, evaluations in runs.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            peak = pool.submit(peak_gigabytes, evaluations).result()
        targets.append((f"{name}, {evaluations:,} tries, under 2 GB", f"{peak:.2f} GB", peak < 2))
    show_targets(*targets)


def peak_gigabytes(evaluations: int) -> float:
    explain_circuit(evaluations)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


PARTS = {part.__name__: part for part in (recovery, hypotheses, early, memory, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="by default, all of them")
    chosen = parser.parse_args().part
    for name in [chosen] if chosen else PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
