"""Compiles the core. Everything else about the build is in pyproject.toml."""

import os
import re
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path("hashlife")
HEADERS = sorted(str(path) for ending in ("h", "pxd") for path in PACKAGE.rglob(f"*.{ending}"))
DIRECTIVES = {
    "auto_pickle": False,
    "binding": False,
    "boundscheck": False,
    "cdivision": True,
    "embedsignature": False,
    "infer_types": True,
    "wraparound": False,
}


class BuildCore(build_ext):
    """Cython runs here and not on import, so that only a real build waits for it."""

    def run(self) -> None:
        from Cython.Build import cythonize

        self.parallel = self.parallel or os.cpu_count()
        translated = cythonize(
            self.extensions, nthreads=self.parallel, compiler_directives=DIRECTIVES, quiet=True
        )
        for extension, in_c in zip(self.extensions, translated, strict=True):
            extension.sources = in_c.sources
        super().run()


def is_compiled(module: Path) -> bool:
    """A module is compiled if it uses Cython."""
    return bool(re.search(r"(?m)^(import|from) cython\b", module.read_text("utf-8")))


def compiled(module: Path) -> Extension:
    return Extension(
        ".".join(module.with_suffix("").parts),
        [str(module)],
        depends=HEADERS,
        include_dirs=sorted({os.path.dirname(path) for path in HEADERS}),
        extra_compile_args=["-O3", "-g0", "-Wno-sign-compare", "-Wno-unused-function"],
    )


if __name__ == "__main__":  # Cython's worker processes import this file.
    modules = sorted(path for path in PACKAGE.rglob("*.py") if is_compiled(path))
    folders = sorted(".".join(path.parent.parts) for path in PACKAGE.rglob("__init__.py"))
    setup(
        cmdclass={"build_ext": BuildCore},
        ext_modules=[compiled(module) for module in modules],
        packages=[*folders, "hashlife.patterns"],
    )
