"""Imports point down the list in docs/architecture.md, and the slow ones wait until needed."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import hashlife
import hashlife.core

PACKAGE = Path(hashlife.__file__).parent

# From the bottom up. Names that share a line may not use each other, unless both are plain values.
VALUES = (
    "errors extras files geometry grammars lazy messages numbers pickles results startup system"
)
TIERS = [
    *(
        VALUES,
        "rules",
        "core.system",
        "naive core.store",
        "core.kernels core.walks",
        "core.stepping core.codecs",
    ),
    *(
        "core",
        "runtime",
        "cells",
        "steppers",
        "formats",
        "pattern",
        "catalogue questions long_runs",
    ),
    *(
        "clusters",
        "analysis",
        "soups",
        "engineering",
        "solver",
        "pictures",
        "explorer",
        "__init__",
        "cli",
    ),
    "__main__",
]
HEIGHTS = {name: height for height, names in enumerate(TIERS) for name in names.split()}


def tier(parts):
    return next(name for name in (".".join(parts[:2]), *parts[:1], "__init__") if name in HEIGHTS)


def imports():
    """Each module of the package, with each thing that it imports from the package."""
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                top, *parts = (prefix + name.name).removeprefix("cython.cimports.").split(".")
                if top == "hashlife":
                    yield path.relative_to(PACKAGE).with_suffix("").parts, parts


def test_every_module_has_a_tier():
    tops = {path.relative_to(PACKAGE).with_suffix("").parts[0] for path in PACKAGE.rglob("*.py")}
    assert tops <= {*HEIGHTS, "patterns"}


def test_no_folder_has_the_name_of_a_public_function():
    modules = {path.stem for path in PACKAGE.iterdir()}
    assert modules & set(hashlife.__all__) == {"naive"}


def test_imports_point_down():
    pairs = {(tier(user), tier(used)) for user, used in imports()}
    upward = {
        (user, used)
        for user, used in pairs
        if user != used and HEIGHTS[used] >= HEIGHTS[user] and HEIGHTS[used]
    }
    # A pattern's picture in a notebook, and its text as an apgcode. Both are imported on use.
    assert upward == {("pattern", "pictures"), ("pattern", "clusters")}


def used_by(folder):
    return {".".join(used[:2]) for user, used in imports() if user[0] == folder}


def test_formats_run_nothing():
    assert not [name for name in used_by("formats") if name.startswith(("steppers", "core.step"))]


def test_the_oracle_shares_no_code():
    assert {name for name in used_by("naive") if not name.startswith("naive")} == {"rules.Rule"}


def modules_after(code):
    code += "; import sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


@pytest.mark.parametrize(
    ("code", "loaded"),
    [
        ("import hashlife; hashlife.Pattern.from_cells([(0, 0)]).advance(9).to_rle()", set()),
        ("import hashlife; hashlife.Pattern('x = 1, y = 1 o!')", set()),
        ("import hashlife.cli.app", set()),
    ],
)
def test_slow_libraries_load_only_when_needed(code, loaded):
    assert modules_after(code) & {"lark", "numpy", "PIL", "proclimits", "rich"} == loaded


def reading_list():
    """The files that the docstring of `hashlife.core` tells a newcomer to read."""
    names = re.findall(r"(?m)^    ([\w/]+\.(?:py|pxd|h)) ", hashlife.core.__doc__)
    files = [PACKAGE / name for name in names]
    return {*files, *(pxd for each in files if (pxd := each.with_suffix(".pxd")).exists())}


def test_the_reading_list_is_all_that_the_main_job_steps_with():
    loaded = modules_after("import hashlife; hashlife.named('gosper-gun').advance(10**9)")
    files = {PACKAGE.parent / f"{name.replace('.', '/')}.py" for name in loaded}
    folders = "steppers", "core/store", "core/kernels", "core/stepping"
    stepping = {file for name in folders for file in (PACKAGE / name).rglob("*.py")}
    assert PACKAGE / "core/stepping/recursion.py" in files
    assert {file.name for file in files & stepping - reading_list()} == {"periods.py"}
    assert not [name for name in loaded if re.match(r"hashlife\.steppers\.\w+\.", name)]


def test_the_reading_list_fits_an_evening():
    assert 3000 < sum(len(file.read_text("utf-8").splitlines()) for file in reading_list()) < 4000
