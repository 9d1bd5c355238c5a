"""The common names of well-known objects and constellations, by apgcode."""

from collections import Counter
from collections.abc import Iterable

from hashlife.catalogue import common_names

NAMES = common_names()


def names_of(*codes: Iterable[str] | None) -> dict[str, str]:
    """Return the common name of each of these codes that has one."""
    return {code: NAMES[code] for some in codes for code in some or () if code in NAMES}


def listed(counts: dict[str, int]) -> str:
    """Return counts of objects in words, as in "8 block, 6 glider"."""
    return ", ".join(f"{count} {NAMES.get(code, code)}" for code, count in counts.items())


def ranked(counts: Counter[str]) -> dict[str, int]:
    """Return counts of objects with the commonest first."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
