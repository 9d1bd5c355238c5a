"""The answers of `fate`, `objects`, `gun`, `growth` and a census do not drift."""

import json
from pathlib import Path

import pytest
from answers.questions import brief, questions

ANSWERS = json.loads(Path(__file__).with_name("answers.json").read_text())


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["fate", "objects", "growth", "gun", "census"])
def test_the_answers_are_as_recorded(kind):
    recorded = {name: text for name, text in ANSWERS.items() if name.startswith(kind)}
    found = {name: brief(ask()) for name, ask in questions() if name.startswith(kind)}
    assert recorded and found == recorded
