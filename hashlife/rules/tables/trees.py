"""Golly's rule trees, which test every neighbour in turn and the centre last."""

import re
from collections.abc import Callable
from operator import index, itemgetter

from hashlife.errors import LimitError, RuleError
from hashlife.rules.generations import MOST_STATES
from hashlife.rules.tables.diagram import MOST_BRANCHES, PLACES, Diagram, Nodes
from hashlife.rules.tables.lines import RINGS

Function = Callable[[int, tuple[int, ...]], int]
TreeNode = tuple[int, tuple[int, ...]]  # Its depth, which is 1 at the centre, and its branches.

MOST_CALLS = 1 << 26
_MOST_WORK = 1 << 28


def check_size(states: int, rows: int) -> None:
    most = min(MOST_BRANCHES // states, _MOST_WORK // states**2)
    if rows > most:
        raise LimitError(f"a tree of {states} states can have at most {most:,} nodes")


def diagram_of(rows: list[TreeNode], states: int) -> Diagram:
    """Return the diagram of a tree, copied once for each centre state. The root comes last."""
    nodes, roots = Nodes(states), []
    getters = [itemgetter(*branches) for _, branches in rows]
    for centre in range(states):
        made: list[int] = []
        for (depth, branches), get in zip(rows, getters, strict=True):
            made.append(branches[centre] if depth == 1 else nodes.make(10 - depth, get(made)))
        roots.append(made[-1])
    return Diagram(nodes, nodes.make(0, tuple(roots)))


def text_of(states: int, neighbourhood: str, function: Function) -> str:
    """Return the `@TREE` section for a function of a cell's state and its neighbours'."""
    rings = {name.lower(): ring for name, ring in RINGS.items()}
    if not (ring := rings.get(re.sub("[ _-]", "", str(neighbourhood).lower()))):
        raise RuleError(f"a neighbourhood is one of {', '.join(RINGS)}, not {neighbourhood!r}")
    if not 2 <= states <= MOST_STATES:
        raise RuleError(f"a rule has from 2 to {MOST_STATES} states")
    if states ** (len(ring) + 1) > MOST_CALLS:
        raise LimitError(
            f"{states} states make {states ** (len(ring) + 1):,} cases in this neighbourhood, and "
            f"a function is asked at most {MOST_CALLS:,}: write a table, with variables"
        )
    places = PLACES[1:] if any(x and y for x, y in ring) else PLACES[5:]
    rows: dict[TreeNode, int] = {}
    near, every = [0] * len(ring), range(states)

    def build(depth: int) -> int:
        if depth == 1:
            neighbours = tuple(near)
            row = 1, tuple([function(centre, neighbours) for centre in every])
            if row not in rows:
                row = 1, tuple(_as_state(row[1][n], states, n, neighbours) for n in every)
        elif (place := places[1 - depth]) in ring:
            at = ring.index(place)
            row = depth, tuple([build(depth - 1) for near[at] in every])
        else:
            row = depth, (build(depth - 1),) * states
        check_size(states, len(rows))
        return rows.setdefault(row, len(rows))

    build(len(places) + 1)
    lines = [f"num_states={states}", f"num_neighbors={len(places)}", f"num_nodes={len(rows)}"]
    lines += [" ".join(map(str, [depth, *branches])) for depth, branches in rows]
    return "\n".join(["@TREE", *lines, ""])


def _as_state(value: int, states: int, centre: int, neighbours: tuple[int, ...]) -> int:
    try:
        if 0 <= (state := index(value)) < states:
            return state
    except TypeError:
        pass
    raise RuleError(
        f"for state {centre} among {neighbours} the function gave {value!r}, "
        f"which is not a state from 0 to {states - 1}"
    )
