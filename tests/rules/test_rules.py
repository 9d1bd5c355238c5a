"""Rule spellings, and every family of rule against the naive stepper."""

import itertools
import operator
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
from hypothesis import given, settings, strategies as st

import hashlife as hl
from hashlife.rules import hensel, is_plain, position_matters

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


@pytest.mark.parametrize(
    "combine", [operator.or_, operator.and_, operator.xor, operator.sub, operator.le, hl.find]
)
def test_opposite_backgrounds_do_not_combine(combine):
    even = hl.Pattern("bo$2bo$3o!", "B013568/S01")
    with pytest.raises(hl.InputError, match="opposite backgrounds"):
        combine(even, even.advance(1).shift(50, 0))
    assert combine(even, even.advance(2).shift(50, 0)) is not None


def test_the_background_counts_in_equality_hashes_and_digests():
    even = hl.Pattern("bo$2bo$3o!", "B013568/S01")
    odd, later = even.with_generation(1), even.with_generation(2)
    assert odd.advance(2) != even.advance(2).with_generation(3)
    assert even == later != odd and hash(even) == hash(later) != hash(odd)
    for options in {}, {"ignore_position": True}, {"ignore_orientation": True}:
        assert even.digest(**options) == later.digest(**options) != odd.digest(**options)
    steady = even.with_rule("B0123478/S01234678")
    assert (
        steady == steady.with_generation(1)
        and steady.digest() == steady.with_generation(1).digest()
    )


def test_digests_that_ignore_the_phase_tell_backgrounds_apart():
    """Every object that a few cells make at either parity has a digest of its own."""
    digests = {}
    for seed, rule in itertools.product(range(40), ["B017/S01", "B026/S1", "B01234/S0123"]):
        for generation in 0, 1:
            pattern = hl.soup(seed, 3, 2, rule=rule).with_generation(generation)
            if pattern and (period := hl.identify(pattern, 20).period):
                phases = frozenset(pattern.advance(n).normalized() for n in range(period))
                assert digests.setdefault(pattern.digest(ignore_phase=True), phases) == phases
    assert len(digests) == len(set(digests.values())) > 3


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("LeapLife", "B2n3/S23-q"),
        ("day_and_night", "B3678/S34678"),
        ("Day & Night", "B3678/S34678"),
        ("BriansBrain", "/2/3"),
        ("Ebb&Flow II", "012468/37/18"),
        ("34 Life", "B34/S34"),
        ("High-Life", "B36/S23"),
        ("History", "LifeHistory"),
        ("super:T9,9", "LifeSuper:T9,9"),
        ("HighLifeHistory", "B36/S23History"),
        ("B456/S34L", "R1,C0,S3-4,B4-6,NL"),
        ("34x/4z/3L", "R1,C3,S3-4,10,B4,12,NL"),
    ],
)
def test_common_names_and_spellings(name, rule):
    assert str(hl.Rule(name)) == rule


@pytest.mark.parametrize("name", ["Conway--", "Life-", "_Life", "L-ife", "High--Life", "Seeds'"])
def test_a_name_matches_only_itself(name):
    with pytest.raises(hl.RuleError, match="not supported"):
        hl.Rule(name)


@pytest.mark.parametrize("name", ["Bugs", "bugs:T99,99", "BugsHistory"])
def test_a_name_with_two_meanings_gives_both(name):
    with pytest.raises(hl.RuleError, match=r"B3567/S15678 in LifeViewer, but R5,C0,M1,S34\.\.58"):
        hl.Rule(name)


def test_the_neighbours_of_a_triangle_are_at_its_edges_or_its_vertices():
    def born(suffix):
        return set(hl.Pattern("o!", f"B1/S{suffix}").advance(1).cells())

    assert born("LE") == {(-1, 0), (1, 0), (0, -1)}
    assert len(born("LV")) == 9 and born("LV") | born("LE") == born("L")


@pytest.mark.parametrize(
    ("rule", "plain", "placed"),
    [
        ("Life", True, False),
        ("Life:T9,9", True, True),
        ("LifeHistory", False, False),
        ("WireWorld", False, False),
        ("Bosco", False, False),
        ("B456/S34L", False, True),
    ],
)
def test_each_family_says_whether_it_is_plain_and_whether_position_matters(rule, plain, placed):
    assert (is_plain(hl.Rule(rule)), position_matters(hl.Rule(rule))) == (plain, placed)
