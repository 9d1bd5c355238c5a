"""The colours of states, and of patterns under and over another."""

import re

import pytest
from helpers import command
from PIL import Image

import hashlife as hl
from hashlife.pictures import blocks
from hashlife.pictures.paints import colour_of

GLIDER, BLOCK = hl.named("glider"), hl.named("block")
WHITE, RED, BLUE, NAVY = (255, 255, 255), (255, 0, 0), (0, 0, 255), (0, 0, 128)


def row_of(pattern, width, **options):
    image = hl.render(pattern, window=(0, 0, width, 1), size=10 * width, **options)
    return [image.getpixel((10 * x + 5, 5)) for x in range(width)]


def test_states_have_gollys_colours_unless_those_are_too_pale():
    green, navy, paper, red, pale = row_of(hl.Pattern("AB.DC!", "LifeHistory"), 5)
    assert (navy, paper, red) == (NAVY, WHITE, RED)
    assert green[::2] == (0, 0) and 200 < green[1] < 255 and pale[0] < pale[1] < 210
    assert [colour_of(hl.Rule("/2/4"), n) for n in (1, 2, 3)] == [RED, (255, 128, 0), (255, 255, 0)]


@pytest.mark.parametrize("rule", ["LifeSuper", "LifeInvestigator", "/2/256"])
def test_every_state_shows_near_and_far(rule):
    last = hl.Rule(rule).states - 1
    pattern = hl.Pattern.from_cells({(n, 0): n + 1 for n in range(last)}, rule)
    assert all(min(colour) < 200 for colour in row_of(pattern, last))
    assert min(hl.render(pattern | pattern.shift(10**9, 10**9), size=99).tobytes()) < 150


def test_from_afar_live_cells_show_at_the_end_of_their_trail():
    image = hl.render(GLIDER.with_rule("LifeHistory").advance(10**6), size=200)
    colours = [colour for _, colour in image.getcolors(40_000)]
    assert any(g > r + 50 and g > b for r, g, b in colours)
    assert any(b > r + 30 and b > g + 30 for r, g, b in colours)


def test_patterns_under_and_over_lie_in_order(tmp_path):
    others = {"under": [(hl.Pattern("3o!"), "red")], "over": [(hl.Pattern("o!"), "#00f")]}
    assert row_of(BLOCK, 4, colour="navy", **others) == [BLUE, NAVY, RED, WHITE]
    hl.render(BLOCK, tmp_path / "a.svg", **others)
    fills = re.findall(r'<path [^>]*fill="#(\w+)', (tmp_path / "a.svg").read_text())
    assert fills == ["ff0000", "14213d", "0000ff"]
    with pytest.raises(hl.InputError, match="not a colour"):
        hl.render(BLOCK, colour='"><script>')
    with pytest.raises(TypeError, match="pairs"):
        hl.render(BLOCK, under=(BLOCK, "red"))


def test_the_commands_draw_marks_and_other_patterns(tmp_path):
    options = "-o", tmp_path / "a.gif", "--under", "blue:b9o!"
    done = command("animate", "x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A$D!", *options)
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(3)
        assert {RED, BLUE, NAVY} <= {colour for _, colour in gif.convert("RGB").getcolors()}


def test_a_terminal_gets_colours():
    pattern = hl.Pattern("AB$B!", "/2/3")
    text = blocks.coloured(pattern, blocks.fitted(pattern.bounding_box, 2, 1))
    styles = [(span.style.color.name, span.style.bgcolor.name) for span in text.spans if span.style]
    assert (text.plain, styles) == ("▀▀", [("#ff0000", "#ffff00"), ("#ffff00", "#303030")])
