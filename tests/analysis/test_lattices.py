"""Shapes on hexagons and triangles, and across the joined edges of a grid."""

from collections import Counter

import pytest
from helpers import cell_sets, soup_cells
from hypothesis import given, settings, strategies as st

import hashlife as hl
from hashlife.rules.transitions import HEXAGON_SYMMETRIES

HEXAGONAL = "B2o/S2m34H"
GLIDER, BLOCK = hl.named("glider"), hl.named("block")


@given(cells=cell_sets, name=st.sampled_from([*HEXAGON_SYMMETRIES]))
def test_a_hexagonal_turn_moves_each_cell_and_keeps_the_future(cells, name):
    (a, b, c, d), pattern = HEXAGON_SYMMETRIES[name], hl.Pattern.from_cells(cells, HEXAGONAL)
    turned = pattern.transform(name)
    assert set(turned.cells()) == {(a * x + b * y, c * x + d * y) for x, y in cells}
    assert turned.advance(3) == pattern.advance(3).transform(name)


def test_the_names_of_hexagonal_turns():
    east = hl.Pattern.from_cells([(1, 0)], HEXAGONAL)
    assert list(east.transform("rcw60").cells()) == [(1, 1)]
    shape = hl.soup(1, 6, rule=HEXAGONAL)
    assert shape.transform("rcw60").transform("rcw60") == shape.transform("rcw120")
    for turn in "rcw60", "rcw120", "rccw60", "rccw120":
        assert shape.transform(turn).transform("swap_xy") == shape.transform(f"{turn}_swap_xy")
    far = hl.named("gosper-gun").advance(10**30).with_rule(HEXAGONAL)
    assert far.transform("rcw60").transform("rccw60") == far


def test_a_hexagonal_shape_has_twelve_orientations():
    shape = hl.soup(1, 6, rule=HEXAGONAL)
    turned = shape.orientations()
    assert len(turned) == 12 and len({each.digest(ignore_orientation=True) for each in turned}) == 1
    scene = shape.transform("rcw").shift(0, 50)  # That is another shape, on hexagons.
    for n, each in enumerate(turned):
        scene |= each.shift(30 * n, 0)
    matches = hl.find(scene, shape, orientations=True)
    assert {each.orientation for each in matches} == set(HEXAGON_SYMMETRIES) and len(matches) == 12


def test_the_symmetry_of_a_hexagonal_object():
    ring = hl.Pattern("2o$obo$b2o!", "B/S2H")
    assert hl.identify(ring, details=True).details.symmetry == "D12"


@pytest.mark.parametrize("symmetry", ["C1", "C2_2", "D2_x", "D4_x4", "8x32"])
def test_a_hexagonal_census_has_the_soups_of_apgsearch(symmetry):
    soups = [hl.hashsoup(f"k_abc{n}", symmetry, "B2/S34H") for n in range(8)]
    mirrored = hl.hashsoup("k_abc0", symmetry).transform("flip_x").normalized()
    assert soups[0] == mirrored.with_rule("B2/S34H")
    counts = sum((Counter(hl.fate(soup).census) for soup in soups), Counter())
    assert hl.census("k_abc", 8, symmetry, "B2/S34H").objects == counts


@pytest.mark.parametrize("symmetry", ["C4_1", "D2_+1", "D4_+4", "D8_1"])
def test_a_soup_symmetry_that_the_rule_lacks_is_refused(symmetry):
    with pytest.raises(hl.InputError, match="lacks the symmetry"):
        hl.census("k", 1, symmetry, "B2/S34H")


@pytest.mark.parametrize("grid", ["T12,12", "T12+5,12", "T12,12-2", "T12,0"])
def test_a_glider_is_found_wherever_it_is_on_a_torus(grid):
    for now in hl.series(GLIDER.with_rule(f"Life:{grid}"), range(0, 100, 3)):
        matches = hl.find(now, GLIDER, phases=True)
        assert len(matches) == 1 and matches.pattern == now
        assert list(hl.components(now)) == [now]
        assert hl.replace(now, GLIDER, GLIDER.advance(4), phases=True) == now.advance(4)


@pytest.mark.parametrize("grid", ["T8,8", "K8*,8", "C8,8"])
def test_a_halo_sees_across_an_edge(grid):
    cells = [(-4, -1), (-3, -1), (-4, 0), (-3, 0)]
    assert len(hl.find(hl.Pattern.from_cells(cells, f"Life:{grid}"), BLOCK)) == 1
    assert not hl.find(hl.Pattern.from_cells([*cells, (3, 0)], f"Life:{grid}"), BLOCK)


def test_a_match_across_a_twisted_edge_is_refused():
    halves = hl.Pattern.from_cells([(-1, -4), (0, -4), (-1, 3), (0, 3)], "Life:K8*,8")
    with pytest.raises(hl.InputError, match="across an edge"):
        hl.find(halves, BLOCK)


@pytest.mark.parametrize("grid", ["T9,8", "T9+2,8", "K9*,8", "K9,8*+1", "C9,8", "S8"])
@settings(max_examples=settings().max_examples // 5)
@given(seed=st.integers(0, 10**6))
def test_components_are_those_of_a_flood_fill_by_the_naive_stepper(grid, seed):
    cells = {(x - 4, y - 4) for x, y in soup_cells(seed, 8) & soup_cells(seed + 1, 8)}
    expected, left = set(), set(cells)
    while left:
        part = {left.pop()}
        while more := hl.naive.step(part, f"B12345678/S012345678:{grid}") & left:
            part, left = part | more, left - more
        expected.add(frozenset(part))
    parts = hl.components(hl.Pattern.from_cells(cells, f"Life:{grid}"))
    assert {frozenset(part.cells()) for part in parts} == expected


@pytest.mark.parametrize("grid", ["T12,12", "T12+5,12", "T12,12-2", "T12,0"])
def test_a_shape_that_lies_across_an_edge_of_a_torus_finds_itself(grid):
    for now in hl.series(GLIDER.with_rule(f"Life:{grid}"), range(0, 100, 3)):
        for halo in 1, 3:
            matches = hl.find(now, now, halo=halo)
            assert len(matches) == 1 and matches.pattern == now


def test_a_shape_in_pieces_is_refused_wherever_it_cannot_match():
    cells = [(-1, -4), (0, -4), (-1, 3), (0, 3)]
    on_torus, twisted = (hl.Pattern.from_cells(cells, f"Life:{g}") for g in ("T8,8", "K8*,8"))
    for pattern, shape, options in [
        (on_torus, on_torus, {"orientations": True}),
        (on_torus, on_torus, {"phases": True}),
        (BLOCK, on_torus, {}),
        (twisted, twisted, {}),
    ]:
        with pytest.raises(hl.InputError, match="the shape lies across an edge"):
            hl.find(pattern, shape, **options)


@pytest.mark.parametrize(("grid", "count"), [("T8,8", 8), ("P8,8", 8), ("T8,6", 4)])
def test_orientations_lie_on_their_grid(grid, count):
    turned = hl.soup(1, 7, 5, rule=f"Life:{grid}").orientations()
    assert len({each.advance(1) for each in turned}) == count


def test_a_shape_is_erased_at_an_odd_generation_of_a_strobing_rule():
    block = BLOCK.with_rule("B03/S23").with_generation(1)
    assert hl.replace(block | block.shift(9, 0), block, hl.Pattern(rule="B03/S23")) == block - block


TRIANGULAR = "R1,C0,S3-4,B4-6,NL"
TRIANGLES = hl.soup(3, 7, 6, rule=TRIANGULAR)
GRIDS = ["", ":T40,40", ":T42,40", ":P41,43"]


def future(pattern):
    return [each.population for each in hl.series(pattern, range(6))]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("dx", [0, 1, 100, 101])
def test_triangles_keep_their_future_when_they_are_placed(grid, dx):
    pattern, rule = TRIANGLES.shift(dx, 0), TRIANGULAR + grid
    expected, placed = future(pattern), pattern.with_rule(rule)
    assert expected != future(pattern.shift(1, 0))
    copies = [placed, placed.normalized(), *placed.orientations()]
    copies += [placed.transform(turn) for turn in ("flip_x", "flip_y", "rot180")]
    copies += [placed.with_rule(TRIANGULAR + other) for other in GRIDS]
    copies += [hl.Pattern(each.to_rle(), rule) for each in (pattern, placed)]
    copies += [hl.Pattern(placed.to_rle(), TRIANGULAR)]
    assert [future(each) for each in copies] == [expected] * len(copies)


@pytest.mark.parametrize("grid", [":T40,40", ":T42,40"])
def test_triangles_with_no_position_are_read_onto_a_grid_as_they_are_on_the_plane(grid):
    text = TRIANGLES.to_rle().partition(TRIANGULAR)[2]
    for header in "", "x = 7, y = 6", f"x = 8, y = 6, rule = {TRIANGULAR}":
        assert future(hl.Pattern(header + text, TRIANGULAR + grid)) == future(TRIANGLES)


def test_triangles_that_fit_a_grid_only_upside_down_are_refused():
    with pytest.raises(hl.InputError, match="pointing the other way"):
        TRIANGLES.shift(1, 0).with_rule(TRIANGULAR + ":P7,6")


def test_a_digest_tells_which_way_triangles_point():
    digests = [TRIANGLES.shift(dx, 2).digest(ignore_position=True) for dx in range(4)]
    assert digests[0] == digests[2] == TRIANGLES.digest() != digests[1] == digests[3]


@pytest.mark.parametrize("grid", ["", ":T80,80", ":T82,80"])
def test_triangles_are_found_only_where_they_point_the_same_way(grid):
    rule, even, odd = TRIANGULAR + grid, TRIANGLES.shift(-19, 3), TRIANGLES.shift(11, 0)
    scene = (even | odd).with_rule(rule)
    for shape, other in (even, odd), (odd, even):
        matches = hl.find(scene, shape)
        assert matches.pattern == shape.with_rule(rule)
        assert set(shape.normalized().shift(matches[0].x, matches[0].y).cells()) <= {*scene.cells()}
        moved = (other | shape.shift(0, 20)).with_rule(rule)
        assert hl.replace(scene, shape, shape.shift(0, 20)) == moved
