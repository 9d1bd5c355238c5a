"""The page's controls, and an engineer's edits."""

from itertools import combinations

import pytest
from explorer.driving import settle
from explorer.tabs import IN_A_BROWSER

import hashlife as hl

pytestmark = IN_A_BROWSER

GLIDER, GUN, BLOCK = hl.named("glider"), hl.named("gosper-gun"), hl.named("block")


def test_keys_work_after_any_click_and_tab_reaches_every_field(visit):
    tab, reached = visit(GLIDER), set()
    for key, last in ("Tab", "Cell"), ("Shift+Tab", "Rule"):
        for _ in range(40):
            tab.page.keyboard.press(key)
            reached.add(label := tab.page.evaluate("document.activeElement.ariaLabel"))
            if label == last:
                break
    assert reached >= {"Rule", "Step size", "Generation", "Cell"}
    for place in (995, 595), (400, 18):
        tab.page.mouse.click(*place)
        tab.press("Space")
    tab.page.get_by_text("Population", exact=True).click()
    tab.press("Tab")
    assert tab.read("Generation") == "3"


def test_controls_stay_put_and_show_all_their_text(visit):
    tab = visit(GUN.with_rule("B2ce3aiy4ceik/S12aei3r:T1000+50,1000"))
    faster = tab.page.get_by_role("button", name="Faster")
    x, y, _, _ = (place := faster.bounding_box()).values()
    for _ in range(15):
        tab.page.mouse.click(x + 9, y + 9)
    settle(tab.page)
    assert tab.read("Step size") == "2^15"
    tab.enter("Step size", "2^40")
    tab.look_at(-(10**11), 10**40)
    is_cut = "it => it.scrollWidth > it.clientWidth || it.getBoundingClientRect().right > 1000"
    assert not any(each.evaluate(is_cut) for each in tab.page.get_by_role("textbox").all())
    assert faster.bounding_box() == place


def test_from_afar_the_pencil_goes_in_close(visit):
    tab = visit(BLOCK | BLOCK.shift(9000, 0))
    tab.press("F2")
    tab.drag((3, 3))
    assert tab.read("Scale") == "1:8" and "Zoomed in" in tab.message()
    tab.drag((0, 0))
    assert tab.read("Population") == "9"


def test_labels_keep_apart_and_on_the_screen(visit):
    fleet = hl.Pattern.from_cells(c for n in range(80) for c in GLIDER.shift(12 * n, n % 3).cells())
    tab = visit(fleet)
    tab.press("f", "Shift+S")
    labels = tab.page.evaluate(
        """async () => {
          const { prototype } = CanvasRenderingContext2D, seen = new Map();
          prototype.fillText = function (text, x, y) {
            seen.set(text, [x, y, this.measureText(text).width]);
          };
          document.querySelector(".hl-stage").dispatchEvent(new PointerEvent("pointerleave"));
          for (let n = 0; n < 2; n++) await new Promise(requestAnimationFrame);
          return [...seen.values()];
        }"""
    )
    assert len(labels) > 5 and all(0 <= x <= 1000 - width for x, _, width in labels)
    for (x, y, width), (right, other_y, _) in combinations(sorted(labels), 2):
        assert x + width <= right or abs(y - other_y) >= 12


def test_edits_for_timing(visit):
    tab = visit(GLIDER | GLIDER.shift(9, 0))
    tab.look_at(0, 0)
    tab.press("F4")
    tab.drag((0, 0), (2, 2))
    tab.press("Control+Space", "Control+Space", "Shift+Space", "Space", "Shift+R", "Space", "r")
    assert tab.read("Generation") == "0"
    assert tab.pattern() == GLIDER.advance(3) | GLIDER.shift(9, 0).advance(2)
    tab.drag((-12, -8), (-3, 8))
    tab.click("Fill it at random")
    assert 40 < int(tab.read("Population")) < 140


def test_a_paste_shows_where_it_will_land(visit):
    tab = visit(BLOCK.shift(20, 0))
    tab.look_at(0, 0)
    tab.paste("3o!")
    tab.hover(2, 1)
    assert tab.seen().keys() == {(1, 1), (2, 1), (3, 1)} and tab.read("Population") == "4"
    tab.press("Escape")
    assert not tab.seen()
    tab.press("Control+v", ">")
    tab.drag((-2, 0))
    assert tab.pattern() == BLOCK.shift(20, 0) | hl.Pattern("o$o$o!").shift(-2, -1)


@pytest.mark.parametrize(
    ("rule", "shear", "row"), [("B2/S34H", 1 / 2, 7 / 8), ("B456/S34L", 0, 7 / 4)]
)
def test_hexagons_and_triangles(visit, rule, shear, row):
    tab, cells = visit(hl.Pattern(None, rule)), [(0, 0), (3, 0), (2, 3), (-1, -2)]
    tab.look_at(0, 0)
    tab.press("F2", "l")
    for x, y in cells:
        tab.drag((x - y * shear, y * row))
    assert (drawn := tab.pattern()) == hl.Pattern.from_cells(cells, rule)
    pixels = tab.pixels()
    corners = [
        pixels[tuple(map(int, tab.point(dx, dy * row)))[::-1]].min() < 99
        for dx, dy in [(0.6, -0.3), (0.44, 0.44)]
    ]
    assert corners == [not shear, False]  # A square would have only the second.
    tab.press("a", ">", ">", ">")
    assert tab.pattern().normalized() == drawn.transform("rot180").normalized()


def test_the_page_names_a_live_background(visit):
    tab = visit(GLIDER.with_rule("B017/S01"))
    assert tab.page.get_by_text("background is dead").is_visible()
    tab.press("Space")
    assert tab.page.get_by_text("background is alive").is_visible()


def test_unknown_cells_are_completed_and_a_parent_is_found(visit):
    tab = visit(hl.Pattern("2o$o!"))
    tab.look_at(0, 0)
    tab.click("Solve")
    tab.click("Paint unknown")
    tab.drag((2, 0), (2, 2), (1, 2))
    assert len(tab.seen()) == 7
    tab.click("Complete")
    assert hl.identify(boat := tab.pattern()).name == "boat"
    tab.press("a")
    tab.click("Find a parent")
    assert tab.pattern().advance(1) == boat
