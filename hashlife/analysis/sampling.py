"""Choosing generations to look at, exactly and at any size."""

import random
from collections.abc import Iterator
from decimal import Context, Decimal


def spread(last: int, samples: int, log: bool) -> Iterator[int]:
    """Yield so many rising numbers that end at `last`: evenly from 0, or in equal ratios from 1.

    There are fewer only if there are not enough whole numbers.
    """
    first = min(int(log), last)
    steps = min(samples - 1, last - first)
    count = first - 1
    fine, rounded = Context(prec=30), Context(prec=15)  # So that powers of ten come out round.
    for step in range(steps):
        if log:
            power = fine.power(fine.plus(Decimal(last)), fine.divide(step, steps))
            ideal = round(rounded.plus(power))
        else:
            ideal = last * step // steps
        # Each is past the last, and leaves room for those to come.
        yield (count := min(max(ideal, count + 1), last - steps + step))
    yield last


def for_a_plot(last: int, log: bool) -> list[int]:
    """Return enough generations up to `last` for a smooth curve."""
    if last <= 5000 and not log:
        return list(range(last + 1))
    steps = min(max(64_000 // (last.bit_length() + 1), 12), 1000)  # Each costs more far out.
    times = list(spread(last, steps + 1, log))
    if not log:  # Evenly spaced samples might all catch an oscillator in one phase.
        chance = random.Random(0)
        times[1:-1] = [t + chance.randrange(min(last // steps, 60)) for t in times[1:-1]]
    return times
