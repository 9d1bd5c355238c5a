"""Edits in the past and for timing, turns among other shapes, and the solver, with no browser."""

import random
import sys
import threading
from itertools import product

import pytest
from explorer.asking import Tab
from helpers import random_rule, random_state_rule, states_in
from processes import STATE_VARIABLE

import hashlife as hl
from hashlife.explorer import editor, recovery
from hashlife.explorer.state import EditorState

GLIDER, BLOCK = hl.named("glider"), hl.named("block")


@pytest.mark.filterwarnings("ignore:the edit in generation")
@pytest.mark.parametrize("seed", range(8))
def test_edits_in_any_order_of_time_are_all_kept(seed, tmp_path, monkeypatch):
    monkeypatch.setenv(STATE_VARIABLE, str(tmp_path))
    chance = random.Random(seed)
    rule = (
        random_state_rule(chance, "generations") if seed % 2 else random_rule(chance, "b0")
    ) + ":T9,9"
    tab, edits = Tab(start := hl.soup(seed, 5, rule=rule)), {}

    def at(generation):
        pattern = start
        for time in range(generation + 1):
            pattern = pattern.advance(time - pattern.generation)
            if time in edits:
                cell, state = edits[time]
                pattern = pattern.paint(hl.Pattern.from_cells([cell]), state)
        return pattern

    for time in sorted(chance.sample(range(9), 5), reverse=True):
        tab.do("go", generation=str(time))
        x, y = chance.randint(-4, 4), chance.randint(-4, 4)
        edits[time] = (x, y), int(not tab.pattern.state_at(x, y))
        tab.do("draw", x=x, y=y, cells=[0, 0], state=edits[time][1])
        assert tab.pattern == at(time)
    kept = recovery.restore(recovery.save(tab.session.editor.state).parent)
    assert kept.at(10, None).pattern == at(10)
    tab.do("restart")
    tab.do("go", generation=f"+{10 - time}")
    assert tab.pattern == at(10) and tab.session.editor.state.first_generation < 2


def test_a_later_change_of_rule_is_kept_too():
    tab = Tab(GLIDER)
    tab.do("go", generation="4")
    tab.do("set_rule", rule="LifeHistory")
    tab.do("go", generation="0")
    assert (
        "later edits are kept"
        in tab.do("draw", x=9, y=0, cells=[0, 0, 1, 0, 2, 0], state=1)["warnings"][0]
    )
    start = tab.pattern
    tab.do("go", generation="6")
    assert tab.pattern == start.advance(4).with_rule("LifeHistory").advance(2)


@pytest.mark.parametrize("rule", ["Life", "LifeHistory", "B3/S23:T30,30", "B017/S01", "23/3/3"])
def test_a_part_advances_alone(rule):
    left, right = GLIDER.with_rule(rule).shift(-10, 0), GLIDER.with_rule(rule).shift(7, 0)
    tab, steps = Tab(left | right), 4 if rule == "B017/S01" else 2
    tab.do("select", box=[-10, 0, 3, 3])
    for outside in False, False, True, True:
        tab.do("advance_part", outside=outside)
    assert (tab.pattern, tab.pattern.generation) == ((left | right).advance(steps), 0)
    tab.do("undo")
    assert tab.pattern == left.advance(steps) | right


def test_a_random_fill_keeps_to_the_selection_and_the_grid():
    tab = Tab(scene := BLOCK.with_rule("LifeHistory:P40,40").shift(-9, -9))
    tab.do("select", box=[0, 0, 99, 20])
    tab.do("fill", state=3)
    filled = tab.pattern - scene
    assert filled == filled.crop((0, 0, 20, 20)) and scene <= tab.pattern
    assert filled.populations.keys() == {3} and 100 < filled.population < 300
    tab.do("select", box=[0, 0, 10**9, 10**9])
    assert "at most" in tab.tries("fill", state=1)["error"]


@pytest.mark.parametrize("rule", ["B2/S34H", "12/2/4H", "B456/S34L", "B456/S34L:T40,42"])
def test_hexagons_and_triangles_turn_by_sixths_and_keep_their_future(rule):
    pattern = hl.soup(1, 6, rule=rule)
    tab, future = Tab(pattern), [pattern.advance(n).population for n in range(5)]
    tab.do("select_all")
    seen = set()
    for way in *["right"] * 6, "across", "left", "down", "right", "right":  # One is a half turn.
        tab.do("turn", way=way)
        assert [tab.pattern.advance(n).population for n in range(5)] == future
        seen.add(tab.pattern)
        assert (tab.pattern == pattern) == (way == "right" and len(seen) == 6) or len(seen) > 6
    before = tab.pattern
    for dx, dy in (1, 0), (0, 1), (0, -1), (-1, 0):
        tab.do("move", dx=dx, dy=dy)
        assert tab.pattern.advance(4).population == future[4]
    assert tab.pattern == before


def test_pasted_triangles_point_as_they_did():
    pattern = hl.soup(1, 6, rule="B456/S34L")
    for x in 50, 51:
        tab = Tab(pattern)
        tab.paste(pattern.to_rle(), x, 0)
        assert (tab.pattern - pattern).normalized() == pattern.normalized()


def test_a_paste_is_turned_before_it_lands_and_may_be_dropped():
    tab = Tab(BLOCK)
    tab.do("paste", "3o!")
    tab.do("turn", way="right")
    view = {"x": 0, "y": 0, "level": 0, "columns": 20, "rows": 20, "pointerX": 9, "pointerY": 9}
    assert tab.ask("look", **view)["held"] == ["9", "8", "1", "3"] and tab.pattern == BLOCK
    tab.do("drop_held")
    assert "paste something" in tab.tries("place", x=0, y=0)["error"]
    assert "does not fit" in Tab(BLOCK.with_rule("Life:T4,4")).tries("paste", "9o!")["error"]


@pytest.mark.parametrize("rule", ["Life", "LifeHistory", "Life:T20,20"])
def test_unknown_cells_are_completed(rule):
    tab = Tab(row := hl.Pattern("3o!").with_rule(rule))
    assert "paint some cells" in tab.tries("complete", period="1")["error"]
    tab.do("draw_unknown", x=0, y=1, cells=[0, 0])
    assert "no choice" in tab.tries("complete", period="1")["error"]
    tab.do("select", box=[-3, -3, 9, 7])
    tab.do("set_unknown")
    assert "smallest there is" in tab.do("complete", period="1")["warnings"][0]
    assert row <= tab.pattern and tab.pattern.advance(1) == tab.pattern
    assert tab.pattern.population == 7 and not tab.session.editor.state.unknown
    tab.do("undo")
    assert tab.pattern == row and tab.session.editor.state.unknown_cells.population == 60


@pytest.mark.parametrize(("rule", "back"), [("Life", 1), ("LifeHistory", 1), ("B017/S01", 2)])
def test_a_parent_takes_the_place_of_the_selection(rule, back):
    tab = Tab(child := hl.Pattern("2o$obo$bo!", rule).advance(2))
    tab.do("select_all")
    tab.do("parent")
    assert tab.pattern.live.advance(back) == child.live and tab.pattern.generation == 2


def test_the_solver_says_what_it_cannot_do(monkeypatch):
    for rule, words in ("B/S0", "Garden of Eden"), ("23/3/3", "two states"):
        tab = Tab(BLOCK.with_rule(rule))
        tab.do("select_all")
        assert words in tab.tries("parent")["error"]
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    tab.do("set_rule", rule="Life")
    assert "solve extra" in tab.tries("parent")["error"]


def test_only_what_works_takes_the_place_of_a_slow_step(monkeypatch):
    monkeypatch.setattr(editor, "SLOW_SECONDS", 0)
    tab = Tab(chaos := hl.soup(1, 64, rule="B34/S34"))
    ticket = tab.ask("step", power=40)["ticket"]
    assert "error" in tab.tries("open_file", "x = 1, y = 1\n?", name="bad.rle")
    assert "error" in tab.tries("go", generation="soon") and "error" in tab.tries(
        "go", generation="-1"
    )
    assert tab.ask("collect", ticket=ticket)["ticket"]
    tab.do("go", generation="+3")
    assert tab.pattern == chaos.advance(3) and tab.tries("collect", ticket=ticket)["cancelled"]


def test_an_edit_that_waits_behind_a_step_outlives_it(monkeypatch):
    monkeypatch.setattr(editor, "SLOW_SECONDS", 99)
    tab = Tab(chaos := hl.soup(1, 64, rule="B34/S34"))
    tab.ask("step", power=40)
    ticket = tab.ask("draw", x=-5, y=-5, cells=[0, 0], state=1)["ticket"]
    tab.ask("cancel")
    tab.do("collect", ticket=ticket)
    assert states_in(tab.pattern - chaos) == {(-5, -5): 1}


def test_a_paste_lands_wholly_on_any_grid():
    for grid, text in product(["T9,9", "P9,0", "K9*,9"], ["", "#CXRLE Pos=3,3\n"]):
        tab = Tab(hl.Pattern(None, rule := f"B3/S23:{grid}"))
        tab.paste(f"{text}x = 5, y = 1, rule = {rule}\n5o!", 4, 4)
        assert tab.pattern.population == 5 and tab.pattern.advance(1).population == 9


def test_a_later_edit_that_no_longer_suits_says_so_and_costs_no_other():
    far = BLOCK.shift(30, 0)
    tab = Tab(BLOCK)
    tab.do("go", generation="9")
    tab.do("set_rule", rule="Life:T8,8")
    tab.do("go", generation="0")
    tab.paste("2o$2o!", 31, 1)
    assert "can no longer change the rule" in tab.do("go", generation="9")["warnings"][0]
    assert tab.pattern == BLOCK | far

    tab = Tab(BLOCK)
    tab.do("go", generation="9")
    tab.paste("2o$2o!", 31, 1)
    tab.do("go", generation="0")
    tab.do("set_rule", rule="Life:T8,8")
    assert "no room" in tab.do("go", generation="9")["warnings"][0]
    assert tab.pattern == BLOCK.with_rule("Life:T8,8")

    tab = Tab(BLOCK)
    for generation, action in ("9", "move"), ("0", "clear"):
        tab.do("go", generation=generation)
        tab.do("select_all")
        tab.do(action, dx=30, dy=0)
    assert "has changed" in tab.do("go", generation="9")["warnings"][0] and tab.pattern == far


def test_a_held_paste_shields_the_pattern_and_is_undone_first():
    tab = Tab(GLIDER)
    tab.do("select_all")
    tab.do("move", dx=5, dy=0)
    tab.do("paste", "3o!")
    assert "select something" in tab.tries("clear")["error"]
    tab.do("undo")
    assert tab.pattern == GLIDER.shift(5, 0) and not tab.session.editor.state.held


def test_a_selection_can_change_during_a_slow_step(monkeypatch):
    monkeypatch.setattr(editor, "SLOW_SECONDS", 0)
    tab, go_on, at = Tab(GLIDER), threading.Event(), EditorState.at
    monkeypatch.setattr(EditorState, "at", lambda *given: go_on.wait(20) and at(*given))
    ticket = tab.ask("step", power=2)["ticket"]
    tab.do("select", box=[1, 2, 3, 4])
    go_on.set()
    tab.do("collect", ticket=ticket)
    assert (tab.pattern, tab.session.editor.state.selection) == (GLIDER.advance(4), (1, 2, 3, 4))


def test_the_page_hears_of_what_it_might_not_expect():
    tab = Tab(BLOCK | BLOCK.shift(0, 3))
    tab.do("select", box=[0, 0, 2, 2])
    assert "On its own" in tab.do("parent")["warnings"][0]
    assert "only the live cells" in tab.do("paste", "x = 2, y = 1, rule = /2/3\nAB!")["warnings"][1]
    tab = Tab(BLOCK.shift(50, 0))
    assert "have moved" in tab.do("set_rule", rule="Life:T9,9")["warnings"][0]
    tab.do("new")
    tab.do("paste", GLIDER.to_rle())
    assert str(tab.pattern.rule) == "B3/S23:T9,9"
