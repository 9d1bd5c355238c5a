# The public names. `__init__.py` reads this list, and so do type checkers.

from . import naive as naive
from .analysis.components import components as components
from .analysis.details import Details as Details, rule_range as rule_range
from .analysis.fate import Fate as Fate, fate as fate
from .analysis.find import Match as Match, Matches as Matches, find as find, replace as replace
from .analysis.growth import Growth as Growth, growth as growth
from .analysis.history import (
    envelope as envelope,
    first_change as first_change,
    series as series,
    stator as stator,
)
from .analysis.identify import Identity as Identity, identify as identify
from .analysis.objects import Object as Object, objects as objects
from .analysis.ships import Ship as Ship
from .catalogue import named as named, names as names
from .engineering.catalyst_search.candidates import Catalyst as Catalyst
from .engineering.catalyst_search.results import Catalysis as Catalysis, Placement as Placement
from .engineering.catalyst_search.search import Catalyses as Catalyses, catalysts as catalysts
from .engineering.catalyst_search.standard import standard_catalysts as standard_catalysts
from .engineering.collisions import Collision as Collision, collisions as collisions
from .engineering.conduits import Conduit as Conduit, conduit as conduit
from .engineering.guns import Gun as Gun, Output as Output, gun as gun
from .engineering.interaction import first_interaction as first_interaction
from .engineering.metapixels import metafy as metafy, unmetafy as unmetafy
from .engineering.rewind import rewind as rewind
from .engineering.salvos import Recipe as Recipe, salvo as salvo
from .engineering.sheets import grouped as grouped, sheet as sheet
from .engineering.ships import glider as glider, ship as ship, ships as ships
from .engineering.signals import Signal as Signal
from .engineering.slow_salvos import slow_salvos as slow_salvos
from .engineering.synthesis import (
    Synthesis as Synthesis,
    syntheses as syntheses,
    synthesis as synthesis,
)
from .errors import (
    FormatError as FormatError,
    HashlifeError as HashlifeError,
    HashlifeWarning as HashlifeWarning,
    InputError as InputError,
    LimitError as LimitError,
    MemoryLimitError as MemoryLimitError,
    RuleError as RuleError,
    TimeLimitError as TimeLimitError,
)
from .explorer.notebook import explore as explore
from .geometry import Box as Box
from .pattern import Pattern as Pattern, read as read
from .pictures.animation import animate as animate
from .pictures.images import render as render
from .rules import Rule as Rule
from .runtime.memory import set_memory_limit as set_memory_limit
from .runtime.progress import Progress as Progress, SearchProgress as SearchProgress
from .runtime.statistics import Stats as Stats, stats as stats
from .runtime.threads import set_threads as set_threads
from .solver.completions import completions as completions, smallest_stator as smallest_stator
from .solver.encoding import Solution as Solution
from .solver.parents import is_orphan as is_orphan, parents as parents
from .solver.periodic import find_periodic as find_periodic
from .solver.problem import Problem as Problem
from .solver.search import SolverProgress as SolverProgress
from .soups.hashsoup import hashsoup as hashsoup
from .soups.result import Census as Census
from .soups.search import census as census
from .soups.soup import soup as soup

__version__: str
