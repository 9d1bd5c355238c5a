"""The patterns that are raced. Most are in the collection of Debian's golly package."""

import base64
import gzip
import itertools
import random
import re
import subprocess
from pathlib import Path

COLLECTION = Path("/usr/share/golly/Patterns")

HEAVY = {
    "catacryst": 2**26,
    "gotts-dots": 10**7,
    "mosquito5": 10**5,
    "unlimited-novelty": 2**16,
    "hexadecimal": 2**14,
    "metapixel-galaxy": 2**20,
    "demonoid-c512-hashlife-friendly": 2**18,
    "linear-propagator-p237228340": 2**22,
    "logarithmic-width": 2**25,
    "jagged2": 2**18,
    "twinprimes": 500_000,
    "Cambrian-Explosion": 2**26,
    "soup-1024": 2**12,
}
STAR_WARS = "345/2/4"

# Half-full soups stay active in these.
CHAOTIC_RULES = {
    "totalistic": "B34/S34",
    "isotropic": "B2-a3-cq4k/S2-c35a",
    "hexagonal": "B245/S34H",
    "von Neumann": "B13/S012V",
    "B0": "B017/S1",
    "MAP": "MAP" + base64.b64encode(b"\x7f" + random.Random(0).randbytes(63)).decode().rstrip("="),
}
FADING_RULES = STAR_WARS, "/2/3"
CHAOTIC_SIDES = {512: 2000, 2048: 500}  # and their generations

# The side of a soup, its rule, and the generations.
GRIDS = [(256, "B3/S23:T256,256", 2000), (256, "B34/S34:T256,256", 1000)]

# A pattern, its generations, bgolly's algorithm, and lifelib's rule. It has no bounded grids.
STATES = [
    ("Delta", 3072, "Generations", "g6b3s345"),
    ("Sawfish", 2560, "Generations", "g4b37s3458"),
    ("Lava", 1000, "Generations", None),
    ("torus", 15_000, "RuleLoader", None),
    ("mosquito5", 20_000, "RuleLoader", "b3s23History"),
    ("twinprimes", 50_000, "RuleLoader", "b3s23History"),
]

# A pattern, its generations, and bgolly's algorithm.
TABLES = [
    ("Hutton-replicator", 2**15, "JvN"),
    ("NP-replicator", 2**24, "JvN"),
    ("WireWorld/primes", 2**22, "RuleLoader"),
    ("Goucher-replicator", 2**22, "RuleLoader"),
    ("Devore-rep", 2**23, "RuleLoader"),
    ("Evoloop", 10_240, "RuleLoader"),
    ("WormTrails", 2**20, "RuleLoader"),
    ("TMGas_largeWithHole", 256, "RuleLoader"),
    ("GunCollection", 3000, "Larger than Life"),
    ("R100-alien-bug", 6000, "Larger than Life"),
]


def questions(folder):
    """Each title, its task, and whether lifelib can do it too."""
    lineship, lidka, spacefiller, twinprimes = (
        find(name, folder)
        for name in ("adjustable-Corder-lineship", "lidka-predecessor", "spacefiller", "twinprimes")
    )
    bundled = Path(__file__).parents[2] / "patterns"
    gun, galaxy, picture = (
        bundled / "gosper-gun.rle",
        find("metapixel-galaxy", folder),
        folder / "a.png",
    )
    return [
        ("period of adjustable-Corder-lineship, against `oscar`", ("period", lineship), True),
        ("fate of acorn", ("lifespan", bundled / "acorn.rle"), False),
        ("fate of lidka-predecessor, 29,055 generations", ("lifespan", lidka), False),
        ("gun: population at each of 5,000 generations", ("series", 5000), True),
        ("gun: envelope to 5,000", ("envelope", 5000), True),
        ("gun: envelope to 10^9", ("envelope", 10**9), False),
        ("gun: stator to 5,000", ("stator", 5000), True),
        ("gun: stator to 10^9", ("stator", 10**9), False),
        ("gun: first change 1,000 cells away", ("first_change", 1000), True),
        ("gun: first change 10^12 cells away", ("first_change", 10**12), False),
        ("growth of the gun", ("growth", gun), False),
        ("growth of spacefiller", ("growth", spacefiller), False),
        ("growth of twinprimes, which has no law", ("growth", twinprimes), False),
        ("1024x1024 PNG of the gun at 10^18", ("render", gun, 10**18, picture), False),
        ("1024x1024 PNG of metapixel-galaxy", ("render", galaxy, 0, picture), False),
    ]


def ash_objects(folder):
    """A file of the distinct objects and close groups that soups leave, and their number."""
    import hashlife as hl

    objects = {}
    for seed in range(1000):
        soup = hl.soup(seed)
        fate = hl.fate(soup | soup.transform("flip_x") if seed % 2 else soup)
        for part in [*hl.components(fate.ash, 4), *(ship.pattern for ship in fate.ships)]:
            # lifelib gives no cells for an object that is larger than 40x40.
            if max(part.bounding_box[2:]) <= 32 and (code := hl.identify(part, 100).apgcode):
                objects.setdefault(code, part)
    texts = [each.to_rle() for each in objects.values()]
    path = folder / "objects.txt"
    path.write_text("\n".join(re.sub(r"(?m)^[#x].*|\n", "", text) for text in texts))
    return path, len(texts)


def ash(folder):
    """A file of a million cells: what soups leave, side by side."""
    import hashlife as hl

    whole, seeds = hl.Pattern(), itertools.count()
    while whole.population < 10**6:
        for seed in itertools.islice(seeds, 128):
            whole |= hl.fate(hl.soup(seed)).ash.shift(seed % 128 * 4096, seed // 128 * 4096)
    whole.write(path := folder / "ash.mc")
    return path


def find(name, folder):
    """The file of a pattern in the collection, or of `soup-SIDE`, which is made in `folder`."""
    if name.startswith("soup-"):
        return soup(int(name.removeprefix("soup-")), folder)
    return min(COLLECTION.rglob(f"{name}.*"))


def soup(side, folder, rule="B3/S23"):
    """A seeded square, half full, as RLE. Under Star Wars, some cells are fading."""
    path = folder / re.sub(r"\W", "-", f"soup-{side}-{rule}")
    path = path.with_suffix(".rle")
    if not path.exists():
        bits = random.Random(side)
        with path.open("w") as file:
            file.write(f"x = {side}, y = {side}, rule = {rule}\n")
            for y in range(side):
                row = f"{bits.getrandbits(side):0{side}b}".translate(str.maketrans("01", "bo"))
                if rule == STAR_WARS:
                    row = row.replace("ooo", "ABC").translate(str.maketrans("bo", ".A"))
                runs = re.sub(r"(.)\1+", lambda run: f"{len(run[0])}{run[0][0]}", row)
                file.write("\n".join(re.findall(".{0,68}[^0-9]", runs)))
                file.write("$\n" if y < side - 1 else "!\n")
    return path


def under_rule(path, rule, folder):
    """The pattern as RLE, with another rule, or another spelling of it, in its header."""
    import hashlife as hl

    text = hl.read(path, marks=True).with_rule(rule).to_rle()
    copy = folder / f"{path.stem}-{rule}.rle"
    copy.write_text(re.sub(r"(?m)^(x = .*rule = ).*", rf"\g<1>{rule}", text))
    return copy


def first_generation(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        found = re.search(rb"(?m)^#(?:G |CXRLE.*Gen=)(\d+)", file.read(10_000))
    return int(found[1]) if found else 0


def as_macrocell(path, folder):
    """The pattern as bgolly writes it, which is what lifelib loads fastest."""
    copy = folder / f"{path.name}.mc"
    if not copy.exists():
        command = ["bgolly", "-a", "HashLife", "-m", "0", "-o", copy, path]
        subprocess.run(command, check=True, capture_output=True)
    return copy
