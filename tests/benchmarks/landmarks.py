"""The races on famous large patterns, which Golly's collection lacks. They need `--landmarks`."""

import json
import sys
from math import inf
from statistics import geometric_mean

import workloads
from printing import heading, row, times
from runners import CONTESTANT, bgolly, command_line, library, measure, race

STREAMS = {
    "0hd-demonoid-p438852": 438_852,  # by Chris Cain
    "0hd-demonoid-gun": 3 * 2**20,  # Chris Cain
    "linear-propagator-p237228340": 2**25,  # Dave Greene
}
LANDMARKS = STREAMS | {
    "gemini": 2**19,  # Andrew Wade
    "caterpillar": 270,  # David Bell, Gabriel Nivasch and Jason Summers
    "centipede": 2**13,  # Chris Cain
    "pi": 2**32,  # Adam P. Goucher
    "hydra": 2**14,  # Oscar Cunningham
    "cordership-herschel-loop": 2**19,  # Dave Greene
    "QFT_print_metafied": 2**32,  # Hikaru Ikuta
}
PROGRAM_GENERATIONS = 105_413_068


def landmarks(options):
    """Load, advance and count. A peer that passes the limit is taken to have finished just then."""
    heading(
        *("pattern", "generations", "hashlife s", "on one thread", "bgolly s", "lifelib s"),
        *("its StreamLife s", "ratio", "hashlife MB", "the fastest peer's MB"),
    )
    ratios, gains, streams = [], [], {}
    for name, generations in options.patterns or LANDMARKS.items():
        path = options.landmarks / f"{name}.mc.gz"
        end = workloads.first_generation(path) + generations
        theirs = "run", workloads.as_macrocell(path, options.folder), generations
        peers = {
            "bgolly": bgolly(path, end, limit=options.limit),
            "lifelib": library("lifelib", *theirs, limit=options.limit),
            "streamlife": library("streamlife", *theirs, limit=options.limit),
        }
        runners = {
            "hashlife": library("hashlife", "run", path, generations),
            "one": library("hashlife", "run", path, generations, THREADS="1"),
        }
        results = race(runners | peers, options.rounds, once=peers)
        ours, one, best = results["hashlife"], results["one"], min(results[peer] for peer in peers)
        ratios.append(min(best.seconds, options.limit) / ours.seconds)
        if name in STREAMS:
            streams[name] = one, results["streamlife"]
        else:
            gains.append(one.seconds / ours.seconds)
        row(
            *(name, f"{generations:,}"),
            *(f"{each.seconds:.2f}" if each.seconds < inf else "-" for each in results.values()),
            "over " * (best.seconds == inf) + times(ratios[-1]),
            *(f"{each.megabytes:.0f}" if each.megabytes else "" for each in (ours, best)),
        )
    row("**geometric mean**", *[""] * 6, f"**{times(geometric_mean(ratios))}**", "", "")
    heading("on one thread", "ratio to lifelib's StreamLife", "hashlife MB", "its MB")
    for name, (one, peer) in streams.items():
        ratio = times(min(peer.seconds, options.limit) / one.seconds)
        row(name, ratio, f"{one.megabytes:.0f}", f"{peer.megabytes:.0f}")
    if gains:
        print(f"\nOn the others, every thread against one: {geometric_mean(gains):.2f}x")


def scaling(options):
    """What limits the gain from more cores, measured with two threads.

    The serial share is the time with no helper at work: before the first pause, and while they are
    stopped. The width is how many loans the waiting jobs could be cut into, sampled at each pause.
    The projection lets each moment use that many threads, with no contention for memory.
    """
    cores = 8, 32
    heading("pattern", "serial share", "median width", *(f"projected on {n} cores" for n in cores))
    for name, generations in options.patterns or LANDMARKS.items():
        path = options.landmarks / f"{name}.mc.gz"
        command = [sys.executable, CONTESTANT, "hashlife", 8000, "shape", path, generations]
        found = json.loads(measure(command, THREADS="2")[2].split()[-1])
        shared = sorted((int(width), seconds) for width, seconds in found["widths"].items())
        serial = found["whole"] - sum(seconds for _, seconds in shared)
        work = [(width, seconds * min(width, 2)) for width, seconds in shared]
        total = sum(seconds for _, seconds in work)
        median = next(w for w, _ in work if 2 * sum(s for v, s in work if v <= w) >= total)
        spans = (serial + sum(seconds / min(width, n) for width, seconds in work) for n in cores)
        share = f"{serial / (serial + total):.0%}"
        row(name, share, median, *(times((serial + total) / span) for span in spans))


def program(options):
    """Whole processes: the Lisp interpreter in Varlife runs to its end, and saves the cells."""
    heading("pattern", "generations", "hashlife s", "bgolly s", "ratio", "hashlife MB", "bgolly MB")
    path, count = options.landmarks / "QFT_print.mc.gz", PROGRAM_GENERATIONS
    saved = options.folder / "ours.mc", options.folder / "theirs.mc"
    runners = {
        "hashlife": command_line(path, count, "--memory", "8000M", "-o", saved[0]),
        "bgolly": bgolly(path, count, "RuleLoader", rules=options.landmarks, output=saved[1]),
    }
    ours, golly = race(runners, options.rounds).values()
    show = "import hashlife, sys; print(hashlife.read(sys.argv[1], rules=sys.argv[2]).digest())"
    if len({measure([sys.executable, "-c", show, f, options.landmarks])[2] for f in saved}) > 1:
        sys.exit("the cells differ")
    row(
        *("QFT_print", f"{count:,}", f"{ours.seconds:.1f}", f"{golly.seconds:.1f}"),
        *(times(golly.seconds / ours.seconds), f"{ours.megabytes:.0f}", f"{golly.megabytes:.0f}"),
    )


TABLES = [landmarks, scaling, program]
