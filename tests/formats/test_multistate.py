"""Files with more than two states."""

import random

import pytest
from helpers import (
    STATE_FAMILIES,
    clumps,
    command,
    random_state_rule,
    random_states,
    run_json,
    states_in,
)
from hypothesis import given, settings, strategies as st

import hashlife as hl

POSTED = (
    "#C A glider, and where it goes\nx = 6, y = 6, rule = LifeHistory\n.A$2.C$3A$3.B$4.D$5.D!\n"
)


@settings(max_examples=settings().max_examples // 2)
@given(clumps(40), st.integers(), st.sampled_from(STATE_FAMILIES), st.sampled_from(["", ":T99,80"]))
@pytest.mark.filterwarnings("ignore:Golly misplaces", "ignore:MCell cannot")
def test_round_trips(cells, seed, family, grid):
    rule = random_state_rule(chance := random.Random(seed), family) + grid
    pattern = hl.Pattern.from_cells(random_states(chance, rule, cells), rule).with_comments("Hi")
    for format in "rle", "mc", "mcell":
        again = hl.Pattern(pattern.to_text(format), marks=True)
        assert again.comments == ("Hi",)
        assert again == pattern or (
            format == "mcell" and again.normalized() == pattern.normalized()
        )
    assert max(map(len, pattern.normalized().to_rle().split("rule")[1].splitlines()[1:])) <= 70


def test_high_states_take_a_prefix():
    pattern = hl.Pattern("X2pA.qBxXyO!", "/2/256")
    assert list(states_in(pattern).values()) == [24, 25, 25, 50, 240, 255]
    assert pattern.to_rle().endswith("X2pA.qBxXyO!\n")
    assert pattern.to_text("mcell").endswith("#RULE /2/256\n#L X2aA.bBiXjO\n#D#End\n")


def test_marks_are_kept_unless_the_live_cells_are_asked_for():
    marked, live = hl.Pattern(POSTED), hl.Pattern(POSTED, marks=False)
    assert hl.Pattern(marked.to_rle()) == marked
    walled = marked.paint(hl.named("block").shift(9, 0), 6)
    assert hl.Pattern(walled.to_rle(), marks=False) == walled.live == live
    assert live == marked.live == hl.named("glider") and marked.populations == {
        1: 4,
        2: 1,
        3: 1,
        4: 2,
    }
    assert hl.Pattern(POSTED, "LifeHistory") == marked
    assert hl.Pattern(POSTED, "HighLife", marks=True) == marked.with_rule("B36/S23History")


@pytest.mark.parametrize(
    "text",
    [
        "x = 2, y = 1, rule = LifeHistory\nAF!",
        "#R LifeInvestigator\nAF!",
        "[M2]\n#R LifeSuper\n1 1 6 0 0\n",
    ],
)
def test_marks_that_matter_are_always_kept(text):
    assert hl.Pattern(text).populations == {1: 1, 6: 1}


@pytest.mark.parametrize(
    ("rule", "numbers", "states"),
    [
        ("b3s23History", "3 2 11 10", [1, 2, 3, 4]),
        ("b3s23History", "15 0 0 0", [5]),
        ("g5b2s", "1 10 6 2", [1, 2, 3, 4]),
    ],
)
def test_lifelibs_numbers(rule, numbers, states):
    text = f"[M2] (lifelib)\n#R {rule}\n#CLL state-numbering lifelib\n1 {numbers}\n"
    assert list(states_in(hl.Pattern(text, marks=True)).values()) == states


def test_mcells_table_for_history():
    table = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
    for more, shown in ("", "ABCDE"), (",\n#RULE 0,1", "ABEDC"):
        text = f"#MCell\n#GAME Rules table\n#RULE {table}{more}\n#L ABCDE\n"
        assert str(hl.Pattern(text, marks=True)) == shown


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("x = 3, y = 2, rule = /2/3\nAB$\n.2C!", 3, 3),
        ("x = 3, y = 2, rule = /2/26\nApAp\nA!", 2, 4),
        ("x = 1, y = 1, rule = /2/256\nyP!", 2, 1),
        ("[M2]\n#R /2/3\n1 1 2 0 3\n", 3, 9),
        ("[M2]\n#R /2/4\n#CLL state-numbering lifelib\n1 1 2 3 6\n", 4, 7),
        ("#MCell\n#GAME Generations\n#RULE /2/3\n#L AB\n#L $C\n", 5, 5),
        ("xq1_03_3", 1, 8),
    ],
)
def test_a_state_too_high_is_located(text, line, column):
    with pytest.raises(hl.FormatError, match="state") as raised:
        hl.Pattern(text)
    assert (raised.value.line, raised.value.column) == (line, column)


@pytest.mark.parametrize("format", ["cells", "life105", "life106", "apgcode"])
def test_a_format_without_states_refuses_them(format):
    marked = hl.Pattern(POSTED, marks=True)
    with pytest.raises(hl.InputError, match="--no-marks"):
        marked.to_text(format)
    with pytest.raises(hl.InputError, match="cannot hold"):
        marked.paint(hl.named("block").shift(9, 0), 6).to_text(format)
    with pytest.raises(hl.InputError, match="cannot hold"):
        hl.Pattern("AB!", "/2/3").to_text(format)


def test_the_commands(tmp_path):
    (path := tmp_path / "in.rle").write_text(POSTED)
    assert "states" not in run_json("run", path, "--no-marks")
    facts = run_json("run", path)
    assert facts == run_json("run", path, "--marks")
    assert (facts["states"], facts["live"]) == ({"1": 4, "2": 1, "3": 1, "4": 2}, 5)
    assert "population    8\nlive          5\n" in command("run", path).stdout
    assert "population 8 (5 live)" in command("show", path).stdout
    assert command("series", path, "-g", 0).stdout.split() == [
        "generation,population,x,y,width,height,live",
        "0,8,0,0,6,6,5",
    ]
    assert command("convert", path, "-").stdout == POSTED
    done = command("convert", path, "-", "--format", "cells", "--no-marks")
    assert done.stdout.endswith(".O.\n..O\nOOO\n!#End\n")

    options = "run", path, "-g", 100, "--marks", "--checkpoint", tmp_path / "run.mc"
    assert run_json(*options) == run_json(*options)
    assert hl.read(tmp_path / "run.mc", marks=True) == hl.read(path, marks=True).advance(100)


def test_mcell_says_when_golly_would_move_a_pattern_and_keeps_states_without_a_rule_line():
    corner = hl.named("glider").with_rule("Life:P20,20")
    with pytest.warns(hl.HashlifeWarning, match="middle of the board"):
        assert hl.Pattern(corner.to_text("mcell")) == corner
    assert str(hl.Pattern("#MCell\n#GAME Generations\n#L AB\n", "/2/3")) == "AB"


def test_a_base_that_takes_no_marks_loses_none_unasked():
    with pytest.raises(hl.FormatError, match="--no-marks"):
        hl.Pattern("#R W30History\nBC!")
    assert hl.Pattern("#R W30History\nBC!", marks=False) == hl.Pattern("bo!", "W30")
    assert hl.Pattern("#R LifeHistory\n.A!", "W30") == hl.Pattern("bo!", "W30")
