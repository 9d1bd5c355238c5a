"""The program as a whole: its commands, and how it ends."""

import gc
import signal
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

import hashlife
from hashlife.cli import streams
from hashlife.cli.output import say
from hashlife.core.kernels.circuit import kernel_name
from hashlife.messages import describe

_COMMANDS = {
    "commands": ["run", "convert", "patterns"],
    "questions": ["identify", "fate", "growth"],
    "engineering": ["objects", "ships", "gun", "synthesis"],
    "building": ["glider", "rewind", "interact", "rule_range", "metafy"],
    "searches": ["census"],
    "reactions": ["collisions", "catalysts"],
    "timeline": ["series", "envelope", "when"],
    "browser": ["explore"],
    "pictures": ["show", "view", "render", "animate", "plot"],
}


def build(asked: str | None = None) -> typer.Typer:
    """With just the command that was asked for, if there is one, which starts faster."""
    app = typer.Typer(
        add_completion=False,
        callback=_options,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    every = [(module, name) for module, names in _COMMANDS.items() for name in names]
    for module, name in [entry for entry in every if entry[1].replace("_", "-") == asked] or every:
        app.command()(getattr(import_module(f"hashlife.cli.{module}"), name))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"hashlife {hashlife.__version__} ({kernel_name()} kernel)")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="Show the version and kernel."
        ),
    ] = False,
) -> None:
    """A fast, exact engine for Conway's Life and its relatives.

    \b
    Example:
      hashlife run gosper-gun -g 1e9
    """


def main() -> None:
    gc.freeze()  # What the imports made is never garbage, and searching it slows a short run.
    streams.prepare()
    sys.set_int_max_str_digits(0)
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
    app = build(*sys.argv[1:2])
    try:
        try:
            _stop_by_exception()
            app(prog_name="hashlife")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader has left, which is no news to it.
        sys.exit(1)
    except (hashlife.HashlifeError, hashlife.HashlifeWarning, OSError, MemoryError) as fault:
        say(f"error: {describe(fault)}")
        sys.exit(1)


def _stop_by_exception() -> None:
    """From now on there may be work to save. Until now, the package's own handler just exits."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for number in signal.SIGINT, signal.SIGHUP:  # `nohup` and `&` ask for these to be ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
