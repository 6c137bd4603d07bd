"""The blocks that `adaptive` remembered, compared with the schemas of the explained run."""

from collections.abc import Iterator

import numpy as np

from cigar_core.encodings import Bits
from cigar_core.explain import schemas
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.gene_findings import Finding
from cigar_core.memory.adaptive.discrete.blocks import Blocks
from cigar_core.numerics.problem import Ints
from cigar_core.output.wording import counted, numbered

MOST_BLOCKS = 3


def remembered_blocks(explanation: Explanation) -> Iterator[Finding]:
    subject, answer = explanation.subject, explanation.history.answer
    base, encoding = subject.case_base, subject.problem.encoding
    problem = subject.run.get("problem")
    if not (isinstance(encoding, Bits) and problem and explanation.history.total("injected")):
        return
    if not (blocks := Blocks.from_shape(base.runs[problem - 1].shape, encoding)):
        return
    earlier = base.recent_answers(problem)
    elected = np.array(list(schemas.elect(earlier.sum(axis=0, dtype=np.int64), len(earlier))))
    fixed = elected != schemas.FREE
    kept = np.flatnonzero(fixed & (elected == answer.astype(str)))
    evidence = (
        f"A vote among the last {counted(len(earlier), 'answer')} gives a schema, a pattern that "
        f"fixes {fixed.sum()} of the {len(answer)} genes. This answer follows it in {len(kept)}."
    )
    case = explanation.case(explanation.promising)
    if paid := blocks.most_paying(MOST_BLOCKS):
        evidence += (
            " Each remembered block is a short schema. Those that had paid most, with what the "
            f"most promising group, case {case.number}, elects there: "
            f"{'; '.join(_block(genes, case.elected or '') for genes in paid)}."
        )
    headline = f"The answer keeps {counted(len(kept), 'gene')} of the remembered schema"
    yield Finding("remembered", headline, evidence, tuple(kept.tolist()), case.number)


def _block(genes: Ints, schema: str) -> str:
    return f"{numbered('gene', genes.tolist())} ({''.join(schema[gene] for gene in genes)})"
