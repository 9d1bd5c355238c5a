"""Conduits, against their published names and times. They are as in the Life Lexicon."""

import json

import pytest

import hashlife as hl

HERSCHEL = hl.Pattern("o$obo$3o$2bo!")


def with_blocks(*corners):
    cells = [(x + dx, y + dy) for x, y in corners for dx in (0, 1) for dy in (0, 1)]
    return HERSCHEL | hl.Pattern.from_cells(cells)


B60 = with_blocks((6, -9), (13, -9), (9, -6))  # Michael Simkin
R64 = with_blocks((9, -12), (16, -11), (14, -7), (20, -5))  # Dave Buckingham, as is the next
FX77 = with_blocks((14, -7)) | hl.Pattern("o$3o$3bo$2b2o!").shift(-1, -10)
FX77 |= hl.Pattern("2o$o$b3o$3bo!").shift(14, 10)
F116 = with_blocks((12, 12)) | hl.Pattern("o$3o$3bo$2b2o!").shift(8, -14)  # Paul Callahan
F116 |= hl.Pattern("6b2o$2o5bo$obob3o$2bobo$2b2o!").shift(19, 9)
SNARK = hl.Pattern(  # Mike Playle
    "bo$2bo$3o2$16bo$14b3o$13bo$13b2o7$3b2o$2bobo5b2o$2bo7b2o$b2o2$15bo$11b2obobo$10bobobobo$"
    "7bo2bobobobob2o$7b4ob2o2bo2bo$11bo4b2o$9bobo$9b2o!"
)
SYRINGE = hl.Pattern(  # Tanner Jacobi
    "4bo$5bo$3b3o$18bo$16b3o$15bo$15b2o$2o$bo$bob2o$2bo2bo$3b2o$18b2o$18b2o4$27bo3b2o$26bobo3bo$"
    "25bobo3bo$21b2obobo3bo$21b2obo2b4obo$25bobo3bobo$21b2ob2o2bo2bobo$22bobo2b2o3bo$10b2o10bobo$"
    "10b2o11bo!"
)


@pytest.mark.parametrize(
    ("pattern", "name", "repeat_time"),
    [(R64, "R64", 153), (FX77, "Fx77", 57), (F116, "F116", 138), (B60, "B60", 57)],
)
def test_herschel_conduits(pattern, name, repeat_time):
    found = hl.conduit(pattern)
    assert (found.name, found.repeat_time) == (name, repeat_time)
    output = found.outputs[0]
    assert name.endswith(str(found.delay)) and output.name == found.input.name == "Herschel"
    assert output.pattern <= pattern.advance(found.delay)
    assert output.pattern == HERSCHEL.transform(output.orientation).normalized().shift(
        *output.position
    )


@pytest.mark.parametrize("turn", ["rcw", "flip_x", "swap_xy"])
def test_a_name_does_not_depend_on_the_orientation(turn):
    assert hl.conduit(R64.transform(turn).shift(-900, 31), 100).name == "R64"


def passes(catalysts, ship, spacing):
    """Whether five gliders from far away all come out again."""
    stream = catalysts
    for number in range(5):
        stream |= hl.glider(ship.direction, ship.lane, ship.timing + number * spacing)
    end = stream.advance(5 * spacing + 600)
    return catalysts <= end and len(hl.ships(end)) * 5 == (end - catalysts).population == 25


def test_a_reflector():
    found = hl.conduit(SNARK)
    assert (found.name, found.repeat_time, found.unused) == (None, 43, 0)
    (output,) = found.outputs
    assert output.ship.direction == "NE" and output.pattern <= SNARK.advance(found.delay)
    working = [each for each in range(14, 50) if passes(found.catalysts, found.input.ship, each)]
    assert working == [*found.overclocks, *range(43, 50)]
    assert json.loads(json.dumps(found.as_dict()))["repeat_time"] == 43
    assert hl.conduit(SNARK | hl.named("boat").shift(-30, 30)).unused == 1
    with pytest.raises(hl.InputError, match="in the way"):
        hl.conduit(SNARK | hl.named("boat").shift(-9, -9))


def test_the_overclocks_of_the_syringe():
    found = hl.conduit(SYRINGE, 200)
    assert (found.outputs[0].name, found.repeat_time, found.overclocks) == (
        "Herschel",
        78,
        (74, 75),
    )


def test_an_eater_has_no_output():
    found = hl.conduit(hl.named("glider") | hl.named("eater").shift(10, 10))
    assert (found.outputs, found.delay, found.repeat_time) == ((), None, 14)


@pytest.mark.parametrize(
    "pattern", [HERSCHEL, hl.named("block"), with_blocks((6, -9)), B60.with_rule("345/2/4")]
)
def test_what_is_no_conduit(pattern):
    with pytest.raises(hl.InputError, match="conduit"):
        hl.conduit(pattern, 200)


def test_an_input_that_has_moved_on_is_taken_back():
    assert hl.conduit(R64.advance(5), 100) == hl.conduit(R64, 100)


def test_an_oscillator_or_a_miss_is_no_conduit():
    block = hl.named("block")
    with pytest.raises(hl.InputError, match="oscillator"):
        hl.conduit(hl.named("queen-bee") | block.shift(12, 2) | block.shift(-8, 2), 100)
    with pytest.raises(hl.InputError, match="hits no catalyst"):
        hl.conduit(hl.named("glider") | block.shift(40, 0))
