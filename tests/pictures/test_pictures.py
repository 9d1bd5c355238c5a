"""Images, animations, notebooks, text and plots."""

import base64
import io
import math
import os
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import cell_sets, command, process
from hypothesis import given, strategies as st
from PIL import Image, ImageSequence

import hashlife as hl
from hashlife.analysis.sampling import for_a_plot
from hashlife.pattern import tree_of
from hashlife.pictures import raster
from hashlife.pictures.plots import chart

GUN, GLIDER = hl.named("gosper-gun"), hl.named("glider")
AWKWARD = hl.Pattern("#N <b>&$x^$ ]]>\x07\n#C </desc><script>\nx = 1, y = 1\n2o$2o!")


def darkness(image):
    return 255 - np.asarray(image.convert("L"), int)


@given(cell_sets, st.sampled_from([0, 1, 3, 5, 6, 9, 40]), st.integers(0, 20), st.integers(0, 20))
def test_densities_count_the_cells(cells, level, left, top):
    x, y = min(cells, default=(0, 0))
    column, row = (x >> level) - left, (y - 1 >> level) - top
    pixels = np.empty((45, 70), np.float32)
    raster.paint(tree_of(hl.Pattern.from_cells(cells)), pixels, level, column, row)
    expected = np.zeros((45, 70))
    for (i, j), count in Counter(
        ((y - 1 >> level) - row, (x >> level) - column) for x, y in cells
    ).items():
        if 0 <= i < 45 and 0 <= j < 70:
            expected[i, j] = count / 4**level
    assert np.array_equal(pixels, expected)


@pytest.mark.parametrize("scale", [1, 3, 8])
def test_close_up_every_cell_is_where_it_belongs(scale):
    far, window = hl.named("max").advance(400).shift(10**30, -7), hl.Box(10**30 - 99, -90, 200, 150)
    image = hl.render(far, window=window, size=200 * scale)
    assert image.size == (200 * scale, 150 * scale) and len(image.getcolors()) == 2 + (scale > 4)
    assert np.array_equal(
        darkness(image)[scale // 2 :: scale, scale // 2 :: scale] > 128, far.to_numpy(window)
    )


@pytest.mark.parametrize("distance", [10**4, 10**18, 10**80])
def test_a_lone_glider_shows_beside_a_dense_mass(distance):
    solid = hl.Pattern("o!").dilate(distance // 8)
    ink = darkness(hl.render(solid | GLIDER.shift(distance, distance), size=(300, 300)))
    assert 4 <= (ink[250:, 250:] > 150).sum() <= 30 and not ink[100:250].any()


def test_shading_follows_density():
    halves = hl.soup(1, 600, density=0.1) | hl.soup(2, 600, density=0.7).shift(600, 0)
    ink = darkness(hl.render(halves, size=200))
    assert 30 < ink[20:80, 20:80].mean() < ink[20:80, 120:180].mean() - 50


@pytest.mark.parametrize(
    "pattern", [hl.Pattern(), GUN, GUN.advance(10**18), hl.Pattern("999999o!")]
)
@pytest.mark.parametrize("size", [1, 77, (300, 20)])
def test_a_size_is_exact(pattern, size):
    found = hl.render(pattern, size=size).size
    assert size in (found, max(found))


@pytest.mark.parametrize("size", [0, -5, 10**6, (10, 10**40)])
def test_an_absurd_size_is_refused(size):
    with pytest.raises(hl.InputError, match="size"):
        hl.render(GUN, size=size)


def test_a_padded_window_keeps_its_shape_and_shows_its_edge():
    ink = darkness(hl.render(hl.Pattern(), window=hl.Box(0, 0, 600, 60), size=1100))
    assert ink.shape == (110, 1100) and np.flatnonzero(ink[55]).tolist() == [250, 849]


def test_a_scale_bar_is_as_long_as_it_says():
    image = hl.render(GUN, window=hl.Box(0, 0, 4000, 1000), size=800, scale_bar=True)
    assert image.size == (800, 232) and (darkness(image)[216, :220] > 200).sum() == 200  # 1,000


def test_plot_samples_do_not_hide_an_oscillator():
    times = for_a_plot(30_000, log=False)
    assert {t % 30 for t in times} == set(range(30)) and times == sorted(set(times))


def test_svg_has_the_cells_and_words_stay_text(tmp_path):
    hl.render(AWKWARD, path := tmp_path / "a.svg", window=hl.Box(-1, 0, 4, 4))
    svg = ElementTree.parse(path).getroot()
    assert svg.find("{*}title").text.startswith("<b>&$x^$ ]]>")
    assert svg.find("{*}desc").text == "</desc><script>"
    assert svg.find(".//{*}path").get("d") == "M1 0h2v1h-2zM1 1h2v1h-2z"
    hl.render(GUN.advance(10**9), path)
    embedded = ElementTree.parse(path).find("{*}image").get("href").partition(",")[2]
    assert darkness(Image.open(io.BytesIO(base64.b64decode(embedded)))).any()


def frames_of(path):
    with Image.open(path) as gif:
        return [darkness(frame) for frame in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize(("name", "period"), [("pulsar", 3), ("glider", 4), ("lwss", 4)])
def test_a_loop_is_seamless(name, period, tmp_path):
    hl.animate(hl.named(name), tmp_path / "a.gif")
    hl.animate(hl.named(name), tmp_path / "b.gif", step=period + 1)
    frames, laps_later = frames_of(tmp_path / "a.gif"), frames_of(tmp_path / "b.gif")
    assert len(frames) == period and np.array_equal(frames, laps_later)
    assert not np.array_equal(frames[0], frames[1])


def test_frames_and_step(tmp_path):
    window = hl.Box(0, 0, 40, 30)
    hl.animate(GUN, path := tmp_path / "a.gif", frames=5, step=7, window=window, size=200)
    stills = [darkness(hl.render(GUN.advance(7 * n), window=window, size=200)) for n in range(5)]
    assert np.array_equal(frames_of(path), stills)
    for options in {}, {"frames": 10**9}, {"frames": 4000, "size": 8000}, {"frames": 0}:
        with pytest.raises(hl.InputError, match="frames"):
            hl.animate(hl.named("diehard"), tmp_path / "b.gif", **options)
    assert os.listdir(tmp_path) == ["a.gif"]


@pytest.mark.unsanitized
@pytest.mark.filterwarnings("ignore")
def test_a_real_notebook_kernel():
    pytest.importorskip("jupyter_client", reason="Jupyter is not installed")
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel()
    messages = []
    try:
        code = f"import hashlife as hl; hl.Pattern({AWKWARD.to_rle()!r}).advance(7)"
        client.execute_interactive(code, output_hook=messages.append, timeout=60)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    (shown,) = (
        each["content"]["data"] for each in messages if each["msg_type"] == "execute_result"
    )
    page = shown["text/html"]
    assert "generation 7, population 4" in page and "&lt;b&gt;" in page and "<b>" not in page
    assert 'src="data:image/png' in page and "http" not in page


@pytest.mark.parametrize("generations", [0, 200, 10**18])
def test_show_fits_the_terminal(generations):
    lines = process(
        "show", "gosper-gun", "-g", generations, COLUMNS="40", LINES="15"
    ).stdout.splitlines()
    assert len(lines) < 15 and max(map(len, lines[:-1])) in range(20, 41)
    assert lines[-1].startswith(f"generation {generations}, population")


def test_a_chart_past_the_range_of_floats():
    rows = [(0, 0, 0, 0), (10**200, 10**500, 5, 6), (2 * 10**400, 10**900, 7, 8)]
    times, populations = chart(rows, "", "", log=True).axes[0].lines[0].get_data()
    assert math.isnan(populations[0]) and list(populations[1:]) == [500, 900] and times[1] == 200
    linear = chart(rows, "", "", log=False).axes[1]
    assert list(linear.lines[0].get_xdata()) == [0, 1e-200, 2] and "400" in linear.get_xlabel()


@pytest.mark.parametrize(
    "arguments",
    [["render", "--size", "64x32"], ["animate", "--fps", 5], ["plot", "--log"], ["plot"]],
)
def test_the_commands_write_pictures(arguments, tmp_path):
    path = tmp_path / ("a.gif" if "animate" in arguments else "a.png")
    done = command(*arguments, "-", "-g", "1e30", "-o", path, stdin=AWKWARD.to_rle())
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(path) as image:
        assert darkness(image).max() > 150


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["render", "-o", "a.jpg"], 1, ".png or .svg"),
        (["render", "-o", "a.png", "--size", "1e6"], 2, "8192"),
        (["render", "-o", "a.png", "--window", "0,0,0,5"], 1, "window"),
        (["animate", "-o", "a.png"], 1, ".gif"),
        (["plot", "-o", "a.png"], 2, "-g N"),
        (["view"], 1, "needs a terminal"),
    ],
)
def test_errors(arguments, status, message):
    done = command(*arguments, "glider")
    assert done.returncode == status and message in done.stderr


@pytest.mark.parametrize(
    ("module", "arguments"),
    [
        ("matplotlib", "plot -g 9 -o a.png"),
        ("textual", "view"),
        ("distributed", "fate --scheduler x"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(module, arguments):
    code = f"import sys; sys.modules['{module}'] = None; from hashlife.cli import main; main()"
    words = [sys.executable, "-c", code, *arguments.split(), "glider"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 1 and "pip install" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("name", "frames", "fps"), [("diehard", 800, 1), ("block", 2000, 1), ("blinker", 40, 40)]
)
def test_a_gif_lasts_as_long_as_was_asked(tmp_path, name, frames, fps):
    hl.animate(hl.named(name), tmp_path / "a.gif", frames=frames, fps=fps, size=40)
    with Image.open(tmp_path / "a.gif") as gif:
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert sum(delays) == 1000 * frames / fps


@pytest.mark.parametrize("width", [1, 2, 13, 40])
def test_a_scale_bar_fits_a_narrow_picture(width):
    image = hl.render(hl.named("glider"), size=(width, 100), scale_bar=True)
    assert image.width == width and len(image.crop((0, 100, *image.size)).getcolors()) > 1
