"""The explorer's requests, with no browser."""

import io
import math
import random
import threading
import zipfile

import pytest
from explorer.asking import Tab
from helpers import (
    FAMILIES,
    STATE_FAMILIES,
    naive_states,
    random_rule,
    random_state_rule,
    states_in,
)

import hashlife as hl
from hashlife.explorer import editor, session as sessions
from hashlife.explorer.actions import ACTIONS

GLIDER, GUN = hl.named("glider"), hl.named("gosper-gun")
VIEW = {"x": "-50", "y": "-50", "level": 0, "columns": 200, "rows": 200}
MARKED = "#C A post.\nx = 3, y = 3, rule = LifeHistory\n.C$2.A$DBF!"
FLIP = "@RULE Flip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"


@pytest.mark.parametrize("grid", ["", ":T12,9"])
@pytest.mark.parametrize("family", [*FAMILIES[:4], *STATE_FAMILIES[:2]])
def test_edits_and_steps_are_those_of_a_dictionary_and_can_be_undone(family, grid):
    chance = random.Random(family + grid)
    make = random_state_rule if family in STATE_FAMILIES else random_rule
    tab = Tab(hl.Pattern(None, rule := make(chance, family) + grid))
    cells, past = {}, []
    for _ in range(6):
        past.append((tab.pattern, tab.pattern.generation))
        state = chance.randrange(min(tab.pattern.rule.states, 4))
        stroke = [(chance.randint(-8, 8), chance.randint(-8, 8)) for _ in range(40)]
        tab.do("draw", x="0", y="0", cells=[n for cell in stroke for n in cell], state=state)
        on_grid = [(x, y) for x, y in stroke if not grid or (-6 <= x < 6 and -4 <= y < 5)]
        cells = {c: s for c, s in (cells | dict.fromkeys(on_grid, state)).items() if s}
        past.append((tab.pattern, tab.pattern.generation))
        tab.do("step", power=2)
        tab.do("back", power=1)
        if tab.pattern.rule.states > 2:
            cells = naive_states(cells, rule, 2)
        else:
            cells = dict.fromkeys(hl.naive.step(hl.naive.step(set(cells), rule, 0), rule, 1), 1)
        assert states_in(tab.pattern) == cells
    last = tab.pattern
    for then in reversed(past):
        tab.do("undo")
        assert (tab.pattern, tab.pattern.generation) == then
    for _ in past:
        tab.do("redo")
    assert tab.pattern == last


def test_going_back_past_an_edit():
    tab = Tab(GUN.advance(10))
    tab.do("go", generation="1e30")
    tab.do("draw", x="-9", y="-9", cells=[0, 0, 1, 0, 2, 0], state=1)
    edited = tab.pattern
    tab.do("go", generation="+7")
    tab.do("go", generation="-6")
    assert (tab.pattern, tab.pattern.generation) == (edited.advance(1), 10**30 + 1)
    tab.do("back", power=1)
    assert tab.pattern == GUN.advance(10**30 - 1)
    tab.do("step", power=2)
    assert tab.pattern == edited.advance(3)
    assert "starts at generation 10" in tab.tries("go", generation="9")["error"]
    assert tab.do("reset")["warnings"] and tab.pattern == GUN.advance(10)
    tab.do("go", generation="2e30")
    assert tab.pattern == GUN.advance(2 * 10**30)


def test_cutting_everything_and_pasting_it_keeps_the_run():
    tab = Tab(GUN)
    tab.do("go", generation="100")
    tab.do("select_all")
    text = tab.do("cut")["data"]
    assert not tab.pattern
    tab.paste(text, 0, 0)
    assert tab.pattern.normalized() == GUN.advance(100).normalized()
    assert (tab.pattern.name, tab.pattern.generation) == (GUN.name, 100)


def test_no_cell_is_put_off_a_grid():
    tab = Tab(hl.Pattern("2o$2o!", "Life:T20,20"))
    tab.paste(MARKED, 99, -99)
    assert (str(tab.pattern.rule), tab.pattern.population) == ("LifeHistory:T20,20", 9)
    assert "off the grid" in tab.tries("move", dx=1, dy=0)["error"]


@pytest.mark.parametrize("box", [(0, 0, 3, 3), (-1, -2, 7, 6), (0, -1, 4, 9)])
def test_a_selection_turns_in_place_and_harms_nothing_that_it_passes(box):
    tab = Tab(scene := GLIDER | hl.named("pond").shift(20, 0))
    tab.do("select", box=list(box))
    for _ in range(4):
        tab.do("turn", way="right")
        assert tab.pattern.crop(tab.session.editor.state.selection).population == 5
    tab.do("move", dx=20, dy=0)
    tab.do("turn", way="across")
    tab.do("turn", way="across")
    tab.do("move", dx="-20", dy=0)
    assert tab.pattern == scene and tab.session.editor.state.selection == box


def test_a_post_goes_in_and_out_with_its_marks():
    tab, post = Tab(GLIDER.shift(50, 50)), hl.Pattern(MARKED, marks=True)
    tab.paste(f"[code]{MARKED}[/code]".replace("\n", "\r\n"), "1", "1")
    assert tab.pattern == post | GLIDER.shift(50, 50)
    assert tab.do("copy")["data"].decode().endswith(MARKED.partition("\n")[2] + "\n")


def test_a_paste_takes_the_rule_that_it_must():
    tab = Tab(hl.Pattern(None, "345/2/4"))
    tab.paste("ABC!", 0, 0)
    assert tab.pattern == hl.Pattern("ABC!", "345/2/4")
    warnings = tab.paste("x = 1, y = 1, rule = B36/S23\no!", 0, 9)["warnings"]
    assert tab.pattern.state_at(0, 9) == 1 and "was in B36/S23" in warnings[0]


def test_rules_files_and_zips(tmp_path, monkeypatch):
    tab, archive = Tab(GLIDER), io.BytesIO()
    tab.do("open_file", FLIP.replace("Flip", "Flop"), name="Flop.rule", forLater=True)
    assert tab.pattern is GLIDER
    tab.do("open_file", "x = 5, y = 1, rule = Flop\n5A!", name="a.rle")
    tab.do("open_file", FLIP, name="Flip.rule")
    tab.do("set_rule", rule=" Flip:T9,9 ")
    assert (str(tab.pattern.rule), tab.pattern.population) == ("Flip:T9,9", 5)
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("a.rle", GUN.to_rle())
        packed.writestr("b/c.rle", GLIDER.to_rle())
    assert tab.do("open_file", archive.getvalue(), name="z.zip")["choices"] == ["a.rle", "b/c.rle"]
    tab.do("open_file", archive.getvalue(), name="z.zip", choice="a.rle")
    assert tab.pattern == GUN

    monkeypatch.chdir(tmp_path)
    tab = Tab(GUN)
    (tmp_path / "Flip.rule").write_text(FLIP)
    GLIDER.write("here.rle")
    for path in "Flip.rule", str(tmp_path / "Flip"), "./Flip":
        assert "error" in tab.tries("set_rule", rule=path)
    assert "error" in tab.tries("open_file", "x = 1, y = 1, rule = Flip\no!", name="here.rle")
    assert "error" in tab.tries("open_named", name=str(tmp_path / "here"))
    assert tab.pattern == GUN


def test_every_format_is_saved():
    tab = Tab(eater := hl.named("eater").shift(3, 4))
    for format, _, _ in tab.ask("about")["formats"]:
        reply = tab.do("save", format=format, window=[0, 0, 20, 20])
        if format in ("png", "svg"):
            assert format.encode() in reply["data"][:100].lower()
        else:
            saved = hl.read(io.BytesIO(reply["data"]))
            assert saved == eater or (saved.population == 7 and "position" in reply["warnings"][0])


def test_what_is_clicked_on():
    far = GUN.advance(4 * 10**20) | hl.named("pentadecathlon").shift(-90, 0)
    tab, (x, y, width, height) = Tab(far), far.bounding_box
    ahead = {"x": str(x + width - 2), "y": str(y + height - 2), "tolerance": 2}
    assert "going SE, lane 14" in tab.do("identify", **ahead)["text"]
    assert tab.do("identify", x=-88, y=1, tolerance=3)["title"] == "Pentadecathlon"
    assert "period 30, 36 x 9" in tab.do("identify", x=17, y=4, tolerance=4)["text"]
    assert "fires for ever: period 30" in Tab(GUN).do("fate")["text"]
    assert "give x and y" in tab.tries("locate", cell="1,000")["error"]
    assert tab.do("locate", cell="(1,000, -2^70)")["box"][:2] == ["1000", str(-(2**70))]
    assert "title" not in tab.do("identify", x=0, y=40, tolerance=3)
    assert (
        Tab(hl.named("acorn")).do("identify", x=0, y=0, tolerance=2)["title"] == "No period found"
    )
    assert (
        Tab(GLIDER.with_rule("Life:T9,9")).do("identify", x=0, y=0, tolerance=2)["title"]
        == "Glider"
    )


def test_overlays_follow_the_run():
    tab = Tab(GUN)
    for generation in 100, 170, 50:
        tab.do("go", generation=str(generation))
        look = tab.settled("look", envelope=True, ships=True, **VIEW)
        box = hl.envelope(GUN, generation).bounding_box
        flags = math.ceil(look["frame"]["columns"] * box.height / 64)
        cells = look["data"][flags : look["frame"]["sizes"][0]]
        assert len(cells) - cells.count(0) == hl.envelope(GUN, generation).population
        assert [(each["lane"], each["displacement"]) for each in look["ships"]] == [
            ("14", (1, 1))
        ] * len(hl.ships(tab.pattern))
    tab.do("select_all")
    tab.do("clear")
    counts = [(str(t), str(GUN.advance(t).population * (t < 50))) for t in range(0, 513, 2)]
    assert tab.settled("chart", start=0, power=9)["points"] == counts


def test_a_long_step_is_seen_and_cancelled():
    tab = Tab(chaos := hl.soup(1, 64, rule="B34/S34"))
    ticket = tab.ask("step", power=40)["ticket"]
    assert tab.ask("look", **VIEW)["busy"]["title"] == "Running"
    tab.ask("cancel")
    assert tab.tries("collect", ticket=ticket)["cancelled"]
    assert tab.pattern is chaos and not tab.ask("look", **VIEW)["busy"]


def test_nothing_waits_behind_a_slow_step(monkeypatch):
    monkeypatch.setattr(editor, "SLOW_SECONDS", 0)
    tab = Tab(chaos := hl.soup(1, 64, rule="B34/S34"))
    ticket = tab.ask("step", power=40)["ticket"]
    assert hl.Pattern(tab.do("save", format="mc")["data"].decode()) == chaos
    assert "still running" in tab.tries("draw", x=0, y=0, cells=[0, 0], state=1)["error"]
    tab.do("open_named", name="glider")
    assert tab.pattern == GLIDER and tab.tries("collect", ticket=ticket)["cancelled"]


def test_two_tabs_lose_none_of_each_others_edits():
    first = Tab(hl.Pattern())
    tabs = first, Tab(session=first.session)

    def draw(y):
        for x in range(60):
            tabs[y].do("draw", x=x, y=y, cells=[0, 0], state=1)

    threads = [threading.Thread(target=draw, args=[y]) for y in (0, 1)]
    for each in [*(thread.start for thread in threads), *(thread.join for thread in threads)]:
        each()
    assert first.pattern == hl.Pattern("60o$60o!")


def test_the_past_gives_way_to_the_memory_limit(restore_limit):
    hl.set_memory_limit("8M")
    tab, warnings, chance = Tab(GLIDER), [], random.Random(0)
    while not warnings:
        text = "".join(f"{chance.randrange(1, 500)}bo{'$' * (n % 9 == 0)}" for n in range(18_000))
        warnings = tab.do("open_file", text + "!", name="a")["warnings"]
    assert "undo has been emptied" in warnings[0] and hl.stats().peak_memory_bytes <= 8 << 20


def test_limits(monkeypatch):
    tab = Tab(GUN.advance(10**9))
    assert "at most 8192 x 4096" in tab.ask("look", **VIEW | {"rows": 10**6})["error"]
    assert "clipboard takes" in tab.tries("copy")["error"]
    assert "zoom in" in tab.settled("look", ships=True, **VIEW | {"level": 30})["errors"][0]
    monkeypatch.setattr(sessions, "MOST_FILE_BYTES", 1 << 20)
    assert "error" not in tab.ask("upload", bytes(1 << 20), offset=0)
    assert "at most 1 MB" in tab.ask("upload", b"o", offset=1 << 20)["error"]


def test_a_request_that_makes_no_sense_gets_an_answer():
    chance, tab = random.Random(0), Tab(GLIDER)
    keys = "x y dx dy cells state box power way rule name format window tolerance cell level"
    keys += " columns rows ticket offset choice start period pointerX pointerY"
    values = [
        None,
        0,
        1,
        -1,
        "1",
        "-",
        "rle",
        "left",
        "9" * 5000,
        [1, 2, 3, 4],
        [[]],
        0.5,
        "\ud800",
    ]
    for _ in range(600):
        ask = chance.choice([*ACTIONS, "look", "chart", "upload", "collect", "undo", "what"])
        fields = {key: chance.choice(values) for key in keys.split()}
        assert "bug" not in tab.tries(ask, **fields).get("error", ""), (ask, fields)


@pytest.mark.parametrize("way", ["right", "left", "across", "down"])
@pytest.mark.parametrize("grid", ["T20,20", "P21,20", "T0,14"])
def test_a_selection_or_a_paste_turns_on_a_grid_as_on_the_plane(grid, way):
    def turned(rule):
        tab = Tab(hl.Pattern.from_cells([(-4, -4), (-3, -4), (-4, -3)], rule))
        tab.do("select_all")
        tab.do("turn", way=way)
        tab.paste("9o$o!", 2, 1)
        tab.do("turn", way=way)
        return set(tab.pattern.cells())

    assert turned(f"Life:{grid}") == turned("Life")


@pytest.mark.parametrize("family", ["History", "Super"])
@pytest.mark.parametrize("rule", ["B36/S23", "Life", "B2/S34H:T9,9"])
def test_a_two_state_rule_becomes_the_base_of_the_marks(rule, family):
    tab = Tab(hl.Pattern(text := MARKED.replace("History", family)))
    tab.do("set_rule", rule=rule)
    assert tab.pattern.normalized() == hl.Pattern(text, rule).normalized()
    assert tab.pattern.populations == hl.Pattern(text).populations


@pytest.mark.parametrize("rule", ["B0/S", "R2,C0,S6-9,B7-8,NM", "W110"])
def test_a_rule_that_cannot_have_marks_loses_none(rule):
    tab = Tab(marked := hl.Pattern(MARKED))
    assert "cannot have the pattern's marks" in tab.tries("set_rule", rule=rule)["error"]
    assert tab.pattern is marked
    tab = Tab(GLIDER.with_rule("LifeHistory"))
    tab.do("set_rule", rule=rule)
    assert tab.pattern == GLIDER.with_rule(rule)


def test_a_two_state_table_loses_no_marks():
    tab = Tab(hl.Pattern(MARKED))
    table = FLIP.replace("n_states:3", "n_states:2").replace("0,2\n", "0,0\n")
    assert "pattern's marks" in tab.do("open_file", table, name="Flip.rule")["warnings"][0]
    assert tab.pattern == hl.Pattern(MARKED)


def test_a_paste_from_another_rule_keeps_its_marks():
    tab = Tab(scene := GLIDER.with_rule("B36/S23").shift(50, 50))
    tab.paste(MARKED, 1, 1)
    assert tab.pattern == hl.Pattern(MARKED, "B36/S23") | scene
