"""The findings about a run and the caveats on them, as sentences."""

from collections.abc import Iterator

import numpy as np

from cigar_core.engine import NO_CASE
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.gene_findings import Finding, gene_findings
from cigar_core.explain.genes import meaning_of_agreement
from cigar_core.explain.history import NEVER
from cigar_core.explain.remembered import remembered_blocks
from cigar_core.explain.subtrees import lost_clusters
from cigar_core.output.wording import counted, generation_span, number, numbered

CONVERGED = 0.25
"""A population has converged when its variety is down to this share of what it began with."""
EARLY = 2 / 3


def findings(explanation: Explanation) -> list[Finding]:
    history, probes = explanation.history, explanation.probes
    return [
        *(gene_findings(history, probes) if probes else [_settling(explanation)]),
        *_convergence(explanation),
        *_lost_cluster(explanation),
        _promising(explanation),
        *_injected(explanation),
        *remembered_blocks(explanation),
    ]


def caveats(explanation: Explanation) -> list[str]:
    """Sentences on what limits the findings: sampling, a changed replay, the encoding."""
    history, notes = explanation.history, []
    evaluations, leaves = history.total("evaluations"), len(explanation.tree.individuals)
    if not explanation.faithful:
        notes.append(
            "The replay differs from the stored run, so the engine or the problem has changed "
            "since. What follows explains the replay."
        )
    if leaves < evaluations:
        notes.append(
            f"The tree holds a random sample of {leaves:,} of the {evaluations:,} solutions "
            "tried, the answer included. Gene timings and ancestry come from the whole run."
        )
    if unusable := history.total("unusable"):
        notes.append(f"{unusable:,} of the tries gave no usable score, which counts as the worst.")
    if not explanation.binary:
        subject = explanation.subject
        genes = f"{subject.about_genes} {meaning_of_agreement(subject.problem.encoding)}"
        notes.append(
            "These solutions are not strings of bits. The tree, the ancestry and when each gene "
            "settled carry over. Schemas, building blocks, flipping genes, signs of deception and "
            f"searching inside a schema do not. {genes.strip()}"
        )
    return notes


def _settling(explanation: Explanation) -> Finding:
    fixed_at = explanation.history.fixed_at
    fixed = np.flatnonzero(fixed_at != NEVER)
    evidence = "The population did not come to agree with the answer on any gene."
    if len(fixed):
        first, half, last = np.quantile(fixed_at[fixed], (0, 0.5, 1), method="higher")
        evidence = (
            f"The population came to agree with the answer on {'it' if len(fixed) == 1 else 'them'}"
            f" in {generation_span(first, last)}"
            f"{f', on half of them by generation {half}' if first < last else ''}. "
            "Agreement alone does not show that a gene matters."
        )
    headline = f"{len(fixed)} of the {len(fixed_at)} genes settled"
    return Finding("settling", headline, evidence, tuple(fixed.tolist()))


def _convergence(explanation: Explanation) -> Iterator[Finding]:
    snapshots = explanation.history.snapshots
    highest_to_come = np.maximum.accumulate(snapshots["variety"][::-1])[::-1]
    converged = snapshots[highest_to_come <= CONVERGED * snapshots["variety"][0]]
    last, found = snapshots["generation"][-1], explanation.history.ancestors["generation"][0]
    if not len(converged) or max(converged["generation"][0], found) >= EARLY * last:
        return
    evidence = (
        f"From generation {converged['generation'][0]} of {last}, solutions differed from the best "
        f"one in at most {converged['variety'].max():.0%} of their genes, down from "
        f"{snapshots['variety'][0]:.0%}. Nothing better was found after generation {found}."
    )
    if proof := _proof_of_better(explanation):
        advice = "More mutation or a larger population may help."
        headline = "Premature convergence: the search settled too soon"
        yield Finding("premature", headline, f"{evidence} Yet {proof}. {advice}")
    else:
        verdict = "That alone does not show whether a better answer exists."
        yield Finding("converged", "The search settled early", f"{evidence} {verdict}")


def _proof_of_better(explanation: Explanation) -> str:
    subject, probes = explanation.subject, explanation.probes
    if subject.optimum is not None and subject.sign * (subject.optimum - explanation.best) > 1e-5:
        return f"the best possible score is {number(subject.optimum)}"
    if probes and probes.loss.min() < 0:
        return f"flipping gene {probes.loss.argmin()} improves the answer"
    if probes and probes.block_loss.min(initial=0) < 0:
        return "flipping one whole block improves the answer"
    return ""


def _lost_cluster(explanation: Explanation) -> Iterator[Finding]:
    tree, end = explanation.tree, explanation.history.snapshots[-1]
    for lost in lost_clusters(tree, explanation.weight_limit):
        row = tree.cases[lost]
        if row["best"] > end["best"] and row["fitness"] > end["mean"]:
            case = explanation.case(lost)
            yield Finding(
                "lost",
                "A strong group was found and then lost",
                f"Case {lost}, {case.weight} solutions scoring {number(case.fitness)} on average "
                f"and {number(case.best)} at best, was last alive in generation "
                f"{row['last_alive']}. The best of the final population scores only "
                f"{number(explanation.value(end['best']))}. Letting the best always survive, or "
                "injecting hypotheses from the lost group, may help.",
                case=case.number,
            )
            return


def _promising(explanation: Explanation) -> Finding:
    case, root = explanation.case(explanation.promising), explanation.case(0)
    first, _, last = case.generations
    evidence = (
        f"It holds {counted(case.weight, 'solution')}, born in {generation_span(first, last)} and "
        f"scoring {number(case.fitness)} on average, against {number(root.fitness)} for the whole "
        "run."
    )
    if case.schema and case.weight > 1:
        evidence += f" They all agree on {case.order} of the {len(case.schema)} genes."
    headline = f"The most promising group is case {case.number}"
    return Finding("promising", headline, evidence, case=case.number)


def _injected(explanation: Explanation) -> Iterator[Finding]:
    history = explanation.history
    if not (injected := history.total("injected")):
        return
    tried = f"The run tried {counted(injected, 'injected solution')}."
    ancestors = history.injections[history.injections["share"] > 0]
    if not len(ancestors):
        evidence = f"{tried} No ancestor of the answer was injected."
        yield Finding("injected", "The answer owes nothing to injected solutions", evidence)
        return
    share = ancestors["share"].sum()
    evidence = (
        f"{tried} Of those, {len(ancestors):,} became "
        f"{'an ancestor' if len(ancestors) == 1 else 'ancestors'} of the answer, making up "
        f"{f'{share:.0%}' if share >= 0.01 else 'less than 1%'} of its family tree."
    )
    if len(cases := ancestors["case"][ancestors["case"] != NO_CASE]):
        problems = numbered("problem", explanation.subject.case_base.sources(cases) + 1)
        evidence += f" {'It' if len(ancestors) == 1 else 'They'} came from {problems}."
    headline = f"The answer descends from {counted(len(ancestors), 'injected solution')}"
    yield Finding("injected", headline, evidence)
