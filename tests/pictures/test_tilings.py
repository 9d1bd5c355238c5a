"""Hexagons and triangles in pictures, and a rule file's own background."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageDraw

import hashlife as hl

FAR = 10**30


def ink(pattern, **options):
    return np.asarray(hl.render(pattern, **options).convert("L")) < 100


def touch(rule, a, b):
    """Whether two cells share an edge in a picture that has no lines between its cells."""
    pattern = hl.Pattern.from_cells([a, b], rule)
    image = Image.fromarray(
        ink(pattern, window=(FAR - 3, -3, 7, 7), size=44) * np.uint8(255)
    ).copy()
    y, x = np.argwhere(np.asarray(image))[0].tolist()
    ImageDraw.floodfill(image, (x, y), 0)
    return not np.asarray(image).any()


def test_a_hexagon_touches_just_its_neighbours():
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    touching = {(dx, dy) for dx, dy in around if touch("B2/S34H", (FAR, 0), (FAR + dx, dy))}
    assert touching == set(around) - {(1, -1), (-1, 1)}


@pytest.mark.parametrize("grid", ["", ":T6,8"])
def test_a_triangle_has_its_flat_side_toward_its_edge_neighbour(grid):
    for x in 0, 1:
        cell = hl.Pattern.from_cells([(x, 0)], "B1/SLE" + grid)
        rows = [count for count in ink(cell, size=300).sum(1) if count]
        assert ((x, -1) in cell.advance(1)) == (rows[0] > rows[-1])


@pytest.mark.parametrize("rule", ["B2/S34H", "B456/S34L"])
def test_an_svg_has_the_shapes_of_the_image(rule, tmp_path):
    pattern = hl.soup(1, 6, rule=rule).shift(FAR, -FAR - 1)
    hl.render(pattern, path := tmp_path / "a.svg", size=400)
    group, expected = ElementTree.parse(path).getroot()[-1], ink(pattern, size=400)
    left, top, scale = map(int, re.findall("[0-9]+", group.get("transform")))
    shapes = [[*map(float, each.split())] for each in re.findall("M(.*?)z", group[0].get("d"))]
    centres = [
        (np.mean(each[::2]) * scale + left, np.mean(each[1::2]) * scale + top) for each in shapes
    ]
    assert len(centres) == pattern.population and all(expected[int(y), int(x)] for x, y in centres)
    assert min(np.hypot(*np.subtract(*pair)) for pair in combinations(centres, 2)) > 0.9 * scale


def test_from_afar_a_box_of_hexagons_leans():
    dark = ink(hl.soup(1, 600, density=1, rule="B2/S34H"), size=300)
    rows = [np.flatnonzero(row) for row in dark if row.any()][2:-2]
    assert (rows[0][0] - rows[-1][0]) / len(rows) == pytest.approx(3**-0.5, abs=0.03)


def test_a_gif_has_the_same_shapes(tmp_path):
    pattern, window = hl.soup(1, 6, rule="B2/S34H"), (-3, -3, 12, 12)
    hl.animate(pattern, path := tmp_path / "a.gif", frames=2, window=window, size=200)
    with Image.open(path) as gif:
        gif.seek(1)
        last = np.asarray(gif.convert("L")) < 100
    assert (last == ink(pattern.advance(1), window=window, size=200)).all()


def test_a_rule_file_has_its_own_background(tmp_path):
    text = "@RULE Night\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n"
    (tmp_path / "Night.rule").write_text(text + "@COLORS\n0 0 0 90\n1 255 255 200\n")
    pattern = hl.named("block").with_rule(hl.Rule.read(tmp_path / "Night.rule"))
    commonest = [colour for _, colour in sorted(hl.render(pattern).getcolors(), reverse=True)]
    assert commonest[:2] == [(0, 0, 90), (255, 255, 200)]
    assert max(hl.render(pattern, colour="red").getcolors())[1] == (255, 255, 255)
    hl.render(pattern, path := tmp_path / "a.svg")
    assert 'fill="#00005a"' in path.read_text()
