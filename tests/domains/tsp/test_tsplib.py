import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.tables.table import InputError

POINTS = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 0\n3 0 4\n"


@pytest.mark.parametrize("half", ["UPPER", "LOWER"])
@pytest.mark.parametrize("diagonal", ["", "_DIAG"])
@pytest.mark.parametrize("by", ["ROW", "COL"])
def test_triangles_fill_in_the_declared_order(half, diagonal, by):
    matrix = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
    cells = [(a, b) if by == "ROW" else (b, a) for a in range(4) for b in range(4)]
    kept = [(r, c) for r, c in cells if (diagonal if r == c else (r < c) == (half == "UPPER"))]
    text = (
        f"DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {half}{diagonal}_{by}\n"
        f"EDGE_WEIGHT_SECTION\n{' '.join(str(matrix[r][c]) for r, c in kept)}"
    )
    assert read_problem(text.encode()).problem.matrix.tolist() == matrix


def test_asymmetric_matrix_keeps_its_direction_and_loses_its_diagonal():
    text = (
        "TYPE: ATSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
        "EDGE_WEIGHT_SECTION\n9999 1 2e1 9999\n EOF"
    )
    assert read_problem(text.encode()).problem.matrix.tolist() == [[0, 1], [20, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (POINTS.replace("N: 3", "N: 999999999999"), "limit is 10,000"),
        (POINTS.replace("N: 3", "N: 3000").replace("EUC_2D", "EXPLICIT"), "limit is 2,000"),
        (POINTS.replace("N: 3", "N: 4"), "calls for 12 numbers"),
        (POINTS.replace("2 3 0", "1 3 0"), "Line 5.*node 1 appears twice"),
        (POINTS.replace("2 3 0", "2 inf 0"), "Line 5.*out of range"),
        (POINTS.replace("2 3 0", "2 3"), "Line 5.*two coordinates"),
        ("TYPE: CVRP\n" + POINTS, "CVRP.*not supported"),
        (POINTS + "FIXED_EDGES_SECTION\n1 2\n-1", "FIXED_EDGES_SECTION is not supported"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_problem(text.encode())
