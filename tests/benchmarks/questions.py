"""One timed question, in a process of its own. Prints seconds and the answer.

usage: questions.py hashlife|lifelib QUESTION [ARGUMENT ...]

Where lifelib has no such query, it steps one generation at a time, as its users do.
"""

import pkgutil
import sys
import time
import zlib
from importlib import import_module
from pathlib import Path

import hunts

GUN = str(Path(__file__).parents[2] / "patterns/gosper-gun.rle")
SEED = "k_race"


def checksum(codes):
    return zlib.crc32(" ".join(codes).encode())


def rare_objects(counts):
    """A checksum of a census's rare periodic objects. apgsearch miscounts the common ones."""
    return checksum(
        sorted(f"{code}={n}" for code, n in counts.items() if code[0] == "x" and n < 100)
    )


class Hashlife:
    def __init__(self):
        import hashlife

        for module in pkgutil.walk_packages(hashlife.__path__, "hashlife."):
            if module.name.startswith(("hashlife.steppers", "hashlife.runtime.progress")):
                import_module(module.name)  # They would be imported on the clock.
        self.hl, self.gun = hashlife, hashlife.read(GUN)
        hashlife.render(hashlife.soup(0))  # These import numpy and Pillow.

    def period(self, path):
        return self.hl.identify(self.hl.read(path)).period

    def apgcodes(self, path):
        lines = Path(path).read_text().split()
        return checksum(self.hl.identify(self.hl.Pattern(line)).apgcode for line in lines)

    def series(self, count):
        return sum(later.population for later in self.hl.series(self.gun, range(count)))

    def envelope(self, count):
        return self.hl.envelope(self.gun, count).population

    def stator(self, count):
        return self.hl.stator(self.gun, count).population

    def first_change(self, distance):
        return self.hl.first_change(self.gun, self.hl.Box(distance, distance - 50, 100, 100))

    def lifespan(self, path):
        return self.hl.fate(self.hl.read(path)).lifespan

    def soups(self, count):
        return sum(self.hl.fate(self.hl.soup(seed)).lifespan for seed in range(count))

    def census(self, count, rule, jobs):
        return rare_objects(self.hl.census(SEED, count, rule=rule, jobs=jobs).objects)

    def render(self, path, count, output):
        self.hl.render(self.hl.read(path).advance(count), output, size=(1024, 1024))
        return 0

    def objects(self, path):
        return len(self.hl.objects(self.hl.read(path)))

    def gun_period(self, path):
        return self.hl.gun(self.hl.read(path)).period

    def first_interaction(self, distance):
        block = self.hl.named("block").shift(distance + 14, distance)
        return self.hl.first_interaction(self.gun, block)

    def collisions(self, gliders):
        return sum(1 for _ in self.hl.collisions(gliders, makes="pentadecathlon", jobs=1))

    def hunt(self, number):
        return hunts.by_hashlife(self.hl, list(hunts.HUNTS.values())[number])

    def growth(self, path):
        return self.hl.growth(self.hl.read(path)).period or 0


class Lifelib:
    def __init__(self):
        import lifelib

        self.tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=8000)
        self.gun = self.tree.load(GUN)

    def steps(self, count):
        yield (pattern := self.gun)
        for _ in range(count):
            yield (pattern := pattern.advance(1))

    def period(self, path):
        return self.tree.load(path).oscar(verbose=False)["period"]

    def apgcodes(self, path):
        return checksum(self.tree.pattern(line).apgcode for line in Path(path).read_text().split())

    def series(self, count):
        return sum(later.population for later in self.steps(count - 1))

    def envelope(self, count):
        cells = self.tree.pattern()
        for later in self.steps(count):
            cells = cells | later
        return cells.population

    def stator(self, count):
        cells = self.gun
        for later in self.steps(count):
            cells = cells & later
        return cells.population

    def first_change(self, distance):
        box = self.tree.pattern("100o$" * 100 + "!").shift(distance, distance - 50)
        return next(t for t, later in enumerate(self.steps(10**6)) if (later & box).nonempty())


def main(name, question, *arguments):
    ask = getattr({"hashlife": Hashlife, "lifelib": Lifelib}[name](), question)
    started = time.perf_counter()
    answer = ask(*(int(word) if word.isdigit() else word for word in arguments))
    print(time.perf_counter() - started, answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
