"""bgolly as an oracle."""

import shutil
import subprocess
from pathlib import Path

import pytest

COLLECTION = Path("/usr/share/golly/Patterns")
RULES = COLLECTION.with_name("Rules")

IS_INSTALLED = bool(shutil.which("bgolly"))

needs_golly = pytest.mark.skipif(not IS_INSTALLED, reason="bgolly is not installed")


def bgolly(*arguments, script=None):
    command = ["bgolly", *map(str, arguments)]
    return subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout


def population(path, generation, *options, algorithm="HashLife"):
    output = bgolly("-a", algorithm, "-s", f"{RULES}/", "-m", generation, *options, path)
    last = [line for line in output.splitlines() if line[:1].isdigit()][-1]
    return int(last.split()[1].replace(",", ""))


def bounding_box(path):
    words = bgolly("-a", "HashLife", "--exec", "-", path, script="edges\n").split()
    left, top, _, right, bottom = words[words.index("box") + 1 :][:5]
    left, top, right, bottom = (int(word.replace(",", "")) for word in (left, top, right, bottom))
    return left, top, right - left + 1, bottom - top + 1
