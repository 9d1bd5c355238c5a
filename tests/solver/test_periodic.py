"""Still lifes, oscillators and ships, against every filling of a small box."""

import random
from itertools import islice, product

import exhaustive as ex
import numpy as np
import pytest
from helpers import FAMILIES, random_rule
from hypothesis import given, settings, strategies as st

import hashlife as hl
from hashlife.rules import is_hexagonal

HALF_TURN, QUARTER_TURN = (-1, 0, 0, -1), (0, -1, 1, 0)
AXES, DIAGONALS = {(-1, 0, 0, 1), (1, 0, 0, -1)}, {(0, 1, 1, 0), (0, -1, -1, 0)}
few = settings(max_examples=settings().max_examples // 2)


def brute_force(box, period, displacement, rule):
    """The phases of each pattern that has just this period and displacement, and stays in a box."""
    beat = 1 + ex.background(rule, 1) - ex.background(rule, 0)
    batches = ex.history(ex.fillings(cells := ex.area(*box)), rule, period)
    is_good = ex.agree(ex.shifted(batches[0], *displacement, rule), batches[-1])
    for batch in batches[:-1]:
        is_good &= ex.agree(batch, {}, batch.keys() - set(cells))
    found = []
    for number in np.flatnonzero(is_good)[1:]:
        phases = [ex.cells_of(batch, number) for batch in batches]
        if any(displacement):
            repeats = [family([each], rule, True) for each in phases]
            if repeats[0] not in repeats[beat:-1:beat] and phases[0] != phases[-1]:
                found.append(phases)
        elif phases[0] not in phases[beat:-1:beat]:
            found.append(phases)
    return found


def symmetries_of(rule):
    """The turns of the square that leave a rule as it is."""
    table, places = ex.table_of(rule).reshape((2,) * 9), ex.AROUND
    kept = [
        each
        for each in ex.MATRICES
        if (table.transpose([places.index(at) for at in ex.turned(places, each)]) == table).all()
    ]
    return [each for each in kept if each[0] or ":T4,3" not in rule]


def family(phases, rule, only_shifts=False):
    """All the shapes of some phases, in any orientation."""
    matrices = ex.MATRICES[:1] if only_shifts else symmetries_of(rule)
    images = [ex.turned(each, matrix) for each in phases for matrix in matrices]
    if ":T" not in rule:
        return frozenset(map(ex.shape, images))
    width, height = map(int, rule.partition(":T")[2].split(","))
    return frozenset(
        frozenset(((x + dx) % width, (y + dy) % height) for x, y in each)
        for each in images
        for dx, dy in product(range(width), range(height))
    )


def check(expected, rule, period, patterns, smallest=False):
    beat = 1 + ex.background(rule, 1) - ex.background(rule, 0)
    patterns, least = list(patterns), {}
    for phases in sorted(expected, key=lambda each: -len(each[0])):
        least[family(phases[:-1:beat], rule)] = len(phases[0])
    found = [
        family([set(p.advance(n).cells()) for n in range(0, period, beat)], rule) for p in patterns
    ]
    assert len(set(found)) == len(found) and set(found) == set(least)
    assert {frozenset(each.cells()) for each in patterns} <= {each[0] for each in expected}
    if smallest:
        assert [each.population for each in patterns] == sorted(least.values())


def lively(chance, family, box, grid=""):
    """A rule, a period and a displacement that have some solutions, if a few tries find one."""
    for _ in range(8):
        rule = str(hl.Rule(random_rule(chance, family) + grid))
        beat = 1 + ex.background(rule, 1) - ex.background(rule, 0)
        period = beat * chance.choice([1, 2, 2, 4 // beat])
        moves = chance.choice([(0, 0), (0, 0), (1, 0), (0, -1), (-1, 1), (1, 1), (-2, 0)])
        if expected := brute_force(box, period, moves, rule):
            break
    return rule, period, moves, expected


@few
@given(st.integers(0, 10**6))
def test_every_pattern_comes_once(seed):
    chance = random.Random(seed)
    grid = chance.choice(["", "", "", ":T3,3", ":T4,3", ":P4,3"])
    width, height = chance.choice([(3, 3), (3, 3), (3, 2)] if grid else [(4, 3), (3, 3), (2, 5)])
    box = (-(width // 2), -(height // 2), width, height) if grid else (0, 0, width, height)
    kind = chance.choice(["totalistic", "hensel", "hensel", "von neumann", "b0", *FAMILIES[4:6]])
    rule, period, moves, expected = lively(chance, kind, box, grid)
    if len(expected) < 150 and not is_hexagonal(hl.Rule(rule)):  # The oracle knows only squares.
        most, smallest = chance.choice([None, None, 4]), chance.random() < 0.3
        expected = [each for each in expected if len(each[0]) <= (most or 99)]
        found = hl.find_periodic(
            width, height, period, moves, rule=rule, max_population=most, smallest=smallest
        )
        check(expected, rule, period, found, smallest)


def has_symmetry(phases, name, moves):
    def turns_to(later):
        return {
            matrix
            for matrix in ex.MATRICES
            if ex.shape(ex.turned(phases[0], matrix)) == ex.shape(later)
            and ex.turned([moves], matrix) == [moves]
        }

    if name == "glide":
        return bool(turns_to(phases[len(phases) // 2]) & (AXES | DIAGONALS))
    own = turns_to(phases[0])
    odd = [(max(each) - min(each) + 1) % 2 for each in zip(*phases[0], strict=True)]
    mirrors = [odd[matrix[0] == 1] for matrix in own & AXES]
    return {
        "C2": HALF_TURN in own,
        "C2_2": HALF_TURN in own and sum(odd) == 1,
        "C4_1": QUARTER_TURN in own and all(odd),
        "D2": bool(own & (AXES | DIAGONALS)),
        "D2_+1": 1 in mirrors,
        "D2_+2": 0 in mirrors,
        "D2_x": bool(own & DIAGONALS),
        "D4_x4": own >= DIAGONALS and not any(odd),
        "D4_+": own >= AXES,
    }[name]


@settings(max_examples=settings().max_examples // 8)
@given(st.integers(0, 10**6))
def test_each_symmetry(seed):
    chance = random.Random(seed)
    box = (0, 0, *chance.choice([(4, 3), (3, 4), (3, 3)]))
    rule, period, moves, expected = lively(chance, "hensel", box)
    for name in "glide C2 C2_2 C4_1 D2 D2_+1 D2_+2 D2_x D4_x4 D4_+".split():  # noqa: SIM905
        wanted = [each for each in expected if has_symmetry(each, name, moves)]
        try:
            found = hl.find_periodic(*box[2:], period, moves, rule=rule, symmetry=name)
        except hl.InputError:
            assert not wanted or (name == "glide" and period % 2)
        else:
            check(wanted, rule, period, found)


@pytest.mark.parametrize("moves", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_the_glider_glides_every_way(moves):
    (found,) = hl.find_periodic(5, 4, 4, moves, symmetry="glide")
    assert hl.identify(found).name == "glider" and found.advance(4) == found.shift(*moves)


def test_the_published_counts_and_records():
    still = [hl.identify(each).name for each in hl.find_periodic(4, 4, 1, max_population=6)]
    assert sorted(still) == sorted(
        ["block", "tub", "boat", "beehive", "ship", "barge", "snake", "aircraft carrier"]
    )
    lwss = next(hl.find_periodic(7, 6, 4, (2, 0), smallest=True))
    assert (lwss.population, hl.identify(lwss).apgcode) == (9, "xq4_6frc")
    assert not list(hl.find_periodic(7, 7, 3, (1, 0)))


def test_a_hexagonal_pattern_comes_once_in_twelve_orientations():
    found = list(hl.find_periodic(3, 3, 2, rule="B2/S34H"))
    digests = {each.digest(ignore_phase=True, ignore_orientation=True) for each in found}
    expected = brute_force((0, 0, 3, 3), 2, (0, 0), "B2/S34H")
    patterns = [hl.Pattern.from_cells(each[0], "B2/S34H") for each in expected]
    assert digests == {each.digest(ignore_phase=True, ignore_orientation=True) for each in patterns}
    assert len(found) == len(digests) > 1


def test_a_range_of_rules_gives_what_its_rules_give():
    rules = [f"B2{a}3/S{b}23" for a in ("c", "ce") for b in ("", "1e")]

    def evolution(pattern):
        return family([set(pattern.advance(n).cells()) for n in (0, 1)], "B3/S23")

    found = list(hl.find_periodic(3, 3, 2, rule=(rules[0], rules[-1])))
    expected = {evolution(p) for each in rules for p in hl.find_periodic(3, 3, 2, rule=each)}
    assert {*map(evolution, found)} == expected and len(found) == len(expected)
    for each in found:
        phases = [set(each.advance(n).cells()) for n in (1, 2)]
        works = [
            r for r in rules if [{*each.with_rule(r).advance(n).cells()} for n in (1, 2)] == phases
        ]
        assert each.rule == hl.Rule(works[0])


def test_a_range_from_rule_range():
    limits = hl.rule_range(hl.named("glider"), 4)
    for ship in islice(hl.find_periodic(5, 5, 3, (1, 0), rule=limits), 2):
        assert ship.advance(3) == ship.shift(1, 0)
        assert hl.identify(hl.named("glider").with_rule(ship.rule)).speed == "c/4 diagonal"


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((3, 3, 0), {}, "a period is 1 or more"),
        ((0, 3, 1), {}, "no cells"),
        ((3, 3, 3), {"rule": "B0/S1"}, "strobes"),
        ((9, 9, 1), {"rule": "B3/S23:T8,8"}, "does not fit"),
        ((3, 3, 3), {"symmetry": "glide"}, "multiple of 2"),
        ((3, 3, 2, (1, 0)), {"symmetry": "C2"}, "can move"),
        ((3, 3, 1), {"symmetry": "D2", "rule": "B3/S12H"}, "no mirror"),
        ((3, 3, 1), {"symmetry": "round"}, "no symmetry"),
        ((3, 3, 1), {"rule": ("B36/S23", "B3/S23")}, "lacks"),
        ((3, 3, 1), {"rule": ("B2/S3H", "B23/S3H")}, "isotropic"),
        ((3, 3, 2), {"rule": ("B3/S23", "B03/S23")}, "B0"),
        ((3, 3, 1), {"timeout": 0}, "positive"),
    ],
)
def test_mistakes_are_refused_at_once(arguments, options, message):
    with pytest.raises(hl.InputError, match=message):
        hl.find_periodic(*arguments, **options)
