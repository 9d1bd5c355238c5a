"""Transforms, digests, components, find and replace, against brute force."""

import pickle
from hashlib import sha256, shake_128
from itertools import islice

import pytest
from helpers import box_of, cell_sets, clumps, moved, soup_cells
from hypothesis import given, strategies as st

import hashlife as hl

TURNS = {
    "identity": lambda x, y: (x, y),
    "rcw": lambda x, y: (-y, x),
    "rccw": lambda x, y: (y, -x),
    "rot180": lambda x, y: (-x, -y),
    "flip_x": lambda x, y: (-x, y),
    "flip_y": lambda x, y: (x, -y),
    "swap_xy": lambda x, y: (y, x),
    "swap_xy_flip": lambda x, y: (-y, -x),
}
turns = st.sampled_from(list(TURNS))
GLIDER, BLOCK = hl.named("glider"), hl.named("block")
FAR = hl.named("gosper-gun").advance(10**9)


def near(cells, radius):
    steps = range(-radius, radius + 1)
    return {(x + dx, y + dy) for x, y in cells for dx in steps for dy in steps}


@given(cell_sets, turns, st.integers(0, 4))
def test_transform_dilate_and_normalized(cells, turn, radius):
    pattern = hl.Pattern.from_cells(cells)
    assert set(pattern.transform(turn).cells()) == {TURNS[turn](*cell) for cell in cells}
    assert set(pattern.dilate(radius).cells()) == near(cells, radius)
    x, y, _, _ = box_of(cells) or (0, 0, 0, 0)
    assert set(pattern.normalized().cells()) == moved(cells, -x, -y)


def documented_digest(cells, rule):
    def square(inside, left, top, side):
        if not inside:
            return bytes(32)
        if side == 32:
            bits = sum(1 << 32 * (y - top) + x - left for x, y in inside)
            return sha256(bits.to_bytes(128, "little")).digest()
        half, parts = side // 2, b""
        for y0 in top, top + half:
            for x0 in left, left + half:
                part = [(x, y) for x, y in inside if 0 <= x - x0 < half and 0 <= y - y0 < half]
                parts += square(part, x0, y0, half)
        return sha256(parts).digest()

    level = 6
    while any(not -(2**level) <= 2 * n < 2**level for x, y in cells for n in (x, y - 1)):
        level += 1
    root = square(cells, -(2 ** (level - 1)), 1 - 2 ** (level - 1), 2**level)
    return sha256(f"{rule}\n{level}\n".encode() + root).hexdigest()


@given(clumps(6), turns)
def test_a_digest_is_as_documented(cells, turn):
    pattern = hl.Pattern.from_cells(cells, "HighLife")
    assert pattern.digest() == documented_digest(cells, "B36/S23")
    assert pattern.digest(ignore_position=True) == pattern.normalized().digest()
    assert pattern.transform(turn).shift(3, 9).digest(ignore_orientation=True) == min(
        pattern.transform(each).normalized().digest() for each in TURNS
    )


def test_stored_digests_and_soups_never_change():
    assert GLIDER.digest() == "ddd784013d8857ca61a3fa395bfc3744cbc1abf041716b86e2f9ec71534a1dba"
    assert (
        FAR.digest(ignore_orientation=True)
        == "51d5dfd53868f3651b37ba8e1bf6607773d92977f760bda605ce7ab4a3fd824e"
    )
    assert hl.soup(1).digest() == "b8ff2ccf91ad11afc0051a52b3c7b63cb304ae3f880b960ace2aa68989562c73"


def test_a_soup_is_as_documented():
    expected = {
        (x, y)
        for y in range(5)
        for x in range(40)
        if int.from_bytes(shake_128(f"abc\n{y}".encode()).digest(160)[4 * x :][:4], "little")
        < 0.25 * 2**32
    }
    assert set(hl.soup("abc", 40, 5, 0.25).cells()) == expected
    assert (hl.soup(0, 9, 3, 1).population, hl.soup(0, 9, 3, 0).population) == (27, 0)


@given(cell_sets, st.integers(1, 3))
def test_components(cells, distance):
    left, expected = set(cells), set()
    while left:
        group = {left.pop()}
        while more := near(group, distance) & left:
            group, left = group | more, left - more
        expected.add(frozenset(group))
    parts = list(hl.components(hl.Pattern.from_cells(cells), distance))
    assert len(parts) == len(expected) and {frozenset(p.cells()) for p in parts} == expected


@given(st.integers(0, 999), st.sampled_from(["o!", "2o!", "o$2o!", "obo!"]), st.integers(0, 1))
def test_find_and_replace(seed, text, halo):
    cells = soup_cells(seed, 40) & soup_cells(-seed - 1000, 40)
    pattern, shape = hl.Pattern.from_cells(cells), hl.Pattern(text)
    live = set(shape.cells())
    expected = [
        (x, y)
        for y in range(40)
        for x in range(40)
        if moved(near(live, halo), x, y) & cells == moved(live, x, y)
    ]
    assert [(match.x, match.y) for match in hl.find(pattern, shape, halo=halo)] == expected
    old = {cell for corner in expected for cell in moved(live, *corner)}
    replaced = hl.replace(pattern, shape, hl.Pattern.from_cells([(-1, 2)]), halo=halo)
    assert set(replaced.cells()) == cells - old | moved(expected, -1, 2)


def test_a_match_says_how_it_lies():
    ash = hl.named("r-pentomino").advance(1200)
    matches = hl.find(ash, GLIDER, orientations=True, phases=True)
    assert len(matches) == 6 and matches.pattern.population == 30
    for match in matches:
        lying = GLIDER.advance(match.phase).transform(match.orientation)
        assert lying.normalized().shift(match.x, match.y) <= matches.pattern


def test_a_phase_matches_only_on_its_own_background():
    dot = hl.Pattern("o!", "B0/S")
    square = hl.Pattern.from_cells(dot.advance(1).cells(), "B0/S")
    assert [match.phase for match in hl.find(dot.advance(1), dot, phases=True)] == [1]
    assert not hl.find(square, dot, phases=True)


def test_the_algebra_works_on_a_gun_at_a_billion():
    assert FAR.transform("rcw").transform("rccw") == FAR
    assert FAR.dilate(2).bounding_box == hl.Box(-2, -2, 250000022, 250000009)
    assert hl.find(FAR, GLIDER, phases=True).count == 33333333
    swapped = hl.replace(FAR, GLIDER, BLOCK, phases=True)
    assert swapped.population == FAR.population - 33333333
    assert [part.population for part in islice(hl.components(FAR), 20, 23)] == [5, 5, 5]
    assert len(pickle.dumps(FAR)) < 20_000 and pickle.loads(pickle.dumps(FAR)) == FAR


@pytest.mark.parametrize(
    "call",
    [
        lambda: GLIDER.transform("left"),
        lambda: GLIDER.dilate(-1),
        lambda: hl.find(GLIDER, hl.Pattern()),
        lambda: hl.find(GLIDER, FAR),
        lambda: hl.find(GLIDER, GLIDER, halo=10**1000),
        lambda: hl.find(GLIDER, hl.named("acorn"), phases=True),
        lambda: hl.components(GLIDER, 0),
        lambda: hl.soup(1, 10**6),
        lambda: hl.soup(1, density=50),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(hl.InputError):
        call()


def test_a_digest_ignores_only_the_turns_that_the_rule_allows():
    shape = hl.Pattern("o2$3o!", "B2/S34H")
    assert len({shape.transform(turn).digest(ignore_orientation=True) for turn in TURNS}) == 2


def test_matches_slice_and_pickle_on_a_grid():
    gliders = (GLIDER | GLIDER.advance(1).shift(9, 9)).with_rule("B3/S23:P50,50")
    matches = pickle.loads(pickle.dumps(hl.find(gliders, GLIDER, phases=True)))
    assert [match.phase for match in matches[::-1]] == [1, 0] and matches.pattern == gliders
