"""Backward searches, against Logic Life Search (LLS) with the same solver, CaDiCaL 1.9.5.

Run as a script, this file is that solver for LLS: it takes DIMACS and prints an answer.
"""

import math
import random
import shlex
import shutil
import sys
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from printing import heading, row, times

EDEN = (  # By Nicolay Beluchenko, as in the Life Lexicon.
    "2bob3o$2obob5obo$obob2obobo$b4obob3o$obob2ob3obo$b3ob2obobo$2bo3b3o2bo$bob2obobobo$"
    "3ob4obobo$2ob4o3bo$bobob2o2bo$b2obo2b2obo!"
)
TLIFE = "B3/S2-i34q"
SOLVER = "cadical-for-the-race"


class Periodic(NamedTuple):
    width: int
    height: int
    period: int
    displacement: tuple = (0, 0)
    rule: str = "B3/S23"
    most: int | None = None

    def turned(self, quarters):
        """The same question in another orientation, on which a solver has other luck."""
        if not quarters:
            return self
        dx, dy = self.displacement
        return self._replace(width=self.height, height=self.width, displacement=(-dy, dx)).turned(
            quarters - 1
        )

    def arguments(self, _):
        words = [self.width, self.height, self.period, "--rule", self.rule]
        words += ["--displacement", "{},{}".format(*self.displacement)]
        return ["find-periodic", *words, *(["--max-population", self.most] if self.most else [])]

    def for_lls(self):
        """A search file in which the last generation is the first one displaced, and options."""
        (dx, dy), period = self.displacement, self.period
        xs = range(min(dx, 0), self.width + max(dx, 0))
        ys = range(min(dy, 0), self.height + max(dy, 0))

        def cell(x, y, time):
            x, y = (x - dx, y - dy) if time == period else (x, y)
            is_inside = 0 <= x < self.width and 0 <= y < self.height
            return f"c{x}_{y}_{time % period}" if is_inside else "0"

        grids = [[[cell(x, y, t) for x in xs] for y in ys] for t in range(period + 1)]
        options = ["-r", self.rule, *(["-p", f"<={self.most}"] if self.most else [])]
        if dx or dy:  # No ship that is raced has a shorter period that could move so far.
            assert math.gcd(period, dx, dy) == 1
            return grids, [*options, "-p"]
        return grids, [*options, "-c", 0, max(n for n in range(1, period) if not period % n)]


class Parent(NamedTuple):
    rle: str
    generations: int
    margin: int | None  # None asks whether it is an orphan.
    rule: str = "B3/S23"
    quarters: int = 0

    def turned(self, quarters):
        return self._replace(quarters=quarters)

    def pattern(self):
        import hashlife as hl

        pattern = hl.Pattern(self.rle, self.rule)
        return pattern.transform(["identity", "rcw", "rot180", "rccw"][self.quarters]).normalized()

    def arguments(self, folder):
        self.pattern().write(path := folder / "target.rle")
        if self.margin is None:
            return ["is-orphan", path]
        return ["parents", path, "-g", self.generations, "--margin", self.margin]

    def for_lls(self):
        pattern, last = self.pattern(), self.generations
        _, _, width, height = pattern.bounding_box
        room = 2 if self.margin is None else self.margin + last

        def cell(x, y, time):
            outside = max(-x, -y, x + 1 - width, y + 1 - height)
            if time < last:
                return "*" if outside <= (1 if self.margin is None else self.margin + time) else "0"
            if self.margin is None and outside > 0:
                return "0'"
            return str(int((x, y) in pattern))

        xs, ys = range(-room, width + room), range(-room, height + room)
        return [[[cell(x, y, t) for x in xs] for y in ys] for t in range(last + 1)], [
            "-r",
            self.rule,
        ]


def drawing(seed, side):
    chance = random.Random(seed)
    rows = ("".join(chance.choices("bo", (2, 1), k=side)) for _ in range(side))
    return "$".join(rows) + "!"


QUESTIONS = {
    "period 3 in 8x8": Periodic(8, 8, 3),
    "c/3 in 6x16": Periodic(6, 16, 3, (1, 0)),
    "c/4 diagonal in 8x8": Periodic(8, 8, 4, (1, 1)),
    f"period 4 in 6x6, in {TLIFE}": Periodic(6, 6, 4, rule=TLIFE),
    f"c/5 in 6x6, in {TLIFE}": Periodic(6, 6, 5, (1, 0), TLIFE),
    "a grandparent of a 10x10 drawing": Parent(drawing(1, 10), 2, 2),
    "period 3 in 6x6, with at most 11 cells": Periodic(6, 6, 3, most=11),
    "period 5 in 5x5": Periodic(5, 5, 5),
    "c/3 in 8x8": Periodic(8, 8, 3, (1, 0)),
    "c/4 in 7x7": Periodic(7, 7, 4, (1, 0)),
    f"c/3 in 7x7, in {TLIFE}": Periodic(7, 7, 3, (1, 0), TLIFE),
    "a parent of a 12x12 Garden of Eden": Parent(EDEN, 1, None),
}
HARD = {
    "period 3 in 7x7, with at most 11 cells": Periodic(7, 7, 3, most=11),
    "c/3 in 9x10": Periodic(9, 10, 3, (1, 0)),
}
LIMIT_SECONDS = 30


def by_hashlife(question, folder, jobs=1):
    """The seconds that the command takes, and whether it finds a solution."""
    from runners import measure

    words = [sys.executable, "-m", "hashlife", *question.arguments(folder), "--json", "-j", jobs]
    seconds, _, output = measure(words, 10 * LIMIT_SECONDS)
    return seconds, '"rle": null' not in output


def by_lls(question, lls, folder, seed):
    from runners import measure

    grids, options = question.for_lls()
    text = "\n\n".join("\n".join(map(" ".join, rows)) for rows in grids)
    (path := folder / "search.txt").write_text(text)
    options += ["-S", SOLVER, f"--parameters={seed}", "-v", 1, "-t", LIMIT_SECONDS]
    seconds, _, output = measure([sys.executable, lls / "lls", path, *options])
    return seconds, None if "Timed out" in output else "Unsatisfiab" not in output


def backward(options):
    """Whole commands on one core, as medians over three orientations."""
    if not options.lls:
        print("\nThe table `backward` needs --lls.")
        return
    lls = Path(shutil.copytree(options.lls, options.folder / "lls"))
    solver = lls / "solvers" / SOLVER
    solver.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, __file__])} "$@"\n')
    solver.chmod(0o755)

    heading("question", "solution", "hashlife s", "LLS s", "ratio")
    ratios = []
    for title, question in QUESTIONS.items():
        ours, theirs = [], []
        for quarters in range(options.rounds):
            turned = question.turned(quarters % 4)
            ours.append(by_hashlife(turned, options.folder))
            theirs.append(by_lls(turned, lls, options.folder, quarters))
        (is_found,) = {answer for _, answer in ours + theirs} - {None}
        a, b = (median(seconds for seconds, _ in each) for each in (ours, theirs))
        ratios.append(b / a)
        over = "over " if b > LIMIT_SECONDS else ""
        row(title, "yes" if is_found else "none", f"{a:.2f}", f"{over}{b:.2f}", over + times(b / a))
    row("**geometric mean**", "", "", "", f"**{times(geometric_mean(ratios))}**")


def cubes(options):
    """Two proofs that there is no solution, once each on one core and on two."""
    heading("question", "one core s", "two cores s", "ratio")
    for title, question in HARD.items():
        (one, _), (two, _) = (by_hashlife(question, options.folder, jobs) for jobs in (1, 2))
        row(title, f"{one:.1f}", f"{two:.1f}", times(one / two))


def solve(seed):
    from pysat.solvers import Cadical195

    with Cadical195() as solver:
        solver.configure({"seed": seed})
        for line in sys.stdin:
            if line.strip() and line[0] not in "cp":
                solver.add_clause([*map(int, line.split()[:-1])])
        if solver.solve():
            print("c\ns SATISFIABLE\nv", *solver.get_model(), 0)
        else:
            print("c\ns UNSATISFIABLE")


if __name__ == "__main__":
    solve(int(sys.argv[1]))
