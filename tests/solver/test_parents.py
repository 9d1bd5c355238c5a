"""Parents, orphans, completions and stators, against every filling of a small box."""

import random

import exhaustive as ex
import numpy as np
import pytest
from helpers import FAMILIES, picture, random_rule
from hypothesis import given, settings, strategies as st

import hashlife as hl

GRIDS = ["", "", ":T3,4", ":T4+1,3", ":T3,4-1", ":T3,0", ":P4,3", ":T2,1"]
# By Marijn Heule, Christiaan Hartman, Kees Kwekkeboom and Alain Noels, as in the Life Lexicon.
EDEN = picture(
    """.O.OOO.O.. ..O.O.O..O O.OOO..OO. .O.OOOOO.O O..O..OOOO
       OOOO..O..O O.OOOOO.O. .OO..OOO.O O..O.O.O.. ..O.OOO.O."""
)
SNARK = hl.Pattern(  # Mike Playle's reflector, with Shannon Omick's catalyst of 34 cells
    "18bo$2o14b5o$bo13bo5bo$bobo12b3o2bo$2b2o15bob2o$16b4o2bo$11b2o3bo3b2o$11b2o4b3o$19bo$19bob2o$"
    "2b2o14b2ob2o$3b2o$2bo$10b2o$10bo$11b3o$13bo!"
)
few = settings(max_examples=settings().max_examples // 2)


@st.composite
def worlds(draw):
    chance = random.Random(draw(st.integers(0, 10**6)))
    rule = random_rule(chance, chance.choice(FAMILIES)) + chance.choice(GRIDS)
    return chance, str(hl.Rule(rule))


def some(chance, rule, cells, share=0.5):
    """Some of these cells, where they lie on the grid."""
    return sorted({ex.home(each, rule) for each in cells if chance.random() < share} - {None})


def listed(patterns, is_sorted=False):
    found = [frozenset(each.cells()) for each in patterns]
    assert len(set(found)) == len(found)
    assert not is_sorted or [*map(len, found)] == sorted(map(len, found))
    return set(found)


@few
@given(worlds())
def test_parents(world):
    chance, rule = world
    back, start, margin = chance.choice([1, 1, 2, 3]), chance.randrange(4), chance.randrange(2)
    seed = hl.Pattern.from_cells(some(chance, rule, ex.area(-1, -1, 3, 2)), rule)
    target = seed.with_generation(start).advance(back)
    target = target.crop((-1, -1, 2, 1) if margin else (-2, -2, 4, 3))
    x, y, width, height = target.bounding_box or (0, 0, 0, 0)
    box = ex.area(x - margin, y - margin, width + 2 * margin, height + 2 * margin)
    first, *_, last = ex.history(ex.fillings(some(chance, rule, box, 1)), rule, back, start)
    is_parent = ex.agree(last, dict.fromkeys(target.cells(), 1))
    if np.sum(is_parent) < 100:
        smallest = chance.random() < 0.5
        found = list(hl.parents(target, back, margin=margin, smallest=smallest))
        assert listed(found, smallest) == ex.chosen(first, is_parent)
        assert all(each.advance(back) == target and each.generation == start for each in found)


@few
@given(worlds())
def test_orphans(world):
    chance, rule = world
    is_small = ":" in rule and ",0" not in rule
    box, back = ((-1, -1, 3, 3), chance.choice([1, 2])) if is_small else ((0, 0, 1, 2), 1)
    target = hl.Pattern.from_cells(some(chance, rule, ex.area(-1, -1, 3, 3)), rule)
    cone = ex.area(-2, -2, 4, 4) if is_small else ex.area(-1, -1, 3, 4)
    last = ex.history(ex.fillings(some(chance, rule, cone, 1)), rule, back)[-1]
    cells = some(chance, rule, ex.area(*box), 1)
    has_one = np.any(ex.agree(last, dict.fromkeys(target.cells(), 1), cells))
    assert hl.is_orphan(target.with_generation(back), box, generations=back) == (not has_one)


def test_a_published_garden_of_eden():
    eden = hl.Pattern.from_cells(EDEN).shift(10**30, -7)
    assert hl.is_orphan(eden) and not hl.is_orphan(eden, eden.bounding_box._replace(height=9))


def test_none_within_a_margin_is_not_none_at_all():
    cell = hl.Pattern("o!")
    assert not list(hl.parents(cell, margin=0)) and not hl.is_orphan(cell)
    assert next(hl.parents(cell, margin=1, smallest=True)).population == 3


def test_a_parent_from_before_generation_0_has_the_right_background():
    target = hl.Pattern("2o$o!", "B0135/S02").with_generation(1).advance(1).with_generation(0)
    assert next(hl.parents(target)).advance(1) == target


@few
@given(worlds())
def test_completions(world):
    chance, rule = world
    beat = 1 + ex.background(rule, 1) - ex.background(rule, 0)
    period, start = beat * chance.choice([1, 1, 2, 3]), chance.randrange(2)
    on = some(chance, rule, ex.area(-1, -1, 2, 2), 0.3)
    free = some(chance, rule, ex.area(-2, -2, 4, 3), 0.8)
    first, *later = ex.history(ex.fillings(free, on), rule, period, start)
    is_good = ex.agree(first, later[-1]) & ~np.array(ex.agree(first, {}))
    for sooner in later[beat - 1 : -1 : beat]:
        is_good &= ~np.array(ex.agree(first, sooner))
    if np.sum(is_good) < 100:
        pattern, smallest = hl.Pattern.from_cells(on, rule), chance.random() < 0.5
        found = hl.completions(
            pattern.with_generation(start), free, period=period, smallest=smallest
        )
        assert listed(found, smallest) == ex.chosen(first, is_good)


def test_marks_say_what_is_unknown():
    partial = hl.Pattern("2AB$ABB$3B!", "LifeHistory")
    found = [hl.identify(each).name for each in hl.completions(partial, smallest=True)]
    assert found == ["block", "boat", "ship"]
    with pytest.raises(hl.InputError, match="no cell is unknown"):
        hl.completions(partial.live)


@few
@given(worlds())
def test_stators(world):
    chance, rule = world
    cells, count = some(chance, rule, ex.area(-1, -1, 3, 2), 0.7), chance.choice([1, 2])
    pattern = hl.Pattern.from_cells(cells, rule)
    phases = [set(pattern.advance(n).cells()) for n in range(count + 1)]
    rotor = set.union(*phases) - set.intersection(*phases)
    near = [(x + dx, y + dy) for x, y in cells for dx, dy in ex.AROUND]
    free = sorted(set(some(chance, rule, near, 1)) - rotor)
    if 0 < len(free) <= 13:
        batches = ex.history(ex.fillings(free, rotor & phases[0]), rule, count)
        is_good = True
        for batch, phase in zip(batches, phases, strict=True):
            is_good &= ex.agree(batch, batches[0] | {cell: int(cell in phase) for cell in rotor})
        good = ex.chosen(batches[0], is_good)
        found = frozenset(hl.smallest_stator(pattern, count, margin=1).cells())
        assert found in good and len(found) == min(map(len, good))


def test_the_snark_loses_three_cells_and_keeps_those_that_are_marked():
    smallest = hl.smallest_stator(SNARK, 50)
    assert max(each.pattern.population for each in hl.objects(smallest)) == 31
    assert hl.ships(smallest.advance(200)) == hl.ships(SNARK.advance(200))

    beacon, block = hl.named("beacon"), hl.named("block").shift(9, 0)
    marked = (beacon | block).with_rule("LifeHistory").paint(block.crop((9, 0, 2, 1)), 3)
    assert hl.smallest_stator(beacon | block) == beacon
    assert hl.smallest_stator(marked, margin=0) == beacon | block


@pytest.mark.parametrize(
    "search", [hl.parents, hl.is_orphan, hl.smallest_stator, lambda p: hl.completions(p, p)]
)
def test_what_cannot_be_searched(search):
    block = hl.named("block")
    for rule in "345/2/4", "WireWorld", "R2,C0,S6-9,B7-8", "B3/S23:K8*,8", "B3/S23:S8":
        with pytest.raises(hl.InputError, match="a backward search"):
            search(block.with_rule(rule))
    with pytest.raises(hl.InputError, match="walls"):
        search(hl.Pattern("2A$2A2.F!", "LifeHistory"))
    with pytest.raises(hl.InputError, match="outside"):
        search(block.with_rule("B3/S23:T8,8").shift(20, 0))


def test_too_large_a_problem_is_refused():
    wide = hl.named("block") | hl.named("block").shift(10**40, 0)
    for search in (
        lambda: hl.parents(wide),
        lambda: hl.is_orphan(wide),
        lambda: hl.parents(hl.named("block"), 10**9),
        lambda: hl.parents(hl.named("block"), margin=75),
        lambda: hl.parents(hl.named("block"), margin=25, smallest=True),
        lambda: hl.completions(wide, [], period=1999),
        lambda: hl.smallest_stator(wide, margin=10**9),
        lambda: hl.find_periodic(10**9, 10**9, 1),
    ):
        with pytest.raises(hl.LimitError):
            search()
