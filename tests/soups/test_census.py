"""Catagolue's soups, and their census against the sum of their fates."""

import json
import pickle
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import slow_fate
from hypothesis import settings

import hashlife as hl
from hashlife.clusters.replicators import has_replicator
from hashlife.soups.apgsearch_log import as_log
from hashlife.soups.hashsoup import SYMMETRIES

# The long profile takes 100,000 soups of Life, and 3,000 of each other kind.
SOUPS = settings().max_examples
IS_LONG = SOUPS > 1000

# The population and the digest of k_abc17. Up to orientation, lifelib gives the same soups.
KNOWN = """
    C1 124 4efdfd9b  8x32 124 0228872f  4x64 124 8270ebc8  2x128 124 b4fff42c
    1x256 124 201d316a  C2_1 247 6e565533  C2_2 248 dd9c02b9  C2_4 248 d483720f
    C4_1 477 e3c7f0ec  C4_4 496 53c185d4  D2_+1 240 7c15e5ac  D2_+2 248 476ccc5c
    D2_x 123 8980e4d1  D4_+1 455 ca156827  D4_+2 480 7fc755f5  D4_+4 496 2cb3860a
    D4_x1 477 d42ca354  D4_x4 496 2606ede9  D8_1 461 b55f99da  D8_4 492 db014127
"""


def test_a_seed_gives_catagolues_soup():
    first = hl.hashsoup("k_abc0")
    assert first.population == 138 and first.crop((0, 0, 16, 1)) == hl.Pattern("obo4b3obo3bo!")
    soups = {symmetry: hl.hashsoup("k_abc17", symmetry) for symmetry in SYMMETRIES}
    summaries = (f"{name} {soup.population} {soup.digest()[:8]}" for name, soup in soups.items())
    assert " ".join(summaries).split() == KNOWN.split()
    assert hl.hashsoup("l_abc17", "C2_2").digest().startswith("82e668c7")
    assert hl.hashsoup("k_abc17", "d8_1", "B36/S23") == soups["D8_1"].with_rule("B36/S23")


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_soup_has_the_symmetry_of_its_name(symmetry):
    soup = hl.hashsoup("k_abc3", symmetry)
    turns = ["identity", "rcw", "rccw", "rot180", "flip_x", "flip_y", "swap_xy", "swap_xy_flip"]
    order = sum(soup.transform(turn).normalized() == soup.normalized() for turn in turns)
    assert order == (int(symmetry[1]) if symmetry[0] in "CD" else 1 + (symmetry == "1x256"))


def check_against_fates(soups, symmetry, rule, start=0):
    objects, samples, lives, unsettled = Counter(), defaultdict(list), [], []
    for number in range(start, start + soups):
        soup = hl.hashsoup(f"k_test{number}", symmetry, rule)
        if (fate := slow_fate(soup)).lifespan is None:
            fate = hl.fate(soup)
        counts = Counter(fate.census) + Counter(fate.growing) + Counter(fate.untouched)
        objects += counts
        for code in counts:
            samples[code].append(number)
        if fate.lifespan is not None:
            lives.append((number, fate.lifespan))
        elif not fate.growing:
            unsettled.append(number)
    found = hl.census("k_test", soups, symmetry, rule, start, jobs=1)
    assert (found.soups, found.objects, found.unsettled) == (soups, objects, unsettled)
    assert list(found.objects.values()) == sorted(objects.values(), reverse=True) != []
    assert found.samples == {code: numbers[:10] for code, numbers in samples.items()}
    assert found.longest == sorted(lives, key=lambda life: -life[1])[:10]


def test_a_census_of_life_is_the_sum_of_its_fates():
    check_against_fates(100_000 if IS_LONG else 300, "C1", "B3/S23")


@pytest.mark.parametrize(
    ("symmetry", "rule"),
    [
        ("C1", "B3/S2-i34q"),
        ("C2_2", "B38/S23"),
        ("D8_1", "B3/S23"),
        ("1x256", "B3/S23"),
        ("D4_+2", "B3678/S34678"),
        ("8x32", "B2o/S2m34H"),
        ("D2_x", "B0123478/S01234678"),
        ("C4_4", "B01346/S023"),
        ("C1", "23/3/3"),
        ("D4_+1", "345/36/25"),
    ],
)
def test_so_is_one_of_other_soups(symmetry, rule):
    check_against_fates(SOUPS if IS_LONG else 40, symmetry, rule, start=10**20)


def test_growing_soups_are_counted():
    found = hl.census("k_sharedA", 3, start=31026)
    assert found.samples["yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"] == [31027]
    assert found.unsettled == [] and 31027 not in dict(found.longest)


@pytest.mark.parametrize("number", [75, 887])  # The second keeps running into its own debris.
def test_a_soup_with_a_replicator_is_given_up(number):
    found = hl.census("k_race", 1, rule="B36/S23", start=number)
    assert (found.objects, found.samples) == ({"zz_REPLICATOR": 1}, {"zz_REPLICATOR": [number]})
    assert found.unsettled == found.longest == [] and "given up" in str(found)
    assert f"zz_REPLICATOR {number}" in as_log(found, "0")


def test_a_replicator_that_is_part_of_an_object_is_no_reason_to_give_up():
    replicator = hl.Pattern("2b3o$bo2bo$o3bo$o2bo$3o!", "B36/S23")
    bomber = hl.Pattern("b3o$o$o$o8bo$9bo$9bo!", "B36/S23")
    assert hl.identify(bomber.advance(96)).period == 48
    assert has_replicator(replicator)
    assert not has_replicator(bomber | bomber.shift(200, 0))


def test_a_soup_with_no_answer_is_listed(monkeypatch):
    monkeypatch.setattr("hashlife.clusters.replicators.has_replicator", lambda soup: False)
    found = hl.census("k_race", 1, rule="B36/S23", start=75)
    assert (found.unsettled, found.objects) == ([75], {})


def test_how_the_work_is_split_does_not_matter():
    reports = []
    whole = hl.census("k_test", 700, jobs=1, progress=reports.append)
    assert [each.soups for each in reports] == sorted({each.soups for each in reports})
    assert reports[-1] == whole == hl.census("k_test", 700, jobs=2)
    with ThreadPoolExecutor(3) as pool:
        assert hl.census("k_test", 700, executor=pool) == whole
    parts = [hl.census("k_test", n, start=start) for start, n in [(450, 250), (0, 1), (1, 449)]]
    assert sum(parts) == whole == pickle.loads(pickle.dumps(whole))


def test_only_different_soups_of_one_kind_add_up():
    first, other = hl.census("k_a", 30), hl.census("k_b", 20)
    both = first + other
    assert (both.seed, both.soups) == (None, 50)
    assert both.objects == Counter(first.objects) + Counter(other.objects)
    assert hl.fate(hl.hashsoup(both.longest[0][0])).lifespan == both.longest[0][1]
    with pytest.raises(hl.InputError, match="both censuses have the soup k_a29"):
        both + hl.census("k_a", 5, start=29)
    with pytest.raises(hl.InputError, match="both censuses have the soup k_a23"):
        first + hl.census("k_a2", 9, start=3)
    assert (first + hl.census("k_a3", 9)).soups == 39
    with pytest.raises(hl.InputError, match="do not add up"):
        first + hl.census("k_c", 1, "C2_1")


def test_a_census_resumes_from_its_checkpoint(tmp_path):
    path, reports = tmp_path / "census.json", []

    def interrupt(so_far):
        if so_far.soups == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hl.census("k_test", 60, start=5, progress=interrupt, checkpoint=path)
    saved = json.loads(path.read_text())
    assert (saved["version"], saved["census"]["soups"]) == (3, 7)
    resumed = hl.census("k_test", 60, start=5, progress=reports.append, checkpoint=path)
    assert reports[0].soups == 8 and resumed == hl.census("k_test", 60, start=5)
    assert hl.census("k_test", 60, start=5, progress=pytest.fail, checkpoint=path) == resumed
    assert hl.census("k_test", 90, start=5, checkpoint=path) == hl.census("k_test", 90, start=5)


@pytest.mark.parametrize(
    "other",
    [{"seed": "k_b"}, {"symmetry": "C2_1"}, {"rule": "B38/S23"}, {"start": 1}, {"soups": 2}],
)
def test_the_checkpoint_of_another_census_is_left_alone(other, tmp_path):
    options = {"seed": "k_a", "soups": 3, "checkpoint": tmp_path / "census.json"}
    hl.census(**options)
    before = options["checkpoint"].read_bytes()
    with pytest.raises(hl.InputError, match=r"another census|more than were asked for"):
        hl.census(**options | other)
    assert options["checkpoint"].read_bytes() == before


def test_a_census_fits_in_little_memory(restore_limit):
    expected = hl.census("k_test", 500, jobs=1)
    hl.set_memory_limit("1M")
    assert hl.census("k_test", 500) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "B2/S"}, "explosive"),
        ({"rule": "B3/S23:T64,64"}, "unbounded plane"),
        ({"symmetry": "C3"}, "not a symmetry"),
        ({"soups": -1}, "negative"),
        ({"seed": "k_a\n"}, "seed"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(hl.InputError, match=message):
        hl.census(**{"seed": "k_a", "soups": 10**9} | options)
