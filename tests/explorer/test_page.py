"""The real page, in a browser. What is checked is what a user sees, copies or saves."""

from explorer.driving import enter, serving, settle
from explorer.tabs import IN_A_BROWSER
from PIL import Image

import hashlife as hl
from hashlife.explorer import recovery
from hashlife.explorer.state import EditorState

pytestmark = IN_A_BROWSER

GLIDER, GUN = hl.named("glider"), hl.named("gosper-gun")


def test_far_from_the_origin_every_cell_is_exact(visit):
    x, y = 10**30 + 1, -(2**200) - 3
    tab = visit(scene := GLIDER.shift(x, y) | hl.named("block"))
    assert tab.read("Scale") == "2^192:1"
    tab.look_at(x, y)
    assert tab.seen().keys() == set(GLIDER.cells())
    tab.drag((0, 0), (-1, 0), (-2, 1))
    assert tab.seen().keys() == set(GLIDER.shift(-2, 1).cells())
    tab.page.mouse.move(*tab.point(3, 3))
    for way in [100] * 12 + [-100] * 12:
        tab.page.mouse.wheel(0, way)
    tab.press("F2")
    tab.drag((3, 3))
    assert tab.pattern() == scene | hl.Pattern.from_cells([(x + 5, y + 2)])
    tab.page.get_by_label("Cell", exact=True).focus()
    assert tab.read("Cell") == f"{x + 5}, {y + 2}"


def test_running(visit):
    tab = visit(GUN)
    tab.press("Space", "=", "=", "Tab", "Tab", "b")
    assert (tab.read("Generation"), tab.read("Step size")) == ("5", "4")
    tab.enter("Step size", "2^60")
    tab.click("Next step")
    assert tab.read("Generation") == f"{2**60 + 5:,}"
    assert tab.read("Population") == f"{GUN.advance(2**60 + 5).population:,}"
    tab.press("f", "r")
    assert tab.read("Scale") == "1:24"
    tab.enter("Step size", "1")
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_function("() => document.querySelector('.hl-generation').value > 9")
    tab.press("Enter")
    assert tab.pattern() == GUN.advance(int(tab.read("Generation")))


def test_a_long_step_can_be_panned_over_and_cancelled(visit):
    tab = visit(chaos := hl.soup(1, 64, rule="B34/S34"))
    enter(tab.page, "Generation", "1e12")
    tab.page.get_by_role("progressbar").wait_for()
    pictures = "document.querySelector('.hl-explorer').dataset.pictures"
    before, count = tab.pixels()[100:400], tab.page.evaluate(pictures)
    tab.page.keyboard.press("ArrowLeft")
    tab.page.wait_for_function(f"() => {pictures} > {count} + 1")
    assert (tab.pixels()[100:400] != before).any()
    tab.click("Cancel")
    assert tab.read("Generation") == "0" and tab.pattern() == chaos


def test_editing(visit):
    tab = visit(hl.Pattern())
    tab.look_at(0, 0)
    tab.click("Draw")
    tab.drag((0, 0), (3, 0), (3, 1))
    tab.click("Erase")
    tab.drag((1, 0))
    assert tab.pattern() == (drawn := hl.Pattern("ob2o$3bo!"))
    tab.click("Select or move")
    tab.drag((0, 0), (3, 3))
    tab.drag((1, 1), (-1, 0))
    tab.click("Turn clockwise")
    tab.press("y")
    assert tab.pattern() == drawn.transform("swap_xy_flip").shift(1, 2)
    tab.press(*["Control+z"] * 3)
    assert tab.pattern() == drawn
    tab.press("a", "Delete")
    assert tab.seen(0).keys() == {(0, 0)} and tab.read("Population") == "0"  # The selection's tint.


def test_states_have_their_colours_and_cross_the_clipboard(visit):
    tab, post = visit(hl.Pattern()), "x = 3, y = 1, rule = LifeHistory\nABD!\n"
    tab.paste(post)
    tab.look_at(0, 0)
    tab.page.get_by_label("State to draw").select_option("5")
    tab.drag((3, 0))
    tab.press("d", "a")
    assert tab.copied().endswith("x = 4, y = 1, rule = LifeHistory\nABDE!\n")
    tab.press("k")
    seen = tab.seen()
    assert [seen[x, 0] for x in (0, 3)] == [(0, 255, 0), (255, 255, 0)] and max(seen[0, 1]) < 40


def test_files_and_rules(visit, downloads):
    tab = visit()
    tab.click("Open")
    tab.click("gosper-gun")
    tab.drop("bad.rle", "x = 3, y = 3\nbo$2b?o!")
    assert "bad.rle" in tab.message() and "line 2, column 6" in tab.message()
    tab.enter("Rule", "B9")
    assert "B9" in tab.message() and tab.read("Rule") == "B3/S23" and tab.pattern() == GUN
    tab.enter("Rule", "highlife")
    path, image = (downloads / f"Gosper-glider-gun.{ending}" for ending in ("mc.gz", "png"))
    for button, file in ("Gzipped (.mc.gz)", path), ("PNG picture (.png)", image):
        tab.click("Save")
        tab.download(button, file)
    assert hl.read(path) == GUN.with_rule("B36/S23")
    with Image.open(image) as picture:
        assert picture.convert("L").getextrema()[0] < 50
    tab.click("Open")
    tab.click("Start empty")
    tab.click("Open")
    tab.page.locator("input[type=file]").set_input_files(path)
    settle(tab.page)
    assert tab.pattern() == GUN.with_rule("B36/S23")


def test_words_stay_text(visit):
    tab, markup = visit(), "<img src=x onerror=console.log(1)>"
    tab.drop("a.rle", f"#N {markup}\n#O {markup}\n#C {markup}\nx = 1, y = 1\no!")
    tab.press("i")
    tab.drop(markup, "x = 1, y = 1\n?")
    assert tab.page.get_by_role("dialog").inner_text().count(markup) == 3
    assert markup in tab.message() and tab.page.locator("img").count() == 0


def test_questions(visit):
    tab = visit(hl.named("r-pentomino").shift(-9, -1) | GLIDER)
    tab.look_at(0, 0)
    tab.drag((1, 0))
    assert "Glider" in (answer := tab.page.get_by_role("dialog")).inner_text()
    tab.press("Escape", "F4")
    tab.drag((-5, 3), (-10, -3))
    tab.click("Fate")
    assert "Lifespan 1103" in answer.inner_text()
    tab.press("Escape", "Delete", "k")
    tab.click("Chart")
    chart = tab.page.get_by_label("Population against time")
    chart.click(position={"x": 6 + (chart.bounding_box()["width"] - 12) / 32, "y": 20})
    settle(tab.page)
    assert tab.read("Generation") == "8"
    tab.click("Envelope")
    assert tab.seen().keys() == set(hl.envelope(GLIDER, 8).cells())
    plain = tab.pixels()[100:400]
    tab.click("Ships")
    assert (tab.pixels()[100:400] != plain).any()


def test_a_reload_loses_nothing_and_a_second_tab_follows(visit):
    tab = visit(GUN)
    tab.press("=", "Tab", "a", "x", "[", "ArrowUp", "d")
    before = tab.pixels()
    tab.page.reload()
    settle(tab.page)
    assert (tab.pixels() == before).all()
    other = visit()
    other.press("z")
    tab.page.bring_to_front()
    other.press("Space")
    tab.page.wait_for_function("() => document.querySelector('.hl-generation').value == 3")
    assert tab.pattern() == GUN.advance(3)


def test_a_narrow_page_has_every_control_and_its_keys(visit):
    tab = visit(GUN.advance(10**40))
    tab.page.set_viewport_size({"width": 340, "height": 520})
    tab.press("a", "?")
    assert "Next generation" in tab.page.get_by_role("dialog").inner_text()
    boxes = tab.page.locator("button:visible, input:visible").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 30 and tab.canvas.bounding_box()["height"] > 260
    assert all(box["left"] >= 0 and box["right"] <= 340 and box["bottom"] <= 520 for box in boxes)


def test_unsaved_edits_are_offered_and_restored(browser_and_address, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    recovery.save(EditorState.of(GUN.with_rule("LifeHistory").advance(1)))
    with serving() as server:
        page = browser_and_address[0].new_page()
        page.goto(server.address)
        page.get_by_role("button", name="Restore").click()
        page.get_by_label("Population").filter(has_text="(39 live)").wait_for()
        assert page.get_by_role("dialog").is_hidden()
        page.close()
