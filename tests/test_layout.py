"""Imports point down the list in docs/architecture.md, and the slow ones wait until needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import hashlife

PACKAGE = Path(hashlife.__file__).parent

# From the bottom up. Names that share a line may not use each other, unless both are plain values.
VALUES = (
    "errors extras files geometry grammars memory messages numbers private_files results startup"
)
LAYERS = [
    *(
        VALUES,
        "rules",
        "naive core.store",
        "core.kernels core.walks",
        "core.stepping core.tiles core.codecs",
    ),
    *(
        "core.streams",
        "core",
        "engine",
        "formats",
        "pattern",
        "catalogue",
        "analysis",
        "search",
        "pictures",
    ),
    *("explorer", "__init__", "cli", "__main__"),
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names.split()}


def layer(parts):
    return next(name for name in (".".join(parts[:2]), *parts[:1], "__init__") if name in HEIGHTS)


def imports():
    """Each module of the package, with each thing that it imports from the package."""
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                top, *parts = (prefix + name.name).removeprefix("cython.cimports.").split(".")
                if top == "hashlife":
                    yield path.relative_to(PACKAGE).with_suffix("").parts, parts


def test_every_module_has_a_layer():
    tops = {path.relative_to(PACKAGE).with_suffix("").parts[0] for path in PACKAGE.rglob("*.py")}
    assert tops <= set(HEIGHTS)


def test_imports_point_down():
    pairs = {(layer(user), layer(used)) for user, used in imports()}
    upward = {
        (user, used)
        for user, used in pairs
        if user != used and HEIGHTS[used] >= HEIGHTS[user] and HEIGHTS[used]
    }
    assert upward == {("pattern", "pictures")}  # A pattern's picture in a notebook.


def used_by(folder):
    return {".".join(used[:2]) for user, used in imports() if user[0] == folder}


def test_formats_run_nothing():
    from_the_engine = {name for name in used_by("formats") if name.startswith(("engine", "core"))}
    storing = {"core.codecs", "core.store", "core.walks", "engine.memory", "engine.placing"}
    assert from_the_engine == storing | {"engine.planes", "engine.states"}


def test_the_oracle_shares_no_code():
    assert {name for name in used_by("naive") if not name.startswith("naive")} == {"rules.Rule"}


@pytest.mark.parametrize(
    ("code", "loaded"),
    [
        ("import hashlife; hashlife.Pattern.from_cells([(0, 0)]).advance(9).to_rle()", []),
        ("import hashlife; hashlife.Pattern('x = 1, y = 1 o!')", ["lark"]),
        ("import hashlife.cli.app", []),
    ],
)
def test_slow_libraries_load_only_when_needed(code, loaded):
    slow = {"lark", "numpy", "PIL", "proclimits", "rich"}
    code += f"; import sys; print(sorted({slow} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == f"{loaded}\n"
