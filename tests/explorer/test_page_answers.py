"""The page says only what is true, and loses no work."""

from explorer.driving import enter, settle
from explorer.tabs import IN_A_BROWSER

import hashlife as hl

pytestmark = IN_A_BROWSER

GLIDER, GUN, BLOCK = hl.named("glider"), hl.named("gosper-gun"), hl.named("block")
CHAOS = hl.soup(1, 64, rule="B34/S34")


def test_an_answer_is_exact_and_goes_when_it_may_be_false(visit):
    tab = visit(GUN | hl.named("figure-eight").shift(-36, 0) | hl.named("pulsar").shift(0, -40))
    tab.look_at(6, -34)
    tab.drag((0, 0))
    assert "Pulsar" in tab.answer() and "at (0, -40)" in tab.answer()
    tab.look_at(24, 0)
    for change in lambda: tab.press("a", "x"), lambda: tab.enter("Rule", "B38/S23"):
        tab.drag((0, 0))
        assert "Period 30" in tab.answer()
        change()
        assert tab.answer() is None
        tab.press("z")
    tab.press("i")
    tab.drop("wall.rle", "#CXRLE Pos=-1,-5\nx = 3, y = 1, rule = B3/S23:P10,10\n3o!")
    assert tab.answer() is None and tab.page.get_by_text("Bounded plane, 10 by 10").is_visible()
    tab.look_at(0, -5)
    tab.drag((0, 0))
    assert "No period" in tab.answer()


def test_a_slow_fate_does_not_arrive_over_another_pattern(visit):
    tab = visit(hl.soup(1, 600))
    tab.page.keyboard.press("u")
    tab.page.get_by_role("progressbar").wait_for()
    tab.drop("a.rle", GLIDER.to_rle())
    assert tab.answer() is None and tab.read("Population") == "5"


def test_the_chart(visit):
    tab = visit(hl.named("acorn").with_rule("LifeHistory"))
    tab.enter("Generation", "4500")
    tab.press("p", "f")
    caption, chart = (
        tab.page.locator(".hl-chart span"),
        tab.page.get_by_label("Population against time"),
    )
    assert (
        caption.inner_text() == "Live cells for 8,192 generations from 0: a peak of 1,057 at 4,408"
    )
    x, y, width, _ = chart.bounding_box().values()
    tab.page.mouse.move(x + width * 0.75, y + 9)
    tab.page.mouse.down()
    tab.page.mouse.move(x + width * 0.8, y + 9)
    tab.page.mouse.up()
    tab.hover(0, 0)
    assert "for 512 generations from 6," in caption.inner_text()

    tab.drop("a.rle", GLIDER.to_rle())
    tab.enter("Generation", "1e9")
    tab.press("f")
    assert "sampled every 4,194,304" in caption.inner_text()
    chart.click(position={"x": width / 2, "y": 9})
    settle(tab.page)
    assert tab.read("Generation") == f"{2**29:,}" and len(tab.seen(6)) > 5


def test_what_is_copied(visit):
    tab = visit(GLIDER)
    tab.look_at(0, 0)
    tab.press("i")
    tab.page.get_by_role("dialog").get_by_role("heading").dblclick()
    tab.press("F4")
    tab.drag((0, 0), (2, 2))
    assert hl.Pattern(text := tab.copied()) == GLIDER
    tab.drag((9, 5), (12, 7))
    tab.press("Control+c")
    assert "no cells" in tab.message() and tab.clipboard() == text
    tab.look_at(10**30, -(10**30))
    tab.hover(2, 3)
    tab.press("Shift+C")
    assert tab.clipboard() == f"{10**30 + 2}, {3 - 10**30}"


def test_a_long_step_shows_itself_and_survives(visit):
    tab = visit(CHAOS)
    enter(tab.page, "Generation", "1e11")
    busy = tab.page.locator(".hl-busy")
    busy.get_by_text("of 100,000,000,000, 1 s").wait_for()
    for key in "?", "Escape":
        tab.page.keyboard.press(key)
    tab.drop("bad.rle", "x = 1, y = 1\n?", waits=False)
    tab.page.get_by_text("bad.rle").wait_for()
    tab.page.keyboard.press("Escape")
    tab.page.keyboard.press("Space")
    busy.get_by_text("1 waiting").wait_for()
    tab.enter("Generation", "7")
    assert tab.pattern() == CHAOS.advance(7)


def test_an_edit_in_the_past_keeps_the_later_ones(visit):
    tab = visit(BLOCK)
    tab.look_at(0, 0)
    tab.press("F2", "Space", "Space")
    tab.drag((5, 0), (7, 0))
    tab.press("b", "b")
    tab.drag((-6, 0), (-4, 0))
    tab.press("Space", "Space")
    assert tab.pattern() == BLOCK | hl.Pattern("3o8b3o!").shift(-6, 0)


def test_nudges_are_undone_as_one(visit):
    tab = visit(BLOCK)
    tab.press("a", "x", "Space")
    for _ in range(30):
        tab.page.keyboard.press("Alt+ArrowRight")
    settle(tab.page)
    assert tab.pattern() == BLOCK.shift(30, 0)
    tab.press("z")
    assert tab.pattern() == BLOCK and tab.read("Generation") == "1"


def test_a_paste_keeps_to_the_rule_and_the_grid(visit):
    tab = visit(hl.Pattern())
    tab.enter("Rule", "B36/S23:T12,12")
    tab.paste("x = 9, y = 1, rule = B3/S23\n9o!")
    assert "was in B3/S23" in tab.message() and tab.read("Rule") == "B36/S23:T12,12"
    tab.press("a", "Control+x", "k", "Control+v", "Space")
    assert tab.read("Population") == "21"

    tab.drop("a.rle", "x = 1, y = 1, rule = LifeHistory\nD!")
    tab.look_at(0, 0)
    tab.paste("x = 2, y = 1, rule = LifeSuper\nMQ!")
    tab.drag((4, 0))
    assert tab.pattern() == hl.Pattern("D2.MQ!", "LifeSuper")


def test_a_rule_file_may_come_before_its_pattern_and_has_its_own_background(visit):
    tab = visit(hl.Pattern("F!", "LifeHistory"))
    text = "@RULE Night\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n"
    tab.drop("Night.rule", text + "@COLORS\n0 0 0 90\n2 255 255 200\n")
    assert "Night is ready" in tab.message() and tab.read("Rule") == "LifeHistory"
    tab.drop("a.rle", "x = 1, y = 1, rule = Night\nB!")
    tab.look_at(0, 0)
    assert set(tab.seen(1).values()) == {(0, 0, 90), (255, 255, 200)}


def test_a_fate_goes_with_its_selection_and_escape_ends_a_drag(visit):
    tab = visit(GLIDER)
    tab.look_at(0, 0)
    tab.press("a", "u")
    assert "Fate of the selection" in tab.answer()
    tab.press("F4")
    tab.hover(1, 1)
    tab.page.mouse.down()
    tab.hover(6, 1)
    tab.press("Escape")
    tab.page.mouse.up()
    assert tab.answer() and tab.pattern() == GLIDER and tab.answer() is None
