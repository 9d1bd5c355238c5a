"""A fast, exact research engine for Conway's Life and its relatives.

The public names are listed in `__init__.pyi`, and each is imported when it is first used. They will
keep working. Every module of the package is private.
"""

from hashlife import startup as startup  # isort: skip

import re

import lazy_loader

from hashlife import pickles

__version__ = "0.2.0"

# `lazy_loader.attach_stub` would do this too, but importing `ast` slows start-up.
with open(f"{__path__[0]}/__init__.pyi", encoding="utf-8") as _stub:
    _imports = re.findall(r"from \.(\S+) import (\([^)]*|.*)", _stub.read())
_names = {module: re.findall(r" as (\w+)", names) for module, names in _imports}
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["naive"], _names)
__all__.append("__version__")

pickles.install()
