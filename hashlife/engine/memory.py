"""The one store that all patterns share: its limit and its statistics."""

import os
from contextlib import suppress

from hashlife.core.store.store import Store, Tree
from hashlife.errors import MemoryLimitError
from hashlife.memory import SMALLEST_LIMIT, Stats, machine_bytes, parse_size, watch_dask_workers

# Asking the system takes longer than a small run does.
STORE = Store(32 << 20, find_limit=lambda: machine_bytes() // 2)
EMPTY = Tree(STORE)

# A child must not be forked while another thread is halfway through changing the store.
os.register_at_fork(before=STORE.hold, after_in_parent=STORE.let_go, after_in_child=STORE.let_go)


def _fit_worker(room_bytes: int) -> None:
    """Take half of the room on a Dask worker. The rest is for Python's side of the work."""
    share = max((room_bytes + stats().memory_bytes) // 2, SMALLEST_LIMIT)
    with suppress(MemoryLimitError):
        STORE.set_limit(min(share, STORE.limit()))


class _InheritedLimit:
    """Unpickling this gives a process the limit of the one that pickled it."""

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return _inherit, (STORE.limit(),)


def _inherit(limit_bytes: int) -> _InheritedLimit:
    with suppress(MemoryLimitError):  # The script, which was imported first, holds more than that.
        STORE.set_limit(limit_bytes)
    return _InheritedLimit()


def set_memory_limit(limit: int | str) -> None:
    """Cap all that the engine holds, in bytes or as in "500M" or "4G".

    The default is half of the machine's memory. If the patterns in use do not fit under the new
    limit, this raises `MemoryLimitError` and the old one stands. Each process that
    `multiprocessing` starts from now on has the same limit.
    """
    from multiprocessing import current_process

    STORE.set_limit(parse_size(limit))
    # A child that is not forked gets a pickle of these settings. The environment would not do,
    # since a fork server keeps the one that it started with.
    current_process()._config["hashlife"] = _InheritedLimit()  # type: ignore[attr-defined]  # noqa: SLF001


def stats() -> Stats:
    """The engine's statistics. This never waits for a step in another thread."""
    return Stats(
        *STORE.usage(),
        STORE.peak_bytes,
        STORE.limit(),
        STORE.collections,
        STORE.step_seconds,
        STORE.collection_seconds,
    )


watch_dask_workers(_fit_worker)
os.register_at_fork(after_in_child=lambda: watch_dask_workers(_fit_worker))
