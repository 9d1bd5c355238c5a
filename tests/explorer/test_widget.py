"""`hl.explore`, on its own and in a real JupyterLab and marimo."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec

import pytest
from explorer.driving import CHROMIUM, SIZE, browser_context, chromium, settle

import hashlife as hl

CELLS = [
    'import hashlife as hl\nview = hl.explore(hl.named("glider"), height=200)\nview',
    'print("from the page:", view.pattern == hl.named("glider").advance(1).transform("flip_x")'
    ".normalized().shift(0, 1))\nview.pattern = hl.named('gosper-gun').advance(10**30)",
]


def test_setting_the_pattern():
    view, heard = hl.explore(hl.named("blinker")), []
    view.send = lambda fields, buffers=None: heard.append(fields)
    view.pattern = view.pattern.advance(2)
    assert view.pattern.generation == 2 and heard[0]["changed"]
    for wrong in "glider", None:
        with pytest.raises(TypeError, match="expected a Pattern"):
            view.pattern = wrong
    assert view.pattern.generation == 2 and not hl.explore().pattern
    view.observe(lambda change: heard.append(change.new.generation), "pattern")
    view.pattern = view.pattern.with_generation(0)
    view.pattern = view.pattern.advance(2)
    assert [each for each in heard if isinstance(each, int)] == [0, 2]
    ask = {"ask": "step", "power": 3, "page": ""}
    while 10 not in heard:
        view._handle_custom_msg(ask, [])  # noqa: SLF001
        ask = {"ask": "about", "page": ""}
        assert len(heard) < 100_000
    view.close()


@contextmanager
def jupyterlab(folder):
    cells = [
        {"cell_type": "code", "id": f"c{n}", "source": source, "metadata": {}, "outputs": []}
        | {"execution_count": None}
        for n, source in enumerate(CELLS)
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    (folder / "a.ipynb").write_text(json.dumps(notebook))
    places = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    options = [
        *("--no-browser", "--ip=127.0.0.1", "--port=0", f"--notebook-dir={folder}"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *["--allow-root"] * (os.geteuid() == 0),
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        env=os.environ | dict.fromkeys(places, str(folder / "jupyter")),
        stderr=subprocess.PIPE,
        text=True,
    ) as lab:
        try:
            found = (re.search(r"(http://127\S+/lab)(\?token=\w+)", line) for line in lab.stderr)
            yield "/tree/a.ipynb".join(next(filter(None, found)).groups())
        finally:
            lab.terminate()
            lab.communicate(timeout=30)


@pytest.mark.browser
@pytest.mark.unsanitized
@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_in_jupyterlab(tmp_path):
    with jupyterlab(tmp_path) as address, chromium() as browser:
        page = browser.new_page(viewport=SIZE)
        page.set_default_timeout(90_000)
        page.goto(address)
        page.get_by_text("| Idle").wait_for()
        editors = page.locator(".jp-Cell .cm-content")
        editors.first.press("Control+Enter")
        page.get_by_label("The pattern", exact=True).click(position={"x": 9, "y": 9})
        for key in (
            "Space",
            "p",
            "a",
            "x",
        ):  # In a notebook, the last two would add a cell and cut one.
            page.keyboard.press(key)
            settle(page)
        assert editors.count() == 2
        assert page.get_by_label("The pattern", exact=True).bounding_box()["height"] >= 120
        editors.last.press("Control+Enter")
        page.locator(".jp-OutputArea-output").get_by_text("from the page: True").wait_for()
        page.locator(".hl-explorer").get_by_text("1.666e29").wait_for()
        settle(page)
        assert page.get_by_label("Scale").inner_text().startswith("2^9")


MARIMO = """
import marimo

app = marimo.App()

@app.cell
def _():
    import hashlife as hl
    import marimo as mo

    view = hl.explore(hl.named("glider"), height=300)
    report = mo.ui.run_button(label="Report")
    mo.vstack([mo.ui.anywidget(view), report])
    return hl, mo, report, view

@app.cell
def _(hl, mo, report, view):
    mo.stop(not report.value)
    seen = f"from the page: {view.pattern.generation}, {view.pattern.population}"
    view.pattern = hl.named("gosper-gun").advance(10**30)
    mo.md(seen)
"""


@pytest.mark.browser
@pytest.mark.unsanitized
@pytest.mark.skipif(not (CHROMIUM and find_spec("marimo")), reason="needs chromium and marimo")
def test_in_marimo(tmp_path):
    (path := tmp_path / "notebook.py").write_text(MARIMO)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = [sys.executable, "-m", "marimo", "run", path, "--headless", f"--port={port}"]
    places = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(tmp_path))
    environment = (
        os.environ | places | {"MARIMO_SERVER_SKIP_UPDATE_CHECK": "1", "PYTHONUNBUFFERED": "1"}
    )
    with subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, text=True) as marimo:
        try:
            next(line for line in marimo.stdout if "URL" in line)
            with browser_context(SIZE) as context:
                page = context.new_page()
                page.goto(f"http://127.0.0.1:{port}")
                page.get_by_label("The pattern", exact=True).click(position={"x": 9, "y": 9})
                for key in "Space", "a", "Control+c":
                    page.keyboard.press(key)
                page.get_by_text("Copied the selection").wait_for()
                page.keyboard.press("Control+v")
                page.get_by_text("Click to paste").wait_for()
                page.keyboard.press("Enter")
                page.get_by_label("Population", exact=True).filter(has_text="10").wait_for()
                page.get_by_role("button", name="Report").click()
                page.get_by_text("from the page: 1, 10").wait_for()
                page.get_by_text("1.666e29").wait_for()
        finally:
            marimo.terminate()
            marimo.communicate(timeout=30)
