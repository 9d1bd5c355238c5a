"""Names, and results as plain records."""

import json

import pytest
from stored import record

import hashlife as hl
from hashlife.clusters.names import NAMES


def test_every_common_name_leads_to_its_object_and_back():
    names = [name for code, name in NAMES.items() if code[0] == "x"]
    assert len(set(names)) == len(names) > 250
    assert [hl.identify(hl.named(name), 200).name for name in names] == names
    assert hl.named("Traffic_Light") == hl.named("traffic light")
    with pytest.raises(hl.InputError, match="did you mean tumbler"):
        hl.named("tumblr")


def test_every_result_is_a_plain_record():
    results = [each for each in record.values().values() if hasattr(each, "as_dict")]
    assert len(results) > 15
    for each in results:
        assert json.loads(json.dumps(each.as_dict())) == each.as_dict()
    (found,) = hl.objects(hl.named("boat").shift(-5, 9))
    assert hl.Pattern(found.as_dict()["pattern"]) == found.pattern


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T20,20"])
def test_a_match_has_its_cells(rule):
    field = hl.named("glider").with_rule(rule).advance(35)
    (match,) = hl.find(field, hl.named("glider"), phases=True)
    assert match.pattern == field
