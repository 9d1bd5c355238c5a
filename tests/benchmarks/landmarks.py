"""The races on famous large patterns, which Golly's collection lacks. They need `--landmarks`."""

import json
import sys
from functools import partial
from statistics import geometric_mean

import workloads
from printing import heading, row, times
from runners import CONTESTANT, TOO_SLOW, bgolly, command_line, library, measure, race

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
START_SECONDS = 1  # that a peer may take before its own clock starts


def landmarks(options):
    """Load, advance and count. If no peer finishes within the limit, the ratio is to the limit."""
    heading(
        *("pattern", "generations", "hashlife s", "on one thread", "the fastest peer", "its s"),
        *("ratio", "hashlife MB", "its MB", *["the release s"] * bool(options.release)),
    )
    ratios = []
    for name, generations in options.patterns or LANDMARKS.items():
        path = options.landmarks / f"{name}.mc.gz"
        runners = {
            "hashlife": library("hashlife", "run", path, generations),
            "one": library("hashlife", "run", path, generations, THREADS="1"),
        }
        if options.release:
            runners["release"] = library(
                "hashlife", "run", path, generations, python=options.release
            )
        ours, one, *release = race(runners, options.rounds).values()
        peer, best = _fastest_peer(path, generations, name in STREAMS, options)
        if best.answer not in (None, ours.answer):
            sys.exit(f"the answers differ: {peer} has {best.answer}, not {ours.answer}")
        ratios.append(min(best.seconds, options.limit) / ours.seconds)
        row(
            *(name, f"{generations:,}", f"{ours.seconds:.2f}", f"{one.seconds:.2f}"),
            *((peer, f"{best.seconds:.2f}") if peer else ("", f"over {options.limit:.0f}")),
            times(ratios[-1]) if peer else f"over {times(ratios[-1])}",
            *(f"{each.megabytes:.0f}" if each.megabytes else "" for each in (ours, best)),
            *(f"{each.seconds:.2f}" for each in release),
        )
    row("**geometric mean**", *[""] * 5, f"**{times(geometric_mean(ratios))}**", "", "")


def _fastest_peer(path, generations, has_streams, options):
    """Run each peer once, and stop it when it has taken longer than an earlier one."""
    task = "run", workloads.as_macrocell(path, options.folder), generations
    peers = {
        "lifelib": partial(library, "lifelib", *task),
        "bgolly": partial(bgolly, path, workloads.first_generation(path) + generations),
        "lifelib's StreamLife": partial(library, "streamlife", *task),
    }
    fastest, best = None, TOO_SLOW
    for peer in reversed(peers) if has_streams else peers:
        limit = min(best.seconds + START_SECONDS, options.limit)
        if (result := peers[peer](limit=limit)()).seconds < best.seconds:
            fastest, best = peer, result
    return fastest, best


def scaling(options):
    """What limits the gain from more cores, measured with two threads.

    The serial share is the time with no helper at work: before the first pause, and while they are
    stopped. The width is how many thefts the waiting jobs could be cut into, sampled at each pause.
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
