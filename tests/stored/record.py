"""Store what the installed release writes and promises: `python record.py FOLDER`.

Name the folder after the release's commit. Later releases are tested against every folder here,
so nothing in one is ever edited.
"""

import dataclasses
import inspect
import json
import pickle
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from fractions import Fraction
from pathlib import Path

import hashlife as hl
from hashlife.cli.app import app

COMMAND = [sys.executable, "-m", "hashlife"]
RULES = [
    *("B3/S23", "B36/S23", "B2-a/S12", "B2/S34H", "B13/S012V", "B013568/S01", "W30", "MAPAAD//w"),
    *("345/2/4", "2/13/256:T30,30", "LifeHistory", "B36/S23Super", "LifeInvestigator"),
    *("B2o/S2m34H", "B0123478/S01234678"),
    *("WireWorld", "JvN29:T30,30", "R2,C3,S4-6,9,B4,NN", "R5,C0,M1,S34..58,B34..45,NM:P40,40"),
    *("B3/S23:T40+3,30", "B3/S23:P31,33", "B3/S23:K30*+1,20", "B3/S23:C20,24", "B3/S23:S25"),
]
FORMATS = {
    "gun.rle": "rle",
    "gun.rle.gz": "rle",
    "gun.mc": "mc",
    "gun.mc.gz": "mc",
    "gun.cells": "cells",
    "gun.lif": "life105",
    "gun-106.lif": "life106",
}
# Each is stopped on the way, so that resuming has work to do.
CHECKPOINTS = {
    "life.mc": ["gosper-gun", "-g", "1e2000"],
    "highlife.mc.gz": ["b3o$o$o$o!", "--rule", "B36/S23", "-g", "1e1500"],
    "strobing.mc": ["o!", "--rule", "B0/S", "-g", "1e4000"],
    "torus.mc": ["acorn", "--rule", "B3/S23:T1000,999", "-g", "1e4000"],
    "brain.mc": ["AB$AB!", "--rule", "/2/3", "-g", "1e1000"],
    "spare-bits.mc": ["3o!", "--rule", "MAPAAD///", "-g", "1e3000"],
}
# Each is run with the first arguments, and later resumed with the second added.
SEARCHES = {
    "census.json": ("census --seed k_abc --symmetry D2_x --start 7 -n 30", "-n 45"),
    "census-hexagonal.json": ("census --seed k_abc --rule B2/S34H -n 30", "-n 45"),
    "census-states.json": ("census --seed k_abc --rule B3/S23/3 -n 4", "-n 6"),
    "collisions.json": ("collisions 1 --target blinker", ""),
}
JSON_COMMANDS = [
    "run gosper-gun -g 100 --stats",
    "patterns",
    "identify pulsar --details",
    "identify no-such-pattern",
    "fate r-pentomino",
    "census --seed k_abc -n 0",
    "growth gosper-gun",
    "series glider -g 4",
    "envelope glider -g 4 --stats",
    "when glider --window 5,5,2,2",
    "run AB$AB! --rule /2/3",
    "objects glider",
    "ships glider",
    "gun gosper-gun",
    "synthesis 2bo$obo$b2o3$2b2o$2bobo$2bo!",
    "glider NE",
    "rewind glider -g 4",
    "interact glider block --shift 9,9",
    "rule-range glider -g 4",
    "metafy glider --on pulsar --off block --pitch 16",
    "collisions 1 --target block",
    "catalysts glider eater --within 3",
]


def plain(value):
    """All that can be seen of a value, as JSON."""
    if isinstance(value, hl.Pattern):
        names = ["rule", "generation", "name", "author", "comments", "population", "bounding_box"]
        return {name: plain(getattr(value, name)) for name in names} | {"digest": value.digest()}
    if isinstance(value, hl.Matches):
        return {"matches": plain(list(value)), "pattern": plain(value.pattern)}
    if isinstance(value, Exception):
        return {"type": type(value).__name__, "text": str(value)} | plain(vars(value))
    if dataclasses.is_dataclass(value):
        names = [each.name for each in dataclasses.fields(value) if each.name[0] != "_"]
        names += ["pattern", "proved"] if isinstance(value, hl.Object) else []
        return {name: plain(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return str(value) if isinstance(value, hl.Rule | Fraction) else value


def parameters(function):
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in found
    ]


def library():
    """Each public name, with its parameters if it can be called."""
    names = {f"naive.{name}": parameters(getattr(hl.naive, name)) for name in hl.naive.__all__}
    for name in hl.__all__:
        names[name] = parameters(value := getattr(hl, name))
        if inspect.isclass(value):
            names |= {f"{name} < {base.__name__}": None for base in value.__mro__[1:]}
            own = (base for base in value.__mro__ if base.__module__.startswith("hashlife"))
            for member in {member for base in own for member in vars(base)}:
                is_method = inspect.isfunction(getattr(value, member, None))
                is_special = member.startswith("__") and member not in ("__new__", "__init__")
                if not member.startswith("_") or (is_special and is_method):
                    names[f"{name}.{member}"] = parameters(getattr(value, member))
    return dict(sorted(names.items()))


def flags():
    commands = {name: app.get_command(None, name) for name in app.list_commands(None)}
    return {
        name: [
            flag
            for each in command.params
            for flag in each.opts + each.secondary_opts
            if flag[0] == "-"
        ]
        for name, command in {"": app, **commands}.items()
    }


def json_keys(line):
    def keys(value, path):
        if isinstance(value, list):
            return {key for each in value for key in keys(each, path)}
        inner = value.items() if isinstance(value, dict) else ()
        return {path} | {key for name, each in inner for key in keys(each, f"{path}/{name}")}

    done = subprocess.run([*COMMAND, *line.split(), "--json"], capture_output=True, text=True)
    return sorted(keys(json.loads(done.stdout.splitlines()[0]), ""))


def digests(pattern):
    options = {}, {"ignore_position": True}, {"ignore_orientation": True}
    return [pattern.digest(**each) for each in options]


def values():
    """An instance of every public class, and more of those that vary."""
    gun, glider, ash = hl.named("gosper-gun"), hl.named("glider"), hl.named("r-pentomino")
    matches = hl.find(ash.advance(1200), glider, orientations=True, phases=True)
    errors = "HashlifeError HashlifeWarning InputError LimitError MemoryLimitError RuleError"
    catalysis = hl.catalysts(glider, hl.named("eater"), within=3)[0]
    collision = next(hl.collisions(2, makes="eater"))
    return {
        "Box": hl.Box(-3, 10**30, 5, 6),
        "Catalysis": catalysis,
        "Census-hexagonal": hl.census("k_abc", 30, rule="B2/S34H"),
        "Collision": collision,
        "Gun": hl.gun(gun),
        "Object": hl.objects(ash | glider.shift(30, 0)),
        "Object-states": hl.objects(hl.Pattern("AB$AB!", "/2/3")),
        "Output": hl.gun(gun).outputs[0],
        "Placement": catalysis.placements[0],
        "Rule-table": hl.Rule.from_function("Wind", 3, "vonNeumann", lambda _, near: near[3]),
        "SearchProgress": hl.SearchProgress(9, 2),
        "Synthesis": hl.synthesis(collision.pattern),
        "Census": hl.census("k_abc", 30, "C2_2", "B38/S23", start=5),
        "Details": hl.identify(hl.named("pulsar"), details=True).details,
        "Fate": hl.fate(ash),
        "Fate-unsettled": hl.fate(gun, 500),
        "Fate-growing": hl.fate(gun),
        "FormatError": hl.FormatError("a cause", "a.rle", 2, 7),
        "Growth": hl.growth(gun),
        "Identity": hl.identify(hl.named("lwss"), details=True),
        "Match": matches[2],
        "Matches": matches,
        "Pattern": gun.advance(10**40).with_comments("one", "", "drei \u00fc"),
        "Pattern-empty": hl.Pattern(),
        "Pattern-rules": [hl.soup(3, rule=rule).advance(7) for rule in RULES],
        "Progress": hl.Progress(5, 10**30, 7, 8),
        "Rule": hl.Rule("B2-a/S12:K10*+1,8"),
        "Ship": hl.fate(ash).ships[0],
        "Stats": hl.stats(),
    } | {name: getattr(hl, name)("a cause") for name in errors.split()}


def store_checkpoint(path, arguments):
    words = [*COMMAND, "run", *arguments, "--checkpoint", path, "--checkpoint-every", "0.001"]
    with subprocess.Popen(words) as process:
        while not (path.exists() and hl.read(path).generation > 1000):
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130, path
    with tempfile.TemporaryDirectory() as folder:
        words = [*COMMAND, "run", *arguments, "-o", f"{folder}/end.mc"]
        subprocess.run(words, check=True, capture_output=True)
        population = hl.read(f"{folder}/end.mc").population
    return {"arguments": arguments, "saved": hl.read(path).generation, "population": population}


def store_search(path, first, more):
    words = [*COMMAND, *first.split(), "--json"]
    subprocess.run([*words, "--checkpoint", path], check=True, capture_output=True)
    whole = subprocess.run([*words, *more.split()], check=True, capture_output=True, text=True)
    lines = [json.loads(line) for line in whole.stdout.splitlines()]
    return {"arguments": [*first.split(), *more.split()], "lines": lines}


def record(folder):
    warnings.simplefilter("ignore", hl.HashlifeWarning)
    for part in "pickles", "files", "checkpoints", "searches":
        (folder / part).mkdir(parents=True)
    pickles = values()
    for name, value in pickles.items():
        (folder / "pickles" / f"{name}.pickle").write_bytes(pickle.dumps(value))
    gun = hl.named("gosper-gun").with_rule("B38/S23").advance(77).shift(-40, 9)
    for name, format in FORMATS.items():
        gun.write(folder / "files" / name, format)
    hl.named("pulsar").write(folder / "files" / "pulsar.apg")
    hl.named("max").advance(10**30).write(folder / "files" / "far.mc")
    marked = gun.with_rule("LifeSuper").advance(40)
    blown = hl.soup(3, rule=pickles["Rule-table"]).paint(hl.named("block"), 2)
    for ending in "rle", "mc", "mcl":
        marked.write(folder / "files" / f"marked.{ending}")
    for ending in "rle", "mc":
        blown.write(folder / "files" / f"table.{ending}")
    hl.Pattern().write(folder / "files" / "empty.mc")
    periodic = [hl.named("lwss"), hl.Pattern("AB$AB!", "/2/3")]
    periodic += [hl.Pattern(cells, "B017/S01") for cells in ("2o$2o!", "obo!", "o$bo!")]
    periodic += [hl.Pattern("o!", "B026/S1"), hl.Pattern("2o$2o!", "B013568/S01")]
    soups = [[1], ["abc", 40, 5, 0.25], [10**30, 70], ["\u00fc", 3, 90, 0.9]]
    facts = {
        "pickles": plain(pickles),
        "files": {
            path.name: plain(hl.read(path, marks=True)) for path in sorted(folder.glob("files/*"))
        },
        "searches": {
            name: store_search(folder / "searches" / name, *lines)
            for name, lines in SEARCHES.items()
        },
        "phase digests": [[each.to_rle(), each.digest(ignore_phase=True)] for each in periodic],
        "hashsoups": [
            [arguments, hl.hashsoup(*arguments).to_rle()]
            for arguments in [["k_abc0"], ["l_abc1", "C2_2"], ["k_abc2", "D8_4", "B36/S23"]]
        ],
        "checkpoints": {
            name: store_checkpoint(folder / "checkpoints" / name, arguments)
            for name, arguments in CHECKPOINTS.items()
        },
        "digests": [
            [pattern.to_rle(), *digests(pattern)]
            for pattern in [hl.Pattern(), gun.shift(10**30, -5), *pickles["Pattern-rules"]]
        ],
        "soups": [[arguments, hl.soup(*arguments).to_rle()] for arguments in soups],
    }
    surface = {
        "library": library(),
        "flags": flags(),
        "json": {line: json_keys(line) for line in JSON_COMMANDS},
        "patterns": hl.names(),
    }
    for name, sections in ("facts", facts), ("surface", surface):
        (folder / f"{name}.json").write_text(_in_lines(sections))


def _in_lines(sections):
    """JSON with a line for each entry of each section."""
    blocks = []
    for name, entries in sections.items():
        text = json.dumps(entries)
        each = entries.items() if isinstance(entries, dict) else entries
        lines = (json.dumps(dict([e]) if text[0] == "{" else [e])[1:-1] for e in each)
        blocks.append(f'"{name}": {text[0]}\n  ' + ",\n  ".join(lines) + f"\n{text[-1]}")
    return "{\n" + ",\n".join(blocks) + "\n}\n"


if __name__ == "__main__":
    record(Path(sys.argv[1]))
