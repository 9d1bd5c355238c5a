"""Choosing generations to look at, exactly and at any size."""

from collections.abc import Iterator
from decimal import Context, Decimal


def spread(last: int, samples: int, log: bool) -> Iterator[int]:
    """So many rising numbers that end at `last`: evenly from 0, or in equal ratios from 1.

    There are fewer only if there are not enough whole numbers.
    """
    first = min(int(log), last)
    steps = min(samples - 1, last - first)
    count = first - 1
    fine, rounded = Context(prec=30), Context(prec=15)  # So that powers of ten come out round.
    for step in range(steps):
        if log:
            ideal = round(
                rounded.plus(fine.power(fine.plus(Decimal(last)), fine.divide(step, steps)))
            )
        else:
            ideal = last * step // steps
        yield (count := min(max(ideal, count + 1), last - steps + step))
    yield last
