"""Driving the explorer's page in a browser, for the tests and the benchmark."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from processes import CTRL_C, launch

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = os.environ.get("HASHLIFE_FIREFOX")  # its path, if the page's tests are to use it
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
SIZE = {"width": 1280, "height": 800}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def browser_context(viewport, downloads=None):
    """A window of Chromium or Firefox, whose pages may use the clipboard."""
    from playwright.sync_api import sync_playwright

    if not FIREFOX:
        with chromium() as browser:
            permissions = ["clipboard-read", "clipboard-write"]
            yield browser.new_context(viewport=viewport, permissions=permissions)
        return
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=FIREFOX,
            downloads_path=downloads,
            firefox_user_prefs={"dom.events.testing.asyncClipboard": True},
        )
        yield browser.new_context(viewport=viewport)
        browser.close()


@contextmanager
def serving(*arguments, python=sys.executable, opens_browser=False):
    """The command's process, with its `address`."""
    words = [python, "-m", "hashlife", "explore", *map(str, arguments)]
    words += [] if opens_browser else ["--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with launch(words, text=True, **pipes) as process:
        try:
            process.address = process.stdout.readline().strip()
            yield process
        finally:
            process.send_signal(CTRL_C)
            process.errors = process.communicate(timeout=20)[1]


def settle(page):
    """Wait until the page shows all that it has been asked to."""
    page.evaluate(
        """async () => {
          for (const end = performance.now() + 60000; performance.now() < end; ) {
            await new Promise(requestAnimationFrame);
            if (document.querySelector(".hl-explorer")?.ariaBusy === "false") return;
          }
          throw new Error("the page is still busy");
        }"""
    )


def enter(page, label, text):
    field = page.get_by_role("textbox", name=label, exact=True)
    field.click()
    field.fill(text)
    field.press("Enter")
