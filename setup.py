"""Compiles the core and the grammars. Everything else about the build is in pyproject.toml.

On Windows the compiler is zig, which pip installs for the build. Elsewhere it is the system's,
unless HASHLIFE_ZIG_TARGET names a target for zig, as .ci/wheel does. Then HASHLIFE_TARGET_PYTHON is
the folder of the Python to build for.
"""

import os
import re
import runpy
import shutil
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path("hashlife")
HEADERS = {path.name: path for path in PACKAGE.rglob("*.h")}
INCLUDE_DIRS = sorted({str(path.parent) for path in HEADERS.values()})
SHARED_MODULE = "hashlife.core._cython"  # Cython's own helpers, which every module would repeat.
DIRECTIVES = {
    "auto_pickle": False,
    "binding": False,
    "boundscheck": False,
    "cdivision": True,
    "embedsignature": True,  # With the next, this lets .ci/stubs read the signatures.
    "embedsignature.format": "clinic",
    "emit_code_comments": False,
    "infer_types": True,
    "optimize.unpack_method_calls": False,
    "wraparound": False,
}
FLAGS = ["-pipe", "-g0", "-fwrapv", "-DNDEBUG", "-Wno-sign-compare", "-Wno-unused-function"]
FLAGS += ["-DCYTHON_SMALL_CODE=__attribute__((optimize(0)))", "-Wno-attributes"]  # It runs once.
FLAGS += ["-Wno-ignored-optimization-argument"]  # Clang does not know all of GCC's.
# These modules have the inner loops. The others are mostly calls to Python, which take long to
# optimise and gain nothing from it.
HOT = {
    *("arena", "collector", "recursion", "circuit", "plain", "queries", "scan", "base_case"),
    *("layers", "stacks", "filing", "lanes", "moving", "streamlife.stepper", "parallel.stepper"),
    *("board", "rounds", "tiles.trees", "store", "algebra", "field"),
    *("clusters", "ships", "lifespans", "compiled.shapes", "compiled.settling"),
    *("lookout", "passes", "tree", "forms", "contacts", "moments", "judge", "leaves", "probe"),
    "sieve",
}
HOT_FLAGS, COLD_FLAGS = ["-O3"], ["-O1", "-DCYTHON_INLINE=", "-finline-small-functions"]

WINDOWS_TARGET = "x86_64-windows-gnu" if sys.platform == "win32" else None
ZIG_TARGET = os.environ.get("HASHLIFE_ZIG_TARGET", WINDOWS_TARGET)
TARGET_PYTHON = Path(os.environ.get("HASHLIFE_TARGET_PYTHON", sys.base_prefix))


class BuildCore(build_ext):
    """Cython and lark run here and not on import, so that only a real build waits for them."""

    def run(self) -> None:
        if not ZIG_TARGET:
            check_compiler()
        self.parallel = self.parallel or min(os.cpu_count() or 1, 32)  # Windows allows 61.
        self.translate()
        super().run()
        write_tables = runpy.run_path(str(PACKAGE / "grammars/compiler.py"))["write_tables"]
        for grammar in PACKAGE.rglob("*.lark"):
            tables = Path("" if self.inplace else self.build_lib, grammar.with_suffix(".tables"))
            tables.parent.mkdir(parents=True, exist_ok=True)
            write_tables(grammar, tables)

    def translate(self) -> None:
        """Turn each module into C, if it or a .pxd file that it uses has changed."""
        from Cython.Build import cythonize

        translated = cythonize(
            self.extensions,
            nthreads=self.parallel,
            compiler_directives=DIRECTIVES,
            shared_utility_qualified_name=SHARED_MODULE,
            shared_utility_features_disabled=["MemoryView"],
            quiet=True,
        )
        sources = {each.name: each.sources for each in translated}
        for extension in self.extensions:
            extension.sources = sources[extension.name]
            extension.depends = [str(each) for each in included(Path(extension.sources[0]))]

    def build_extension(self, extension: Extension) -> None:
        if not ZIG_TARGET:
            super().build_extension(extension)
            return
        library = Path(self.get_ext_fullpath(extension.name))
        library.parent.mkdir(parents=True, exist_ok=True)
        zig = [sys.executable, "-m", "ziglang", "cc", "-target", ZIG_TARGET, "-shared", "-s"]
        flags = [*extension.extra_compile_args, *(f"-I{each}" for each in INCLUDE_DIRS)]
        built = Path(self.build_temp, extension.name, library.name)  # zig leaves more files there.
        built.parent.mkdir(parents=True, exist_ok=True)
        self.spawn([*zig, *flags, *extension.sources, *python_flags(), "-o", str(built)])
        shutil.copyfile(built, library)


def check_compiler() -> None:
    """Stop with one line that says what to install, if the C compiler or Python.h is missing."""
    from sysconfig import get_config_var, get_path

    compiler = (os.environ.get("CC") or get_config_var("CC") or "cc").split()[0]
    if sys.platform == "darwin":  # Its `cc` is always there, if only to offer the real one.
        is_ready = os.system(f"{compiler} --version >/dev/null 2>&1") == 0
        advice = "run `xcode-select --install`"
    else:
        is_ready = shutil.which(compiler) and Path(get_path("include"), "Python.h").exists()
        advice = "run `apt install gcc python3-dev`, or `dnf install gcc python3-devel`"
    if not is_ready:
        sys.exit(f"error: building hashlife needs a C compiler and Python's headers: {advice}")


def python_flags() -> list[str]:
    """Return what zig needs to compile and link against the target's Python."""
    major, minor = sys.version_info[:2]
    if "windows" in str(ZIG_TARGET):
        library = TARGET_PYTHON / f"libs/python{major}{minor}.lib"
        return [f"-I{TARGET_PYTHON / 'include'}", "-DMS_WIN64", str(library)]
    headers = f"-I{TARGET_PYTHON}/include/python{major}.{minor}"
    return [headers, "-undefined", "dynamic_lookup"] if "macos" in str(ZIG_TARGET) else [headers]


def included(source: Path) -> set[Path]:
    """Return our headers that a C file includes, directly or not."""
    found, waiting = set(), [source]
    while waiting:
        names = re.findall(r'(?m)^#include "(\w+\.h)"', waiting.pop().read_text("utf-8"))
        more = {HEADERS[name] for name in names if name in HEADERS} - found
        found |= more
        waiting += more
    return found


def is_compiled(module: Path) -> bool:
    return bool(re.search(r"(?m)^(import|from) cython\b", module.read_text("utf-8")))


def extension(name: str, source: Path) -> Extension:
    is_hot = any(name.endswith(f".{each}") for each in HOT)
    flags = FLAGS + (HOT_FLAGS if is_hot else COLD_FLAGS)
    return Extension(name, [str(source)], INCLUDE_DIRS, extra_compile_args=flags)


if __name__ == "__main__":  # Cython's worker processes import this file.
    modules = sorted(path for path in PACKAGE.rglob("*.py") if is_compiled(path))
    folders = sorted(".".join(path.parent.parts) for path in PACKAGE.rglob("__init__.py"))
    setup(
        cmdclass={"build_ext": BuildCore},
        ext_modules=[
            *(extension(".".join(path.with_suffix("").parts), path) for path in modules),
            extension(SHARED_MODULE, Path(SHARED_MODULE.replace(".", "/") + ".c")),
        ],
        packages=[*folders, "hashlife.patterns"],
    )
