"""The explorer in headless Chromium, at 1280 x 800. No peer has a page to compare with."""

import sys
import time
from pathlib import Path
from statistics import median

from printing import heading, row

sys.path.append(str(Path(__file__).parents[1]))
from explorer.driving import SIZE, chromium, enter, serving, settle

# Makes a gesture in each frame for three seconds, and returns the new pictures shown per second.
MEASURE = """async ([gesture, levels]) => {
  const root = document.querySelector(".hl-explorer"), canvas = root.querySelector(".hl-stage");
  const at = { clientX: 640, clientY: 400, pointerId: 1, bubbles: true, cancelable: true };
  let frames = 0, fresh = 0, last = root.dataset.pictures;
  const start = await new Promise(requestAnimationFrame);
  for (let now = start; now < start + 3000; frames++) {
    if (gesture === "pan") {
      const clientX = 640 + 300 * Math.sin(frames / 20);
      const clientY = 400 + 200 * Math.sin(frames / 13);
      canvas.dispatchEvent(new PointerEvent("pointermove", { ...at, clientX, clientY }));
    } else if (gesture === "zoom") {
      const deltaY = Math.floor(frames / levels) % 2 ? 100 : -100;
      canvas.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY }));
    }
    now = await new Promise(requestAnimationFrame);
    fresh += last !== root.dataset.pictures;
    last = root.dataset.pictures;
  }
  return fresh / 3;
}"""


def panning(page):
    page.mouse.move(640, 400)
    page.mouse.down()
    rate = page.evaluate(MEASURE, ["pan", 0])
    page.mouse.up()
    settle(page)
    return rate


def measure(browser, source, generation, levels):
    """Return the seconds to the first picture, and the rates of panning, zooming and playing.

    `levels` are the steps of zoom from the whole to single cells. Panning is the worst of four.
    """
    page, started = browser.new_page(viewport=SIZE), time.perf_counter()
    with serving(source) as server:
        page.goto(server.address)
        settle(page)
        first = time.perf_counter() - started
        if generation:
            enter(page, "Generation", generation)
            settle(page)
        pans = []
        for closer in range(4):
            for key in "f" + "]" * (levels * closer // 3):
                page.keyboard.press(key)
            settle(page)
            pans.append(panning(page))
        page.keyboard.press("f")
        zoom = page.evaluate(MEASURE, ["zoom", levels])
        page.keyboard.press("f")
        page.keyboard.press("Enter")
        play = page.evaluate(MEASURE, ["play", 0])
        page.close()
    return first, min(pans), zoom, play


def explorer(options):
    heading("pattern", "first picture s", "panning", "zooming", "playing")
    work = [
        ("Gosper gun", "gosper-gun", "", 2),
        ("the gun, then sent to 10^18", "gosper-gun", "1e18", 49),
    ]
    if folder := options.landmarks:
        work += [("Gemini", folder / "gemini.mc.gz", "", 13)]
        work += [("Caterpillar", folder / "caterpillar.mc.gz", "", 9)]
    with chromium() as browser:
        for title, *task in work:
            runs = [measure(browser, *task) for _ in range(options.rounds)]
            first, *rates = map(median, zip(*runs, strict=True))
            row(title, f"{first:.2f}", *(f"{rate:.0f}" for rate in rates))
