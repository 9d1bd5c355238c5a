"""The tables that compare this build with a release, where there is no peer to compare it with."""

import os
import subprocess
import sys
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

import workloads
from landmarks import LANDMARKS
from printing import heading, row
from runners import command_line, library, process, question, race

CHECKOUT = Path(__file__).parents[2]
GUN = CHECKOUT / "patterns/gosper-gun.rle"
SCRIPT = f"import hashlife; print(hashlife.read({str(GUN)!r}).advance(10**9).population)"


def _compare(title, runner_for, options, rounds=1):
    """Print a row for some work, and return its share of the release's time."""
    pythons = {"this": sys.executable, "release": options.release or sys.executable}
    runners = {name: runner_for(python) for name, python in pythons.items()}
    new, old = (each.seconds for each in race(runners, rounds * options.rounds, False).values())
    row(title, f"{new:.4f}", f"{old:.4f}", f"{new / old:.2f}")
    return new / old


def startup(options):
    """Whole processes. Install both builds without -e, which adds its own start-up."""
    heading("work", "s", "the release s", "share of its time")
    work = {
        "`hashlife run gosper-gun -g 1e9`": lambda python: command_line(
            "gosper-gun", "1e9", python=python
        ),
        "a script that reads, advances and counts": lambda python: process(
            [python, "-P", "-c", SCRIPT]
        ),
    }
    for title, runner_for in work.items():
        _compare(title, runner_for, options, rounds=10)


def build(options):
    """The processor time to compile each commit from nothing."""
    heading("work", "processor s", "the release s", "share of its time")
    seconds = []
    for commit in "HEAD", options.release_commit:
        (folder := options.folder / commit).mkdir()
        files = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
        before = sum(os.times()[2:4])
        command = [sys.executable, "setup.py", "build_ext", "--inplace"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        seconds.append(sum(os.times()[2:4]) - before)
    row("compiling", *(f"{each:.0f}" for each in seconds), f"{seconds[0] / seconds[1]:.2f}")


def targets(options):
    """Work that was slow for its size: short lists of jobs, Generations, and other censuses."""
    heading("work", "s", "the release s", "share of its time")
    name, folder = "logarithmic-width", options.folder
    runs = {name: (workloads.find(name, folder), workloads.HEAVY[name], {})}
    if options.landmarks:
        runs["pi"] = options.landmarks / "pi.mc.gz", LANDMARKS["pi"], {}
    for rule, (side, count) in product(workloads.FADING_RULES, workloads.CHAOTIC_SIDES.items()):
        title = f"{side}x{side} in {rule}, on one thread"
        runs[title] = workloads.soup(side, folder, rule), count, {"THREADS": "1"}
    for title, (path, count, threads) in runs.items():
        runner_for = partial(library, "hashlife", "run", path, count, **threads)
        _compare(title, lambda python, make=runner_for: make(python=python), options)
    for rule, count in ("23/3/3", 10_000), ("B36/S23", 3000):
        runner_for = partial(question, "hashlife", "census", count, rule, 1)
        _compare(f"census in {rule}", lambda python, make=runner_for: make(python=python), options)


def others(options):
    """Loading, questions and searches. The table `threads` has the stepping."""
    heading("work", "s", "the release s", "share of its time")
    find, folder, shares = workloads.find, options.folder, []
    for side, rule in (4096, "B3/S23"), (2048, workloads.STAR_WARS):
        task = "hashlife", "run", workloads.soup(side, folder, rule), 0
        runner_for = lambda python, task=task: library(*task, python=python)  # noqa: E731
        shares.append(_compare(f"loading {side}x{side} in {rule}", runner_for, options))
    for title, task, *_ in [
        *workloads.questions(folder),
        ("apgcodes of ash", ("apgcodes", workloads.ash_objects(folder)[0])),
        ("`fate` in a loop", ("soups", 2000)),
        ("census", ("census", 20_000, "Life", 1)),
        ("`objects` of DRH-oscillators", ("objects", find("DRH-oscillators", folder))),
        ("`objects` of ash", ("objects", workloads.ash(folder))),
        ("`gun` of gun-p165mwss", ("gun_period", find("gun-p165mwss", folder))),
        ("`first_interaction`", ("first_interaction", 10**12)),
        ("three-glider `collisions`", ("collisions", 3)),
        ("`catalysts`", ("hunt", 0)),
    ]:
        runner_for = lambda python, task=task: question("hashlife", *task, python=python)  # noqa: E731
        shares.append(_compare(title, runner_for, options))
    row("**geometric mean**", "", "", f"**{geometric_mean(shares):.2f}**")
