"""Small files of a plant, for the tests of its reader."""

from cigar_core.domains.kinds import read_problem
from cigar_core.tables.reading import NamedFile

MONDAY = "2027-01-11 06:00"
OPS = "job,step,machine,minutes\nA,1,Saw,30\nA,2,Mill,60\nB,1,Mill,90\nB,2,Saw,120"


def with_column(heading, *cells, table=OPS):
    return "\n".join(map(",".join, zip(table.split("\n"), [heading, *cells], strict=True)))


def files(operations=OPS, /, start=MONDAY, answers=None, **tables):
    more = [NamedFile(f"{name}.csv", text.encode()) for name, text in tables.items()]
    return read_problem(operations.encode(), *more, start=start, answers=answers)


FAMILIES = with_column("Product family", "Red", "Red", "Blue", "blue")
