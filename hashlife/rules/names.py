"""The common names of rules.

Most come from Mirek Wojtowicz's MCell and from Golly. The rest are used on the ConwayLife forums.
"""

import re
from functools import cache

from hashlife.errors import RuleError

_RULES = {
    "Life": "B3/S23",
    "Conway": "B3/S23",
    "Conway's Life": "B3/S23",
    "Conway's Game of Life": "B3/S23",
    "Game of Life": "B3/S23",
    "2x2": "B36/S125",
    "3-4 Life": "B34/S34",
    "Amoeba": "B357/S1358",
    "Anneal": "B4678/S35678",
    "AntiLife": "B0123478/S01234678",
    "Assimilation": "B345/S4567",
    "Coagulations": "B378/S235678",
    "Coral": "B3/S45678",
    "Day & Night": "B3678/S34678",
    "Day and Night": "B3678/S34678",
    "Diamoeba": "B35678/S5678",
    "DotLife": "B3/S023",
    "DryLife": "B37/S23",
    "EightLife": "B3/S238",
    "Flakes": "B3/S012345678",
    "Flock": "B3/S12",
    "Fredkin": "B1357/S02468",
    "Gems": "B3457/S4568",
    "HighLife": "B36/S23",
    "HoneyLife": "B38/S238",
    "InverseLife": "B0123478/S34678",
    "Life without Death": "B3/S012345678",
    "Live Free or Die": "B2/S0",
    "Long Life": "B345/S5",
    "LowDeath": "B368/S238",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Morley": "B368/S245",
    "Move": "B368/S245",
    "Pedestrian Life": "B38/S23",
    "Persian Rug": "B234/S",
    "Plow World": "B378/S012345678",
    "Pseudo Life": "B357/S238",
    "Replicator": "B1357/S1357",
    "Seeds": "B2/S",
    "Serviettes": "B234/S",
    "Stains": "B3678/S235678",
    "Vote": "B5678/S45678",
    "Walled Cities": "B45678/S2345",
    "Wolfram 22": "W22",
    "Wolfram 30": "W30",
    "Wolfram 110": "W110",
    # Isotropic
    "Just Friends": "B2-a/S12",
    "LeapLife": "B2n3/S23-q",
    "MyrtleLife": "B3-kq4j/S2-n36c",
    "Omosso": "B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n",
    "tDryLife": "B37/S2-i34q",
    "tHighLife": "B36/S2-i34q",
    "tLife": "B3/S2-i34q",
    # Generations
    "Banners": "2367/3457/5",
    "BelZhab": "23/23/8",
    "BelZhab Sediment": "145678/23/8",
    "Bloomerang": "234/34678/24",
    "Bombers": "345/24/25",
    "Brain 6": "6/246/3",
    "Brian's Brain": "/2/3",
    "Burst": "0235678/3468/9",
    "Burst II": "235678/3468/9",
    "Caterpillars": "124567/378/4",
    "Chenille": "05678/24567/6",
    "Circuit Genesis": "2345/1234/8",
    "Cooties": "23/2/8",
    "Ebb & Flow": "012478/36/18",
    "Ebb & Flow II": "012468/37/18",
    "Faders": "2/2/25",
    "Fireworks": "2/13/21",
    "Flaming Starbows": "347/23/8",
    "Frogs": "12/34/3",
    "Frozen Spirals": "356/23/6",
    "Glisserati": "035678/245678/7",
    "Glissergy": "035678/245678/5",
    "Incredible Machines": "345/2/6",
    "Lava": "12345/45678/8",
    "Lines": "012345/458/3",
    "Living on the Edge": "345/3/6",
    "Meteor Guns": "01245678/3/8",
    "Nova": "45678/2478/25",
    "OrthoGo": "3/2/4",
    "Prairie on Fire": "345/34/6",
    "RainZha": "2/23/8",
    "Rake": "3467/2678/6",
    "SediMental": "45678/25678/4",
    "Snake": "03467/25/6",
    "SoftFreeze": "13458/38/6",
    "Spirals": "2/234/5",
    "Star Wars": "345/2/4",
    "Sticks": "3456/2/6",
    "Swirl": "23/34/8",
    "ThrillGrill": "1234/34/48",
    "Transers": "345/26/5",
    "Transers II": "0345/26/6",
    "Wanderers": "345/34678/5",
    "Worms": "3467/25/6",
    "Xtasy": "1456/2356/16",
    # Larger than Life
    "Bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "Bosco's Rule": "R5,C0,M1,S34..58,B34..45,NM",
    "BugsMovie": "R10,C0,M1,S123..212,B123..170,NM",
    "Globe": "R8,C0,M0,S163..223,B74..252,NM",
    "Majorly": "R7,C0,M1,S113..225,B113..225,NM",
    "ModernArt": "R10,C255,M1,S2..3,B3..3,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
    # With marks
    "History": "LifeHistory",
    "Super": "LifeSuper",
    "Investigator": "LifeInvestigator",
}

# Each is one rule in LifeViewer, and a Larger than Life rule to the users of Golly and MCell.
_AMBIGUOUS = {
    "Bugs": ("B3567/S15678", "R5,C0,M1,S34..58,B34..45,NM"),
    "Gnarl": ("B1/S1", "R1,C0,M1,S1..1,B1..1,NN"),
    "Majority": ("B45678/S5678", "R4,C0,M1,S41..81,B41..81,NM"),
}

_TABLES = {  # With some older spellings.
    "WireWorld": "WireWorld",
    "JvN29": "JvN29",
    "Nobili32": "Nobili32",
    "JvN32": "Nobili32",
    "Hutton32": "Hutton32",
    "modJvN32": "Hutton32",
}


def look_up(name: str) -> str | None:
    """Return the spelling of the rule with this name. A name with two meanings is an error."""
    known = _as_listed(name)
    if meanings := _AMBIGUOUS.get(known):
        raise RuleError(
            "it means {} in LifeViewer, but {} in Golly and MCell: spell out the one that you "
            "mean".format(*meanings)
        )
    return _RULES.get(known)


def is_name(text: str) -> bool:
    """Return whether a text is the common name of a rule, or of two."""
    return bool(_as_listed(text))


def built_in_table(name: str) -> str | None:
    """Return the usual name of the built-in table that a name stands for."""
    return _TABLES.get(_as_listed(name))


def _as_listed(text: str) -> str:
    """Return the listed name that a text spells, or an empty string.

    The case is free. A blank, hyphen or underscore may stand between two words, and an apostrophe
    or ampersand may be left out. No other character is ignored: `Conway--` is not `Conway`.
    """
    name = _by_letters().get(_letters(text), "")
    words = re.findall(r"[A-Z]*[a-z']+|[A-Z]+|[0-9]+|&", name)
    spelling = "[ _-]?".join(words).replace("'", "['\u2019]?").replace("&", "&?")
    return name if re.fullmatch(spelling, text, re.IGNORECASE) else ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


@cache
def _by_letters() -> dict[str, str]:
    return {_letters(name): name for name in (*_RULES, *_AMBIGUOUS, *_TABLES)}
