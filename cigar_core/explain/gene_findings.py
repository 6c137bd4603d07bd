"""The findings about a bit string's genes: importance, building blocks and deception."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from cigar_core.explain.history import FIXED_FROM, NEVER, History
from cigar_core.explain.probes import NO_BLOCK, Probes
from cigar_core.numerics.problem import Ints
from cigar_core.output.wording import counted, number, numbered

SIGNIFICANT = 0.05
MOST_BLOCKS_NAMED = 8


@dataclass(frozen=True)
class Finding:
    kind: str
    headline: str
    evidence: str
    genes: tuple[int, ...] = ()
    case: int | None = None


def gene_findings(history: History, probes: Probes) -> Iterator[Finding]:
    yield from _most_important(history, probes)
    yield from _building_blocks(history, probes)
    yield from _unimportant(history, probes)
    yield early_genes(history, probes)
    yield from _deception(history, probes)


def block_fixed_at(history: History, genes: Ints) -> int:
    fixed_at = history.fixed_at[genes]
    return NEVER if (fixed_at == NEVER).any() else int(fixed_at.max())


def when_fixed(generation: int) -> str:
    return "never fixed" if generation == NEVER else f"fixed in generation {generation}"


def early_correlation(history: History, probes: Probes) -> tuple[float, float] | None:
    """Spearman's ρ, and its p, between how early a gene was fixed and the effect of flipping it."""
    earliness, effect = -fixation_times(history), np.abs(probes.loss)
    if len(effect) < 4 or not np.ptp(earliness) or not np.ptp(effect):
        return None
    test = scipy.stats.spearmanr(earliness, effect)
    return float(test.statistic), float(test.pvalue)


def fixation_times(history: History) -> Ints:
    """`fixed_at`, with NEVER replaced by the generation after the last."""
    fixed_at = history.fixed_at
    return np.where(fixed_at == NEVER, history.snapshots["generation"][-1] + 1, fixed_at)


def _most_important(history: History, probes: Probes) -> Iterator[Finding]:
    effect = np.abs(probes.loss)
    if not effect.any():
        return
    top = np.isclose(effect, effect.max(), rtol=1e-9, atol=0)
    genes, rest = np.flatnonzero(top), effect[~top].max(initial=0)
    others = f"no other gene changes it by more than {number(rest)}"
    evidence = (
        f"Flipping {'it' if len(genes) == 1 else 'any one of them'} changes the answer's score by "
        f"{number(effect.max())}; {others if rest else 'no other gene changes it at all'}."
    )
    if len(genes) == 1:
        headline = f"Gene {genes[0]} matters most"
        evidence += f" It was {when_fixed(history.fixed_at[genes[0]])}."
    else:
        headline = f"{len(genes)} genes matter most, and equally"
        evidence += f" They are {numbered('gene', genes)}."
    yield Finding("importance", headline, evidence, tuple(genes.tolist()))


def _building_blocks(history: History, probes: Probes) -> Iterator[Finding]:
    if not (blocks := probes.blocks):
        return
    named = "; ".join(
        f"{numbered('gene', genes)} ({_block_timing(history, genes)})"
        for genes in blocks[:MOST_BLOCKS_NAMED]
    )
    more = "; and more" if len(blocks) > MOST_BLOCKS_NAMED else ""
    yield Finding(
        "blocks",
        f"The answer has {counted(len(blocks), 'building block')}",
        "A block's genes work together: flipping two at once does not do what the two single "
        f"flips add up to. Found: {named}{more}.",
        tuple(np.flatnonzero(probes.block != NO_BLOCK).tolist()),
    )


def _block_timing(history: History, genes: Ints) -> str:
    fixed_at = history.fixed_at[genes]
    if 0 < (fixed := (fixed_at != NEVER).sum()) < len(genes):
        return f"{fixed} of the {len(genes)} fixed, by generation {fixed_at.max()}"
    return when_fixed(block_fixed_at(history, genes))


def _unimportant(history: History, probes: Probes) -> Iterator[Finding]:
    idle = np.flatnonzero(probes.loss == 0)
    if not len(idle):
        return
    genes = f"{'any one of ' if len(idle) > 1 else ''}{numbered('gene', idle)}"
    evidence = f"Flipping {genes} leaves the answer's score as it is."
    if drifted := int(history.uniform_at_end[idle].sum()):
        evidence += f" In {counted(drifted, 'such gene')} the population drifted to one value."
    if dormant := int((probes.elsewhere[idle] > 0).sum()):
        evidence += f" {counted(dormant, 'such gene')} had an effect in other solutions of the run."
    verb = "does" if len(idle) == 1 else "do"
    headline = f"{len(idle)} of the {len(probes.loss)} genes {verb} not matter to this answer"
    yield Finding("unimportant", headline, evidence, tuple(idle.tolist()))


def early_genes(history: History, probes: Probes) -> Finding:
    claim = "The thesis expects the genes that were fixed first to matter most."
    if not (test := early_correlation(history, probes)):
        reason = "Here the genes are too few, or too alike in timing or in effect, to test that."
        return Finding("early", "Whether early genes matter more is open", f"{claim} {reason}")
    (correlation, p), order = test, fixation_times(history)
    cut = min(int(np.median(order)), order[order < order.max()].max())
    early, late = np.abs(probes.loss[order <= cut]), np.abs(probes.loss[order > cut])
    chance = "p < 0.001" if p < 0.001 else f"p = {number(p, 2)}"
    headline = "No clear sign that genes fixed early matter more"
    if p < SIGNIFICANT:
        headline = f"Genes that were fixed early matter {'more' if correlation > 0 else 'less'}"
    return Finding(
        "early",
        headline,
        f"{claim} Flipping a gene that was fixed by generation {cut} changes the score by "
        f"{number(early.mean())} on average, and flipping any other by {number(late.mean())} "
        f"(rank correlation {correlation:.2f}, {chance}).",
    )


def _deception(history: History, probes: Probes) -> Iterator[Finding]:
    peaks = [
        (genes, loss)
        for genes, loss in zip(probes.blocks, probes.block_loss, strict=True)
        if (probes.loss[genes] > 0).all()
    ]
    if trapped := [(genes, loss) for genes, loss in peaks if loss < 0]:
        genes, loss = min(trapped, key=lambda entry: entry[1])
        yield Finding(
            "deception",
            f"Signs of deception: the search was misled in {counted(len(trapped), 'block')}",
            f"In {numbered('gene', genes)}, every single flip makes the answer worse, yet "
            f"flipping them all makes it better by {number(-loss)}. Small steps lead away from the "
            "better value.",
            tuple(np.concatenate([genes for genes, _ in trapped]).tolist()),
        )
    for genes, _ in peaks:
        opposed = np.flatnonzero((1 - history.agreement[:, genes] >= FIXED_FROM).all(axis=1))
        if len(opposed) and (fixed := block_fixed_at(history, genes)) != NEVER:
            yield Finding(
                "deception",
                "Signs of deception: the search had to turn round",
                f"In generation {history.snapshots['generation'][opposed[-1]]} nearly all "
                f"solutions had the opposite of the answer in {numbered('gene', genes)}. By "
                f"generation {fixed} they had changed sides.",
                tuple(genes.tolist()),
            )
            break
