"""One timed run of a Python engine, in a process of its own. Prints seconds and the answer.

usage: contestant.py hashlife|lifelib MEGABYTES TASK [ARGUMENT ...]
"""

import sys
import time

R_PENTOMINO = "b2o$2o$bo!"
GLIDER = "bo$2bo$3o!"


class Hashlife:
    def __init__(self, megabytes):
        import lark  # noqa: F401 (hashlife would import it on the clock)

        import hashlife

        hashlife.set_memory_limit(f"{megabytes}M")
        self.read, self.pattern = hashlife.read, hashlife.Pattern


class Lifelib:
    def __init__(self, megabytes):
        import lifelib

        tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=megabytes)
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
    engine = {"hashlife": Hashlife, "lifelib": Lifelib}[name](int(megabytes))
    work = {"run": run, "collisions": collisions, "steps": single_steps}[task](engine, *arguments)
    started = time.perf_counter()
    answer = work()
    print(time.perf_counter() - started, answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
