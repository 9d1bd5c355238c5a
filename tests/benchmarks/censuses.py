"""The race of censuses. apgsearch takes part if `--apgsearch` gives a build of it."""

import re
import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

from printing import heading, row, times
from questions import SEED, rare_objects
from runners import Result, measure, question, race

SOUPS = 100_000
OTHER_RULES = {"B3/S2-i34q": 20_000, "B36/S23": 20_000, "23/3/3": 100_000}  # and their soups


def apgsearch(program):
    """A runner for its whole process, on one core. Without -t 1 and -v 0, it would go online."""

    def run():
        with TemporaryDirectory() as folder, chdir(folder):
            command = [program, "-t", 1, "-v", 0, "-L", 1, "-s", SEED, "-n", SOUPS]
            seconds, peak, output = measure(command)
            with open(re.search(r"log\.\S+\.txt", output)[0]) as file:
                head, table, _ = re.split("@CENSUS TABLE|@SAMPLE_SOUPIDS", file.read())
        if "@RULE b3s23\n@SYMMETRY C1\n" not in head:
            sys.exit(f"{program} was not built for b3s23 and C1")
        counts = {code: int(count) for code, count in map(str.split, table.strip().splitlines())}
        return Result(seconds, peak, rare_objects(counts))

    return run


def soups(options):
    """Soups of 16x16. In Life, every engine must find the same rare objects, as many times."""
    heading("work", "soups", "µs each", "soups a second", "ratio to apgsearch")
    runners = {
        "census in Life": question("hashlife", "census", SOUPS, "Life", 1),
        "the same on two cores": question("hashlife", "census", SOUPS, "Life", 2),
    }
    if options.apgsearch:
        runners["apgsearch in Life"] = apgsearch(options.apgsearch.resolve())
    results = race(runners, options.rounds)
    peer = results.get("apgsearch in Life")
    for title, result in results.items():
        _row(title, SOUPS, result, times(peer.seconds / result.seconds) if peer else "")
    others = {f"census in {rule}": ("census", n, rule, 1) for rule, n in OTHER_RULES.items()}
    for title, task in (others | {"`fate` in a loop, in Life": ("soups", 2000)}).items():
        _row(title, task[1], *race({title: question("hashlife", *task)}, options.rounds).values())


def _row(title, count, result, ratio=""):
    seconds = result.seconds / count
    row(title, f"{count:,}", f"{seconds * 1e6:.0f}", f"{1 / seconds:,.0f}", ratio)
