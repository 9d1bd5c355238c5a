"""Reading and writing RLE."""

import pytest
from helpers import cell_sets, picture, totalistic_rules
from hypothesis import example, given, settings, strategies as st

import hashlife as hl
from hashlife.formats import rle
from hashlife.formats.reading import Reading
from hashlife.formats.recognition import recognise
from hashlife.formats.registry import RLE
from hashlife.rules import LIFE
from hashlife.rules.path import RulePath

GLIDER = picture(".O. ..O OOO")


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
        "x=3,y=3,rule=b3/s23\nbob$2bo$3o!",
        "\ufeffx = 3, y = 3\r\nbo$2bo$\r\n3o!\r\n",
        "#C old Mac\rx = 3, y = 3\rbo$2bo$3o!\r",
        "    #N Glider\n    x = 3, y = 3\n\tbo$2bo$\n    3o!",
        "X = 3, Y = 3, Rule = B3/S23,\nbo$2bo$3o!",
        "x = 0, y = 0, color = 1, rule = B3 / S23, size = 2\nbo$2bo$3o!",
        "x\xa0=\xa03,\xa0y\xa0=\xa03,\xa0rule\xa0=\xa0B3/S23\n\xa0bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o",
        "x = 3\ny = 3\nrule = Life\nbo$2bo$3o!",
        "bo$bbo$ooo",
        "bo$2\nbo$0\n#C between!\n3 o!",
        ".A$2.A$3A!",
        "bx$2by$ozo!",
        "The smallest ship!\nfound in 1969\n\nx = 3, y = 3\nbo$2bo$3o!",
        "bo$2bo$3o! and 2 more books\nWOW!",
        "#r 23/3\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "#Rubbish\n#P for pattern\n#\n#CXRLE\nbo$2bo$3o3$!",
    ],
)
def test_a_glider_as_people_save_it(text):
    assert hl.Pattern(text) == hl.Pattern.from_cells(GLIDER)


@pytest.mark.parametrize(
    "line", ["#CXRLE Pos=5,-7", "#C first\n#CXRLE Pos=5, -7 ", "#R 5 -7", "#P 5 -7"]
)
def test_position(line):
    pattern = hl.Pattern(f"{line}\nx = 3, y = 3\nbo$2bo$3o!")
    assert set(pattern.cells()) == picture(".O. ..O OOO", 5, -7)


@pytest.mark.parametrize("line", ["#r 23/36", "#R B36/S23", "x = 1, y = 1, rule = B36 / S23"])
def test_rule(line):
    assert str(hl.Pattern(f"{line}\no!").rule) == "B36/S23"


def test_generation_and_words():
    pattern = hl.Pattern("#CXRLE Gen=1,234\n#N Dot\n#O Nobody\n#C one\n#D two\n#three\no!")
    assert (pattern.generation, pattern.name, pattern.author) == (1234, "Dot", "Nobody")
    assert pattern.comments == ("one", "two", "three")


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("x = 3, y = 3\nbo$2b?o!", 2, 6, r"unexpected '\?'"),
        ("x = 3, y = 3\nbo$\n  2bc$3o!", 3, 5, "unexpected 'c'"),
        ("bo$2bB$3o!", 1, 6, "unexpected 'B'"),
        ("bo$2bpA$3o!", 1, 6, "unexpected 'p"),
        ("bo$0bo!", 1, 5, "count of 0"),
        ("bo$2bo$3", 1, 9, "count has no letter"),
        ("x = 3, y = 3\nbo$2bo\n", 2, 7, "cut short"),
        ("x = 3, y = 3\n", 1, 13, "cut short"),
        ("x = three, y = 3\no!", 1, 5, "unexpected 't'"),
        ("#C nothing else\n", 1, 16, "no cells"),
        ("x = 1, y = 1, rule = NoSuchRule\no!", 1, 22, "NoSuchRule"),
        ("#r 23/36\nx = 1, y = 1, rule = B3/S23\no!", 2, 22, "both B36/S23 and B3/S23"),
        ("#CXRLE Gen=-4\no!", 1, 12, "negative"),
        ("#CXRLE Pos=1.5,2\no!", 1, 13, "unexpected"),
        ("9" * 5000 + "bo!", 1, 5001, "digits"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_located(text, line, column, cause):
    with pytest.raises(hl.FormatError, match=cause) as caught:
        hl.Pattern(text)
    assert (caught.value.line, caught.value.column) == (line, column)


def test_huge_counts_cost_their_digits():
    n = 10**30
    pattern = hl.Pattern(f"o{n}bo{n}$3b{n}o2bo!")
    assert pattern.population == n + 3
    assert pattern.bounding_box == hl.Box(0, 0, n + 6, n + 1)
    assert [(x, n) in pattern for x in (2, 3, n + 2, n + 3, n + 5)] == [0, 1, 1, 0, 1]
    assert (n + 1, 0) in pattern


@given(st.lists(st.tuples(st.integers(1, 70) | st.integers(2000, 2100), st.sampled_from("bo$"))))
def test_runs_against_a_plain_decoder(runs):
    cells, x, y = set(), 0, 0
    for count, letter in runs:
        cells |= {(x + i, y) for i in range(count if letter == "o" else 0)}
        x, y = (0, y + count) if letter == "$" else (x + count, y)
    pattern = hl.Pattern("".join(f"{count}{letter}" for count, letter in runs) + "!")
    assert set(pattern.cells()) == cells
    assert hl.Pattern(pattern.to_rle()) == pattern


@given(cell_sets, totalistic_rules, st.integers(0, 3), st.lists(st.text(), max_size=3))
@example(frozenset(), "B3/S23", 0, ["soft\xadhyphen [code]"])
@pytest.mark.filterwarnings("ignore:Golly misplaces")
def test_round_trip(cells, rule, generations, comments):
    pattern = hl.Pattern.from_cells(cells, rule).advance(generations).with_comments(*comments)
    for text in (pattern.to_rle(), pattern.to_macrocell()):
        again = hl.Pattern(text)
        assert (again, again.generation, again.comments) == (pattern, generations, pattern.comments)


def test_what_is_written():
    glider = hl.Pattern("#N Glider\n#C small\nbo$2bo$3o!").advance(4)
    assert glider.to_rle() == (
        "#CXRLE Pos=1,1 Gen=4\n#N Glider\n#C small\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    )
    assert hl.Pattern().to_rle() == "x = 0, y = 0, rule = B3/S23\n!\n"
    assert hl.Pattern("100o3$40bo!").to_rle().endswith("\n100o3$40bo!\n")
    lines = hl.named("acorn").advance(5000).to_rle().splitlines()
    assert max(map(len, lines)) <= 70 and not any(line[-1].isdigit() for line in lines[5:])


def test_a_comment_cannot_become_cell_data():
    pattern = hl.named("block").with_comments("a\n3o!", "b\r3o!\u20283o!", "XRLE Pos=9,9")
    assert hl.Pattern(pattern.to_rle()) == hl.named("block")


@pytest.mark.parametrize("generations", [10**9, 10**1000])
def test_astronomical_rle_is_refused(generations):
    with pytest.raises(hl.LimitError, match="Macrocell"):
        hl.named("gosper-gun").advance(generations).to_rle()


@given(st.lists(st.sampled_from([*"bbooo$", *"0123 !x\n", "30", "63"]), max_size=30))
@settings(max_examples=500)
@pytest.mark.filterwarnings("ignore")
def test_a_bare_line_reads_as_it_does_by_the_grammar(pieces):
    text = "".join(pieces) + "!"
    if bare := rle.read_bare(text, LIFE):
        assert bare == rle.read(Reading(text, None, None, False, RulePath())) and recognise(
            text
        ) == (RLE, [])


def test_a_bare_line_at_the_edge_of_what_is_small():
    assert rle.read_bare("63$62bo!", LIFE) and not rle.read_bare("63$64bo!", LIFE)
    for x, y in (31, 0), (32, 1), (62, 33), (62, 63), (63, 63), (64, 64):
        assert list(hl.Pattern(f"{y or ''}{'$' * bool(y)}{x}bo!").cells()) == [(x, y)]
