"""The real page, in Chromium. What is checked is what a user sees, copies or saves."""

import io

import numpy as np
import pytest
from explorer.driving import CHROMIUM, chromium, enter, serving, settle
from PIL import Image

import hashlife as hl
from hashlife.explorer import recovery
from hashlife.explorer.state import EditorState

pytestmark = [pytest.mark.unsanitized, pytest.mark.skipif(not CHROMIUM, reason="needs chromium")]

GLIDER, GUN = hl.named("glider"), hl.named("gosper-gun")
SIZE = 16  # pixels for each cell, after the key 6


@pytest.fixture(scope="module")
def browser_and_address():
    with serving() as server, chromium() as browser:
        permissions = ["clipboard-read", "clipboard-write"]
        viewport = {"width": 900, "height": 600}
        yield browser.new_context(viewport=viewport, permissions=permissions), server.address
    assert all("not saved" in line for line in server.errors.splitlines())


@pytest.fixture
def visit(browser_and_address):
    (context, address), tabs, errors = browser_and_address, [], []

    def visit(pattern=None):
        tabs.append(tab := Tab(context.new_page()))
        tab.page.set_default_timeout(20_000)
        tab.page.on("pageerror", lambda error: errors.append(error))
        tab.page.on("console", lambda line: errors.append(line))
        tab.page.on("request", lambda sent: sent.url[:20] == address[:20] or errors.append(sent))
        tab.page.goto(address)
        settle(tab.page)
        if pattern is not None:
            tab.drop("given.mc", pattern.to_macrocell())
        return tab

    yield visit
    for tab in tabs:
        tab.page.close()
    assert errors == []


class Tab:
    def __init__(self, page):
        self.page, self.canvas = page, page.get_by_label("The pattern", exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            settle(self.page)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        settle(self.page)

    def enter(self, label, text):
        enter(self.page, label, text)
        settle(self.page)

    def read(self, label):
        return self.page.get_by_label(label, exact=True).evaluate("field => field.value")

    def drop(self, name, text):
        script = """(canvas, [name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
        self.canvas.evaluate(script, [name, text])
        settle(self.page)

    def look_at(self, x, y):
        """Put a cell in the middle. The gestures count cells from there."""
        self.press("6")
        self.enter("Cell", f"{x}, {y}")

    def point(self, dx, dy):
        box = self.canvas.bounding_box()
        return box["x"] + box["width"] / 2 + dx * SIZE, box["y"] + box["height"] / 2 + dy * SIZE

    def drag(self, first, *others):
        self.page.mouse.move(*self.point(*first))
        self.page.mouse.down()
        for cell in others:
            self.page.mouse.move(*self.point(*cell))
        self.page.mouse.up()
        settle(self.page)

    def pixels(self):
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))

    def seen(self, radius=4):
        """The colour of each cell around the middle that is not white."""
        pixels, span = self.pixels(), range(-radius, radius + 1)
        places = {(dx, dy): tuple(map(int, self.point(dx, dy)))[::-1] for dx in span for dy in span}
        return {c: tuple(pixels[at]) for c, at in places.items() if pixels[at].min() < 255}

    def copied(self):
        self.press("Control+c")
        self.page.get_by_text("Copied the").wait_for()
        return self.page.evaluate("navigator.clipboard.readText()")

    def pattern(self):
        self.press("k")
        return hl.Pattern(self.copied(), marks=True)

    def message(self):
        return self.page.get_by_role("alert").inner_text()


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
    assert tab.read("Scale") == "1:16"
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
    tab.page.evaluate("text => navigator.clipboard.writeText(text)", post)
    tab.press("Control+v")
    tab.look_at(0, 0)
    tab.page.get_by_label("State to draw").select_option("5")
    tab.drag((3, 0))
    tab.press("d", "a")
    assert tab.copied().endswith("x = 4, y = 1, rule = LifeHistory\nABDE!\n")
    tab.press("k")
    seen = tab.seen()
    assert [seen[x, 0] for x in (0, 3)] == [(0, 255, 0), (255, 255, 0)] and max(seen[0, 1]) < 40


def test_files_and_rules(visit, tmp_path):
    tab = visit()
    tab.click("Open")
    tab.click("gosper-gun")
    tab.drop("bad.rle", "x = 3, y = 3\nbo$2b?o!")
    assert "bad.rle" in tab.message() and "line 2, column 6" in tab.message()
    tab.enter("Rule", "B9")
    assert "B9" in tab.message() and tab.read("Rule") == "B3/S23" and tab.pattern() == GUN
    tab.enter("Rule", "highlife")
    for name in "Gzipped (.mc.gz)", "PNG picture (.png)":
        tab.click("Save")
        with tab.page.expect_download() as download:
            tab.click(name)
        download.value.save_as(tmp_path / download.value.suggested_filename)
    path = tmp_path / "Gosper-glider-gun.mc.gz"
    assert hl.read(path) == GUN.with_rule("B36/S23")
    with Image.open(tmp_path / "Gosper-glider-gun.png") as picture:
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
