"""The commands that take patterns apart. Their docstrings are their help."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Annotated

import typer

import hashlife as hl
from hashlife.analysis.checks import DEFAULT_LIMIT
from hashlife.cli import arguments as arg
from hashlife.cli.batch import Asking, ask
from hashlife.cli.facts import Facts, cells_text, pick, ship_facts


def objects(
    sources: arg.Sources = None,
    limit: Annotated[
        int | None, arg.number("--limit", "Look for periods up to N. Default: 100,000.")
    ] = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    jobs: arg.Jobs = None,
    scheduler: arg.Scheduler = None,
    as_json: arg.AsJson = False,
) -> None:
    """List the still lifes, oscillators and spaceships that are in patterns now.

    \b
    Example:
      hashlife objects '2o3b3o$2o!'
    """
    asking = Asking(rule, rules, marks, memory, jobs, scheduler, as_json)
    ask(partial(_objects, limit, as_json), sources, asking)


def _objects(limit: int | None, as_json: bool, pattern: hl.Pattern) -> tuple[Facts, str]:
    found = hl.objects(pattern) if limit is None else hl.objects(pattern, limit)
    if as_json:
        keys = "apgcode", "name", "kind", "period", "position", "proved"
        return {
            "objects": [pick(each, *keys) | {"rle": cells_text(each.pattern)} for each in found]
        }, ""
    counts = Counter(each.name or each.apgcode or "unknown" for each in found).most_common()
    return {}, _lines(", ".join(f"{n} {name}" for name, n in counts) or "no objects", found)


def _lines(first: str, rest: Iterable[object]) -> str:
    return "\n  ".join([first, *map(str, rest)])


def ships(
    sources: arg.Sources = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    jobs: arg.Jobs = None,
    scheduler: arg.Scheduler = None,
    as_json: arg.AsJson = False,
) -> None:
    """List the free spaceships in patterns, with their lanes and timings.

    \b
    Example:
      hashlife ships glider lwss
    """
    ask(_ships, sources, Asking(rule, rules, marks, memory, jobs, scheduler, as_json))


def _ships(pattern: hl.Pattern) -> tuple[Facts, str]:
    found = hl.ships(pattern)
    count = f"{len(found)} ship{'s' * (len(found) != 1)}"
    return {"ships": [ship_facts(ship) for ship in found]}, _lines(count, found)


def gun(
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
    """Measure guns: the period, the box, and what each fires.

    By default it looks for periods up to a million.

    \b
    Example:
      hashlife gun gosper-gun simkin-gun
    """
    question = partial(_gun, DEFAULT_LIMIT if limit is None else limit, max_population)
    ask(question, sources, Asking(rule, rules, marks, memory, jobs, scheduler, as_json))


def _gun(limit: int, max_population: int | None, pattern: hl.Pattern) -> tuple[Facts, str]:
    found = hl.gun(pattern, limit, max_population=max_population)
    outputs = [
        {"ship": ship_facts(each.ship)} | pick(each, "direction", "lane", "spacing")
        for each in found.outputs
    ]
    box = found.bounding_box and found.bounding_box._asdict()
    facts: Facts = {"period": found.period, "bounding_box": box, "outputs": outputs}
    return facts | pick(found, "proved", "searched", "outgrown", "oscillates"), str(found)


def synthesis(
    sources: arg.Sources = None,
    whole: Annotated[
        bool,
        typer.Option("--whole", help="Take each pattern as one synthesis, and do not split it."),
    ] = False,
    limit: arg.Limit = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    jobs: arg.Jobs = None,
    scheduler: arg.Scheduler = None,
    as_json: arg.AsJson = False,
) -> None:
    """Check glider syntheses. A sheet of many is split first.

    \b
    Example:
      hashlife synthesis '2bo$obo$b2o3$2b2o$2bobo$2bo!'
    """
    question = partial(_syntheses, whole, DEFAULT_LIMIT if limit is None else limit)
    ask(question, sources, Asking(rule, rules, marks, memory, jobs, scheduler, as_json))


def _syntheses(whole: bool, limit: int, pattern: hl.Pattern) -> tuple[Facts, str]:
    found = [hl.synthesis(pattern, limit)] if whole else hl.syntheses(pattern, limit)
    keys = "valid", "cost", "inputs", "outputs", "names", "start", "lifespan", "proved", "reason"
    facts, lines = [], []
    for each in found:
        x, y, _, _ = each.pattern.bounding_box or (0, 0, 0, 0)
        facts.append(pick(each, *keys) | {"position": (x, y), "rle": cells_text(each.pattern)})
        lines.append(f"at ({x}, {y}): {each}")
    valid = f"{sum(each.valid for each in found)} of {len(found)} valid" if found else "no gliders"
    return {"syntheses": facts}, str(found[0]) if len(found) == 1 else _lines(valid, lines)
