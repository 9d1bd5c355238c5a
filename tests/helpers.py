"""Strategies, oracles and shortcuts that the tests share."""

import base64
import contextlib
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import warnings
from unittest import mock

from hypothesis import strategies as st

import hashlife as hl
from hashlife.cli import app

COMMAND = [sys.executable, "-m", "hashlife"]


# Near the origin, near the edges of leaves and of large nodes, and far beyond 64 bits.
coordinates = st.one_of(
    st.integers(-70, 70),
    st.builds(
        lambda sign, power, nudge: sign * 2**power + nudge,
        st.sampled_from([-1, 1]),
        st.sampled_from([5, 6, 7, 10, 30, 31, 32, 62, 63, 64, 65, 200]),
        st.integers(-20, 20),
    ),
    st.integers(-(10**40), 10**40),
)


@st.composite
def clumps(draw, side=14):
    """A small soup, anywhere."""
    chance = random.Random(draw(st.integers(0, 10**6)))
    width, height = draw(st.integers(0, side)), draw(st.integers(1, side))
    left, top = draw(coordinates), draw(coordinates)
    density = draw(st.sampled_from([0.4, 0.15, 0.9]))
    area = [(left + x, top + y) for x in range(width) for y in range(height)]
    return frozenset(cell for cell in area if chance.random() < density)


cell_sets = st.lists(clumps(), min_size=1, max_size=3).map(lambda sets: frozenset().union(*sets))


def _digits(least):
    return st.sets(st.integers(least, 8)).map(lambda counts: "".join(map(str, sorted(counts))))


totalistic_rules = st.just("B3/S23") | st.builds("B{}/S{}".format, _digits(1), _digits(0))

_LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]
_HEXAGONAL_LETTERS = ["", "", "omp", "omp", "omp", "", ""]
GOLLYS_FAMILIES = [
    *("totalistic", "hensel", "hexagonal", "von neumann", "map", "wolfram", "b0", "b0 map")
]
FAMILIES = [*GOLLYS_FAMILIES, "hexagonal letters"]
STATE_FAMILIES = ["generations", "History", "Super", "Investigator"]
ALGORITHMS = ["auto", "hashlife", "streamlife", "tiles"]
GRIDS = [
    *(":P{w},{h}", ":P{w},0", ":P0,{h}", ":T{w},{h}", ":T{w},0", ":T0,{h}"),
    *(":T{w}{s:+},{h}", ":T{w},{h}{s:+}", ":K{w}*,{h}", ":K{w},{h}*", ":K{w}*+1,{h}"),
    *(":K{w},{h}*+1", ":C{w},{h}", ":S{w}"),
]


def random_rule(chance, family):
    def counts(first, last):
        text = ""
        for count in range(first, last + 1):
            if chance.random() < 0.5:
                letters = [c for c in alphabet[count] if chance.random() < 0.5]
                text += f"{count}{chance.choice(['', '-']) if letters else ''}{''.join(letters)}"
        return text

    if family.endswith("map"):
        bits = bytearray(chance.randbytes(chance.choice([64, 16, 4])))
        bits[0] = bits[0] | 0x80 if family == "b0 map" else bits[0] & 0x7F
        return "MAP" + base64.b64encode(bits).decode()
    if family == "wolfram":
        return f"W{2 * chance.randrange(128)}"
    kind = chance.choice(FAMILIES[:4]) if family == "b0" else family
    suffix, most = {"hex": ("H", 6), "von": ("V", 4)}.get(kind[:3], ("", 8))
    alphabet = {"hensel": _LETTERS, "hexagonal letters": _HEXAGONAL_LETTERS}.get(kind, [""] * 9)
    birth = "0" * (family == "b0") + counts(chance.choice([1, 2, 2]), most)
    return f"B{birth}/S{counts(0, most)}{suffix}"


def random_world(chance, family, grid, sides):
    """A rule on a grid, and a soup that fills the grid, or as much of it as there is room for."""
    width, height = chance.choice(sides), chance.choice(sides)
    height = width if grid.startswith(":S") else height
    rule = random_rule(chance, family) + grid.format(w=width, h=height, s=chance.randint(-40, 40))
    return rule, moved(soup_cells(chance.random(), width, height), -(width // 2), -(height // 2))


def random_state_rule(chance, family, bases=(*FAMILIES[:5], "hexagonal letters", "b0", "life")):
    while True:
        kind = chance.choice(bases)
        base = "B3/S23" if kind == "life" else random_rule(chance, kind)
        text = base + family
        if family == "generations":
            number = chance.choice([3, 4, 5, 8, 9, 21, 48, 255, 256])
            shape = base[-1] * (base[-1] in "HV" and kind != "map")
            text = f"{base.removesuffix(shape)}/{number}{shape}"
        with contextlib.suppress(hl.RuleError):  # Most rules with B0 are refused.
            return str(hl.Rule(text))


def random_states(chance, rule, cells):
    """Half are in state 1. The others take a few states, or all that there are."""
    others = range(1, hl.Rule(rule).states)
    others = chance.choices(others, k=chance.choice([1, 2, 3, 5, 99]))
    return {cell: chance.choice([1, chance.choice(others)]) for cell in sorted(cells)}


def states_in(pattern):
    return {cell: pattern.state_at(*cell) for cell in pattern.cells()}


def naive_states(cells, rule, generations):
    for _ in range(generations):
        cells = hl.naive.step_states(cells, rule)
    return cells


def picture(text, left=0, top=0):
    """The cells drawn as O, in rows parted by blanks or line breaks."""
    rows = enumerate(text.split(), top)
    return {(x, y) for y, row in rows for x, mark in enumerate(row, left) if mark == "O"}


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def box_of(cells):
    if not cells:
        return None
    xs, ys = zip(*cells, strict=True)
    return hl.Box(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)


def naive_advance(cells, rule, generations, start=0):
    for generation in range(start, start + generations):
        cells = hl.naive.step(cells, rule, generation)
    return set(cells)


def soup_cells(seed, width, height=None):
    chance = random.Random(seed)
    return {(x, y) for x in range(width) for y in range(height or width) if chance.random() < 0.4}


def soup(seed, side, rule="B3/S23"):
    return hl.Pattern.from_cells(soup_cells(seed, side), rule)


def process(*arguments, stdin=None, **environment):
    """Run the command as a real process."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        timeout=120,
    )


def command(*arguments, stdin=None):
    """Run the command in this process, and put back the settings that it may change."""
    out, err = (
        io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True) for _ in range(2)
    )
    with contextlib.ExitStack() as undo:
        given = undo.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", newline=""))
        given.write(stdin or "")
        given.seek(0)
        undo.enter_context(mock.patch.multiple(sys, stdin=given, stdout=out, stderr=err))
        undo.enter_context(mock.patch("signal.signal"))
        undo.enter_context(warnings.catch_warnings())
        undo.callback(hl.set_threads, None)
        undo.callback(hl.set_memory_limit, hl.stats().memory_limit_bytes)
        warnings.simplefilter("default", hl.HashlifeWarning)
        status = app.run([*map(str, arguments)])
    texts = (each.buffer.getvalue().decode() for each in (out, err))
    return subprocess.CompletedProcess(arguments, status, *texts)


def run_json(*arguments, **options):
    done = command(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def slow_fate(pattern):
    """The fate that the Python proof finds, with the compiled one turned off."""
    with mock.patch("hashlife.analysis.fate.settle_quickly", return_value=None) as compiled:
        found = hl.fate(pattern)
    assert compiled.called
    return found
