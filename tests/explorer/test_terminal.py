"""The terminal explorer, through Textual's pilot."""

import asyncio
import functools

import pytest

import hashlife as hl
from hashlife.explorer.terminal import Explorer

GUN = hl.named("gosper-gun")


def exploring(pattern):
    def decorate(script):
        async def run(tmp_path):
            app = Explorer(pattern)
            async with app.run_test(size=(80, 24)) as pilot:
                app.call_after_refresh((is_fitted := asyncio.Event()).set)
                await is_fitted.wait()
                await pilot.pause()
                await script(app, pilot, tmp_path)

        @functools.wraps(script, assigned=["__name__"])
        def test(tmp_path):
            asyncio.run(run(tmp_path))

        del test.__wrapped__
        return test

    return decorate


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


def status(app):
    return str(app.status.render())


@exploring(GUN)
async def test_space(app, pilot, folder):
    assert str(app.plane.render()).count("█") == 2 * GUN.population
    (x, y), zoom = app.plane.centre, app.plane.zoom
    await pilot.press("right", "up", "minus", "minus", "plus")
    assert app.plane.centre[0] > x and app.plane.centre[1] < y and app.plane.zoom == zoom + 1
    await pilot.press("f")
    assert (app.plane.centre, app.plane.zoom) == ((x, y), zoom)


@exploring(GUN)
async def test_time(app, pilot, folder):
    await pilot.press("]", "]", "]", "[", "n", "n", "n", "b")
    await until(lambda: app.target is None)
    assert app.plane.pattern == GUN.advance(8) and "generation 8 " in status(app)
    await pilot.press("space")
    await until(lambda: app.plane.pattern.generation > 16)
    await pilot.press("space", "g", *"1e9", "enter")
    await until(lambda: app.target is None)
    assert not app.is_playing and "population 166666713" in status(app)
    await pilot.press("g", "3", "enter", "b")
    await until(lambda: app.target is None)
    assert app.plane.pattern == GUN
    await pilot.press("g", *"[x", "enter")
    assert "'[x' is not a whole number" in status(app)


@exploring(GUN)
async def test_saving(app, pilot, folder):
    async def save(name, *more):
        await pilot.press("s")
        app.prompt.value = str(folder / name)
        await pilot.press("enter", *more)
        await until(lambda: "saving" not in status(app).split()[-6:])

    (folder / "a.rle").write_text("mine")
    await save("a.rle", "n", "enter")
    assert (folder / "a.rle").read_text() == "mine" and "not saved" in status(app)
    await save("a.rle", "y", "enter")
    assert hl.read(folder / "a.rle") == GUN
    await pilot.press("n")
    await until(lambda: "generation 1 " in status(app))
    await save("a.cells")
    assert "warning: plaintext cannot hold the pattern's generation" in " ".join(
        status(app).split()
    )
    await pilot.press("b")
    await until(lambda: "generation 0 " in status(app))
    for name in "a.life", "a.MC.gz":
        await save(name)
        assert hl.read(folder / name) == GUN
    await save("a.png")
    assert (folder / "a.png").read_bytes().startswith(b"\x89PNG")
    await save("no/a.rle")
    assert "folder does not exist" in status(app)


@pytest.mark.slow
@exploring(hl.soup(1, rule="Seeds"))
async def test_keys_work_during_an_endless_step(app, pilot, folder):
    await pilot.press("g", *"1e9", "enter")
    await until(lambda: "working" in status(app))
    zoom = app.plane.zoom
    await pilot.press("g", "escape", "minus")
    assert app.plane.zoom == zoom + 1 and app.target == 10**9
    await pilot.press("escape", "n")
    await until(lambda: app.plane.pattern.generation == 1)
