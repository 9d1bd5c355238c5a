"""Rules and their spellings. Private, but for `Rule`."""

from hashlife.rules.rule import LIFE, Rule

__all__ = ["LIFE", "Rule"]
