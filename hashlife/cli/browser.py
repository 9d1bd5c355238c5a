"""The command that opens the explorer. Its docstring is its help."""

import os
import signal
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
    marks: arg.Marks = True,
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
    from hashlife.explorer import recovery
    from hashlife.explorer.server import serve
    from hashlife.explorer.session import Session

    if memory is not None:
        hl.set_memory_limit(memory)
    if source is None:
        pattern = hl.Pattern(None, rule and rule_of(rule, rules))
    else:
        pattern = load(source, rule, rules, None, marks)

    file = source if source and os.path.isfile(source) else None
    session = Session(pattern, Shelf.of(rules), file)
    session.offered = recovery.newest()

    def announce(address: str, address_for_once: str) -> None:
        print(address, flush=True)
        if session.offered:
            say(f"the page offers to restore edits that were not saved, from {session.offered}")
        if sys.stderr.isatty():
            say("Ctrl-C stops the explorer")
        if not no_browser:
            import webbrowser

            threading.Thread(target=webbrowser.open, args=[address_for_once], daemon=True).start()

    try:
        serve(session, port, announce)
    finally:
        for number in (
            signal.SIGINT,
            signal.SIGTERM,
            signal.SIGHUP,
        ):  # One more must not cut this off.
            signal.signal(number, signal.SIG_IGN)
        if path := session.keep_unsaved_edits():
            say(f"edits that were not saved are in {path}; `hashlife explore` will offer them")
    raise KeyboardInterrupt
