"""What a click and the chart say, against what is so."""

import pytest
from explorer.asking import Tab
from golly import COLLECTION, needs_golly

import hashlife as hl

GUN = hl.named("gosper-gun")


def click(pattern, x, y, tolerance=0):
    reply = Tab(pattern).do("identify", x=x, y=y, tolerance=tolerance)
    return f"{reply['title']}: {reply['text']}" if "title" in reply else None


@pytest.mark.parametrize(("name", "x"), [("figure-eight", -36), ("r-pentomino", 116)])
def test_a_gun_is_itself_whatever_lies_near(name, x):
    for cell in (0, 4), (24, 0):
        assert click(GUN | hl.named(name).shift(x, 0), *cell).startswith("Gun: period 30, 36 x 9")


@needs_golly
@pytest.mark.parametrize(
    ("name", "period"),
    [
        ("Life/Spaceships/Cordership-boat-burner.rle", 576),
        ("Life-Like/HighLife-replicator-spaceship.rle", 144),
        pytest.param("Larger-than-Life/SlowShip.rle", 1846, marks=pytest.mark.slow),
    ],
)
def test_a_wide_or_slow_ship(name, period):
    ship = hl.read(COLLECTION / name)
    assert click(ship, *next(ship.cells())).startswith(f"Spaceship: period {period},")


def test_a_hollow_object_and_its_exact_position():
    pulsar = hl.named("pulsar").shift(10**30, -7)
    answer = click(pulsar, 10**30 + 6, -1)
    assert answer.startswith("Pulsar") and f"at ({10**30}, -7)" in answer
    assert click(hl.named("block") | hl.named("block").shift(20, 20), 9, 9) is None


@pytest.mark.parametrize(
    ("rule", "cells", "answer"),
    [
        ("Life:P10,10", [(0, -5), (-1, -5), (1, -5)], "No period found"),
        ("Life:P10,10", [(0, -4), (-1, -4), (1, -4)], "Blinker"),
        ("Life:T10,10", [(-5, 0), (4, 0), (3, 0)], "Blinker: oscillator, period 2, xp2_7, 3 cells"),
        ("Life:T3,10", [(0, 0), (-1, 0), (1, 0)], "No period found"),
        ("B2/S:P2,2", [(0, 0), (-1, 0)], "Oscillator: period 2, 2 cells"),
        ("B/S0L", [(0, 0)], "Still life: 1 cell at (0, 0)"),
    ],
)
def test_on_a_grid_the_answer_is_for_the_grid(rule, cells, answer):
    assert click(hl.Pattern.from_cells(cells, rule), *cells[0]).startswith(answer)


def test_the_chart_has_the_true_peak_or_none():
    pattern = hl.named("r-pentomino")
    counts = [each.population for each in hl.series(pattern, range(1025))]
    tab = Tab(pattern.with_rule("LifeHistory"))
    chart = tab.settled("chart", start=0, power=10)
    assert chart["peak"] == (str(counts.index(max(counts))), str(max(counts)))
    assert [int(count) for _, count in chart["points"]] == counts[::4]
    tab = Tab(GUN)
    assert tab.settled("chart", start=0, power=70)["peak"] is None
    late = tab.settled("chart", start=str(10**20), power=8)["points"]
    assert late[7] == (str(10**20 + 7), str(GUN.advance(10**20 + 7).population))
