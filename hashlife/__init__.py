"""A fast, exact research engine for Conway's Life and its relatives.

The public names are listed in `__init__.pyi`, and each is imported when it is first used. They will
keep working. Every module of the package is private.
"""

from hashlife import startup as startup  # isort: skip

import lazy_loader

from hashlife import pickles

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.append("__version__")

pickles.install()
