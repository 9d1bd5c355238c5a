"""Amounts of memory: how they are written, how much there is, and what the engine reports."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from operator import index

from hashlife.errors import InputError

SMALLEST_LIMIT = 1 << 20
_LARGEST_LIMIT = 1 << 60
_SIZE = re.compile(r"([0-9]{1,20}(?:\.[0-9]{1,20})?)\s*(?:([KMGT])I?)?B?", re.IGNORECASE)


def machine_bytes() -> int:
    """Physical memory, or a container's share of it."""
    size = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError), open("/sys/fs/cgroup/memory.max") as share:
        size = min(size, int(share.read()))
    return size


def parse_size(size: int | str) -> int:
    """The bytes in a memory limit. K, M, G and T are powers of 1024."""
    if isinstance(size, str):
        if not (match := _SIZE.fullmatch(size.strip())):
            raise InputError(f"{size!r} is not an amount of memory, such as 500M or 4G")
        size = int(Decimal(match[1]) * 1024 ** " KMGT".index((match[2] or " ").upper()))
    if index(size) < SMALLEST_LIMIT:
        raise InputError(
            f"a memory limit of {size} bytes is below 1M; give a unit, as in 500M or 4G"
        )
    return min(index(size), _LARGEST_LIMIT)


@dataclass(frozen=True)
class Stats:
    """What the engine holds, and what it has done in this process."""

    nodes: int
    memory_bytes: int
    peak_memory_bytes: int
    memory_limit_bytes: int
    collections: int
    step_seconds: float
    collection_seconds: float
