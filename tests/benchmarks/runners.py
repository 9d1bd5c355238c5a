"""Running each engine in a fresh process, and measuring it."""

import os
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from math import inf
from pathlib import Path
from typing import NamedTuple

CONTESTANT = Path(__file__).with_name("contestant.py")
RULES = "/usr/share/golly/Rules"


class Result(NamedTuple):
    seconds: float
    megabytes: float
    answer: int | None


TOO_SLOW = Result(inf, 0, None)


def measure(command, limit=10**6, **environment):
    """A command's wall time, peak resident memory and output. Past the limit, `TOO_SLOW`."""
    words = [str(word) for word in command]
    started = time.perf_counter()
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        (timer := threading.Timer(limit, process.kill)).start()
        try:
            output = process.stdout.read()
        finally:
            timer.cancel()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if seconds >= limit:
        return TOO_SLOW
    if status:
        sys.exit(f"{' '.join(words)} failed:\n{output}")
    return seconds, usage.ru_maxrss / 1024, output


def library(engine, *task, megabytes=8000, python=sys.executable, **environment):
    """A runner for hashlife or lifelib, which time themselves after their imports."""
    return _self_timed([python, CONTESTANT, engine, megabytes, *task], environment)


def question(engine, *task, python=sys.executable, **environment):
    return _self_timed([python, CONTESTANT.with_name("questions.py"), engine, *task], environment)


def _self_timed(command, environment):
    def run():
        _, peak, output = measure(command, **environment)
        if output is None:
            return TOO_SLOW
        seconds, answer = output.split()[-2:]
        return Result(float(seconds), peak, int(answer))

    return run


def process(command, answer_pattern=None, **limit):
    """A runner for a whole process. Its answer is the last match in its output."""

    def run():
        seconds, peak, output = measure(command, **limit)
        if output is None:
            return TOO_SLOW
        found = re.findall(answer_pattern, output) if answer_pattern else [None]
        return Result(seconds, peak, found[-1] and int(found[-1].replace(",", "")))

    return run


def command_line(path, generations, *options, python=sys.executable):
    program = Path(python).with_name("hashlife")
    return process([program, "run", path, "-g", generations, *options], r"population +(\d+)")


def bgolly(
    path, generation, algorithm="HashLife", megabytes=8000, rules=RULES, output=None, **limit
):
    command = ["bgolly", "-a", algorithm, "-M", megabytes, "-s", f"{rules}/", "-m", generation]
    command += ["-o", output, path] if output else [path]
    return process(command, r"(?m)^[\d,]+: ([\d,]+)$", **limit)


def race(runners, rounds, same_answer=True):
    """Each runner's medians over rounds in shuffled order. It stops if their answers differ."""
    results = {name: [] for name in runners}
    for seed in range(rounds):
        for name in random.Random(seed).sample(list(runners), len(runners)):
            results[name].append(runners[name]())
    answers = {(name, run.answer) for name, runs in results.items() for run in runs}
    if same_answer and len({answer for _, answer in answers} - {None}) > 1:
        sys.exit(f"the answers differ: {sorted(answers)}")
    return {
        name: Result(
            statistics.median(run.seconds for run in runs),
            statistics.median(run.megabytes for run in runs),
            runs[0].answer,
        )
        for name, runs in results.items()
    }
