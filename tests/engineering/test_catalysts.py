"""The search for catalysts, against brute force and known conduits."""

import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from brute_force import Oracle, world_of
from helpers import soup

import hashlife as hl

BLOCK, EATER = hl.named("block"), hl.named("eater")
BEE, HERSCHEL = hl.named("queen-bee"), hl.Pattern("o$obo$3o$2bo!")
TURNS = [(1, 0, 0, 1), (0, -1, 1, 0), (0, 1, -1, 0), (-1, 0, 0, -1)]
TURNS += [(-a, -b, c, d) for a, b, c, d in TURNS]
MIRRORS = {
    None: lambda cells: [cells],
    "C2_1": lambda cells: [cells, [(-x, -y) for x, y in cells]],
    "D2_+2": lambda cells: [cells, [(-1 - x, y) for x, y in cells]],
}
CANDIDATES = {  # the pattern, and the cells that may be required
    "block": ("2o$2o!", [(0, 0)]),
    "tub": ("bo$obo$bo!", [(1, 0), (1, -1)]),
    "boat": ("2o$obo$bo!", [(0, 0), (-1, -1)]),
    "eater": ("2o$obo$2bo$2b2o!", [(2, 1), (2, 2), (2, 3), (3, 3), (3, 2)]),
    "blinker": ("3o!", [(1, 0)]),
    "domino": ("2o!", []),
}


def random_search(seed, count):
    """Return a reaction, the name of a catalyst, whether it has required cells, and the limits."""
    chance = random.Random(seed)
    rule = chance.choice(["B3/S23", "B3/S23", "B36/S23", "B38/S238", "B3-q4z/S23", "B37e/S234c"])
    symmetry = chance.choice([None, None, None, *MIRRORS])
    name = chance.choice(
        ["block", "block", *list(CANDIDATES)[:5]] if count < 3 else ["block", "tub"]
    )
    soups = (soup(chance.getrandbits(30), 4, rule) for _ in range(100))
    lopsided = (each for each in soups if len(each.orientations()) == 8)
    reaction = next(each for each in lopsided if not any(part.proved for part in hl.objects(each)))
    limits = {"within": chance.randint(3, 16), "recovery": chance.randint(2, 16)}
    limits |= {"hold": chance.choice([1, 1, 2, 4, 6]), "symmetry": symmetry, "count": count}
    sides = {1: (14, 7), 2: (12, 6), 3: (10, 5)}[count]
    limits["region"] = chance.randint(-5, -1), chance.choice([-4, -3, 3, 4, 5]), *sides
    return reaction.shift(2 * bool(symmetry), 1), name, chance.random() < 0.5, limits


def both_ways(reaction, name, has_required, limits):
    """Return when each set is back, by the search and by brute force."""
    text, required = CANDIDATES[name]
    pattern, required = hl.Pattern(text, reaction.rule), required * has_required
    catalyst = hl.Catalyst(pattern, required=hl.Pattern.from_cells(required))
    found = hl.catalysts(reaction, catalyst, jobs=1, **limits)
    searched = {
        world_of(cell for each in one.placements for cell in each.pattern.cells()): one.back
        for one in found
    }
    assert len(searched) == len(found)

    forms = {}
    for a, b, c, d in TURNS:
        for phase in pattern, pattern.advance(1 + ("B0" in str(pattern.rule))):
            cells, fixed = (
                [(a * x + b * y, c * x + d * y) for x, y in each]
                for each in (phase.cells(), required)
            )
            left, top = min(cells)
            form = frozenset((x - left, y - top) for x, y in cells)
            forms.setdefault(form, (limits["recovery"], []))[1].append(
                [(x - left, y - top) for x, y in fixed]
            )
    images = MIRRORS[limits["symmetry"]]
    cells = [cell for each in images(list(reaction.cells())) for cell in each]
    oracle = Oracle(
        cells, str(reaction.rule), forms, limits["within"], limits["hold"], limits["region"], images
    )
    return searched, oracle.solutions(limits["count"])


# Each of the last two ends with a seed in which two catalysts act only together.
@pytest.mark.parametrize(
    ("count", "seeds"), [(1, range(100, 116)), (2, range(91, 97)), (3, range(1020, 1028))]
)
def test_the_search_finds_what_brute_force_does(count, seeds):
    results = [both_ways(*random_search(seed, count)) for seed in seeds]
    assert [searched for searched, _ in results] == [expected for _, expected in results]
    assert any(searched for searched, _ in results)


def places(found):
    return {frozenset(each.pattern for each in one.placements) for one in found}


def test_placements_that_are_hit_at_once():
    found = hl.catalysts(BEE, hl.Pattern("xs7_178c"), within=30)
    assert (len(found), sum(each.hit == 1 for each in found)) == (16, 2)


@pytest.mark.parametrize("rule", ["B06/S4", "B047/S"])
def test_a_rule_that_strobes(rule):
    limits = {"within": 6, "recovery": 6, "hold": 2, "symmetry": None, "count": 2}
    searched, expected = both_ways(
        soup(4, 4, rule), "domino", False, limits | {"region": (-3, 3, 10, 5)}
    )
    assert searched == expected != {}


def test_the_eater_that_eats_a_glider():
    found = hl.catalysts(hl.named("glider"), [BLOCK, EATER], within=40)
    eaten = [each for each in found if each.proved and each.fate.population == 7]
    assert EATER.shift(10, 10) in [each.placements[0].pattern for each in eaten]
    assert {each.placements[0].catalyst for each in eaten} == {1}


def test_the_two_blocks_of_the_queen_bee_shuttle_on_any_workers():
    bee = hl.named("queen-bee")
    found = hl.catalysts(bee, BLOCK, 2, within=40, jobs=1)
    names = {hl.identify(each.pattern.advance(60), 60).name for each in found if each.proved}
    assert {"cis-queen bee shuttle", "trans-queen bee shuttle"} <= names
    assert hl.catalysts(bee, BLOCK, 2, within=40, jobs=2) == found
    with ThreadPoolExecutor(2) as pool:
        assert hl.catalysts(bee, BLOCK, 2, within=40, executor=pool) == found


def test_what_is_no_catalyst():
    with pytest.raises(hl.InputError, match="no still life or oscillator"):
        hl.catalysts(BLOCK, hl.named("glider"))
    with pytest.raises(hl.InputError, match="two states"):
        hl.catalysts(BLOCK.with_rule("345/2/4"), BLOCK)


def test_three_blocks_turn_a_herschel_round():
    found = hl.catalysts(HERSCHEL, BLOCK, 3, within=45, first_hit=(20, 30), makes="herschel", by=60)
    assert [(hl.conduit(each.pattern).name, each.made) for each in found] == [("B60", 60)]


def test_the_catalysts_of_the_reaction_must_recover_too():
    eaters = hl.Pattern("o$3o$3bo$2b2o!").shift(-1, -10) | hl.Pattern("2o$o$b3o$3bo!").shift(14, 10)
    found = hl.catalysts(HERSCHEL | eaters, BLOCK)
    block = BLOCK.shift(14, -7)
    assert frozenset([block]) in places(found)  # That is Fx77.
    assert all(
        eaters <= each.pattern.advance(each.back) and not eaters & each.product for each in found
    )


def test_each_limit_keeps_just_the_results_that_meet_it():
    search = partial(hl.catalysts, HERSCHEL, [BLOCK, EATER], 2, within=20, recovery=12)
    every, box = list(search()), hl.Box(-4, -6, 14, 9)

    def check(found, keeps):
        expected = [each for each in every if keeps(each)]
        assert places(found) == places(expected) and 0 < len(expected) < len(every)

    check(search(first_hit=(5, 12)), lambda one: 5 <= one.hit <= 12)
    check(search(first_hit=3), lambda one: one.hit <= 3)
    check(search(region=box), lambda one: one.catalysts.crop(box) == one.catalysts)
    check(search(makes="glider"), lambda one: one.proved and "xq4_153" in one.fate.census)
    check(
        search(makes="nothing"),
        lambda one: one.proved and one.fate.population == one.catalysts.population,
    )


def test_a_shape_in_its_place_under_a_symmetry():
    active = hl.Pattern("2ob2o$o3bo$b3o!").shift(1, 2)
    eater = hl.standard_catalysts()["eater 1"]
    limits = {"within": 30, "makes": active, "by": 34, "in_place": True, "cleanly": True}
    (found,) = hl.catalysts(active, eater, 4, symmetry="C2", first_hit=(2, 20), **limits)
    assert hl.identify(found.pattern).period == 34
    assert len(found.placements) == 8 and found.pattern.transform("rot180") == found.pattern


def test_a_symmetric_reaction_keeps_its_own_centre():
    pi = hl.named("pi-heptomino").shift(40, 7)
    found = hl.catalysts(pi, BLOCK, within=20, symmetry="D2_+")
    assert found and all(
        each.pattern.transform("flip_x").shift(82, 0) == each.pattern for each in found
    )


def test_a_quota_of_transparent_catalysts():
    search = partial(hl.catalysts, HERSCHEL, count=2, within=30, recovery=4)
    slow = hl.Catalyst(BLOCK, 30, transparent=True)
    assert not search(slow)
    assert places(search(slow, transparent=1)) == places(search(BLOCK, count=1, recovery=30))
    assert places(search(slow, transparent=2)) == places(search(BLOCK, recovery=30))
    assert places(search(BLOCK)) < places(search(BLOCK, transparent=1))


def test_a_forbidden_neighbourhood():
    glider, eater = hl.named("glider"), EATER.shift(10, 10)
    eating = hl.Catalyst(EATER, forbidden=(glider.advance(24) | eater).shift(-10, -10))
    assert frozenset([eater]) in places(hl.catalysts(glider, EATER, within=40))
    kept = places(hl.catalysts(glider, eating, within=40))
    assert kept and frozenset([eater]) not in kept


def test_the_standard_catalysts():
    standard = hl.standard_catalysts()
    assert len({each.pattern for each in standard.values()}) >= 20
    assert all(each.pattern.advance(1) == each.pattern for each in standard.values())
    found = hl.catalysts(hl.named("glider"), within=12, makes="nothing")
    assert {"eater 1", "eater 2", "7x9 eater"} <= {
        each.placements[0].pattern.name for each in found
    }


def test_a_search_is_lazy_and_goes_on_after_an_interruption():
    search, reports = partial(hl.catalysts, BEE, BLOCK, 2, within=40, jobs=1), []

    def interrupt_once(at):
        reports.append(at)
        if len(reports) == 3:
            raise KeyboardInterrupt

    found, whole = search(progress=interrupt_once), list(search())
    assert not reports
    assert next(found) == whole[0] and found[:2] == whole[:2] and len(reports) == 1
    with pytest.raises(KeyboardInterrupt):
        list(found)
    assert found == whole == pickle.loads(pickle.dumps(found))
    assert (reports[-1].tried, reports[-1].found) == (reports[-1].total, len(whole))


def test_a_checkpoint_loses_and_repeats_nothing(tmp_path):
    path, reports = tmp_path / "search.json", []
    search = partial(hl.catalysts, HERSCHEL, [BLOCK, EATER], count=2, within=20, jobs=1)
    singles = len(search(count=1))
    whole, stopped = list(search()), search(checkpoint=path)
    assert stopped[singles]
    stopped.close()
    assert singles < len(json.loads(path.read_text())["catalysts"]["found"]) < len(whole)
    assert search(checkpoint=path, progress=reports.append) == whole
    assert reports[0].found > singles
    assert search(checkpoint=path) == whole

    before = path.read_bytes()
    with pytest.raises(hl.InputError, match="another search"):
        search(checkpoint=path, hold=5)
    assert path.read_bytes() == before


def test_groups_and_their_sheet():
    found = hl.catalysts(hl.named("glider"), [BLOCK, EATER], within=14)
    groups, sheet = hl.grouped(found), hl.sheet(found)
    assert sorted(map(len, groups))[-1] > 1 < len(groups) and sum(map(len, groups)) == len(found)
    for group in groups:
        assert len({each.product.advance(100 - each.back) for each in group}) == 1
    assert str(sheet.rule) == "LifeHistory"
    assert sheet.select(3).population == sum(each.catalysts.population for each in found)
    assert sheet.live.advance(14).population == sum(
        each.pattern.advance(14).population for each in found
    )


@pytest.mark.parametrize(
    "limits",
    [
        {"symmetry": "C3"},
        {"first_hit": (9, 3)},
        {"cleanly": True},
        {"in_place": True},
        {"makes": "blok"},
        {"count": 9},
        {"within": 10**6},
        {"candidates": hl.Catalyst(BLOCK, required=BLOCK.shift(5, 0))},
    ],
)
def test_limits_that_make_no_sense(limits):
    with pytest.raises(hl.InputError):
        hl.catalysts(HERSCHEL, **({"candidates": BLOCK} | limits))


def test_the_standard_catalysts_may_be_given_as_they_come():
    glider = hl.named("glider")
    found = hl.catalysts(glider, hl.standard_catalysts(), within=4)
    assert found and found == hl.catalysts(glider, within=4)
    assert found[0].product.name is None
