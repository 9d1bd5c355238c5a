"""The tables that need no file: WireWorld, and von Neumann's rule with two of its descendants.

WireWorld is Brian Silverman's. Nobili32 is Renato Nobili's, and Hutton32 is Tim Hutton's.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

_WIREWORLD = """\
@RULE WireWorld
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
{variables}
1,a,b,c,d,e,f,g,h,2
2,a,b,c,d,e,f,g,h,3
3,1,a,i,j,k,l,m,n,1
@NAMES
0 empty
1 electron head
2 electron tail
3 wire
@COLORS
1 0 128 255
2 255 255 255
3 255 128 0
"""
_COLOURS = """303030 ff0000 ff7d00 ff9619 ffaf32 ffc84b ffe164 fffa7d fbff00 5959ff 6a6aff 7a7aff
    8b8bff 1bb01b 24c824 49ff49 6aff6a eb2424 ff3838 ff4949 ff5959 b938ff bf49ff c559ff cb6aff
    00ff80 ff8040 ffff80 21d7d7 1bb0b0 189c9c 158989"""


def text_of(name: str) -> str:
    if name == "WireWorld":
        variables = [f"var {v}={{0,1,2,3}}" for v in "abcdefgh"]
        variables += [f"var {v}={{0,2,3}}" for v in "ijklmn"]
        return _WIREWORLD.format(variables="\n".join(variables))
    return _as_table(name, int(name[-2:]), _hutton() if name == "Hutton32" else _neumann(name))


# Sides and directions count from east, anticlockwise. An arrow's state is its kind + its direction.
SIDES = range(4)
QUIET, EXCITED, QUIET_SPECIAL, EXCITED_SPECIAL = ARROWS = 9, 13, 17, 21
IDLE, CHARGED, EMITTING, BOTH, ALONG_X, ALONG_Y, ALL_WAYS = CONFLUENT = range(25, 32)
EVERY = frozenset(range(32))

# A condition holds if any of its ways does. A way is the states allowed on each side.
Condition = list[tuple[frozenset[int], ...]]
# A state, a condition and the next state. The first transition whose condition holds decides.
Transition = tuple[int, Condition, int]

ALWAYS: Condition = [(EVERY,) * 4]


def _on(side: int, states: Iterable[int]) -> Condition:
    return [tuple(frozenset(states) if each == side else EVERY for each in SIDES)]


def _all(*conditions: Condition) -> Condition:
    ways = (tuple(map(frozenset.intersection, *parts)) for parts in product(*conditions))
    return list(filter(all, ways))


def _inward(side: int, *kinds: int) -> set[int]:
    """Return the arrows of these kinds that point at a cell from one side of it."""
    return {kind + (side + 2) % 4 for kind in kinds}


def _pointed_at(*kinds: int, sides: Iterable[int] = SIDES) -> Condition:
    return [way for side in sides for way in _on(side, _inward(side, *kinds))]


def _outlet(side: int) -> Condition:
    """Return the condition that the neighbour on a side is an arrow that does not point back."""
    return _on(side, set(range(QUIET, IDLE)) - _inward(side, *ARROWS))


def _fed(front: int) -> Condition:
    """Return the condition that a signal reaches an arrow from any side but its front."""
    ways = []
    for side in (each for each in SIDES if each != front):
        emitting = {EMITTING, BOTH, ALL_WAYS, (ALONG_X, ALONG_Y)[side % 2]}
        ways += _on(side, emitting | _inward(side, EXCITED, EXCITED_SPECIAL))
    return ways


ORDINARY, SPECIAL = _pointed_at(EXCITED), _pointed_at(EXCITED_SPECIAL)
AND = _all(ORDINARY, *(_on(side, EVERY - _inward(side, QUIET)) for side in SIDES))


def _delay(state: int, when: Condition = ALWAYS) -> Iterator[Transition]:
    yield state, AND, BOTH if state in (CHARGED, BOTH) else CHARGED
    yield state, when, EMITTING if state in (CHARGED, BOTH) else IDLE


def _cross(state: int, when: Condition) -> Iterator[Transition]:
    along_x, along_y = _pointed_at(EXCITED, sides=[0, 2]), _pointed_at(EXCITED, sides=[1, 3])
    yield state, _all(when, along_x, along_y), ALL_WAYS
    yield state, _all(when, along_x), ALONG_X
    yield state, _all(when, along_y), ALONG_Y
    yield state, when, IDLE


def _neumann(name: str) -> Iterator[Transition]:
    signal = _pointed_at(EXCITED, EXCITED_SPECIAL)
    growth = zip((1, 3, 5, 7, 11, 17, 19, 25, 10), (0, 2, 4, 6, 8, 12, 18, 20, 9), strict=True)
    for state, (with_signal, without) in enumerate(growth):
        yield from [(state, signal, with_signal), (state, ALWAYS, without)]
    for kind, front in product(ARROWS, SIDES):
        quiet, killed = (QUIET, SPECIAL) if kind < QUIET_SPECIAL else (QUIET_SPECIAL, ORDINARY)
        yield kind + front, killed, 0
        yield kind + front, _fed(front), quiet + 4 + front
        yield kind + front, ALWAYS, quiet + front

    through = [_all(_pointed_at(QUIET, EXCITED, sides=[n]), _outlet((n + 2) % 4)) for n in SIDES]
    crossing = _all(through[0] + through[2], through[1] + through[3])
    for state in CONFLUENT[: 4 if name == "JvN29" else None]:
        yield state, SPECIAL, 0
        if name == "JvN29":
            yield from _delay(state)
        else:
            yield from _cross(state, crossing)
            yield from _delay(state, [way for side in SIDES for way in _outlet(side)])
            yield state, ALWAYS, state if state <= BOTH else IDLE


def _hutton() -> Iterator[Transition]:
    for state, front in product(range(9), (0, 1, 2, 3)):  # The first signal has that direction.
        d = [(front + turns) % 4 for turns in range(4)]
        with_ordinary = 1, 3, 5, 7, 9 + d[2], 17 + d[0], 17 + d[2], 25, 9 + d[1]
        special_only = 9 + d[0], 2, 4, 6, 8, 9 + d[3], 17 + d[1], 17 + d[3], 9 + d[0]
        special = _pointed_at(EXCITED_SPECIAL, sides=[d[2]])
        yield state, _pointed_at(EXCITED, sides=[d[2]]), with_ordinary[state]
        yield state, _all(special, ORDINARY), 25 + front if state == 5 else with_ordinary[state]
        yield state, special, special_only[state]
    for state, later in enumerate((0, 2, 4, 6, 8, 7, 17, 15, 8)):
        yield state, ALWAYS, later

    for front in SIDES:
        yield from _huttons_arrows(front)

    crossing = [
        way
        for inlets in combinations(SIDES, 2)
        for way in _all(
            *(_pointed_at(*ARROWS, sides=[n]) if n in inlets else _outlet(n) for n in SIDES)
        )
    ]
    for state in CONFLUENT:
        yield state, SPECIAL, 0
        yield from _cross(state, crossing if state == IDLE else ALWAYS if state > BOTH else [])
        yield from _delay(state)


def _huttons_arrows(front: int) -> Iterator[Transition]:
    quiet, excited, quiet_special, special = (kind + front for kind in ARROWS)
    fed, pointed_at = _fed(front), _pointed_at(QUIET, EXCITED)
    for state, ends_at in (quiet, 5), (excited, 4):
        yield state, SPECIAL, 0
        yield state, _all(fed, _on(front, {ends_at, 8, *range(QUIET_SPECIAL, EXCITED_SPECIAL)})), 0
    yield excited, _all(fed, _on(front, {7})), 1
    yield from [(quiet, fed, excited), (excited, fed, excited)]
    yield from [(excited, _on(front, {7}), 0), (excited, _on(front, range(4)), special)]
    yield excited, ALWAYS, quiet

    for ahead, with_signal, without in (range(1, 5), excited, special), (range(5, 9), 0, quiet):
        yield special, _all(_on(front, ahead), ORDINARY), with_signal
        yield special, _all(_on(front, ahead), pointed_at), without
    yield special, _all(_on(front, {0}), SPECIAL), special
    yield special, _on(front, {0}), quiet_special
    for state in quiet_special, special:
        yield from [(state, ORDINARY, 0), (state, fed, special), (state, ALWAYS, quiet_special)]


def _as_table(name: str, states: int, lines: Iterable[Transition]) -> str:
    """Return a rule file. Each side has its own variables, since a repeated one would be bound."""
    names: dict[tuple[int, frozenset[int]], str] = {}
    rows = []
    for state, condition, later in lines:
        for way in condition:
            ring = (names.setdefault((n, way[n]), f"{'enws'[n]}{len(names)}") for n in (1, 0, 3, 2))
            rows.append(f"{state},{','.join(ring)},{later}")
    head = [f"@RULE {name}", "@TABLE", f"n_states:{states}", "neighborhood:vonNeumann"]
    variables = [
        f"var {variable}={{{','.join(str(n) for n in range(states) if n in allowed)}}}"
        for (_, allowed), variable in names.items()
    ]
    colours = [" ".join(map(str, [n, *bytes.fromhex(c)])) for n, c in enumerate(_COLOURS.split())]
    return "\n".join(
        [*head, "symmetries:none", *variables, *rows, "@COLORS", *colours[:states], ""]
    )
