"""Importing what only some features need."""

from importlib import import_module

from hashlife.errors import HashlifeError

_PACKAGES = {
    "cluster": '"dask[distributed]"',
    "explore": "aiohttp anywidget",
    "plot": '"matplotlib"',
    "solve": "python-sat",
    "view": '"textual"',
}


def require(module: str, extra: str) -> None:
    """Import a module of an extra, or raise an error that says how to install it."""
    try:
        import_module(module)
    except ImportError:
        raise HashlifeError(
            f"this needs the {extra} extra: run `pip install {_PACKAGES[extra]}`, "
            f'or `pip install ".[{extra}]"` in the checkout'
        ) from None
