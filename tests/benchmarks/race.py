"""Race hashlife against its peers, check the answers, and print Markdown tables.

It needs Debian's golly package and the `benchmark` extra. Run nothing else meanwhile.
"""

import argparse
import platform
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import backward
import censuses
import exploring
import hunts
import landmarks
import releases
import workloads
from printing import heading, row, times
from runners import RULES, bgolly, command_line, library, measure, process, question, race


def heavy(options):
    """Load, advance and count. Ratios are to the faster peer."""
    heading(
        *("pattern", "generations", "hashlife s", "bgolly s", "lifelib s", "ratio"),
        *("on one thread", "hashlife MB", "bgolly MB", "lifelib MB"),
    )
    ratios, peaks = [], []
    for name, generations in options.patterns or workloads.HEAVY.items():
        path = workloads.find(name, options.folder)
        end = workloads.first_generation(path) + generations
        macrocell = workloads.as_macrocell(path, options.folder)
        runners = {
            "hashlife": library("hashlife", "run", path, generations),
            "bgolly": bgolly(path, end),
            "lifelib": library("lifelib", "run", macrocell, generations),
            "one": library("hashlife", "run", path, generations, THREADS="1"),
        }
        if name.startswith("soup"):
            runners["quicklife"] = bgolly(path, end, "QuickLife")
        results = race(runners, options.rounds)
        ours, lifelib = results["hashlife"], results["lifelib"]
        golly = min(results["bgolly"], results.get("quicklife", results["bgolly"]))
        best = min(golly.seconds, lifelib.seconds)
        ratios.append((best / ours.seconds, best / results["one"].seconds))
        peaks.append([result.megabytes for result in (ours, golly, lifelib)])
        row(
            *(name, f"{generations:,}"),
            *(f"{result.seconds:.2f}" for result in (ours, golly, lifelib)),
            *map(times, ratios[-1]),
            *(f"{peak:.0f}" for peak in peaks[-1]),
        )
    row(
        *("**geometric mean**", "", "", "", ""),
        *(f"**{times(geometric_mean(column))}**" for column in zip(*ratios, strict=True)),
        *(f"**{geometric_mean(column):.0f}**" for column in zip(*peaks, strict=True)),
    )


def commands(options):
    """Whole processes, start-up included."""
    heading("command", "hashlife s", "compared with", "its s", "ratio")
    runners = {"hashlife": command_line("gosper-gun", "1e9"), "bgolly": bgolly(releases.GUN, 10**9)}
    ours, golly = (each.seconds for each in race(runners, 7 * options.rounds).values())
    row("gosper-gun at 10^9", f"{ours:.3f}", "bgolly", f"{golly:.3f}", f"{golly / ours:.2f}x")
    for name in ("metapixel-galaxy", "mosquito5"):
        path, generations = workloads.find(name, options.folder), workloads.HEAVY[name]
        runners = {"hashlife": command_line(path, generations), "bgolly": bgolly(path, generations)}
        ours, golly = race(runners, options.rounds).values()
        ratio = times(golly.seconds / ours.seconds)
        row(
            f"{name} at {generations:,}",
            f"{ours.seconds:.2f}",
            "bgolly",
            f"{golly.seconds:.2f}",
            ratio,
        )


def capped(options):
    """Whole processes, allowed 32 MB."""
    heading("with 32 MB", "hashlife s", "bgolly s", "ratio", "peak MB above a trivial run")
    trivial = command_line("block", 1, "--memory", "32M")().megabytes
    for name, generations in options.patterns or [("jagged2", 2**19)]:
        path = workloads.find(name, options.folder)
        runners = {
            "hashlife": command_line(path, generations, "--memory", "32M"),
            "bgolly": bgolly(path, workloads.first_generation(path) + generations, megabytes=32),
        }
        ours, golly = race(runners, options.rounds).values()
        row(
            *(f"{name} at {generations:,}", f"{ours.seconds:.2f}", f"{golly.seconds:.2f}"),
            *(times(golly.seconds / ours.seconds), f"{ours.megabytes - trivial:.1f}"),
        )


def loops(options):
    """Many tiny calls."""
    heading("loop", "hashlife µs each", "lifelib µs each", "ratio")
    for title, task, calls in [("collisions", "collisions", 2000), ("single steps", "steps", 5000)]:
        runners = {engine: library(engine, task) for engine in ("hashlife", "lifelib")}
        ours, lifelib = race(runners, 3 * options.rounds).values()
        each = (f"{result.seconds / calls * 1e6:.1f}" for result in (ours, lifelib))
        row(f"{calls:,} {title}", *each, times(lifelib.seconds / ours.seconds))


def loading(options):
    """Load RLE and count. The second file is ten times the first."""
    heading("soup", "file MB", "hashlife s", "bgolly s", "ratio", "hashlife MB", "bgolly MB")
    for side, rule in (4096, "B3/S23"), (12953, "B3/S23"), (2048, workloads.STAR_WARS):
        path = workloads.soup(side, options.folder, rule)
        golly = bgolly(path, 0, "HashLife" if rule == "B3/S23" else "Generations")
        runners = {"hashlife": library("hashlife", "run", path, 0), "bgolly": golly}
        ours, golly = race(runners, options.rounds).values()
        row(
            *(f"{side}x{side} in {rule}", f"{path.stat().st_size / 2**20:.0f}"),
            *(f"{ours.seconds:.2f}", f"{golly.seconds:.2f}", times(golly.seconds / ours.seconds)),
            *(f"{ours.megabytes:.0f}", f"{golly.megabytes:.0f}"),
        )


def chaos(options):
    """Soups that never settle, against QuickLife."""
    heading("rule", "soup", "generations", "hashlife s", "QuickLife s", "ratio")
    for family, rule in workloads.CHAOTIC_RULES.items():
        for side, generations in workloads.CHAOTIC_SIDES.items():
            path = workloads.soup(side, options.folder, rule)
            runners = {
                "hashlife": library("hashlife", "run", path, generations),
                "QuickLife": bgolly(path, generations, "QuickLife"),
            }
            ours, golly = (each.seconds for each in race(runners, options.rounds).values())
            row(
                f"{family}, {rule}" if family != "MAP" else "a random MAP",
                *(f"{side}x{side}", f"{generations:,}", f"{ours:.2f}", f"{golly:.2f}"),
                times(golly / ours),
            )


def grids(options):
    """Soups on a torus, against the faster of bgolly's two algorithms."""
    heading("rule", "generations", "hashlife s", "bgolly s", "ratio")
    for side, rule, generations in workloads.GRIDS:
        path = workloads.soup(side, options.folder, rule)
        runners = {"hashlife": library("hashlife", "run", path, generations)}
        runners |= {name: bgolly(path, generations, name) for name in ("HashLife", "QuickLife")}
        ours, *golly = (each.seconds for each in race(runners, options.rounds).values())
        row(rule, f"{generations:,}", f"{ours:.3f}", f"{min(golly):.2f}", times(min(golly) / ours))


def states(options):
    """Generations and LifeHistory. The last two are patterns of Life, given that rule."""
    heading("pattern", "generations", "hashlife s", "bgolly s", "ratio", "lifelib s", "ratio")
    ratios = []
    for name, generations, algorithm, its_rule in workloads.STATES:
        path = workloads.find(name, options.folder)
        if its_rule == "b3s23History":
            path = workloads.under_rule(path, "LifeHistory", options.folder)
        runners = {
            "hashlife": library("hashlife:marks", "run", path, generations),
            "bgolly": bgolly(path, workloads.first_generation(path) + generations, algorithm),
        }
        if its_rule:
            copy = workloads.under_rule(path, its_rule, options.folder)
            library(f"lifelib:{its_rule}", "run", copy, 0)()  # It compiles the rule.
            runners["lifelib"] = library(f"lifelib:{its_rule}", "run", copy, generations)
        ours, golly, *lifelib = (each.seconds for each in race(runners, options.rounds).values())
        ratios.append(golly / ours)
        beside = (f"{lifelib[0]:.2f}", times(lifelib[0] / ours)) if lifelib else ("", "")
        row(name, f"{generations:,}", f"{ours:.3f}", f"{golly:.2f}", times(ratios[-1]), *beside)
    row("**geometric mean**", "", "", "", f"**{times(geometric_mean(ratios))}**", "", "")


def tables(options):
    """Rule tables, von Neumann's rules and Larger than Life. Finding the rule is timed too."""
    heading("pattern", "generations", "hashlife s", "bgolly s", "ratio", "hashlife MB", "bgolly MB")
    work = [(workloads.find(name, options.folder), *rest) for name, *rest in workloads.TABLES]
    if options.landmarks:
        work.append((options.landmarks / "QFT_print.mc.gz", 2**22, "RuleLoader"))
    ratios, peaks = [], []
    for path, generations, algorithm in work:
        end = workloads.first_generation(path) + generations
        rules = options.landmarks if path.parent == options.landmarks else RULES
        runners = {
            "hashlife": library("hashlife", "run", path, generations),
            "bgolly": bgolly(path, end, algorithm, rules=rules),
        }
        ours, golly = race(runners, options.rounds).values()
        ratios.append(golly.seconds / ours.seconds)
        peaks.append((ours.megabytes, golly.megabytes))
        row(
            *(path.name.partition(".")[0], f"{generations:,}"),
            *(f"{ours.seconds:.2f}", f"{golly.seconds:.2f}", times(ratios[-1])),
            *(f"{peak:.0f}" for peak in peaks[-1]),
        )
    row(
        *("**geometric mean**", "", "", "", f"**{times(geometric_mean(ratios))}**"),
        *(f"**{geometric_mean(column):.0f}**" for column in zip(*peaks, strict=True)),
    )


def questions(options):
    """Analysis. Where lifelib has a time, its answer is the same."""
    heading("question", "hashlife s", "lifelib s", "ratio")
    objects, count = workloads.ash_objects(options.folder)
    for title, task, is_raced in [
        *workloads.questions(options.folder),
        (f"apgcodes of {count} distinct ash objects and groups", ("apgcodes", objects), True),
    ]:
        engines = ("hashlife", "lifelib") if is_raced else ("hashlife",)
        ours, *peer = race(
            {name: question(name, *task) for name in engines}, options.rounds
        ).values()
        beside = (
            (f"{peer[0].seconds:.3f}", times(peer[0].seconds / ours.seconds)) if peer else ("", "")
        )
        row(title, f"{ours.seconds:.4f}", *beside)


def engineering(options):
    """The jobs of docs/engineering.md, once each, on one core. No peer has them."""
    heading("job", "s", "answer")
    find, folder = workloads.find, options.folder
    for title, *task in [
        ("`objects` of DRH-oscillators", "objects", find("DRH-oscillators", folder)),
        ("`objects` of a million cells of ash", "objects", workloads.ash(folder)),
        ("`gun` of gun-p165mwss", "gun_period", find("gun-p165mwss", folder)),
        ("`first_interaction` of a gun and a far block", "first_interaction", 10**12),
    ]:
        (found,) = race({title: question("hashlife", *task)}, 1).values()
        row(title, f"{found.seconds:.2f}", f"{found.answer:,}")


def searches(options):
    """Searches on one core, once each, against `--catforce` and `--release` where they can."""
    heading(
        "search", "hashlife s", "its results", "CatForce s", "its results", "ratio", "the release s"
    )
    for number, (title, hunt) in enumerate(hunts.HUNTS.items()):
        runners = {"hashlife": question("hashlife", "hunt", number)}
        if options.catforce:
            (path := options.folder / "hunt.in").write_text(
                hunts.for_catforce(hunt, options.folder / "hunt.rle")
            )
            runners["peer"] = process([options.catforce, path], r"results: \d+/(\d+)")
        if options.release and not hunt.first_hit:
            runners["release"] = question("hashlife", "hunt", number, python=options.release)
        results = race(runners, 1, False)
        ours, peer, old = (results.get(name) for name in ("hashlife", "peer", "release"))
        beside = (
            (f"{peer.seconds:.1f}", peer.answer, times(peer.seconds / ours.seconds))
            if peer
            else [""] * 3
        )
        row(title, f"{ours.seconds:.2f}", ours.answer, *beside, f"{old.seconds:.2f}" if old else "")
    pythons = filter(None, [sys.executable, options.release])
    runners = {each: question("hashlife", "collisions", 3, python=each) for each in pythons}
    ours, *old = race(runners, 1).values()
    title = "three-glider collisions that leave a pentadecathlon"
    row(
        title,
        f"{ours.seconds:.2f}",
        ours.answer,
        "",
        "",
        "",
        f"{old[0].seconds:.2f}" if old else "",
    )


def threads(options):
    """The work of the other tables, on one thread and by default, against `--release`."""
    heading("work", "the release s", "one thread", "every thread")
    folder, find = options.folder, workloads.find
    groups = {
        "heavy": [(find(name, folder), count) for name, count in workloads.HEAVY.items()],
        "tables": [(find(name, folder), count) for name, count, _ in workloads.TABLES],
        "states": [(find(name, folder), count) for name, count, *_ in workloads.STATES[:4]],
        "grids": [(workloads.soup(side, folder, rule), n) for side, rule, n in workloads.GRIDS],
        "chaos": [
            (workloads.soup(side, folder, rule), count)
            for rule in workloads.CHAOTIC_RULES.values()
            for side, count in workloads.CHAOTIC_SIDES.items()
        ],
    }
    tasks = {group: [("run", *each) for each in work] for group, work in groups.items()}
    tasks["loops"] = [("collisions",), ("steps",)]
    if options.patterns:
        tasks = {"named": [("run", find(name, folder), count) for name, count in options.patterns]}
    for group, work in tasks.items():
        ratios = []
        for task in work:
            runners = {
                "release": library(
                    "hashlife:marks", *task, python=options.release or sys.executable
                ),
                "one": library("hashlife:marks", *task, THREADS="1"),
                "every": library("hashlife:marks", *task),
            }
            old, *new = (each.seconds for each in race(runners, options.rounds).values())
            ratios.append([old / seconds for seconds in new])
            title = Path(task[len(task) > 1]).stem[:40]
            row(title, f"{old:.3f}", *(f"{ratio:.2f}x" for ratio in ratios[-1]))
        means = (f"**{geometric_mean(column):.2f}x**" for column in zip(*ratios, strict=True))
        row(f"**{group}**", "", *means)


# The last two lines load hashlife here, which would raise the peak memory of every later child.
TABLES = {
    table.__name__: table
    for table in (
        *landmarks.TABLES,
        *(heavy, tables, censuses.soups, chaos, grids, commands, capped, loops, loading, threads),
        *(releases.startup, releases.build, releases.targets),
        *(exploring.explorer, states, questions, engineering, searches, releases.others),
        *(backward.backward, backward.cubes),
    )
}


def pattern_option(text):
    name, _, generations = text.partition(":")
    return name, int(generations or (workloads.HEAVY | landmarks.LANDMARKS)[name])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of: {', '.join(TABLES)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--release", metavar="PYTHON", help="a Python with a release of hashlife, to compare with"
    )
    parser.add_argument(
        "--release-commit", default="0500e8f", help="that release's commit, for the table `build`"
    )
    parser.add_argument(
        "--landmarks", metavar="FOLDER", type=Path, help="where the patterns that Golly lacks are"
    )
    parser.add_argument(
        "--apgsearch", metavar="PROGRAM", type=Path, help="an `apgluxe` that was built for Life, C1"
    )
    parser.add_argument("--catforce", metavar="PROGRAM", type=Path, help="a build of CatForce")
    parser.add_argument("--lls", metavar="FOLDER", type=Path, help="a copy of Logic Life Search")
    parser.add_argument(
        "--limit", metavar="SECONDS", type=float, default=40, help="for a peer on a landmark"
    )
    parser.add_argument(
        "--pattern",
        dest="patterns",
        action="append",
        type=pattern_option,
        metavar="NAME[:GENERATIONS]",
        help="for `heavy`, `capped`, `threads` and the landmarks; may be repeated",
    )
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")

    print(measure([sys.executable, "-m", "hashlife", "--version"])[2].strip())
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    if find_spec("lifelib"):
        library("lifelib", "steps")()  # It compiles itself on first use.
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        for name in (name for name in TABLES if name in (options.tables or TABLES)):
            if options.landmarks or TABLES[name] not in landmarks.TABLES:
                TABLES[name](options)
            else:
                print(f"\nThe table `{name}` needs --landmarks.")


if __name__ == "__main__":
    main()
