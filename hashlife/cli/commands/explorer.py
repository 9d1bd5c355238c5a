"""The commands that open a pattern to be explored, in the browser or the terminal."""

import os
import signal
import sys
import threading

import click

import hashlife as hl
from hashlife import system
from hashlife.cli import options as opt
from hashlife.cli.options import Span, command
from hashlife.cli.output import Destination, say
from hashlife.cli.sources import Reader, is_same_file
from hashlife.extras import require


@command(
    opt.argument(
        "source", "[PATTERN]", "As for `run`. By default, an empty plane.", required=False
    ),
    opt.option(
        "--port",
        "N",
        "Listen on this port; 0 is any free one.",
        click.IntRange(0, 65535),
        default=0,
    ),
    opt.flag("--no-browser", "Only print the address."),
    opt.READER,
)
def explore(source: str | None, port: int, no_browser: bool, reader: Reader) -> None:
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

    pattern = hl.Pattern(None, reader.lone_rule()) if source is None else reader.load(source)
    file = source if source and os.path.isfile(source) else None
    session = Session(pattern, reader.path, file)
    session.offered = recovery.newest()

    def announce(address: str, one_time_address: str) -> None:
        print(address, flush=True)
        if session.offered:
            say(f"the page offers to restore edits that were not saved, from {session.offered}")
        if sys.stderr.isatty():
            say("Ctrl-C stops the explorer")
        if not no_browser:
            import webbrowser

            threading.Thread(target=webbrowser.open, args=[one_time_address], daemon=True).start()

    try:
        serve(session, port, announce)
    finally:
        # A second signal must not interrupt the saving.
        for number in system.STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        if path := session.keep_unsaved_edits():
            say(f"edits that were not saved are in {path}; `hashlife explore` will offer them")
    raise KeyboardInterrupt


@command(opt.SOURCE, opt.SPAN, opt.READER)
def view(source: str, span: Span, reader: Reader) -> None:
    """Explore a pattern in the terminal: pan, zoom, play and save.

    \b
    Example:
      hashlife view puffer-train
    """
    require("textual", "view")
    from hashlife.explorer.terminal import Explorer

    if source == "-" or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise hl.InputError(
            "view needs a terminal for its keys and its screen; try `hashlife show`"
        )
    pattern = reader.load(source)

    def check_saving(path: str) -> None:
        """Refuse to replace the file that was loaded with one that holds less."""
        if is_same_file(source, path):
            reader.load(source, Destination(path))

    Explorer(pattern, pattern.generation + span.count_from(pattern), check_saving).run()
