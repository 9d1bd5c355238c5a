"""The commands that ask what patterns are. Their docstrings are their help."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

import hashlife as hl
from hashlife.analysis.checks import DEFAULT_LIMIT
from hashlife.cli import arguments as arg
from hashlife.cli.batch import Asking, ask
from hashlife.cli.facts import Facts, fate_facts, pick


def identify(
    sources: arg.Sources = None,
    details: Annotated[
        bool,
        typer.Option("--details", help="Also measure heat, volatility, symmetry and rule range."),
    ] = False,
    period: arg.KnownPeriod = None,
    limit: arg.Limit = None,
    max_population: arg.MaxPopulation = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    jobs: arg.Jobs = None,
    scheduler: arg.Scheduler = None,
    as_json: arg.AsJson = False,
) -> None:
    """Say whether patterns are still lifes, oscillators or spaceships.

    By default it looks for periods up to a million.

    \b
    Example:
      hashlife identify lwss 'bo$2bo$3o!' --details
    """
    question = partial(
        _identity, DEFAULT_LIMIT if limit is None else limit, max_population, details, period
    )
    ask(question, sources, Asking(rule, rules, marks, memory, jobs, scheduler, as_json))


def _identity(
    limit: int, max_population: int | None, details: bool, period: int | None, pattern: hl.Pattern
) -> tuple[Facts, str]:
    found = hl.identify(
        pattern, limit, details=details, max_population=max_population, period=period
    )
    return asdict(found), str(found)


def fate(
    sources: arg.Sources = None,
    limit: arg.Limit = None,
    max_population: arg.MaxPopulation = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    jobs: arg.Jobs = None,
    scheduler: arg.Scheduler = None,
    as_json: arg.AsJson = False,
) -> None:
    """Find when patterns settle, and count what they leave.

    By default it waits for up to a million generations.

    \b
    Example:
      hashlife fate r-pentomino acorn
    """
    question = partial(_fate, DEFAULT_LIMIT if limit is None else limit, max_population)
    ask(question, sources, Asking(rule, rules, marks, memory, jobs, scheduler, as_json))


def _fate(limit: int, max_population: int | None, pattern: hl.Pattern) -> tuple[Facts, str]:
    found = hl.fate(pattern, limit, max_population=max_population)
    return fate_facts(found), str(found)


def growth(
    sources: arg.Sources = None,
    limit: arg.Limit = None,
    max_nodes: arg.MaxNodes = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    jobs: arg.Jobs = None,
    scheduler: arg.Scheduler = None,
    as_json: arg.AsJson = False,
) -> None:
    """Find the exact law that populations come to follow.

    By default it looks in the first million generations.

    \b
    Example:
      hashlife growth gosper-gun puffer-train max
    """
    question = partial(_growth, DEFAULT_LIMIT if limit is None else limit, max_nodes)
    ask(question, sources, Asking(rule, rules, marks, memory, jobs, scheduler, as_json))


def _growth(limit: int, max_nodes: int | None, pattern: hl.Pattern) -> tuple[Facts, str]:
    found = hl.growth(pattern, limit, max_nodes=max_nodes)
    keys = "degree", "period", "rate", "start", "checked", "kind", "emits", "names", "polynomials"
    return pick(found, *keys, "searched", "outgrown") | {"proved": False}, str(found)
