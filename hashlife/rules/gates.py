"""A rule's transitions in the forms that the kernel runs: counts of neighbours, or a circuit."""

from functools import cache

from hashlife.rules.transitions import CENTRE, MOORE, tabulate

# Signals are numbered: 0 is dead, 1 is alive, 2 + b is bit b of the neighbourhood, then the gates.
FIRST_INPUT = 2
FIRST_GATE = 11
_ALWAYS = (1 << 512) - 1

# Orders in which to ask about the nine cells. Which gives the fewest gates depends on the rule.
_ORDERS = [(8, 7, 6, 3, 0, 1, 2, 5, 4), (4, 8, 7, 6, 3, 0, 1, 2, 5), (4, 7, 5, 3, 1, 8, 6, 2, 0)]


def counts(transitions: int) -> tuple[set[int], set[int]] | None:
    """The counts for birth and for survival, if the rule is outer-totalistic."""
    fates = {
        (cells & CENTRE, (cells & MOORE).bit_count(), transitions >> cells & 1)
        for cells in range(512)
    }
    if len(fates) > 2 * 9:
        return None
    birth = {count for centre, count, lives in fates if lives and not centre}
    return birth, {count for centre, count, lives in fates if lives and centre}


def circuit(transitions: int) -> tuple[list[tuple[int, int, int]], int]:
    """Gates, and the signal that is the next state. A gate (no, yes, which) picks one of two."""
    return min(
        (_decision_diagram(transitions, order) for order in _ORDERS), key=lambda c: len(c[0])
    )


@cache
def _where_dead(bit: int) -> int:
    return tabulate(lambda cells: not cells >> bit & 1)


def _decision_diagram(
    transitions: int, order: tuple[int, ...]
) -> tuple[list[tuple[int, int, int]], int]:
    """Split the transitions on one cell after another, and make one gate for each distinct part."""
    gates: list[tuple[int, int, int]] = []
    signals = {0: 0, _ALWAYS: 1} | {_ALWAYS ^ _where_dead(b): FIRST_INPUT + b for b in range(9)}

    def signal(part: int, depth: int) -> int:
        if part not in signals:
            bit = order[depth]
            halves = part & _where_dead(bit), part >> (1 << bit) & _where_dead(bit)
            no, yes = (signal(half | half << (1 << bit), depth + 1) for half in halves)
            if no == yes:
                return no
            signals[part] = FIRST_GATE + len(gates)
            gates.append((no, yes, FIRST_INPUT + bit))
        return signals[part]

    return gates, signal(transitions, 0)
