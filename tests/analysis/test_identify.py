"""`identify` and `fate`, against known answers and the naive stepper."""

import random
from collections import Counter

import pytest
from golly import COLLECTION, needs_golly
from helpers import FAMILIES, box_of, moved, naive_advance, random_rule, soup_cells

import hashlife as hl
from hashlife.clusters import encounters
from hashlife.clusters.names import NAMES
from hashlife.steppers.periods import Period

GLIDER, BLOCK = hl.named("glider"), hl.named("block")


@pytest.mark.parametrize(
    ("name", "kind", "period", "speed", "code"),
    [
        ("block", "still life", 1, None, "xs4_33"),
        ("pentadecathlon", "oscillator", 15, None, "xp15_4r4z4r4"),
        ("glider", "spaceship", 4, "c/4 diagonal", "xq4_153"),
        ("lwss", "spaceship", 4, "c/2 orthogonal", "xq4_6frc"),
        ("gosper-gun", "unknown", None, None, None),
        ("diehard", "unknown", None, None, None),
    ],
)
def test_classics(name, kind, period, speed, code):
    found = hl.identify(hl.named(name), 10_000)
    assert (found.kind, found.period, found.speed, found.apgcode) == (kind, period, speed, code)


def test_nothing_and_the_limit():
    assert hl.identify(hl.Pattern()).kind == "empty"
    assert hl.identify(hl.named("pentadecathlon"), 15).period == 15
    assert "not found within 14 generations" in str(hl.identify(hl.named("pentadecathlon"), 14))
    assert hl.fate(hl.named("diehard"), 130).lifespan == 130
    assert "not found within 129 generations" in str(hl.fate(hl.named("diehard"), 129))


@pytest.mark.parametrize("code", [code for code in NAMES if code.startswith("x")])
def test_each_named_code_is_canonical(code):
    assert hl.identify(hl.Pattern(code).advance(3).transform("rcw")).apgcode == code


@needs_golly
def test_a_long_period():
    found = hl.identify(hl.read(COLLECTION / "Life/Spaceships/adjustable-Corder-lineship.rle"))
    assert (found.period, found.displacement, found.speed) == (6144, (-512, -512), "c/12 diagonal")


def naive_period(cells, rule, start, limit):
    later = cells
    for count in range(1, limit + 1):
        later = naive_advance(later, rule, 1, start + count - 1)
        if len(later) == len(cells):
            dx, dy = (box_of(later)[i] - box_of(cells)[i] for i in (0, 1))
            if moved(cells, dx, dy) == later:
                return count, (dx, dy)
    return None, None


def test_the_period_is_the_least():
    chance, periods = random.Random(5), set()
    for _ in range(400):
        rule = random_rule(chance, chance.choice(FAMILIES[:4]))
        pattern = hl.Pattern.from_cells(soup_cells(chance.random(), 4), rule).advance(40)
        if 0 < pattern.population < 30:
            found = hl.identify(pattern, 30)
            expected = naive_period(set(pattern.cells()), rule, 40, 30)
            assert (found.period, found.displacement) == expected, rule
            periods.add(found.period)
    assert periods >= {1, 2, 3, 4, 6, None}


def test_details():
    pulsar = hl.identify(hl.named("pulsar"), details=True).details
    assert (pulsar.min_population, pulsar.max_population, pulsar.symmetry) == (48, 72, "D8")
    assert (pulsar.rotor, pulsar.stator, pulsar.heat) == (64, 24, pytest.approx(128 / 3))
    assert pulsar.volatility == 64 / 88
    glider = hl.identify(GLIDER, details=True).details
    assert (glider.heat, glider.rotor, glider.min_rule) == (4, None, "B3aijn/S2ae3jnr")
    for rule in glider.min_rule, glider.max_rule:
        assert naive_advance(set(GLIDER.cells()), rule, 4) == moved(GLIDER.cells(), 1, 1)


def named_census(pattern):
    fate = hl.fate(pattern)
    return {fate.names.get(code, code): count for code, count in fate.census.items()}


def test_known_fates():
    r_pentomino, acorn, diehard = (hl.named(n) for n in ("r-pentomino", "acorn", "diehard"))
    fates = [hl.fate(pattern) for pattern in (r_pentomino, acorn, diehard)]
    assert [(fate.lifespan, fate.population) for fate in fates] == [
        (1103, 116),
        (5206, 633),
        (130, 0),
    ]
    assert named_census(r_pentomino) == {
        **{"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
    }
    assert len(fates[1].ships) == 13 and fates[2].census == {}
    assert hl.fate(hl.named("gosper-gun")).lifespan is None


@pytest.mark.parametrize(
    ("pattern", "census"),
    [
        (hl.named("lwss"), {"lightweight spaceship": 1}),
        (hl.named("pulsar"), {"pulsar": 1}),
        (hl.named("pentadecathlon"), {"pentadecathlon": 1}),
        (hl.named("beacon").advance(1), {"beacon": 1}),
        (hl.Pattern("2ob2o$2ob2o!"), {"block": 2}),
        (hl.Pattern("3o$bo!"), {"blinker": 4}),
        (hl.Pattern("2o$o2bo$2b2o!"), {"aircraft carrier": 1}),
    ],
)
def test_objects_are_split_by_interaction(pattern, census):
    assert named_census(pattern) == census


def test_a_ship_that_will_hit_something_has_not_escaped():
    assert hl.fate(GLIDER | BLOCK.shift(10**4, 10**4)).lifespan > 39_000
    assert hl.fate(GLIDER | GLIDER.transform("flip_x").shift(5000, 0)).lifespan > 9000
    assert hl.fate(GLIDER | BLOCK.shift(10**12, 10**12), 10**4).lifespan is None
    assert hl.fate(GLIDER | BLOCK.shift(10**12, 0)).lifespan == 0


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2-a/S12", "B2/S34H", "B013/S0234"])
def test_a_fate_foretells_the_future(rule):
    settled = 0
    for seed in range(25):
        soup = hl.soup(seed, 6, rule=rule)
        if (fate := hl.fate(soup, 3000, max_population=2000)).lifespan is None:
            continue
        settled += 1
        then = soup.advance(fate.lifespan)
        assert then.population == fate.population
        assert Counter(ship.apgcode for ship in fate.ships) == {
            code: count for code, count in fate.census.items() if code.startswith("xq")
        }
        period = hl.identify(fate.ash).period
        for count in 0, 1, 77, 10**6:
            future = fate.ash.advance(count)
            for ship in fate.ships:
                future |= ship.pattern.advance(count)
            assert future == then.advance(count)
        if fate.lifespan and not fate.ships:
            before = set(soup.advance(fate.lifespan - 1).cells())
            assert naive_advance(before, rule, period, fate.lifespan - 1) != before
    assert settled


def test_a_ship_is_described():
    (ship,) = hl.fate(GLIDER.transform("rot180").shift(7, 9)).ships
    assert (ship.name, ship.direction, ship.position) == ("glider", "NW", (5, 7))
    spelt = hl.Pattern(ship.apgcode).advance(ship.phase)
    assert spelt.digest(ignore_orientation=True) == ship.pattern.digest(ignore_orientation=True)


def test_grids():
    on_a_torus = GLIDER.with_rule("B3/S23:T8,8")
    assert (hl.identify(on_a_torus).kind, hl.identify(on_a_torus).period) == ("oscillator", 32)
    walled = hl.fate(GLIDER.with_rule("B3/S23:P20,20"))
    assert (walled.population, walled.census) == (4, {"xs4_33": 1})
    with pytest.raises(hl.InputError, match="strip"):
        hl.fate(GLIDER.with_rule("B3/S23:T0,8"))


@pytest.mark.parametrize("phase", range(16))
def test_a_spark_belongs_to_its_ship(phase):
    fate = hl.fate(hl.Pattern("xq16_gcbgzvgg826frc").advance(phase))
    assert (fate.lifespan, len(fate.ships)) == (0, 1)


def test_what_keeps_growing_is_given_up():
    assert hl.fate(hl.Pattern("o!", "B1357/S1357")).lifespan is None
    assert "outgrew max_population" in str(hl.fate(hl.named("max")))
    assert hl.identify(hl.named("max")).outgrown and not hl.identify(hl.named("acorn")).outgrown


def test_the_least_rule_keeps_a_live_background():
    inverted = GLIDER.with_rule("B0123478/S01234678")
    least = hl.identify(inverted, details=True).details.min_rule
    assert hl.identify(GLIDER.with_rule(least)).period == 4


def test_equal_cells_on_opposite_backgrounds_are_not_a_repeat():
    fate = hl.fate(hl.Pattern("o!", "B0137/S1:T20,20"))
    assert (fate.lifespan, fate.population) == (2, 0)


def test_a_search_that_ends_claims_nothing():
    found = hl.fate(GLIDER | BLOCK.shift(10**12, 10**12), 1000)
    assert str(found).startswith("not proved to settle")


@pytest.mark.slow
def test_many_fates_fit_in_little_memory(restore_limit):
    hl.set_memory_limit("1M")
    fates = (hl.fate(hl.soup(seed, 5, rule="B/S012345678"), 0) for seed in range(4500))
    assert {fate.lifespan for fate in fates} == {0}


def test_a_stream_that_passes_a_row_costs_no_test_of_each_pair(monkeypatch):
    calls, meetings = [], encounters._meetings  # noqa: SLF001
    monkeypatch.setattr(encounters, "_meetings", lambda *a: calls.append(1) or meetings(*a))
    cells = hl.Pattern()
    for n in range(300):
        cells |= (GLIDER | BLOCK.shift(14, 0) | BLOCK.shift(0, 14)).shift(20 * n, 20 * n)
    assert hl.fate(cells).census == {"xs4_33": 600, "xq4_153": 300} and 0 < len(calls) < 300


def test_encounters_against_every_pair_at_every_time():
    chance = random.Random(0)

    def boxes():
        corners = [(chance.randrange(60), chance.randrange(60)) for _ in range(6)]
        return [(x, y, x + chance.randrange(5), y + chance.randrange(5)) for x, y in corners]

    for velocity in [(4, 1, 1), (2, -1, 0), (6, 1, -2), (1, 0, 1)] * 5:
        (period, *way), moving, still = velocity, boxes(), boxes()
        expected = Counter(
            t
            for t in range(-50, 500)
            for a in moving
            for b in still
            if all(
                (b[i] - a[i + 2] - 2) * period <= t * way[i] <= (b[i + 2] - a[i] + 2) * period
                for i in (0, 1)
            )
        )
        found = encounters.encounters(moving, still, 2, Period(*velocity), -50)
        assert Counter(t for span in found for t in span) == expected


@pytest.mark.slow
def test_results_print_at_any_size():
    far, digits = 10**4400, "1" + "0" * 4400
    fate = hl.fate(GLIDER.shift(far, 0))
    match = hl.find(GLIDER.shift(far, 0), GLIDER)[0]
    for text in repr(fate), str(fate.ships[0]), repr(match), repr(hl.Progress(0, far, 0, 0)):
        assert digits in text
    assert repr(hl.find(BLOCK, BLOCK)[0]) == "Match(x=0, y=0, orientation='identity', phase=0)"
