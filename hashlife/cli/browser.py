"""The command that opens the explorer. Its docstring is its help."""

import os
import sys
import threading
from typing import Annotated

import typer

import hashlife as hl
from hashlife.cli import arguments as arg
from hashlife.cli.output import say
from hashlife.cli.sources import load, rule_of
from hashlife.extras import require
from hashlife.rules.shelf import Shelf


def explore(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[PATTERN]", help="As for `run`. By default, an empty plane."),
    ] = None,
    port: Annotated[
        int,
        typer.Option("--port", metavar="N", min=0, max=65535, help="Listen here. 0 is any free."),
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = False,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
) -> None:
    """Watch, edit and question a pattern in the browser.

    It prints its address, which only this machine can reach, and runs until Ctrl-C.

    \b
    Example:
      hashlife explore gosper-gun
    """
    require("aiohttp", "explore")
    from hashlife.explorer.server import serve
    from hashlife.explorer.session import Session

    if memory is not None:
        hl.set_memory_limit(memory)
    if source is None:
        pattern = hl.Pattern(None, rule and rule_of(rule, rules))
    else:
        pattern = load(source, rule, rules, None, marks or rule is None)

    def announce(address: str) -> None:
        print(address, flush=True)
        if sys.stderr.isatty():
            say("Ctrl-C stops the explorer; save your work first")
        if not no_browser:
            import webbrowser

            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    file = source if source and os.path.isfile(source) else None
    serve(Session(pattern, Shelf.of(rules), file), port, announce)
    raise KeyboardInterrupt
