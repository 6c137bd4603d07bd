"""Stops and distances, as maps, routing services and dispatchers write them down."""

import numpy as np
import pytest

from cigar_core.domains.tsp.route import Route
from cigar_core.tables.table import InputError
from tests.tables.files import answered, read

NAMES = ("A", "B", "C", "D")
PLACES = [[48.125, -11.5625], [48.25, -11.625], [48.375, -11.375], [48.5, -11.4375]]
DISTANCES = [[0, 2, 3, 4], [2, 0, 5, 6], [3, 5, 0, 7], [4, 6, 7, 0]]
PAIRS = "\nA,B,2\nA,C,3\nA,D,4\nB,C,5\nB,D,6\nC,D,7"
SQUARE = "\nA,0,2,3,4\nB,2,0,5,6\nC,3,5,0,7\nD,4,6,7,0"


def places(header, row):
    lines = (row.format(n=n, lat=lat, lon=lon) for n, (lat, lon) in zip(NAMES, PLACES, strict=True))
    return "\n".join([header, *lines])


@pytest.mark.parametrize(
    "text",
    [
        places("Kundenname;Breitengrad;Längengrad", "{n};{lat};{lon}").replace(".", ","),
        places("Cliente,Longitud,Latitud", "{n},{lon},{lat}"),
        places("stop_name,stop_lat,stop_lon", "{n},{lat},{lon}"),
        places("Name,GPS Lat.,GPS Long.", "{n},{lat}°,{lon}°"),
        places("Site,Site Latitude,Site Longitude", "{n},{lat},{lon}"),
        places("Nom;Latitude;Longitude", "{n};{lat} N;{lon} W").replace("-", ""),
        places("Name,GPS", '{n},"{lat},{lon}"'),
        places("Name,Location", '{n},"({lat}, {lon})"'),
        places("Name,Where", "{n},{lat} {lon}"),
        places("Name;Koordinaten", "{n};{lat} {lon}").replace(".", ","),
        places("Name;Koordinaten", "{n};{lat}, {lon}").replace(".", ","),
        places("Name;Coordenadas", "{n};{lat},{lon}"),
        places("Name,Lng/Lat", '{n},"{lon}, {lat}"'),
        places("Name,LonLat", '{n},"{lon}, {lat}"'),
        places("Name,Position", "{n},{lat}° N {lon}° W").replace("-", ""),
        places("Name,Position", "{n},{lon}°W {lat}°N").replace("-", ""),
        places("WKT,name,description", '"POINT Z ({lon} {lat} 0)",{n},'),
        places("name,geom", "{n},SRID=4326;POINT({lon} {lat})"),
        places("name,coordinates", '{n},"{lon},{lat},0"'),
        places("Title,URL", '{n},"https://maps.example/place/x/@{lat},{lon},17z"'),
    ],
)
def test_ways_to_write_places(text):
    stops = read(text).problem
    assert (stops.names, stops.metric, stops.points.tolist()) == (NAMES, "globe", PLACES)


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{header}\nA,1,2\nB,30,4"
            for header in (
                "Node,X-Coordinate,Y-Coordinate",
                "NAME,COORD_X,COORD_Y",
                "name,xpos,ypos",
                "Name,PosX,PosY",
                "Kunde,X-Koordinate,Y-Koordinate",
                "Punto,Coordenada X,Coordenada Y",
                "Ort,Rechtswert,Hochwert",
                "Hole,X [mm],Y [mm]",
                "name,XCOORDINATE,YCOORDINATE",
            )
        ),
        'name,"(x, y)"\nA,"(1, 2)"\nB,"(30, 4)"',
    ],
)
def test_ways_to_write_points(text):
    stops = read(text).problem
    assert (stops.names, stops.points.tolist()) == (("A", "B"), [[1, 2], [30, 4]])
    assert stops.metric == "plane"


@pytest.mark.parametrize(
    "text",
    [
        "Von,Nach,Entfernung (km)" + PAIRS,
        "Origen,Destino,Distancia" + PAIRS,
        "De,À,Km" + PAIRS,
        "Origem,Destino,Tempo (min)" + PAIRS + "\nA,A,0\nB,A,2",
        "City1,City2,Miles" + PAIRS,
        "from_id,to_id,distance_km" + PAIRS.replace("7", "7000 m"),
        "Source,Target,Weight" + PAIRS,
        "von/nach,A,B,C,D" + SQUARE,
        "km,A,B,C,D" + SQUARE.replace("2", "2 km"),
        "From \\ To,a,b,c,d" + SQUARE.replace(",0", ",9999"),
        ",A,B,C,D,Demand" + SQUARE.replace("\nB", ",1\nB"),
        ",,1,2,3,4\n,,A,B,C,D\n1,A,0,2,3,4\n2,B,2,0,5,6\n3,C,3,5,0,7\n4,D,4,6,7,0",
        "Stop,Street,A,B,C,D\nA,High St,0,2,3,4\nB,Low St,2,0,5,6\nC,x,3,5,0,7\nD,y,4,6,7,0",
        ",To,,,\nFrom,A,B,C,D" + SQUARE,
        ",A,B,C,D\nA,-,2,3,4\nB,-,-,5,6\nC,-,-,-,7\nD,-,-,-,-",
    ],
)
def test_ways_to_write_distances(text):
    stops = read(text).problem
    assert (stops.names, stops.matrix.tolist()) == (NAMES, DISTANCES)


@pytest.mark.parametrize("mark", ["inf", "INF", "∞", "-1", "x", "-", "M", "no road"])
def test_a_leg_with_no_road_costs_more_than_any_trip_and_is_never_taken_in_silence(mark):
    stops = read(",A,B,C,D" + SQUARE.replace("2", mark)).problem
    assert stops.matrix[0, 1] == stops.no_road > np.sum(DISTANCES) / 2
    assert Route(stops, np.array([0, 2, 1, 3])).measure == "Length"
    assert "1 leg where there is no road" in Route(stops, np.arange(4)).measure


@pytest.mark.parametrize(
    ("text", "choice", "expected"),
    [
        (",A,B,C,D" + SQUARE.replace("2", "0"), "free", 0),
        (",A,B,C,D" + SQUARE.replace("2", "0"), "no-road", 100),
        (",A,B,C,D" + SQUARE.replace("2", "", 1), "back", 2),
        ("from,to,km" + PAIRS.replace("\nA,B,2", "") + "\nB,B,0", "via", 8),
        ("from,to,km" + PAIRS.replace("\nA,B,2", "") + "\nB,B,0", "no-road", 100),
        ("from,to,km,minutes\nA,B,2,9", "minutes", 9),
    ],
)
def test_questions_about_distances(text, choice, expected):
    stops = answered(text, choice).problem
    assert stops.matrix[stops.names.index("A"), stops.names.index("B")] == expected


def test_two_stops_at_one_address_are_no_question():
    assert read(",A,B,C\nA,0,0,3\nB,0,0,3\nC,3,3,0").problem.matrix[0, 1] == 0


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        (places("Name,X,Y", "{n},{lon},{lat}"), "longitude"),
        (places("n,lat,lon", "{n},{lat},{lon}").replace("48.25,-11.625", "-11.625,48.25"), "mend"),
        (places("n,lat,lon", "{n},{lat},{lon}").replace("-11.625", "11.625"), "mend"),
    ],
)
def test_questions_about_places(text, choice):
    stops = answered(text, choice).problem
    assert (stops.metric, stops.points.tolist()) == ("globe", PLACES)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("name,x,y\nA,1,2\nDépôt,3,4", "Dépôt"),
        ("name,x,y\nA,1,2\nMain depot,3,4", "Main depot"),
        ("name,type,x,y\nA,shop,1,2\nB,Start,3,4", "B"),
        (",A,Lager\nA,0,1\nLager,2,0", "Lager"),
    ],
)
def test_a_trip_begins_at_the_depot(text, first):
    stops = read(text).problem
    assert stops.names[0] == first
    assert (stops.matrix[0, 1] == 2) if stops.points is None else (stops.points[0, 0] == 3)


def test_what_a_round_trip_leaves_out_is_named():
    text = (
        "CUST NO.,XCOORD.,YCOORD.,DEMAND,READY TIME,DUE DATE,Vehicle\n1,2,3,4,5,6,7\n2,3,4,5,6,7,8"
    )
    named = [sentence.split(":")[0] for sentence in read(text).not_modelled]
    assert named == ['"DEMAND"', '"READY TIME", "DUE DATE"', '"Vehicle"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,km" + PAIRS + "\nA,B,9", "Row 2: this pair has another distance"),
        (",A,B,C\nA,0,x,1\nB,x,0,1\nC,1,1,0", 'No round trip has roads through "A"'),
        ('name,gps\nA,"48.125, 11.5"\nB,unknown', "Row 3: the position is no pair"),
        ("name,lat,lon\nA,48.1,11.5\n#N/A,48.2,11.6", "Row 3.*spreadsheet error"),
        (",A,B,C\nAa,,1,2\nB,1,,3\nC,2,3,", 'Row 2: "Aa" has no column'),
        (",Ash,Elm,Oak\nAsh Rd,0,1,2\nElm Rd,1,0,3\nOak Rd,2,3,0", "column of its own"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("units", "expected"), [(("km", "m"), [0, 2, 0.8]), (("h", "min"), [0, 120, 800])]
)
def test_a_column_of_units_beside_distances(units, expected):
    text = "From,To,Distance,Unit\nA,B,2,{0}\nA,C,800,{1}\nB,C,3,{0}".format(*units)
    assert read(text).problem.matrix[0].tolist() == expected


def test_an_answer_about_one_stop_is_not_applied_to_another_in_its_row():
    text = "name,lat,lon\nA,48.1,11.5\nB,48.2,11.6\nC,48.3,11.4\nD,{},48.2"
    [key] = answered(text.format(11.5), "keep").answered
    with pytest.raises(InputError, match="swapped"):
        read(text.format(11.6), answers={key: "keep"})
