"""Objects, lanes, rewinding, syntheses, guns, interactions and metapixels."""

import pickle
import random
from collections import Counter

import pytest
from golly import COLLECTION, needs_golly
from helpers import FAMILIES, coordinates, moved, naive_advance, random_rule, soup, soup_cells
from hypothesis import given, settings, strategies as st

import hashlife as hl

BLOCK, EATER, GLIDER, GUN = map(hl.named, ("block", "eater", "glider", "gosper-gun"))
WAYS = {"SE": (1, 1), "SW": (-1, 1), "NW": (-1, -1), "NE": (1, -1)}
TURNS = "identity", "rcw", "rot180", "rccw", "flip_x", "flip_y", "swap_xy", "swap_xy_flip"
STOCK = "block eater beacon pulsar pentadecathlon queen-bee-shuttle glider lwss hwss".split()  # noqa: SIM905
seeds = st.integers(0, 10**6)


def union(parts, rule="B3/S23"):
    return hl.Pattern.from_cells([cell for part in parts for cell in part.cells()], rule)


def scattered(chance, names, pitch):
    places = chance.sample([(x, y) for x in range(4) for y in range(4)], len(names))
    parts = (hl.named(name).advance(chance.randrange(30)) for name in names)
    return [
        part.transform(chance.choice(TURNS)).normalized().shift(pitch * x, pitch * y)
        for part, (x, y) in zip(parts, places, strict=True)
    ]


@settings(max_examples=25)
@given(seeds, coordinates, coordinates)
def test_objects_are_those_that_were_put_there(seed, x, y):
    chance = random.Random(seed)
    parts = [each.shift(x, y) for each in scattered(chance, chance.choices(STOCK, k=8), 60)]
    found = hl.objects(union(parts))
    assert Counter(each.pattern for each in found) == Counter(parts)
    for each in found:
        what = hl.identify(each.pattern)
        assert (each.apgcode, each.kind, each.period) == (what.apgcode, what.kind, what.period)
        assert each.proved and each.position == each.pattern.bounding_box[:2]


@settings(max_examples=40)
@given(seeds, st.sampled_from(["B3/S23", "B36/S23", "B2-a/S12", "B0123478/S01234678", "345/2/4"]))
def test_objects_share_out_the_cells_and_repeat_alone(seed, rule):
    whole = soup(seed, 20, rule).advance(seed % 40)
    found = hl.objects(whole, 64)
    assert sorted(cell for each in found for cell in each.pattern.cells()) == sorted(whole.cells())
    for each in found:
        assert each.pattern <= whole
        if each.proved:
            assert each.pattern.advance(2 * each.period).normalized() == each.pattern.normalized()


def test_a_slow_oscillator_needs_a_limit_that_holds_it():
    shuttle = hl.named("queen-bee-shuttle")
    assert [each.period for each in hl.objects(shuttle)] == [30]
    assert [each.name for each in hl.objects(shuttle, 16)] == [None, "block", "block"]


@pytest.mark.parametrize("ask", [hl.objects, hl.ships, hl.gun, hl.synthesis, hl.syntheses])
def test_grids_are_refused_and_marks_ignored(ask):
    with pytest.raises(hl.InputError, match="unbounded plane"):
        ask(GLIDER.with_rule("B3/S23:T9,9"))
    assert ask(GLIDER.with_rule("LifeHistory").advance(8)) == ask(GLIDER.advance(8))


@given(st.sampled_from(list(WAYS)), coordinates, coordinates, st.integers(0, 10**20))
def test_a_glider_keeps_its_lane_and_timing(way, lane, timing, later):
    made, (dx, dy) = hl.glider(way, lane, timing), WAYS[way]
    (ship,) = hl.ships(made.advance(later))
    assert (ship.direction, ship.lane, ship.timing) == (way, lane, timing)
    assert hl.glider(way, lane, timing - 1) == made.advance(1)
    assert hl.glider(way, lane, timing - 4) == made.shift(dx, dy)
    assert hl.glider(way, lane + 2, timing - 4) == made.shift(dy, -dx)  # To its left.


def test_the_picture_of_lanes():
    assert hl.glider() == GLIDER and hl.glider("se", 6, 0) == GLIDER.shift(0, -6)
    assert hl.glider("SE", 0, 24) == GLIDER.shift(-6, -6)


@pytest.mark.parametrize("turn", TURNS)
def test_any_ship_keeps_its_lane_and_timing(turn):
    ship = hl.named("mwss").transform(turn).shift(7, -30)
    assert len({(s.lane, s.timing) for t in range(9) for s in hl.ships(ship.advance(t))}) == 1


def test_a_glider_must_fly():
    with pytest.raises(hl.InputError, match="NE, NW, SE or SW"):
        hl.glider("N")
    with pytest.raises(hl.InputError, match="does not fly"):
        hl.glider(rule="B2/S")


@settings(max_examples=60)
@given(seeds, st.integers(1, 150))
def test_rewinding_is_refused_just_when_that_past_leads_elsewhere(seed, count):
    chance = random.Random(seed)
    parts = scattered(chance, chance.choices(["glider", "glider", "lwss", "beacon"], k=6), 12)

    def before(time):  # Each has a period that divides 4.
        for part in parts:
            (x, y, _, _), (a, b, _, _) = part.bounding_box, part.advance(4).bounding_box
            laps = -(time // -4)
            yield part.advance(4 * laps - time).shift((x - a) * laps, (y - b) * laps)

    pasts = [union(before(time)) for time in range(count + 1)]
    if all(hl.naive.step(set(pasts[t + 1].cells())) == set(pasts[t].cells()) for t in range(count)):
        earlier = hl.rewind(pasts[0].with_generation(200), count)
        assert earlier == pasts[-1] and earlier.generation == 200 - count
    else:
        with pytest.raises(hl.InputError, match="would have met"):
            hl.rewind(pasts[0], count)


def test_rewinding_far_and_what_cannot_be():
    scene = hl.glider("NW", 300) | hl.named("queen-bee-shuttle")
    assert hl.rewind(scene, 10**30 + 7).advance(10**30 + 7) == scene
    with pytest.raises(hl.InputError, match="no still life"):
        hl.rewind(hl.named("acorn"), 1)


@settings(max_examples=80)
@given(seeds, st.sampled_from(FAMILIES[:6]), st.sampled_from(["", "", ":P90,90"]))
def test_the_first_interaction_is_the_naive_one(seed, family, grid):
    chance = random.Random(seed)
    rule = chance.choice(["B3/S23", random_rule(chance, family)]) + grid
    a = soup_cells(seed, 5)
    b = moved(soup_cells(seed + 1, 5), chance.randint(3, 14), chance.randint(-9, 9))
    found = hl.first_interaction(*(hl.Pattern.from_cells(each, rule) for each in (a, b)), 16)
    both, expected = a | b, 0 if a & b else None
    for time in range(1, 17):
        a, b, both = (naive_advance(each, rule, 1) for each in (a, b, both))
        expected = time if expected is None and both != a | b else expected
    assert found == expected


def test_a_far_interaction():
    near = hl.first_interaction(GLIDER, BLOCK.shift(20, 20))
    assert hl.first_interaction(GLIDER, BLOCK.shift(10**12, 10**12)) == near + 4 * (10**12 - 20)
    assert hl.first_interaction(GUN, BLOCK.shift(10**12, 0)) is None


def test_a_synthesis_and_what_spoils_one():
    recipe = hl.Pattern("7bo$8b2o$bo5b2o$2bo$3o4$8b2o$8bobo$8bo!")
    found = hl.synthesis(recipe)
    assert (found.valid, found.proved, found.cost, found.inputs) == (True, True, 3, {})
    assert (found.outputs, found.start, found.lifespan) == ({"xp15_4r4z4r4": 1}, 9, 17)
    assert pickle.loads(pickle.dumps(found)) == found
    assert "would have met" in hl.synthesis(recipe | BLOCK.shift(-20, -18)).reason
    assert "no still life" in hl.synthesis(recipe | hl.named("acorn").shift(99, 0)).reason
    assert "never meet" in hl.synthesis(GLIDER | BLOCK.shift(40, 0)).reason
    labelled = hl.synthesis(recipe | hl.Pattern("obobo6$2o$o!").shift(40, 5))
    assert labelled.valid and labelled.inputs == {"xs4_33": 1}


def test_a_sheet_is_split():
    tame = [each for each in hl.collisions(2) if each.fate.lifespan < 30 and not each.fate.ships]
    parts = [each.pattern.shift(60 * n, 0) for n, each in enumerate(tame)]
    found = hl.syntheses(union(parts) | BLOCK.shift(0, 90))
    assert len(parts) > 20 and {each.pattern for each in found if each.valid} == set(parts)


@pytest.mark.parametrize("turn", TURNS[:5])
@pytest.mark.parametrize("age", [0, 17, 1000])
def test_the_gosper_gun_in_any_phase(turn, age):
    found = hl.gun(GUN.advance(age).transform(turn))
    assert (found.period, found.proved) == (30, True)
    assert found.bounding_box == GUN.transform(turn).bounding_box
    (output,) = found.outputs
    far = hl.ships(GUN.advance(600).transform(turn))
    assert output.spacing == 30
    assert {(ship.direction, ship.lane) for ship in far} == {(output.direction, output.lane)}


def test_what_is_no_gun():
    assert hl.gun(hl.named("pulsar")).oscillates == 3
    assert hl.gun(hl.named("puffer-train"), 2000).period is None
    assert hl.identify(GUN, 1000).advice == "gun"
    assert hl.identify(hl.named("puffer-train"), 1000).advice == "growth"


@needs_golly
def test_the_period_of_a_gun_is_not_that_of_its_population():
    found = hl.gun(hl.read(COLLECTION / "Life/Guns/gun-p165mwss.rle"))
    assert (found.period, found.outputs[0].ship.name) == (165, "middleweight spaceship")


@settings(max_examples=30)
@given(seeds, st.integers(4, 70), coordinates)
def test_metapixels_are_shifted_tiles(seed, pitch, far):
    cells = moved(soup_cells(seed, 6), far, -3) | {(far, -3), (far + 5, 2)}
    pattern, on = hl.Pattern.from_cells(cells), GLIDER | hl.Pattern("3bo!")
    box = [(far + x, y) for x in range(6) for y in range(-3, 3)]
    tiles = [(on if (x, y) in cells else BLOCK).shift(x * pitch, y * pitch) for x, y in box]
    assert hl.metafy(pattern, on, BLOCK, pitch) == union(tiles)
    assert hl.unmetafy(union(tiles), on, BLOCK, pitch) == pattern


@needs_golly
def test_metapixels_cropped_from_the_galaxy_run_life():
    galaxy = hl.read(COLLECTION / "HashLife/metapixel-galaxy.mc.gz")
    x, y, _, _ = galaxy.bounding_box
    boxes = [hl.Box(x + 2048 * n, y + 2048 * n, 2048, 2048) for n in (1, 3)]
    off, on = (galaxy.crop(box).shift(-box.x, -box.y) for box in boxes)
    blinker = hl.named("blinker")
    meta = hl.metafy(blinker, on, off, box=hl.Box(-3, -4, 9, 9))
    read = [hl.unmetafy(meta.advance(35328 * n), on, off).crop((-1, -2, 5, 5)) for n in range(4)]
    assert read[0] == blinker and set(read) == {blinker, blinker.advance(1)}


def test_a_known_period_is_checked_and_reduced():
    ship = hl.named("lwss")
    assert hl.identify(ship, period=4 * 10**12) == hl.identify(ship)
    assert hl.identify(ship, period=6).refuted == 6


def test_mod_and_strict_volatility():
    details = hl.identify(hl.named("pulsar") | hl.named("blinker").shift(30, 0), details=True)
    assert (details.details.mod, details.details.strict_volatility) == (6, 0)
    blinker, glider = (hl.identify(hl.named(n), details=True) for n in ("blinker", "glider"))
    assert (blinker.details.mod, blinker.details.strict_volatility) == (1, 0.8)
    assert (glider.details.mod, glider.details.strict_volatility) == (2, None)


@settings(max_examples=20)
@given(seeds, st.integers(0, 12))
def test_a_reaction_is_the_same_at_both_ends_of_its_rules(seed, count):
    cells = soup_cells(seed, 5)
    for rule in hl.rule_range(hl.Pattern.from_cells(cells), count):
        assert naive_advance(cells, rule, count) == naive_advance(cells, "B3/S23", count)


def test_orientations_phases_and_generations():
    assert [len(each.orientations()) for each in (BLOCK, hl.named("boat"), EATER)] == [1, 4, 8]
    ships = [GLIDER.advance(t).transform(turn) for t in range(4) for turn in TURNS]
    assert len({each.digest(ignore_phase=True) for each in ships}) == 4
    assert len({each.digest(ignore_phase=True, ignore_orientation=True) for each in ships}) == 1
    assert GLIDER.with_generation(10**30).advance(1).generation == 10**30 + 1


@pytest.mark.parametrize(
    "ask",
    [
        *(hl.identify, hl.fate, hl.growth, hl.objects, hl.ships, hl.gun, hl.synthesis),
        hl.syntheses,
        lambda pattern, progress: hl.rewind(pattern, 5, progress=progress),
        lambda pattern, progress: hl.rule_range(pattern, 5, progress=progress),
        lambda pattern, progress: hl.first_interaction(pattern, EATER, progress=progress),
    ],
)
def test_progress_can_stop_a_question(ask):
    def stop(progress):
        assert isinstance(progress, hl.Progress)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        ask(GUN.shift(20, 0), progress=stop)


@pytest.mark.parametrize(("name", "lane"), [("pentadecathlon", 3), ("queen-bee-shuttle", 4)])
def test_an_oscillator_in_pieces_is_known_as_a_glider_nears(name, lane):
    target, flier = hl.named(name), hl.glider("SE", lane, 80)
    hit, code = hl.first_interaction(target, flier), hl.identify(target).apgcode
    for time in range(hit - 30, hit - 2):
        scene = (target | flier).advance(time)
        assert sorted(each.apgcode for each in hl.objects(scene)) == [code, "xq4_153"], time
        assert hl.rewind(scene, time) == target | flier


def test_a_glider_with_marks_or_on_a_grid():
    for rule in "LifeHistory", "B3/S23:T40,40":
        assert hl.glider("NE", 3, 17, rule=rule) == hl.glider("NE", 3, 17).with_rule(rule)
    with pytest.raises(hl.InputError, match="off the grid"):
        hl.glider("NE", 300, rule="B3/S23:T40,40")


def test_metapixels_take_no_credit_from_a_tile():
    meta = hl.metafy(GLIDER, hl.named("pulsar"), BLOCK, 16)
    assert (meta.name, meta.author, meta.comments) == (None, None, ())


def test_rewinding_keeps_marks_walls_and_colours():
    scene = hl.Pattern(None, "LifeSuper").paint(GLIDER, 9).paint(BLOCK.shift(20, 0), 3)
    scene = scene.paint(BLOCK.shift(30, 0), 4).paint(BLOCK.shift(40, 0), 6)
    earlier = hl.rewind(scene, 40)
    assert earlier == (scene - GLIDER).paint(GLIDER.shift(-10, -10), 9)
