"""Rule spellings, and every family of rule against the naive stepper."""

import pickle
import random

import pytest
from helpers import (
    ALGORITHMS,
    FAMILIES,
    clumps,
    moved,
    naive_advance,
    picture,
    random_rule,
    soup_cells,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife as hl
from hashlife.rules import hensel

SPELLINGS = {
    "B3/S23": "b3s23 S23/B3 s23b3 B3/23 3/S23 23/3 b33s32 B3_S23 LIFE Conway's_Life 23/3/2 23/3:",
    "B23/S3": "3/23",
    "B234/S": "B234 serviettes",
    "B/S": "/ b s",
    "B3678/S34678": "Day&Night day_and_night DayNight",
    "B2-a/S12": "b2-as12 B2ceikn_S12 12/2-a",
    "B2ikn3-nqry/S4nqrtwyz": "B2-ace3aceijk/S4-aceijk",
    "B2/S34H": "b2s34h 34/2H",
    "B2o/S2m34H": "b2os2m34h B2-mp/S2m3omp4H",
    "B13/S012V": "b31s210v",
    "345/2/4": "B2/S345/4 S345/B2/4 B2/S345/C4 b2/s345/g4 g4b2s345 B2S345/4 Star_Wars",
    "12/2-a/3": "12_2-a_3 g3b2-as12",
    "12/2/3H": "g3b2s12h B2/S12/3h",
    "MAPAAD//w/3:T9,9": "MAPAAD//w==/C3:T9",
    "LifeHistory": "b3s23History 23/3HISTORY lifehistory",
    "B3/S23VSuper:P9,9": "LifeVsuper:P9",
    "B2/S34HInvestigator": "b2s34hinvestigator",
    "W30": "w30 W030",
    "B3/S23:T10,10": "Life:t10 Life:T10, b3s23:T10+20,10",
    "B3/S23:K10*+1,8": "B3/S23:K10*+3,8",
    "B3/S23:K9*,8": "B3/S23:K9*+1,8",
    "B3/S23:K10,8*": "B3/S23:K10,8 B3/S23:K10,8*+8",
    "B3/S23:K10*,8": "B3/S23:K10*+10,8 B3/S23:K10*-20,8",
    "B3/S23:T0,20": "Life:T,20",
    "B3/S23:T10,8+1": "Life:T10+10,8+1",
    "MAPAAD//w": "MAPAAD/// MAPAAD//x== mapAAD//w",
    "B2ak3/S23": "B2a2k3/S23 B2k32a2a/S23",
    "B23/S": "23b3",
    "B/S23": "3s23",
}


@pytest.mark.parametrize("canonical", SPELLINGS)
def test_spellings(canonical):
    rule = hl.Rule(canonical)
    assert (
        {str(hl.Rule(text)) for text in SPELLINGS[canonical].split()} == {canonical} == {str(rule)}
    )
    assert pickle.loads(pickle.dumps(rule)) == rule == eval(repr(rule), {"Rule": hl.Rule})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not written like"),
        ("23", "which counts are for birth"),
        ("B9/S", "only 8 neighbours"),
        ("B7/S2H", "only 6 neighbours"),
        ("B2a/S2H", "no neighbourhood 2a"),
        ("B2a/S2V", "cannot have letters"),
        ("B1a/S", "no neighbourhood 1a"),
        ("B2a2-c/S", "twice"),
        ("B22a/S", "twice"),
        ("B3/B3", "not written like"),
        ("W31", "even"),
        ("MAPabc", "86, 22 or 6"),
        ("2/0/3", "B0"),
        ("2/3/257", "2 to 256"),
        ("B0/SHistory", "B0"),
        ("W30Super", "must follow"),
        ("R501,C0,S1,B1", "from 1 to 500"),
        ("R1,C0,S1,B9", "at most 8"),
        ("R2,C3,S1,B0", "B0"),
        ("R2,C0,S1,B1,NQ", "after N comes"),
        ("R2,C0,S1,B1:K9,9*", "only on a plane"),
        ("345/2/4History", "must follow"),
        ("NoSuchRule", "NoSuchRule.rule is not in"),
        ("Life:X9", "a grid is written"),
        ("Life:T3000000000", "at most"),
        ("Life:K0,9", "infinite side"),
        ("Life:T9+1,9+1", "one side only"),
        ("Life:K9*,8+1", "twisted"),
        ("Life:S9,8", "one size"),
        ("B" + "3" * 10**6, "longer than"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(hl.RuleError, match=cause):
        hl.Rule(text)


def test_the_letters_part_the_neighbourhoods():
    for count in range(1, 8):
        members = [cells for group in hensel.classes(count).values() for cells in group]
        assert sorted(members) == [n for n in range(512) if n.bit_count() == count and not n & 16]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
@settings(max_examples=settings().max_examples // 8)
@given(cells=clumps(), seed=st.integers(), first=st.integers(0, 3), second=st.integers(0, 18))
def test_every_family_agrees_with_the_naive_stepper(family, algorithm, cells, seed, first, second):
    rule = random_rule(random.Random(seed), family)
    pattern = hl.Pattern.from_cells(cells, rule).advance(first).advance(second, algorithm=algorithm)
    assert set(pattern.cells()) == naive_advance(cells, rule, first + second)


def test_under_b0_with_s8_a_pattern_is_its_dead_cells():
    glider = hl.named("glider").with_rule("AntiLife")
    assert glider.advance(4 * 10**9) == glider.shift(10**9, 10**9)


def test_a_strobing_rule_jumps_and_keeps_its_phase_in_files():
    dot = hl.Pattern("o!", rule="B0/S")
    assert set(dot.advance(1).cells()) == picture("OOO OOO OOO", -1, -1)
    far = dot.advance(10**18 + 1)
    assert far == dot.advance(1) and hl.Pattern(far.to_rle()).advance(1) == dot


def test_wolfram_rows_accumulate():
    triangle = hl.Pattern("o!", rule="W90").advance(2**40 - 1)
    assert triangle.population == 3**40
    assert set(triangle.crop((-9, 0, 19, 4)).cells()) == picture("...O ..O.O .O...O O.O.O.O", -3)


def test_with_rule_keeps_cells_and_generation():
    cells = moved(soup_cells(0, 9), 50, 50)
    changed = hl.Pattern.from_cells(cells).advance(2).with_rule("seeds")
    assert (str(changed.rule), changed.generation) == ("B2/S", 2)
    assert set(changed.advance(1).cells()) == hl.naive.step(naive_advance(cells, "Life", 2), "B2/S")


def test_joining_opposite_backgrounds_is_doubtful():
    even = hl.Pattern("bo$2bo$3o!", "B013568/S01")
    with pytest.warns(hl.HashlifeWarning, match="opposite backgrounds"):
        assert even | even.advance(1).shift(50, 0)
