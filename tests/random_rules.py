"""Random rule tables and ranged rules."""

import contextlib

import hashlife as hl
from hashlife.rules import with_definition

_SQUARE = ["none", "rotate4", "rotate4reflect", "reflect_horizontal", "permute"]
NEIGHBOURHOODS = {
    "vonNeumann": (4, _SQUARE),
    "Moore": (8, [*_SQUARE, "rotate8", "rotate8reflect"]),
    "hexagonal": (6, ["none", "rotate2", "rotate3", "rotate6", "rotate6reflect", "permute"]),
    "oneDimensional": (2, ["none", "reflect", "permute"]),
}
LAYOUTS = [(shape, each) for shape, (_, ways) in NEIGHBOURHOODS.items() for each in ways]
SHAPES = [*"MNC2BD+X*#HA3LG", "@", "@L", "W", "WL", "W,"]


def table_text(chance, layout=None, states=None):
    """Its lines are loose enough that many match, and that their order matters."""
    shape, symmetries = layout or chance.choice(LAYOUTS)
    size, states = NEIGHBOURHOODS[shape][0], states or chance.choice([2, 3, 3, 4, 5, 9, 40])
    used = [0, *chance.sample(range(1, states), min(states - 1, 4))]

    def declared(name, values):
        return f"var {name}={{{','.join(map(str, values))}}}"

    lines = ["@RULE Random", "@TABLE", f"n_states:{states}", f"neighborhood:{shape}"]
    lines += [f"symmetries:{symmetries}", *(declared(f"any{n}", range(states)) for n in range(9))]
    lines += [declared(name, chance.sample(used, chance.randint(1, len(used)))) for name in "abcd"]
    lines.append(",".join("0" * (size + 2)))
    for _ in range(chance.randint(1, 12)):
        inputs = [f"any{n}" for n in range(size + 1)]
        for at in chance.sample(range(size + 1), chance.randint(1, min(size, 4))):
            inputs[at] = chance.choice([*map(str, used), *"aabc"])
        outputs = [*map(str, used), *(word for word in inputs if word in ("a", "b"))]
        lines.append(",".join([*inputs, chance.choice(outputs)]))
    return "\n".join([*lines, ""])


def random_table(chance, layout=None, states=None):
    return with_definition("Random", table_text(chance, layout, states))


def random_tree(chance):
    states, seed = chance.choice([2, 3, 4]), chance.getrandbits(30)
    shape = chance.choice(
        ["vonNeumann", "oneDimensional", "hexagonal" if states < 4 else "vonNeumann"]
    )

    def function(centre, near):
        return hash((seed, centre, near)) // 7 % states if centre or any(near) else 0

    return hl.Rule.from_function("Tree", states, shape, function)


def random_ranged(chance, shape=None, radii=(1, 2, 2, 3)):
    """In either notation, with or without decay and B0."""
    code = shape or chance.choice(SHAPES)
    while True:
        r, states = chance.choice(radii), chance.choice([2, 2, 3, 7])
        area, letters = (2 * r + 1) ** 2, code
        if code[0] in "@W":
            count = r * (r + 1) if code[0] == "@" else area * chance.choice([1, 1, 2])
            letters = code[0] + "".join(chance.choices("00011123789AF", k=count)) + code[1:]
            letters += "".join(["0", *chance.choices("0123", k=states - 1)]) * (code == "W,")
        most = chance.choice([2, 4, 4 * r, area // 2, area])
        first, second, more = (sorted(chance.choices(range(most + 1), k=2)) for _ in range(3))
        counts = "S{}-{},{}-{},B{}-{}".format(*first, *more, *second)
        if chance.random() < 0.5:
            counts = "M{},S{}..{},B{}..{}".format(chance.randrange(2), *first, *second)
        with contextlib.suppress(hl.RuleError):  # A count may be too high for the shape.
            return hl.Rule(f"R{r},C{states},{counts},N{letters}")
