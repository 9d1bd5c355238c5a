"""One timed run of a Python engine, in a process of its own. Prints seconds and the answer.

usage: contestant.py hashlife|lifelib[:RULE]|streamlife MEGABYTES TASK [ARGUMENT ...]

RULE is lifelib's name for a rule with more states, and `streamlife` is its other engine. THREADS in
the environment sets hashlife's threads.
"""

import os
import sys
import time
from functools import partial

R_PENTOMINO = "b2o$2o$bo!"
GLIDER = "bo$2bo$3o!"


class Hashlife:
    def __init__(self, megabytes, rule):
        import hashlife

        if hashlife.__version__ < "0.2":
            import lark  # noqa: F401 (that would import it on the clock)
        else:  # These too. The table `startup` counts them.
            import hashlife.formats.dispatch
            import hashlife.runtime.indexing
            import hashlife.steppers.choice
            import hashlife.steppers.streamlife.choice
            import hashlife.steppers.streamlife.survey

        hashlife.set_memory_limit(f"{megabytes}M")
        if "THREADS" in os.environ:
            hashlife.set_threads(int(os.environ["THREADS"]))
        self.read, self.pattern = hashlife.read, hashlife.Pattern
        if rule:
            self.read = partial(hashlife.read, marks=True)


class Lifelib:
    def __init__(self, megabytes, rule, layers=1):
        import lifelib

        session = lifelib.load_rules(rule or "b3s23")
        tree = session.lifetree(n_layers=4 if rule else layers, memory=megabytes)
        self.read, self.pattern = tree.load, tree.pattern


def run(engine, path, generations):
    return lambda: engine.read(path).advance(int(generations)).population


def shape(engine, path, generations):
    """Its answer is JSON: how the step's time divides. See `landmarks.scaling`."""
    import json

    from hashlife.steppers.parallel.stepper import measures

    start = engine.read(path)

    def work():
        started = time.perf_counter()
        start.advance(int(generations))
        return json.dumps(measures | {"whole": time.perf_counter() - started}, separators=",:")

    return work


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
    engines = {"hashlife": Hashlife, "lifelib": Lifelib, "streamlife": partial(Lifelib, layers=-1)}
    tasks = {"run": run, "shape": shape, "collisions": collisions, "steps": single_steps}
    work = tasks[task](engines[name](int(megabytes), rule), *arguments)
    started = time.perf_counter()
    answer = work()
    print(time.perf_counter() - started, answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
