"""The races on famous large patterns, which Golly's collection lacks. They need `--landmarks`."""

import sys

from printing import heading, row, times
from runners import bgolly, command_line, measure, race

PROGRAM_GENERATIONS = 105_413_068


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


TABLES = [program]
