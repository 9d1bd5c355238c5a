"""A census in the format of apgsearch's logs."""

import re
from hashlib import md5

from hashlife.soups.result import OLD_SOUPS, Census, has_old_soups

_UNSETTLED = "PATHOLOGICAL"  # apgsearch's word for a soup that it gives up.


def as_log(found: Census, version: str) -> str:
    """Return the text of the log. `version` is that of hashlife."""
    rule = re.sub(r"^([^/M]*)/([^/]*)/([0-9]+)([HV]?)$", r"G\3B\2S\1\4", str(found.rule))
    is_rulestring = rule[0] in "BG" and not found.rule.definition
    counts, samples = dict(found.objects), dict(found.samples)
    if found.unsettled:
        counts[_UNSETTLED], samples[_UNSETTLED] = len(found.unsettled), found.unsettled
    start = found.ranges[0][1] if found.ranges else 0
    lines = [
        f"@VERSION hashlife-{version}",
        f"@MD5 {md5(str(found.seed).encode(), usedforsecurity=False).hexdigest()}",
        f"@ROOT {found.seed}",
        f"@RULE {rule.lower().replace('/', '') if is_rulestring else rule}",
        f"@SYMMETRY {found.symmetry}",
        *([f"@START {start}"] if start else []),
        *([f"@NOTE It is {OLD_SOUPS}."] if has_old_soups(found) else []),
        f"@NUM_SOUPS {found.soups}",
        f"@NUM_OBJECTS {sum(counts.values())}",
        "\n@CENSUS TABLE",
        *(f"{code} {count}" for code, count in counts.items()),
        "\n@SAMPLE_SOUPIDS",
        *(" ".join([code, *map(str, soups)]) for code, soups in samples.items()),
    ]
    return "\n".join([*lines, ""])
