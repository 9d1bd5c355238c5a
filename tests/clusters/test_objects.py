"""Cutting a pattern into objects: the questions agree with each other, and with brute force."""

import random
from collections import Counter
from functools import reduce
from itertools import combinations, product
from operator import or_

import pytest
from golly import COLLECTION, needs_golly
from helpers import naive_advance
from hypothesis import given, settings, strategies as st

import hashlife as hl
from hashlife.clusters import splitting
from hashlife.steppers.periods import Period

SHIPS = "glider", "lwss", "mwss", "hwss"
STAYING = "block", "blinker", "beehive", "eater", "toad", "beacon", "pentadecathlon"
GUN = hl.named("gosper-gun")
RAKE = (  # the space rake
    "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8"
    "b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!"
)


def close_objects(chance, names, side, gap):
    """Objects in any phase and orientation, no two of which are within `gap` cells."""
    parts = []
    for _ in range(4):
        part = hl.named(chance.choice(names)).advance(chance.randrange(15)).with_generation(0)
        part = chance.choice(part.orientations()).shift(*chance.choices(range(side), k=2))
        if not any(part.dilate(gap) & other for other in parts):
            parts.append(part)
    return parts


def keep_apart(parts, generations):
    """Whether the parts run together just as they do alone, by the naive stepper."""
    alone = [set(part.cells()) for part in parts]
    for _ in range(generations):
        together = naive_advance(set().union(*alone), "B3/S23", 1)
        alone = [naive_advance(cells, "B3/S23", 1) for cells in alone]
        if together != set().union(*alone):
            return False
    return True


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_the_questions_agree_on_close_objects(seed):
    chance = random.Random(seed)
    parts = close_objects(chance, SHIPS * 2 + STAYING, chance.choice([12, 20, 30]), 1)
    scene = reduce(or_, parts)
    found, fleet, end = hl.objects(scene), hl.ships(scene), hl.fate(scene, 3000)
    known = [each for each in found if each.proved]

    assert sorted(cell for each in found for cell in each.pattern.cells()) == sorted(scene.cells())
    assert all(each.pattern.advance(1) <= scene.advance(1) for each in known)
    assert {ship.pattern for ship in fleet} == {
        each.pattern for each in found if each.kind == "spaceship"
    }
    if keep_apart(parts, 32):
        assert len(known) == len(found)
        assert {part for part in parts if hl.identify(part).speed} == {s.pattern for s in fleet}
    if end.lifespan == 0:
        assert Counter(each.apgcode for each in found) == end.census
        assert list(end.ships) == fleet == list(hl.synthesis(scene).ships)
        assert hl.rewind(scene.advance(9), 9) == scene


def islands(cells):
    left, found = set(cells), []
    while left:
        island = [left.pop()]
        for x, y in island:
            near = left & set(product(range(x - 1, x + 2), range(y - 1, y + 2)))
            island += near
            left -= near
        found.append(set(island))
    return found


def most_parts(pieces, rule):
    """Into how many sets that are each still the pieces can be cut, by trying every way."""
    first, *others = pieces or [None]
    best = -len(pieces)
    for size in range(len(pieces)):
        for chosen in combinations(others, size):
            cells = first.union(*chosen)
            if naive_advance(cells, rule, 1) == cells:
                rest = [each for each in others if each not in chosen]
                best = max(best, 1 + (most_parts(rest, rule) if rest else 0))
    return best if best > 0 else -99


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S012345", "B35/S01234", "B3-k/S0123"])
def test_the_splitter_finds_as_many_still_lifes_as_brute_force(rule):
    chance, counts = random.Random(rule), Counter()
    stock = "2o$2o!", "b2o$o2bo$b2o!", "2o$obo$bo!", "4o$o2bo!", "3o$o2bo$2b2o!"
    if "S0" in rule:
        stock = "o!", "o!", "2o!", "2o$2o!", "o$bo!"
    shapes = [list(each.cells()) for text in stock for each in hl.Pattern(text).orientations()]
    for _ in range(60):
        cells = set()
        for _ in range(40):  # Add any piece, or pair of pieces, that leaves it still.
            more = cells.copy()
            for shape in chance.choices(shapes, k=chance.choice([1, 2])):
                dx, dy = chance.choices(range(6 if "S0" in rule else 7), k=2)
                more |= {(x + dx, y + dy) for x, y in shape}
            if len(islands(more)) <= 6 and naive_advance(more, rule, 1) == more:
                cells = more
        if not cells:
            continue
        parts = splitting.split(hl.Pattern.from_cells(cells, rule), Period(1, 0, 0))
        assert sorted(cell for part in parts for cell in part) == sorted(cells)
        assert all(naive_advance(set(part), rule, 1) == set(part) for part in parts)
        assert len(parts) == most_parts(islands(cells), rule), sorted(cells)
        counts[len(parts) > 1, len(parts) < len(islands(cells))] += 1
    assert counts[True, False] and (counts[True, True] or rule == "B3/S23")


def test_the_parts_of_split_oscillators_run_alone_and_are_least():
    chance, split = random.Random(1), 0
    for _ in range(400):
        parts = close_objects(chance, STAYING[:-1], 9, 1)
        if len(parts) > 1 and keep_apart(parts, 2):
            found = splitting.split(reduce(or_, parts), Period(2, 0, 0))
            found = [hl.Pattern.from_cells(cells) for cells in found]
            assert keep_apart(found, 2) and all(part.advance(2) == part for part in found)
            assert all(any(part <= each for each in found) for part in parts)
            split += len(found) > 1
    assert split > 20


def test_a_ship_with_a_detached_cell_is_found_beside_another():
    scene = hl.Pattern("3bobo$4b2o$4bo2$bo2bo$o$o3bo$4o!")
    assert [ship.name for ship in hl.ships(scene)] == ["glider", "lightweight spaceship"]
    assert hl.rewind(scene, 8).advance(8) == scene
    assert hl.synthesis(scene).reason == "its objects never meet"


def test_what_the_next_generation_disturbs_is_not_proved():
    scene = hl.Pattern("4bo$o3bobo$b2ob2o$2o!")
    found = hl.objects(scene)
    assert [(each.name, each.proved, each.disturbed) for each in found] == [("glider", 0, 1)] * 2
    assert len(hl.ships(scene)) == 2


@needs_golly
def test_the_gliders_in_a_loop_are_ships_and_parts_of_one_object():
    loop = hl.read(COLLECTION / "Life/Signal-Circuitry/p30-racetrack.rle")
    assert len(hl.ships(loop)) > 20 and "spaceship" not in {o.kind for o in hl.objects(loop)}


@needs_golly
def test_a_synthesis_of_a_slow_oscillator_is_one_reaction():
    (found,) = hl.syntheses(hl.read(COLLECTION / "Life/Syntheses/make-p33.rle"))
    assert found.cost == 68


@needs_golly
@pytest.mark.parametrize(
    ("name", "period"),
    [
        ("Life/Spaceships/Cordership-boat-burner.rle", 576),
        ("Larger-than-Life/SlowShip.rle", 1846),
        ("Life-Like/HighLife-replicator-spaceship.rle", 144),
    ],
)
def test_wide_and_slow_ships_are_one_object(name, period):
    ship = hl.read(COLLECTION / name)
    assert [(each.period, each.pattern) for each in hl.objects(ship)] == [(period, ship)]


@needs_golly
def test_reactions_whose_envelopes_touch_are_kept_apart():
    assert len(hl.syntheses(hl.read(COLLECTION / "Life/Syntheses/29-still-lifes.rle"))) == 29


@pytest.mark.parametrize(
    ("name", "x", "y"), [("block", -3_000_000, 0), ("r-pentomino", -100, 0), ("lwss", -300, 0)]
)
def test_a_gun_is_measured_beside_a_bystander(name, x, y):
    assert str(hl.gun(GUN | hl.named(name).shift(x, y))) == str(hl.gun(GUN))


@pytest.mark.slow
def test_a_puffer_has_its_speed_and_its_true_period():
    found = hl.gun(hl.named("puffer-train"))
    assert (found.period, found.speed, found.displacement) == (140, "c/2 orthogonal", (70, 0))


def test_a_rake_keeps_its_escorts_but_not_a_ship_that_only_keeps_pace():
    rake = hl.Pattern(RAKE)
    found = hl.gun(rake)
    assert (found.period, found.displacement, len(found.outputs)) == (20, (10, 0), 1)
    assert hl.gun(found.pattern).period == 20
    bystander = hl.named("lwss").transform("flip_x").shift(0, -200)
    assert hl.gun(rake | bystander).bounding_box.height < 40


def test_a_far_target_is_part_of_its_synthesis():
    (found,) = hl.syntheses(hl.glider("SE") | hl.named("block").shift(10**9 + 6, 10**9 + 6))
    assert found.valid and found.inputs == {"xs4_33": 1}
