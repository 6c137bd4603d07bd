"""Random problems, written in each layout, language, separator, encoding and unit."""

import csv
import io
import itertools
import random

import numpy as np
import pytest

from tests.tables.files import read, workbook

LANGUAGES = [
    "Job,Step,Machine,Duration,Route,Name,Latitude,Longitude,From,To,Distance,min,h",
    "Auftrag,Schritt,Maschine,Dauer,Arbeitsplan,Kunde,Breite,Länge,Von,Nach,Entfernung,Min.,Std",
    "Pedido,Paso,Máquina,Duración,Ruta,Cliente,Latitud,Longitud,Desde,Hasta,Distancia,min,horas",
    "Commande,Étape,Poste,Durée,Gamme,Nom,Latitude,Longitude,Origine,Destination,Distance,mn,heures",
    "Ordem,Etapa,Máquina,Duração,Roteiro,Nome,Latitude,Longitude,Origem,Destino,Distância,min,h",
]
KEYS = "job step machine time route name lat lon from to distance minutes hours"
NAMES = ["Tür", "Écrou", "Señal", "Peça 7", "007", "O'Hara", "Nº 12", "Flange", "K-9"]
MACHINES = ["Säge", "Lathe", "CNC 1", "CNC 2", "Fraiseuse", "Torno", "M7"]
ROUNDS = 40


def saved(rows, rng, name):
    """As CSV or now and then xlsx. A time is a pair of a number and the text after it."""
    separator, mark = rng.choice([",.", ";,", ";.", "\t.", "\t,", "|."])

    def text(cell):
        if isinstance(cell, float):
            return f"{cell:.10g}".replace(".", mark)
        return "".join(map(text, cell)) if isinstance(cell, tuple) else str(cell)

    rows = rng.choice([[], [[name], []]]) + rows
    if rng.random() < 0.1:
        return workbook(S=[[text(c) if isinstance(c, tuple) else c for c in row] for row in rows])
    writer = csv.writer(file := io.StringIO(), delimiter=separator)
    writer.writerows([text(cell) for cell in row] for row in rows)
    return file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def words(rng):
    return dict(zip(KEYS.split(), rng.choice(LANGUAGES).split(","), strict=True))


def by_operation(shop, w, timed, rng):
    rows = [
        [job, 10 * step, machine, timed(minutes)]
        for job, route in shop.items()
        for step, (machine, minutes) in enumerate(route, 1)
    ]
    header = [w["job"], w["step"], w["machine"], w["time"]]
    if isinstance(rows[0][3], tuple) and rng.random() < 0.5:
        header, rows = [*header, "Unit"], [[*row[:3], *row[3]] for row in rows]
    order = rng.sample(range(len(header)), len(header))
    return [[row[at] for at in order] for row in [header, *rng.sample(rows, len(rows))]]


def by_pairs(shop, w, timed, rng):
    steps = range(1, max(map(len, shop.values())) + 1)
    header = [w["job"], *(f"{w[key]} {step}" for step in steps for key in ("machine", "time"))]
    rows = [[job, *(c for m, t in route for c in (m, timed(t)))] for job, route in shop.items()]
    return [header, *rows]


def by_route(shop, w, timed, rng):
    (left, right), arrow = rng.choice(["()", "[]", (": ", "")]), rng.choice([" -> ", "; ", ">"])
    cells = [tuple((m, left, timed(t), right, arrow) for m, t in route) for route in shop.values()]
    return [[w["job"], w["route"]], *map(list, zip(shop, cells, strict=True))]


def by_machine(shop, w, timed, rng):
    machines = [machine for machine, _ in next(iter(shop.values()))]
    rows = [[job, *(timed(minutes) for _, minutes in route)] for job, route in shop.items()]
    return [[w["job"], *machines], *rows]


@pytest.mark.parametrize("layout", [by_operation, by_pairs, by_route, by_machine])
@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_shop_is_read_back(layout, seed):
    rng = random.Random(seed)
    w, flow = words(rng), rng.sample(MACHINES, 4)
    shop = {
        job: [
            (machine, 15.0 * rng.randint(1, 40))
            for machine in (flow if layout is by_machine else rng.sample(flow, rng.randint(2, 4)))
        ]
        for job in rng.sample(NAMES, rng.randint(2, 6))
    }
    in_hours = itertools.cycle([True, False])
    timed = rng.choice(
        [
            lambda t: t,
            lambda t: f"{t // 60:.0f}:{t % 60:02.0f}",
            lambda t: (t / 60, f" {w['hours']}") if next(in_hours) else (t, f" {w['minutes']}"),
        ]
    )
    found = {}
    data = saved(layout(shop, w, timed, rng), rng, "Week 12")
    for job, _, machine, minutes in read(data).problem.operations():
        found.setdefault(job, []).append((machine, minutes))
    assert found == shop


@pytest.mark.parametrize("layout", ["plane", "globe", "position", "point", "matrix", "legs"])
@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_tour_is_read_back(layout, seed):
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    w, names = words(rng), rng.sample(NAMES, rng.randint(3, 8))
    points = numbers.uniform(-50, 50, 2) + numbers.random((len(names), 2))
    points = (points * 100).round(1) if layout == "plane" else points.round(6)
    matrix = numbers.integers(1, 400, (len(names),) * 2) / 4 * ~np.eye(len(names), dtype=bool)
    stops = list(zip(names, points.tolist(), matrix.tolist(), strict=True))
    rows = {
        "plane": [[w["name"], "X", "Y"], *([n, *p] for n, p, _ in stops)],
        "globe": [[w["lon"], w["name"], w["lat"]], *([p[1], n, p[0]] for n, p, _ in stops)],
        "position": [[w["name"], "GPS"], *([n, (p[0], ", ", p[1])] for n, p, _ in stops)],
        "point": [["WKT", w["name"]], *([f"POINT ({p[1]} {p[0]})", n] for n, p, _ in stops)],
        "matrix": [["", *names], *([n, *row] for n, _, row in rng.sample(stops, len(stops)))],
        "legs": [
            [w["from"], w["to"], f"{w['distance']} (km)"],
            *([a, b, row[at]] for a, _, row in stops for at, b in enumerate(names)),
        ],
    }
    tour = read(saved(rows[layout], rng, "Round 4")).problem
    assert tour.names == tuple(names)
    if layout in ("matrix", "legs"):
        assert tour.matrix.tolist() == matrix.tolist()
    else:
        assert (tour.points.tolist(), tour.on_globe) == (points.tolist(), layout != "plane")
