"""The program as a whole: its commands, and how it ends."""

import gc
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

import hashlife
from hashlife.cli import commands, pictures, questions, timeline
from hashlife.cli.output import describe, say
from hashlife.core.kernel import kernel_name

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    *(commands.run, commands.convert, commands.patterns),
    *(questions.identify, questions.fate, questions.growth),
    *(timeline.series, timeline.envelope, timeline.when),
    *(pictures.show, pictures.view, pictures.render, pictures.animate, pictures.plot),
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"hashlife {hashlife.__version__} ({kernel_name()} kernel)")
        raise typer.Exit


@app.callback()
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
    for stream, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, stream) is None:  # It was closed.
            setattr(sys, stream, open(os.devnull, mode))  # noqa: SIM115
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
    try:
        try:
            app(prog_name="hashlife")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except (hashlife.HashlifeError, hashlife.HashlifeWarning, OSError, MemoryError) as fault:
        say(f"error: {describe(fault)}")
        sys.exit(1)
