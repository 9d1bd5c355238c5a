"""The smaller formats, marked cells, recognition, and any input at all."""

import io
import random
import warnings
from pathlib import Path

import numpy as np
import pytest
from helpers import cell_sets, clumps, picture, soup, totalistic_rules
from hypothesis import given, settings, strategies as st

import hashlife as hl

GLIDER = hl.Pattern.from_cells(picture(".O. ..O OOO"))
INPUTS = Path(__file__).with_name("inputs")

SAMPLES = {
    "rle": "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "macrocell": "[M2] (x)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "cells": "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "bare picture": ".*.\n..*\n***\n",
    "picture in blanks": " O\n  O\nOOO\n",
    "picture in small letters": ".o\n..o\nooo\n",
    "life105": "#Life 1.05\n#D A glider\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "life105 without banner": "#P 0 0\n.*\n..*\n***\n",
    "life106": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n2 2\n",
    "bare pairs": "1 0\n+2\t1\n0, 2\n1 2\n2 2\n",
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#SPEED 20\n#D Words\n#L .A$2\n#L .B$2AaA\n",
    "apgcode": "xq4_456\n",
    "forum post": "[code]x = 3, y = 3\nbo$2\u200bbo$3o![/code]\n",
    "apgcode above rle": "xq4_153\nx = 3, y = 3\nbo$2bo$3o!\n",
    "pairs under life105": "#Life 1.05\n#N\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "position with a comma": "#Life 1.05\n#P0,0\n.*\n..*\n***\n",
    "negative size": "x = -3, y = -3\nbo$2bo$3o!\n",
    "titled picture": "Glider\n.O\n..O\nOOO\n",
    "titled runs": "The glider\n\nbo$2bo$3o!\n",
    "catagolue comments": "https://catagolue.example/object/xq4_456/b3s23#comments\n",
    "catagolue": "https://catagolue.example/object/xq4_456/b3s23\n",
}
HABITS = {
    "clean": lambda text: text,
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "indented": lambda text: "".join(f"    {line}\n" for line in text.splitlines()),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "blank lines around": lambda text: f"\n \n{text}\n\n",
    "dos end mark": lambda text: text.replace("\n", "\r\n") + "\x1a",
    "no last line break": str.rstrip,
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_format_as_people_save_it(sample, habit):
    assert hl.read(io.BytesIO(HABITS[habit](SAMPLES[sample]).encode())) == GLIDER


@pytest.mark.parametrize(
    "title", ["My glider, 1970!", "a glider", "Glider\n\nby somebody", "A long story.\n" * 300]
)
@pytest.mark.parametrize("sample", ["rle", "macrocell", "cells", "life105", "life106", "mcell"])
def test_a_title_above_the_header_is_a_comment(sample, title):
    pattern = hl.Pattern(f"{title}\n{SAMPLES[sample]}")
    assert pattern == GLIDER and title.splitlines()[0] in pattern.comments


def test_the_known_answers():
    rows = [line.split("\t") for line in (INPUTS / "answers.tsv").read_text().splitlines()[1:]]
    assert rows
    for name, generations, *answer in rows:
        if answer == ["error"]:
            with pytest.raises(hl.FormatError):
                hl.read(INPUTS / name)
        else:
            pattern = hl.read(INPUTS / name).advance(int(generations))
            assert [pattern.population, *pattern.bounding_box] == [*map(int, answer)], name


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("!\n.O\n.?O\n", 3, 2, r"unexpected '\?' in plaintext"),
        ("Title\n!\n.O\n. O\n", 4, 2, "blank among the cells"),
        ("!\n.O3\nO\n", 2, 3, "unexpected '3'"),
        ("#Life 1.05\n#P 0 0\n.*\n.*?\n", 4, 3, r"unexpected '\?'"),
        ("#Life 1.05\n#P 0\n", 2, 5, "ends too early"),
        ("#Life 1.05\n#N\n#R 23/36\n*\n", 3, 4, "both"),
        ("#Life 1.06\n1 2\n3\n4 5\n", 3, 1, "x and y"),
        ("#Life 1.06\n1 2 3\n", 2, 1, "x and y"),
        ("#MCell\n#GAME Weighted Life\n#L A\n", 2, 7, "Weighted Life"),
        ("#MCell\n#L A?\n", 2, 5, "unexpected"),
        (".A.\n..A\nAAA", 1, 1, "no '.' between"),
        ("x = 0, y = 0\n.o.\n..o\nooo!", 2, 1, "no '.' between"),
        ("2024\nbo$2bo$3o!", 1, 1, "title or a count"),
        ("OXO\nOOX\nXXX", 1, 1, "'O' or 'X'"),
        ("x = 3, y = 3\nbo$2bo$", 2, 8, "only 2 of its 3 rows"),
        ("#R NoSuchRule\nbo$2bo$3o!", 1, 4, "NoSuchRule"),
        ("#CXRLE Gen=1 000\no!", 1, 14, "unexpected"),
        ("#CXRLE Pos=5,7e3\no!", 1, 15, "unexpected"),
        ("#Life 1.06\n#P 5 5\n0 0", 2, 1, "unexpected"),
        ("xq4_", 1, 5, ": the apgcode ends too early"),
        ("#Life 1.05\n#P 5 5\n0 0", 3, 1, "may or may not move"),
        ("!\nOO\n3k@!\nOO", 3, 1, "only above the cells"),
        ("xs5_33", 1, 5, "says 5 cells but has 4"),
        ("xq4_15y", 1, 7, "unexpected 'y'"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1, 1, "holds no cells"),
        ("x = 2, y = 1, rule = LifeHistory\nAG!", 2, 2, "no such state"),
        ("[M2]\n#FRAMES 2 0 1\n*$\n#FRAME 0 1\n", 4, 11, "last frame"),
        ("[M2]\n*$\n#FRAME 0 7\n", 3, 1, "missing"),
    ],
)
def test_faults_are_located(text, line, column, cause):
    with pytest.raises(hl.FormatError, match=cause) as caught:
        hl.Pattern(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@pytest.mark.parametrize(
    ("text", "given", "rule", "cells"),
    [
        ("x = 5, y = 1, rule = LifeHistory\nABCDE!", None, "B3/S23", "O.O.O"),
        ("x = 6, y = 1, rule = LifeHistory\nABCDEF!", "B36/S23", "B36/S23", "O.O.O"),
        ("x = 5, y = 1, rule = b36s23Super\n2pAXWB!", None, "B36/S23", "OO.O"),
        ("#CXRLE Pos=0,0\nx = 2, y = 1, rule = B2/SHistory:T9,9\nBC!", None, "B2/S:T9,9", ".O"),
        ("[M2]\n#R LifeHistory\n1 2 3 4 5\n", None, "B3/S23", "O O"),
        (
            "[M2]\n#R b3s23History\n#CLL state-numbering lifelib\n1 2 11 10 15\n",
            None,
            "B3/S23",
            "O O",
        ),
    ],
)
def test_marked_cells_load_as_the_live_ones_on_request(text, given, rule, cells):
    assert hl.Pattern(text, rule=given, marks=False) == hl.Pattern.from_cells(picture(cells), rule)


@pytest.mark.parametrize(
    "line", ["#R HighLife", "#r23/36", "#RHighLife", "#R B36/S23 HighLife", "#Rule: b36s23"]
)
@pytest.mark.parametrize(
    "sample", ["#\nbo$2bo$3o!", "#\n.*\n..*\n***", "#Life 1.06\n0 0", "[M2]\n*$"]
)
def test_a_stated_rule_is_obeyed(sample, line):
    assert hl.Pattern(sample.replace("\n", f"\n{line}\n", 1)).rule == hl.Rule("B36/S23")


def test_rules_and_comments_are_told_apart():
    for text in "!Rule: B36/S23\nOOO", "x = 3, y = 1, rules = B36/S23\n3o!":
        assert hl.Pattern(text) == hl.Pattern("3o!", "B36/S23")
    assert hl.Pattern("#Rubbish\n#Rules are made to be broken\n3o!") == hl.Pattern("3o!")
    assert hl.Pattern(GLIDER.with_comments("Rule: B2/S").to_text("cells")) == GLIDER


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("x = 36, y = 3\nbo$2bo$o", "cut short"),
        (".A$2.A$3A!\nx = 3, y = 1\n3o!", "another pattern"),
        ("xq4_15", "no period 4 in B3/S23"),
    ],
)
def test_what_may_not_be_whole_is_refused(text, doubt):
    with pytest.raises(hl.FormatError, match=doubt):
        hl.Pattern(text)


def test_dying_cells_do_not_come_to_life():
    with pytest.raises(hl.FormatError, match="two-state rule"):
        hl.Pattern("#MCell\n#GAME Generations\n#RULE 345/2/4\n#L ABC", rule="Life")


def test_long_lines_and_long_gaps():
    assert hl.Pattern("bo$" * 100_000 + "!").population == 100_000
    assert hl.Pattern("!c\nO" + "\n" * 200_000 + "O").bounding_box.height == 200_001


def test_a_timeline_gives_its_last_frame():
    nodes = "*$\n4 0 0 0 1\n**$\n4 0 0 0 3\n"
    pattern = hl.Pattern(f"[M2]\n#FRAMES 3 1,000 2^2\n{nodes}#FRAME 0 2\n#FRAME 1 4\n#FRAME 2 2\n")
    assert (list(pattern.cells()), pattern.generation) == ([(0, 1)], 1008)


@pytest.mark.filterwarnings("ignore:Golly misplaces")
@given(cell_sets, totalistic_rules)
def test_life_formats_round_trip(cells, rule):
    pattern = hl.Pattern.from_cells(cells, rule)
    assert hl.Pattern(pattern.to_text("Life 1.05")) == pattern
    assert hl.Pattern(pattern.with_rule("Life").to_text("life106"), rule) == pattern


@given(clumps(side=70), st.lists(st.text() | st.just("Name: x"), max_size=3))
def test_plaintext_round_trips(cells, comments):
    pattern = hl.Pattern.from_cells(cells).with_comments(*comments)
    x, y, _, _ = pattern.bounding_box or (0, 0, 0, 0)
    again = hl.Pattern(pattern.shift(-x, -y).to_text("cells"))
    assert again.shift(x, y) == pattern and again.comments == pattern.comments


@pytest.mark.parametrize("format", ["rle", "mc", "cells", "life105", "life106"])
def test_no_comment_changes_what_a_file_holds(format):
    nasty = ["a\n3o!\nOOO\n***\n4 4", "x = 1, y = 1", "#P 5 5", "#R B2/S", "[M2]", "\0\ud800"]
    assert hl.Pattern(GLIDER.with_comments(*nasty).to_text(format)) == GLIDER


@pytest.mark.parametrize(
    ("format", "lost"),
    [("cells", "position or generation"), ("life106", "generation"), ("lif", "generation")],
)
def test_a_format_says_what_it_cannot_hold(format, lost):
    with pytest.warns(hl.HashlifeWarning, match=f"cannot hold the pattern's {lost};"):
        GLIDER.advance(4).to_text(format)


@pytest.mark.parametrize("format", ["cells", "life105", "life106", "apgcode"])
def test_what_is_too_large_is_refused(format):
    with pytest.raises(hl.LimitError, match="Macrocell"):
        hl.named("gosper-gun").advance(10**9).to_text(format)


@pytest.mark.parametrize(
    ("rle", "code"),
    [
        ("!", "xs0_0"),
        ("2o$obo$2bo$2b2o!", "xs7_178c"),
        ("2o$2o$2b2o$2b2o!", "xp2_318c"),
        ("bo2bo$o$o3bo$4o!", "xq4_6frc"),
        ("2bo4bo$2ob4ob2o$2bo4bo!", "xp15_4r4z4r4"),
        ("2o4b2o$2o4b2o!", "xs8_33z66"),
        ("2o40b2o$2o40b2o!", "xs8_33yz033"),
        ("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", "xp30_w33z8kqrqk8zzzw33"),
    ],
)
@pytest.mark.filterwarnings("ignore:an apgcode cannot hold")
def test_apgcodes(rle, code):
    assert hl.Pattern(rle).to_text("apgcode") == code + "\n" == hl.Pattern(code).to_text("apgcode")


@pytest.mark.parametrize("name", ["r-pentomino", "gosper-gun", "diehard"])
def test_only_what_repeats_has_an_apgcode(name):
    with pytest.raises(hl.InputError, match="does not repeat"):
        hl.named(name).to_text("apgcode")


@given(clumps(side=70))
def test_numpy_round_trips(cells):
    pattern = hl.Pattern.from_cells(cells)
    x, y, _, _ = pattern.bounding_box or (0, 0, 0, 0)
    array = pattern.to_numpy()
    assert {(x + i, y + j) for j, i in np.argwhere(array).tolist()} == cells
    assert hl.Pattern.from_numpy(array, x=x, y=y) == pattern


def test_numpy_windows_and_refusals():
    assert GLIDER.to_numpy(hl.Box(-1, 1, 3, 2)).tolist() == [[0, 0, 0], [0, 1, 1]]
    assert hl.Pattern.from_numpy([[0, 1.0]], "seeds") == hl.Pattern("bo!", "B2/S")
    assert hl.Pattern.from_cells(np.array([[1, 2]])).advance(np.int64(0)).bounding_box == (
        1,
        2,
        1,
        1,
    )
    for array in ([1, 0], [[2]], [[0], [0, 1]], [["a"]], [[float("nan")]]):
        with pytest.raises(hl.InputError, match="array"):
            hl.Pattern.from_numpy(array)
    with pytest.raises(hl.LimitError, match="smaller box"):
        hl.named("gosper-gun").advance(10**9).to_numpy()


SEEDS = [
    *(text.encode() for text in SAMPLES.values()),
    *(path.read_bytes() for path in sorted(INPUTS.iterdir())),
    soup(0, 40).to_macrocell().encode(),
    b"#CXRLE Pos=-3,4 Gen=7\n#r 23/3\nx = 4, y = 2, rule = LifeSuper:K9*+1,8\n2pA.B$3C!",
    b"[M2]\n#R LifeHistory\n#FRAMES 1 0 2^2\n1 1 2 3 4\n2 1 1 0 1\n#FRAME 0 2\n",
    b"x = 4, y = 2, rule = 2-a/3/200:T9,8\n2pA.wB$3X!",
    b"[M2]\n#R g5b2s\n#CLL state-numbering lifelib\n1 1 10 6 2\n2 1 0 0 1\n",
    b"#MCell\n#GAME Generations\n#RULE 2/13/99\n#BOARD 20x20\n#L 3aA$cB\n#L .C\n",
    b"x/object/xp12_05e4_6_2/g4b2s345",
    b"#MCell\n#RULE 23/3\n#BOARD 20x20\n#WRAP 1\n#L 3A$A\n",
]
PIECES = [
    b"9" * 25,
    b"0",
    b"\n",
    b" ",
    b"\xff",
    b"\xc2\xa0",
    b"\xc2\xb2",
    b"-",
    b"\x1f\x8b",
    b"\x0c",
]


@settings(max_examples=settings().max_examples // 2)
@given(st.integers())
def test_any_input_loads_or_raises_our_error(seed):
    chance = random.Random(seed)
    for _ in range(60):
        data = bytearray(chance.choice(SEEDS))
        for _ in range(chance.randint(1, 4)):
            other, at = chance.choice(SEEDS), chance.randrange(len(data) + 1)
            piece = other[chance.randrange(len(other)) :][: chance.choice([0, 1, 1, 3, 20])]
            data[at : at + chance.choice([0, 1, 1, 4, 999])] = chance.choice(
                [piece, piece, *PIECES[:: chance.randint(1, 9)]]
            )
        with warnings.catch_warnings(action="ignore", category=hl.HashlifeWarning):
            try:
                pattern = hl.read(io.BytesIO(data))
            except hl.FormatError as fault:
                assert fault.cause
            else:
                again = hl.Pattern(pattern.to_macrocell())
                assert (again, again.generation) == (pattern, pattern.generation), data
