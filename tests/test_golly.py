"""Agreement with bgolly, in both directions."""

import golly
import pytest
from helpers import soup

import hashlife as hl

pytestmark = golly.needs_golly


@pytest.mark.parametrize("name", ["ours.rle", "ours.mc", "ours.rle.gz", "ours.mc.gz"])
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S125"])
def test_bgolly_continues_our_files(tmp_path, name, rule):
    pattern = soup(5, 40, rule).shift(-1000, 77).advance(13).with_comments("Read me!")
    pattern.write(tmp_path / name)
    assert golly.bounding_box(tmp_path / name) == pattern.bounding_box

    expected = pattern.advance(500 - 13)
    assert golly.population(tmp_path / name, 500, "-o", tmp_path / "its.mc") == expected.population
    theirs = hl.read(tmp_path / "its.mc")
    assert (theirs, theirs.generation) == (expected, 500)

    golly.population(tmp_path / name, 500, "-o", tmp_path / "its.rle")
    assert hl.read(tmp_path / "its.rle").shift(*expected.bounding_box[:2]) == expected


@pytest.mark.parametrize(
    ("name", "generations"),
    [("catacryst.mc", 100_001), ("metapixel-galaxy.mc.gz", 4097), ("jagged2.mc", 12_345)],
)
def test_patterns_of_its_collection(tmp_path, name, generations):
    path = golly.COLLECTION / "HashLife" / name
    if not path.exists():
        pytest.skip("Golly's pattern collection is not installed")
    golly.population(path, generations, "-o", tmp_path / "its.mc")
    assert hl.read(path).advance(generations) == hl.read(tmp_path / "its.mc")
