"""The commands that search for reactions. Their docstrings are their help."""

import json
from contextlib import closing
from functools import partial
from typing import Annotated, Any

import typer

import hashlife as hl
from hashlife.analysis.names import NAMES
from hashlife.cli import arguments as arg
from hashlife.cli.facts import cells_text, fate_facts, pick
from hashlife.cli.output import say
from hashlife.cli.progress import Tally
from hashlife.cli.sources import load, load_all, rule_of
from hashlife.search import catalysts as placing
from hashlife.search import collisions as meeting
from hashlife.search import executors

_CHECKPOINT_SECONDS = 10.0


def collisions(
    gliders: Annotated[int, typer.Argument(metavar="GLIDERS", help="How many gliders.")],
    target: Annotated[
        str | None, typer.Option("--target", metavar="PATTERN", help="Aim them at this.")
    ] = None,
    within: Annotated[
        int, arg.number("--within", "All must join the reaction within N generations of its start.")
    ] = meeting.WITHIN,
    makes: Annotated[
        str | None,
        typer.Option("--makes", metavar="PATTERN", help="List only those that leave its objects."),
    ] = None,
    cleanly: Annotated[
        bool, typer.Option("--cleanly", help="And that leave nothing else.")
    ] = False,
    ship: Annotated[
        str | None,
        typer.Option("--ship", metavar="PATTERN", help="Use this in the glider's place."),
    ] = None,
    rule: arg.RuleText = None,
    memory: arg.Memory = None,
    jobs: arg.Jobs = None,
    scheduler: arg.Scheduler = None,
    checkpoint: arg.CheckpointFile = None,
    checkpoint_every: arg.CheckpointEvery = None,
    as_json: arg.AsJson = False,
) -> None:
    """List every distinct way for a few gliders to meet, with its fate.

    \b
    Example:
      hashlife collisions 2 --makes eater --cleanly
    """
    arg.check_workers(jobs, scheduler)
    arg.check_checkpoint(checkpoint, checkpoint_every, None)
    if memory is not None:
        hl.set_memory_limit(memory)
    aim, flier = (
        each and load(each, rule, None, None, True) for each in (target or None, ship or None)
    )
    is_named = makes in (None, meeting.NOTHING) or makes in NAMES or makes in NAMES.values()
    wanted = makes if is_named else load(makes or "", rule, None, None, True)
    chosen = None if rule is None else rule_of(rule, None)
    search = meeting.plan(gliders, aim, within, wanted, cleanly, chosen, flier)
    spread = executors.spread_over(jobs, None, meeting.is_long(search))
    if scheduler:
        spread = partial(executors.on_cluster, address=scheduler, memory=memory)
    record = meeting.Record(search, checkpoint, checkpoint_every or _CHECKPOINT_SECONDS)
    try:
        with closing(meeting.batches(search, spread, record.jobs)) as batches, Tally(None) as tally:
            for collision in record.earlier():
                _show(collision, as_json)
            for batch in batches:
                record.add(batch)
                for collision in batch.found:
                    with tally.counting():
                        _show(collision, as_json)
                tally.count = record.tried
    except (KeyboardInterrupt, hl.HashlifeError):
        if checkpoint is not None:
            say(
                f"{record.tried:,} collisions are saved in {checkpoint}; "
                "run the command again to resume"
            )
        raise
    finally:
        record.save()
    say(
        f"{record.tried:,} collisions"
        if makes is None
        else f"{record.count:,} of {record.tried:,} collisions make it"
    )


def _show(collision: "hl.Collision", as_json: bool) -> None:
    if as_json:
        facts = {"rle": cells_text(collision.pattern)} | pick(collision, "start", "proved")
        print(json.dumps(facts | {"fate": fate_facts(collision.fate)}), flush=True)
    else:
        print(collision, flush=True)


def catalysts(
    source: arg.Source,
    candidates: Annotated[
        list[str],
        typer.Argument(metavar="CATALYST...", help="Still lifes or oscillators to place."),
    ],
    count: Annotated[int, arg.number("--count", "Place up to N at a time.", 1)] = 1,
    within: Annotated[
        int, arg.number("--within", "They must be hit within N generations.")
    ] = placing.WITHIN,
    recovery: Annotated[
        int, arg.number("--recovery", "They must be back N generations after that.")
    ] = placing.RECOVERY,
    hold: Annotated[int, arg.number("--hold", "And stay whole for N.", 1)] = placing.HOLD,
    lasting: Annotated[
        bool, typer.Option("--lasting", help="List only those that are there for good.")
    ] = False,
    rule: arg.RuleText = None,
    memory: arg.Memory = None,
    jobs: arg.Jobs = None,
    as_json: arg.AsJson = False,
) -> None:
    """List the places where a reaction hits catalysts that recover.

    \b
    Example:
      hashlife catalysts glider eater --within 8 --lasting
    """
    reaction, given = load(source, rule, None, memory, True), load_all(candidates, rule)
    with Tally(None) as tally:
        found = hl.catalysts(
            reaction,
            given,
            count,
            within=within,
            recovery=recovery,
            hold=hold,
            jobs=jobs,
            progress=lambda so_far: setattr(tally, "count", so_far.tried),
        )
        tried, listed = tally.count, 0
        for each in found:
            if each.proved if lasting else True:
                with tally.counting():
                    print(
                        json.dumps(_facts(each))
                        if as_json
                        else f"{meeting.one_line(each.pattern)}  {each}"
                    )
                listed += 1
    say(f"{listed:,} of {tried:,} placements {'last' if lasting else 'recover'}")


def _facts(found: "hl.Catalysis") -> dict[str, Any]:
    placements = [
        pick(each, "catalyst", "position", "hit", "back") | {"rle": cells_text(each.pattern)}
        for each in found.placements
    ]
    texts = {"rle": cells_text(found.pattern), "product": cells_text(found.product)}
    return {"placements": placements} | pick(found, "hit", "back") | texts
