"""Questions whose answers were recorded from release 0500e8f, in answers.json.

`python questions.py FILE` records them with the installed hashlife. An answer is changed by hand,
and only when the old one is shown to be wrong.
"""

import hashlib
import json
import random
import sys
from pathlib import Path

import hashlife as hl

RULES = [
    *("B3/S23", "B38/S23", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B3678/S34678", "B013568/S01"),
    *("B3/S23/3", "12/34/3", "LifeHistory", "R2,C0,S6-9,B7-8", "B3/S23:T40,30", "B3/S23:P30,30"),
]
THINGS = "block blinker glider lwss mwss eater beehive pulsar toad pentadecathlon figure-eight"
GROWING = "gosper-gun", "simkin-gun", "puffer-train", "switch-engine", "max"


def scene(seed, count=4, side=40):
    """Well-known objects in any phase and orientation, which may be about to collide."""
    chance, whole = random.Random(seed), hl.Pattern()
    for _ in range(count):
        thing = hl.named(chance.choice(THINGS.split())).advance(chance.randrange(15))
        thing = chance.choice(thing.orientations()).shift(*chance.choices(range(side), k=2))
        if not thing.dilate(2) & whole:
            whole |= thing.with_generation(0)
    return whole


def fate(pattern, limit=20_000):
    found = hl.fate(pattern, limit)
    return [
        str(found).partition("; checked")[0].removesuffix("; not proved"),
        *map(str, found.ships),
    ]


def objects(pattern):
    return [str(each) for each in hl.objects(pattern)]


def census(rule, symmetry, count):
    found = hl.census("k_answers", count, symmetry, rule, jobs=1)
    return [found.objects, found.longest, found.unsettled]


def questions():
    """Yield the name of each question, and a function that asks it."""
    for rule in RULES:
        for seed in range(4):
            soup = hl.soup(seed, 12, rule=rule)
            yield f"fate of soup {seed} in {rule}", lambda soup=soup: fate(soup)
            if ":" not in rule:
                late = soup.advance(3000)
                yield f"objects of soup {seed} in {rule}", lambda late=late: objects(late)
    for seed in range(30):
        yield f"fate of scene {seed}", lambda seed=seed: fate(scene(seed))
        yield f"objects of scene {seed}", lambda seed=seed: objects(scene(seed))
    for name in sorted({*THINGS.split(), *GROWING, "acorn", "queen-bee-shuttle"} - {"max"}):
        yield f"fate of {name}", lambda name=name: fate(hl.named(name), 10**6)
        yield f"objects of {name}", lambda name=name: objects(hl.named(name).advance(100))
    for name in *GROWING, "r-pentomino", "pulsar":
        yield f"growth of {name}", lambda name=name: str(hl.growth(hl.named(name)))
    gun, eater = hl.named("gosper-gun"), hl.named("eater")
    guns = {
        "gosper-gun": gun,
        "simkin-gun": hl.named("simkin-gun"),
        "two guns": gun | gun.transform("rot180").shift(0, -20),
        "a gun and its eater": gun | eater.shift(44, 30),
        "a gun under History": gun.with_rule("LifeHistory").advance(45),
        "r-pentomino": hl.named("r-pentomino"),
    }
    for name, pattern in guns.items():
        yield f"gun of {name}", lambda pattern=pattern: str(hl.gun(pattern))
    for case in [
        ("B3/S23", "C1", 2000),
        ("B3/S23", "D8_1", 200),
        ("B3/S2-i34q", "C2_4", 200),
        ("B3678/S34678", "C1", 200),
        ("B3/S23/3", "C1", 30),
    ]:
        yield f"census of {case}", lambda case=case: census(*case)


def brief(answer):
    """The answer as text. A long one ends in a hash of the whole."""
    text = json.dumps(answer)
    return text if len(text) < 200 else text[:160] + hashlib.sha256(text.encode()).hexdigest()[:16]


if __name__ == "__main__":
    answers = {name: brief(ask()) for name, ask in questions()}
    Path(sys.argv[1]).write_text(json.dumps(answers, indent=0) + "\n")
