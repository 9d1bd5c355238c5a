"""The common names of well-known objects, by apgcode."""

from collections import Counter
from collections.abc import Iterable

NAMES = {
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_39c": "aircraft carrier",
    "xs6_bd": "snake",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater 1",
    "xs7_3lo": "long snake",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_25ak8": "long barge",
    "xs8_35ac": "long ship",
    "xs8_3pm": "shillelagh",
    "xs8_178k8": "tub with tail",
    "xs8_312ko": "canoe",
    "xs8_32qk": "hook with tail",
    "xs9_31ego": "integral sign",
    "xs9_178ko": "trans-boat with tail",
    "xs9_178kc": "cis-boat with tail",
    "xs9_4aar": "hat",
    "xs9_25ako": "very long boat",
    "xs10_g8o652z01": "boat-tie",
    "xs10_35ako": "very long ship",
    "xs10_69ar": "loop",
    "xs11_g0s453z11": "elevener",
    "xs12_g8o653z11": "ship-tie",
    "xs12_raar": "table on table",
    "xs14_g88m952z121": "half-bakery",
    "xs14_69bqic": "paperclip",
    "xs14_g88b96z123": "big S",
    "xs16_g88m996z1221": "bipond",
    "xs16_69egmiczx1": "scorpion",
    "xs18_rhe0ehr": "dead spark coil",
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp2_31ago": "bipole",
    "xp2_rhewehr": "spark coil",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp8_gk2gb3z11": "figure eight",
    "xp15_4r4z4r4": "pentadecathlon",
    "xp30_w33z8kqrqk8zzzw33": "cis-queen bee shuttle",
    "xp30_w33z8kqrqk8zzzx33": "trans-queen bee shuttle",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
    "yl144_1_16_afb5f3db909e60548f086e22ee3353ac": "block-laying switch engine",
    "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326": "glider-producing switch engine",
}


def names_of(*codes: Iterable[str] | None) -> dict[str, str]:
    """Return the common name of each of these codes that has one."""
    return {code: NAMES[code] for some in codes for code in some or () if code in NAMES}


def listed(counts: dict[str, int]) -> str:
    """Return counts of objects in words, as in "8 block, 6 glider"."""
    return ", ".join(f"{count} {NAMES.get(code, code)}" for code, count in counts.items())


def ranked(counts: Counter[str]) -> dict[str, int]:
    """Return counts of objects with the commonest first."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
