"""The one store that all patterns share: its limit and its statistics."""

import re
from _thread import allocate_lock
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from operator import index

from hashlife import lazy, system
from hashlife.core.store.store import Store, Tree
from hashlife.errors import InputError, MemoryLimitError
from hashlife.runtime.cores import is_pool_worker, machine_cores
from hashlife.runtime.dask_workers import watch_dask_workers

SMALLEST_LIMIT = 1 << 20
_LARGEST_LIMIT = 1 << 60
_SIZE = lazy.regex(r"([0-9]{1,20}(?:\.[0-9]{1,20})?)\s*(?:([KMGT])I?)?B?", re.IGNORECASE)


def parse_size(size: int | str) -> int:
    """Return the bytes in a memory limit. K, M, G and T are powers of 1024."""
    if isinstance(size, str):
        if not (match := _SIZE.fullmatch(size.strip())):
            raise InputError(f"{size!r} is not an amount of memory, such as 500M or 4G")
        whole, _, fraction = match[1].partition(".")
        unit = 1024 ** " KMGT".index((match[2] or " ").upper())
        size = int(whole + fraction) * unit // 10 ** len(fraction)
    if index(size) < SMALLEST_LIMIT:
        raise InputError(
            f"a memory limit of {size} bytes is below 1M; give a unit, as in 500M or 4G"
        )
    return min(index(size), _LARGEST_LIMIT)


def _default_limit() -> int:
    """Return half of the machine's memory. The workers of a pool share that among the cores."""
    return system.usable_memory() // 2 // (machine_cores() if is_pool_worker() else 1)


# Asking the system takes longer than a small run does.
STORE = Store(32 << 20, find_limit=_default_limit)
EMPTY = Tree(STORE)
_is_chosen = False  # Whether the limit is the program's own, and not the default.

# A child must not be forked while another thread is halfway through changing the store.
system.at_fork(before=STORE.hold, after_in_parent=STORE.let_go, after_in_child=STORE.let_go)


def _fit_worker(room_bytes: int) -> None:
    """Take half of the room on a Dask worker. The rest is for Python's side of the work."""
    share = max((room_bytes + STORE.usage()[1]) // 2, SMALLEST_LIMIT)
    with suppress(MemoryLimitError):
        STORE.set_limit(min(share, STORE.limit()))


def _share_after_fork() -> None:
    """Give a child a default of its own, on top of what it shares with its parent."""
    if not _is_chosen:
        inherited = STORE.usage()[1]
        STORE.defer_limit(lambda: min(inherited + _default_limit(), system.usable_memory() // 2))
    watch_dask_workers(_fit_worker)


class _InheritedLimit:
    """Unpickling this gives a process the limit of the one that pickled it."""

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return _inherit, (STORE.limit(),)


def _inherit(limit_bytes: int) -> _InheritedLimit:
    with suppress(MemoryLimitError):  # The script, which was imported first, holds more than that.
        _choose(limit_bytes)
    return _InheritedLimit()


def _choose(limit_bytes: int) -> None:
    global _is_chosen
    STORE.set_limit(limit_bytes)
    _is_chosen = True


_borrowed: list[int] = []  # The limit that stood before, once for each job that has another.
_borrowing = allocate_lock()


@contextmanager
def temporary_limit(limit_bytes: int) -> Iterator[None]:
    """Set a limit for one job, in a process that does other work too. Jobs may overlap."""
    with _borrowing:
        before = _borrowed[0] if _borrowed else STORE.limit()
        STORE.set_limit(limit_bytes)
        _borrowed.append(before)
    try:
        yield
    finally:
        with _borrowing, suppress(MemoryLimitError):
            _borrowed.pop()
            if not _borrowed:
                STORE.set_limit(before)


def set_memory_limit(limit: int | str) -> None:
    """Cap the memory of the engine's store, in bytes or as in "500M" or "4G".

    The default is half of the machine's memory, which the workers of a pool share among the cores.
    If the patterns in use do not fit under the new limit, this raises `MemoryLimitError` and the
    old one stands. Each process that `multiprocessing` starts from now on has the same limit.
    """
    from multiprocessing import current_process

    _choose(parse_size(limit))
    # A child that is not forked gets a pickle of these settings. The environment would not do,
    # since a fork server keeps the one that it started with.
    current_process()._config["hashlife"] = _InheritedLimit()  # type: ignore[attr-defined]  # noqa: SLF001


watch_dask_workers(_fit_worker)
system.at_fork(after_in_child=_share_after_fork)
