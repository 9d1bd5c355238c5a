"""The compiled proof of a fate against the general one, linear growth, and the ash of grids."""

import random
from collections import Counter

import pytest
from helpers import FAMILIES, naive_advance, random_rule, slow_fate
from hypothesis import settings

import hashlife as hl
from hashlife.clusters.settling import settle_quickly

GLIDER, BLOCK, GUN = (hl.named(name) for name in ("glider", "block", "gosper-gun"))
GUN_CODE = "yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03"
BLOCK_LAYER = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"
GLIDER_MAKER = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"


@pytest.mark.parametrize(
    "rule",
    [
        "B3/S23",
        "B3/S2-i34q",
        "B3678/S34678",
        "B2o/S2m34H",
        "B01346/S023",
        "23/3/3",
        "3458/37/4",
        "345/36/25",
    ],
)
def test_the_compiled_proof_agrees_with_the_general_one(rule):
    proved = 0
    for seed in range(settings().max_examples // 2):
        start = hl.soup(seed, 12, rule=rule).advance(seed % 2)
        if settle_quickly(start, 5000):
            proved += 1
            assert hl.fate(start) == slow_fate(start), seed
    assert proved > 5


def test_it_agrees_in_every_family():
    chance, proved = random.Random(1), Counter()
    for family in FAMILIES * (settings().max_examples // 5):
        start = hl.soup(chance.random().hex(), 4, rule=random_rule(chance, family))
        if settle_quickly(start, 300):
            proved[family] += 1
            assert hl.fate(start) == slow_fate(start), start.to_rle()
    assert len(proved) >= len(FAMILIES) - 1


@pytest.mark.parametrize("lane", range(-9, 10))
def test_a_lifted_ship_is_put_back_when_something_follows_it(lane):
    """The lightweight ship is faster, and the second glider cuts across."""
    chaser = hl.named("lwss").transform("flip_x").shift(-150, 150 + lane)
    for start in GLIDER | chaser, GLIDER | GLIDER.transform("flip_x").shift(400 + lane, 0):
        assert hl.fate(start) == slow_fate(start)


@pytest.mark.parametrize(
    ("ship", "rule"), [("bo$2bo$3o!", "Life"), ("bo2bo$o$o3bo$4o!", "Life"), ("BA$BA!", "345/2/4")]
)
def test_a_ship_among_other_things_is_lifted_only_while_it_is_safe(ship, rule):
    """Ships cross a field of sleeping objects, some with sparks, and of others that burst."""
    things = ["2o$2o!", "3o!", "2b2o$2b2o$2o$2o!", "b2o$2o$bo!", "4o!", ship, ship]
    things = things if rule == "Life" else [".A$3A$.A!", ship]
    proved = 0
    for chance in map(random.Random, range(settings().max_examples // 2)):
        start = hl.Pattern(None, rule)
        for _ in range(9 if rule == "Life" else 4):
            thing = chance.choice(hl.Pattern(chance.choice(things), rule).orientations())
            start |= thing.shift(chance.randrange(130), chance.randrange(130))
        if found := settle_quickly(start, 3000):
            proved += 1
            age = found.flight.now.generation
            for later in 0, 4000:
                expected = start.advance(age + later, algorithm="hashlife")
                assert found.flight.at(later) == expected, start.to_rle()
    assert proved > 5


@pytest.mark.parametrize("lane", range(4, 9))
def test_a_ship_that_brushes_past_is_not_yet_free(lane):
    start = GLIDER | BLOCK.shift(40 + lane, 40) | hl.named("blinker").shift(80, 80 + lane)
    found = hl.fate(start)
    assert found == slow_fate(start)
    assert len(naive_advance(set(start.cells()), "B3/S23", found.lifespan)) == found.population


def test_linear_growth_is_named_and_its_ash_counted():
    found = hl.fate(GUN | BLOCK.shift(-50, 0) | GLIDER.transform("rot180").shift(-9, -30))
    assert (found.lifespan, found.census) == (None, None)
    assert (found.growing, found.untouched) == ({GUN_CODE: 1}, {"xs4_33": 1, "xq4_153": 1})
    assert hl.fate(GUN | GUN.transform("rot180").shift(-200, 0)).growing == {GUN_CODE: 2}
    assert hl.fate(hl.named("switch-engine")).growing == {BLOCK_LAYER: 1}
    assert hl.fate(hl.hashsoup("k_sharedA31027")).growing == {GLIDER_MAKER: 1}
    assert str(found).startswith("grows linearly: 1 yl30_1_5")


def test_other_growth_gets_no_code():
    assert hl.fate(hl.named("max")).growing is None
    assert hl.fate(hl.Pattern("b3o$o$o$o!", "B36/S23"), 20_000).growing is None


@pytest.mark.parametrize("grid", [":T40,40", ":P40,40", ":K40*,40", ":C40,40", ":T40+5,40"])
def test_the_census_of_a_grid_adds_up(grid):
    counted = 0
    for seed in range(6):
        found = hl.fate(hl.soup(seed, 40, rule="B3/S23" + grid))
        if found.census and all(code[:2] == "xs" or code == "xp2_7" for code in found.census):
            counted += 1
            sizes = (hl.Pattern(code).population * count for code, count in found.census.items())
            assert sum(sizes) == found.population
    assert counted


def test_objects_of_a_grid_that_lie_across_an_edge_or_need_it():
    corners = hl.Pattern.from_cells([(x, y) for x in (-5, 4) for y in (-5, 4)], "Life:T10,10")
    assert hl.fate(corners).census == {"xs4_33": 1}
    assert hl.fate(GLIDER.with_rule("Life:T10,10")).census == {"xq4_153": 1}
    all_round = hl.fate(hl.Pattern("6o2$6o2$6o!", "Life:T6,6"))
    assert (all_round.lifespan, all_round.census) == (0, None)


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("3b2o$2bo2bo$o2bobo$4bo$ob2o$bo5$2bo4bo$2ob4ob2o$2bo4bo!", 60),
        ("2bo$b3o$3obo$bo3bo$2bo3bo$3bob3o$4b3o8bo4bo$5bo7b2ob4ob2o$15bo4bo!", 120),
    ],
)
def test_oscillators_whose_sparks_seldom_meet_are_one(text, period):
    for phase in range(0, period, 7):
        both = hl.Pattern(text).advance(phase)
        assert hl.fate(both).census == {hl.identify(both).apgcode: 1}
    assert hl.identify(both).period == period
    assert hl.fate(GUN | both.shift(-99, 0)).untouched == hl.fate(both).census


def test_what_a_gun_made_before_the_start_is_its_own():
    assert hl.fate(GUN.advance(20_001)).untouched == {}


def test_linear_growth_is_checked_as_far_as_its_span_needs():
    gun, glider = hl.named("gosper-gun"), hl.named("glider").transform("flip_x")
    doomed = gun | glider.shift(10**10 + 10, -(10**10))
    assert doomed.advance(10**11).population < gun.advance(10**11).population // 2
    assert hl.fate(doomed).growing is None
    spared = hl.fate(gun | glider.shift(10**10 - 500, -(10**10)))
    assert spared.untouched == {"xq4_153": 1} and spared.checked > 10**12
    assert not spared.proved and str(spared).endswith("not proved")
