"""Rules and their spellings. Private, but for `Rule`.

A rule's *table* is a 512-bit int. Bit i is the next state of a cell whose 3x3 neighbourhood, read
from the top left in rows, spells i in binary. That is the order of a MAP rule.
"""

from hashlife.rules.rule import LIFE, Rule, is_rule

__all__ = ["LIFE", "Rule", "is_rule"]
