"""Questions about patterns with more than two states."""

import random
from collections import Counter

import pytest
from helpers import STATE_FAMILIES, moved, random_state_rule, random_states, soup_cells

import hashlife as hl

GLIDER, BLOCK = hl.named("glider"), hl.named("block")
SHIP = hl.Pattern("AB$AB!", "/2/3")


def marked(pattern):
    return pattern.with_rule("LifeSuper").paint(pattern.dilate(2) - pattern, 4).paint(pattern, 9)


@pytest.mark.parametrize(
    ("rule", "text", "code"),
    [  # as lifelib gives them
        ("/2/3", "AB$AB!", "xq1_03_3"),
        ("/2/3", "2A$2BA$2.BA$.A.B$.BA!", "xq2_19i4_2i48"),
        ("345/2/4", ".A$3A$.A!", "xs5_272"),
        ("345/2/4", ".A$3A$.A$ABC!", "xp12_05e4_6_2"),
        ("23/3/8", "3.G$4.F$5.E$.E2.B$2AF2CA$ACECA$.3A$2.A!", "xp32_0gwk8z0131_27mu8_07k2_21_w2u8"),
    ],
)
def test_apgcodes(rule, text, code):
    pattern = hl.Pattern(text, rule).advance(5).transform("rcw")
    assert hl.identify(pattern).apgcode == code == hl.identify(hl.Pattern(code, rule)).apgcode


def test_a_period_counts_the_states():
    swapping = hl.identify(hl.Pattern("F!", "LifeInvestigator"), details=True)
    assert (swapping.period, swapping.details.heat, swapping.details.min_rule) == (2, 1, None)


def test_questions_about_marks_are_about_the_live_cells():
    acorn, gun = hl.named("acorn"), hl.named("gosper-gun")
    assert hl.identify(marked(GLIDER)) == hl.identify(GLIDER)
    assert hl.fate(marked(acorn)) == hl.fate(acorn) and hl.growth(marked(gun)) == hl.growth(gun)
    assert hl.envelope(marked(gun), 99) == hl.envelope(gun, 99)
    assert hl.stator(marked(gun), 99) == hl.stator(gun, 99)
    assert hl.first_change(marked(GLIDER), (5, 5, 2, 2)) == hl.first_change(GLIDER, (5, 5, 2, 2))
    assert list(hl.components(marked(gun))) == list(hl.components(gun))
    assert list(hl.find(marked(gun), marked(BLOCK))) == list(hl.find(gun, BLOCK)) != []
    assert hl.census("k", 9, rule="LifeHistory") == hl.census("k", 9)
    replaced = hl.replace(marked(gun), BLOCK, hl.Pattern())
    assert replaced.populations == {4: marked(gun).populations[4], 9: 28}


def test_walls_take_part():
    walled = marked(GLIDER).paint(hl.Pattern("30o!").shift(0, 9), 6)
    found = hl.fate(walled)
    assert not found.ships and found.ash.live == walled.advance(found.lifespan).live
    assert hl.envelope(walled, 99) == hl.envelope(walled, 50) <= hl.envelope(GLIDER, 50).dilate()


@pytest.mark.parametrize("family", STATE_FAMILIES)
@pytest.mark.parametrize("grid", ["", ":P9,8", ":K9*,8"])
def test_envelope_stator_and_first_change_agree_with_the_naive_stepper(family, grid):
    chance = random.Random(family + grid)
    for seed in range(4):
        rule = random_state_rule(chance, family) + grid
        phases = [random_states(chance, rule, moved(soup_cells(seed, 6), -3, -3))]
        start = hl.Pattern.from_cells(phases[0], rule)
        for _ in range(count := chance.randrange(1, 19)):
            phases.append(hl.naive.step_states(phases[-1], rule))
        if family in ("History", "Super"):
            phases = [{cell: 1 for cell in each if each[cell] % 2} for each in phases]
        assert set(hl.envelope(start, count).cells()) == set().union(*phases)
        kept = set(phases[0].items()).intersection(*(each.items() for each in phases))
        assert set(hl.stator(start, count).cells()) == set(dict(kept))
        changes = (t for t, each in enumerate(phases) if each.get((2, 1)) != phases[0].get((2, 1)))
        assert hl.first_change(start, (2, 1, 1, 1), count) == next(changes, None)


@pytest.mark.parametrize("rule", ["23/3/8", "23/3/4:T24,24", "12/34/3"])
def test_a_fate_foretells_the_future_and_a_census_sums_them(rule):
    objects = Counter()
    for seed in range(8):
        soup = hl.hashsoup(f"k{seed}", rule=rule)
        found = hl.fate(soup)
        objects += found.census
        for count in 0, 1, 1001:
            future = found.ash.advance(count)
            for ship in found.ships:
                future |= ship.pattern.advance(count)
            assert future == soup.advance(found.lifespan + count)
    assert objects and (":" in rule or hl.census("k", 8, rule=rule).objects == objects)


def test_ships_that_fly_close_are_counted_singly():
    found = hl.fate(SHIP | SHIP.shift(3, 0) | SHIP.transform("rcw").shift(20, -9))
    assert found.census == {"xq1_03_3": 3} and [each.direction for each in found.ships] == [*"NWW"]


def test_growth():
    law = hl.growth(hl.Pattern("H!", "B/S012345678Investigator"))  # An egg fills its ring.
    assert (law.degree, law.rate) == (0, 9)
    law = hl.growth(hl.named("gosper-gun").with_rule("LifeInvestigator"))
    assert (law.kind, law.names) == ("gun", {"xq4_153": "glider"})


def test_find_replace_and_components_go_by_states():
    other = SHIP.transform("flip_x")
    field = SHIP | other.shift(9, 0) | SHIP.shift(0, 7)
    assert [(match.x, match.y) for match in hl.find(field, SHIP)] == [(0, 0), (0, 7)]
    assert hl.find(field, SHIP, orientations=True).pattern == field
    assert hl.replace(field, SHIP, other.shift(1, 0)) == other.shift(1, 0) | other.shift(
        9, 0
    ) | other.shift(1, 7)
    assert list(hl.components(field)) == [SHIP, other.shift(9, 0), SHIP.shift(0, 7)]


def test_a_label_that_holds_back_a_birth_is_refused():
    held = hl.Pattern("3A$.H$.F!", "LifeSuper")
    with pytest.raises(hl.InputError, match="advance one generation"):
        hl.fate(held)
    assert not hl.fate(held.advance(1)).ash.live


def test_marks_in_the_shapes_of_find_and_replace():
    red = hl.Pattern("2D!", "LifeHistory")
    with pytest.raises(hl.InputError, match="select"):
        hl.find(red, red)
    assert hl.replace(GLIDER.with_rule("LifeHistory"), GLIDER, red) == red
