"""The result of a census, and how two results add up."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import combinations

from hashlife.clusters.names import NAMES, names_of, ranked
from hashlife.errors import InputError
from hashlife.numbers import format_digits
from hashlife.pickles import public
from hashlife.results import Result
from hashlife.rules import Rule
from hashlife.soups.hashsoup import needs_mirror

OLD_SOUPS = "of hashlife 0.1's soups, which in this rule are mirror images of apgsearch's"
MOST_SAMPLES = 10  # of each object, and of the longest-lived
_REMARKS = {"yl": "; checked, not proved", "zz": "; soups that were given up for a replicator"}

Soup = int | str  # Its number, or in a census of several seeds, its whole seed.


@public
@dataclass(frozen=True, repr=False)
class Census(Result):
    """The result of `census`. `objects` counts what the `soups` left by apgcode, commonest first.

    `samples` has the first ten soups that left each, `unsettled` those with no answer, and
    `longest` the ten longest-lived, with lifespans. `ranges` lists the soups as (seed, first, end).
    Censuses of different soups add up. If their seeds differ, the sum has no `seed`, and names each
    soup by its whole seed in place of its number. The soups are `mirrored` in a rule that tells
    left from right, such as a hexagonal one, since that is how apgsearch runs them.
    """

    seed: str | None
    rule: Rule
    symmetry: str
    soups: int = 0
    objects: dict[str, int] = field(default_factory=dict, hash=False)
    samples: dict[str, list[Soup]] = field(default_factory=dict, hash=False, repr=False)
    unsettled: list[Soup] = field(default_factory=list, hash=False)
    longest: list[tuple[Soup, int]] = field(default_factory=list, hash=False)
    ranges: tuple[tuple[str, int, int], ...] = ()
    mirrored: bool = field(default=False, repr=False)

    _also_recorded = ("names",)

    @property
    def names(self) -> dict[str, str]:
        """The common name of each object that has one."""
        return names_of(self.objects)

    def __add__(self, other: "Census") -> "Census":
        if not isinstance(other, Census):
            return NotImplemented
        if (self.rule, self.symmetry) != (other.rule, other.symmetry):
            kinds = " and ".join(f"{each.rule} {each.symmetry}" for each in (self, other))
            raise InputError(f"censuses of {kinds} do not add up")
        if self.mirrored != other.mirrored:
            raise InputError(f"the censuses do not add up: one is {OLD_SOUPS}")
        a, b = (
            (self, other)
            if self.seed == other.seed
            else (_with_whole_seeds(self), _with_whole_seeds(other))
        )
        objects = ranked(Counter(a.objects) + Counter(b.objects))
        samples = a.samples | b.samples
        for code in a.samples.keys() & b.samples.keys():
            samples[code] = sorted(a.samples[code] + b.samples[code], key=_sort_key)[:MOST_SAMPLES]
        return replace(
            a,
            soups=a.soups + b.soups,
            objects=objects,
            samples={code: samples[code] for code in objects},
            unsettled=sorted(a.unsettled + b.unsettled, key=_sort_key),
            longest=longest_of(a.longest + b.longest),
            ranges=_joined(sorted(a.ranges + b.ranges)),
        )

    def __radd__(self, other: int) -> "Census":
        """Support `sum`, which starts from 0."""
        return self if other == 0 else NotImplemented

    def __str__(self) -> str:
        total, of_seed = sum(self.objects.values()), f" of {self.seed}" if self.seed else ""
        lines = [f"{self.soups:,} soups{of_seed} in {self.rule} {self.symmetry}: {total:,} objects"]
        if has_old_soups(self):
            lines.append(f"It is {OLD_SOUPS}.")
        width = len(f"{max(self.objects.values(), default=0):,}")
        for code, count in self.objects.items():
            name = f" ({NAMES[code]})" if code in NAMES else ""
            first = whole_seed(self, self.samples[code][0])
            sample = f"; first in {first}" if count <= MOST_SAMPLES else ""
            lines.append(f"{count:{width},}  {code}{name}{sample}{_REMARKS.get(code[:2], '')}")
        if self.longest:
            lives = (f"{whole_seed(self, soup)} ({age:,})" for soup, age in self.longest[:3])
            lines.append(f"longest-lived: {', '.join(lives)}")
        if self.unsettled:
            some = [whole_seed(self, soup) for soup in self.unsettled[:MOST_SAMPLES]]
            more = ", ..." if len(self.unsettled) > MOST_SAMPLES else ""
            lines.append(f"{len(self.unsettled):,} unsettled: {', '.join(some)}{more}")
        return "\n".join(lines)


def has_old_soups(census: Census) -> bool:
    return needs_mirror(census.rule) and not census.mirrored


def whole_seed(census: Census, soup: Soup) -> str:
    return soup if isinstance(soup, str) else f"{census.seed}{format_digits(soup)}"


def longest_of(lives: list[tuple[Soup, int]]) -> list[tuple[Soup, int]]:
    return sorted(lives, key=lambda life: (-life[1], _sort_key(life[0])))[:MOST_SAMPLES]


def _sort_key(soup: Soup) -> tuple[int, str]:
    return (len(soup), soup) if isinstance(soup, str) else (soup, "")


def _with_whole_seeds(census: Census) -> Census:
    def named(soups: list[Soup]) -> list[Soup]:
        return [whole_seed(census, soup) for soup in soups]

    return replace(
        census,
        seed=None,
        samples={code: named(soups) for code, soups in census.samples.items()},
        unsettled=named(census.unsettled),
        longest=[(whole_seed(census, soup), age) for soup, age in census.longest],
    )


def _joined(ranges: list[tuple[str, int, int]]) -> tuple[tuple[str, int, int], ...]:
    """Merge sorted ranges of soups that adjoin. It is an error if they share a soup."""
    joined: list[tuple[str, int, int]] = []
    for seed, first, end in ranges:
        if joined and joined[-1][0] == seed and first <= joined[-1][2]:
            if first < joined[-1][2]:
                raise InputError(
                    f"both censuses have the soup {seed}{first}: give each its `start`"
                )
            first = joined.pop()[1]
        joined.append((seed, first, end))
    for short, long in combinations(joined, 2):
        _check_apart(short, long)
    return tuple(joined)


def _check_apart(short: tuple[str, int, int], long: tuple[str, int, int]) -> None:
    """Refuse a soup that is counted under two seeds. Soup 7 of the seed k1 is soup 17 of k."""
    (root, first, end), (seed, least, past) = short, long
    extra = seed.removeprefix(root)
    if not seed.startswith(root) or not re.fullmatch("[1-9][0-9]{0,30}", extra):
        return
    for digits in range(len(str(least)), len(str(past - 1)) + 1):
        offset = int(extra) * 10**digits
        low = max(first - offset, least, 10 ** (digits - 1) if digits > 1 else 0)
        if low < min(end - offset, past, 10**digits):
            raise InputError(f"both censuses have the soup {seed}{low}, under different seeds")
