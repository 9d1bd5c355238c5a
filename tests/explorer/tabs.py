"""A tab of the real page, as a user works it."""

import io

import numpy as np
import pytest
from explorer.driving import CHROMIUM, FIREFOX, enter, settle
from PIL import Image

import hashlife as hl

IN_A_BROWSER = [
    pytest.mark.browser,
    pytest.mark.unsanitized,
    pytest.mark.skipif(not (CHROMIUM or FIREFOX), reason="needs chromium"),
]
SIZE = 16  # pixels for each cell, after the key 6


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

    def drop(self, name, text, waits=True):
        script = """(canvas, [name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
        self.canvas.evaluate(script, [name, text])
        if waits:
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
        return np.asarray(
            Image.open(io.BytesIO(self.page.screenshot(caret="initial"))).convert("RGB")
        )

    def seen(self, radius=4):
        """The colour of each cell around the middle that is not white."""
        pixels, span = self.pixels(), range(-radius, radius + 1)
        x, y = map(int, self.point(0, 0))
        places = {(dx, dy): (y + dy * SIZE, x + dx * SIZE) for dx in span for dy in span}
        return {c: tuple(pixels[at]) for c, at in places.items() if pixels[at].min() < 255}

    def copied(self):
        self.press("Control+c")
        self.page.get_by_text("Copied the").wait_for()
        return self.clipboard()

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def pattern(self):
        self.press("k")
        return hl.Pattern(self.copied(), marks=True)

    def message(self):
        return self.page.get_by_role("alert").inner_text()

    def answer(self):
        """The text of the open panel, if there is one."""
        panel = self.page.get_by_role("dialog")
        return panel.inner_text() if panel.is_visible() else None

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.press("Control+v")

    def download(self, button, path):
        """Click a button that saves a file of this name. Playwright hears of none from Firefox."""
        if FIREFOX:
            self.click(button)
            for _ in range(200):
                if path.exists() and path.stat().st_size:
                    return
                self.page.wait_for_timeout(50)
        with self.page.expect_download() as download:
            self.click(button)
        download.value.save_as(path.with_name(download.value.suggested_filename))

    def hover(self, dx, dy):
        self.page.mouse.move(*self.point(dx, dy))
        settle(self.page)
