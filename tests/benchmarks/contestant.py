"""One timed run of a Python engine, in a process of its own. Prints seconds and the answer.

usage: contestant.py hashlife|lifelib[:RULE] MEGABYTES TASK [ARGUMENT ...]

RULE is lifelib's name for a rule with more states.
"""

import sys
import time
from functools import partial

R_PENTOMINO = "b2o$2o$bo!"
GLIDER = "bo$2bo$3o!"


class Hashlife:
    def __init__(self, megabytes, rule):
        import lark  # noqa: F401 (hashlife would import it on the clock)

        import hashlife

        hashlife.set_memory_limit(f"{megabytes}M")
        self.read, self.pattern = hashlife.read, hashlife.Pattern
        if rule:
            self.read = partial(hashlife.read, marks=True)


class Lifelib:
    def __init__(self, megabytes, rule):
        import lifelib

        session = lifelib.load_rules(rule or "b3s23")
        tree = session.lifetree(n_layers=4 if rule else 1, memory=megabytes)
        self.read, self.pattern = tree.load, tree.pattern


def run(engine, path, generations):
    return lambda: engine.read(path).advance(int(generations)).population


def collisions(engine):
    r_pentomino, glider = engine.pattern(R_PENTOMINO), engine.pattern(GLIDER)
    places = [(x, y) for x in range(-55, -5) for y in range(-45, -5)]
    return lambda: sum(
        (r_pentomino | glider.shift(x, y)).advance(256).population for x, y in places
    )


def single_steps(engine):
    start = engine.pattern(R_PENTOMINO)

    def loop():
        pattern, total = start, 0
        for _ in range(5000):
            pattern = pattern.advance(1)
            total += pattern.population
        return total

    return loop


def main(name, megabytes, task, *arguments):
    name, _, rule = name.partition(":")
    engine = {"hashlife": Hashlife, "lifelib": Lifelib}[name](int(megabytes), rule)
    work = {"run": run, "collisions": collisions, "steps": single_steps}[task](engine, *arguments)
    started = time.perf_counter()
    answer = work()
    print(time.perf_counter() - started, answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
