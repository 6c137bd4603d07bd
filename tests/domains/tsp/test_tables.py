import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.tables.table import InputError

STOPS = "name,x,y\nA,0,0\nB,-1.5,2\nC,3,4\n"
MATRIX = ",A,B,C\nA,0,1.5,2\nB,1.5,0,3\nC,2,3,0\n"


def read(text, **options):
    return read_problem(text.encode(), **options)


def test_spellings_of_degrees():
    stops = read("name;lat;lon\nA;52.520;13,405\nB;33.5° S;W 70\nC;10°30'36\"N;-1°30'\n").problem
    assert stops.points.ravel().tolist() == pytest.approx([52.52, 13.405, -33.5, -70, 10.51, -1.5])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("from,A,B,C\nC,2,3,-\nA,-,1.5,2\nB,1.5,,3", "ABC"),
        (",A,B,C\nA\nB,1.5\nC,2,3", "ABC"),
        ("A,B,C\n0,1.5,2\n1.5,0,3\n2,3,0", "ABC"),
        ("A,B,C\n,1.5,2\n1.5,,3\n2,3,", "ABC"),
        ("Week 12, north, draft\n,A,B,C\nA,,1.5,2\nB,1.5,,3\nC,2,3,", "ABC"),
        ("A,B,C\nx,1.5,2\n1.5,x,3\n2,3,x", "ABC"),
        (",A,B,C\nA,0,1.5,2\nB,0,0,3\nC,0,0,0", "ABC"),
        (",A,B,C\nA,0,0:01:30,0:02\nB,0:01:30,0:00,0:03\nC,0:02,0:03,", "ABC"),
        (",1,2,3\n1,,1.5,2\n2,1.5,,3\n3,2,3,", "123"),
        ("from,5,8,7\n5,,1.5,2\n8,1.5,,3\n7,2,3,", "587"),
        ("0,1.5,2\n1.5,0,3\n2,3,0", "012"),
        ("0,1,2\n0,1.5,2\n1.5,0,3\n2,3,0", "012"),
        (",1,2,3\n1,0,1.5,2\n2,1.5,0,3\n3,2,3,0", "123"),
        (",0,1,2\n0,0,1.5,2\n1,1.5,0,3\n2,2,3,0", "012"),
        (",x,y,z\nx,0,1.5,2\ny,1.5,0,3\nz,2,3,0", "xyz"),
    ],
)
def test_forms_of_matrix(text, names):
    stops = read(text).problem
    assert stops.names == tuple(names)
    assert stops.matrix.tolist() == [[0, 1.5, 2], [1.5, 0, 3], [2, 3, 0]]


def test_stops_called_x_and_y_make_no_coordinates():
    rows = [",".join(str(abs(row - column)) for column in range(6)) for row in range(6)]
    assert read("\n".join(["U,V,W,X,Y,Z", *rows])).problem.names == tuple("UVWXYZ")


@pytest.mark.parametrize("header", ["x y", "lat lon"])
def test_two_columns_of_coordinates_are_no_job_shop(header):
    assert read(f"{header}\n52 13\n48 11\n").problem.points.tolist() == [[52, 13], [48, 11]]


def test_an_asymmetric_matrix_is_read_from_row_to_column():
    assert read(MATRIX.replace("C,2", "C,9")).problem.matrix[[0, 2], [2, 0]].tolist() == [2, 9]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\tx\ty\nA\t1\t1\n\t3\t4", "Row 3: the name is missing"),
        ("name,lat,lon\nA,91,0\nB,0,0", "Row 2.*between -90 and 90"),
        ("name,x,y\nA,0,0", "at least 2"),
        ("lat,lon\n51,-1\n0,0\n52,0\n53,-2", "Row 3: latitude and longitude are both 0"),
        (",5,8,7\n5,,3,9\n8,3,,4\n7,9,4,", "names of stops or distances"),
        ("-,5,8,7\n5,-,3,9\n8,3,-,4\n7,9,4,-", "names of stops or distances"),
        (MATRIX.replace("B,1.5", "B,"), 'Row 3: the distance from "B" to "A" is missing'),
        (MATRIX.replace("C,2", "C,-2"), "Row 4.*negative"),
        (MATRIX.replace("C,2,3,0\n", ""), 'square.*no row for "C"'),
    ],
)
def test_refusals_name_row_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
