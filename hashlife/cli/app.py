"""The program as a whole: its commands, and how it ends."""

import gc
import signal
import sys
import warnings
from collections.abc import Callable
from importlib import import_module

import click

import hashlife
from hashlife import system
from hashlife.cli import streams
from hashlife.cli.output import say
from hashlife.core.kernels.circuit import kernel_name
from hashlife.messages import describe

# The commands, by their module in commands/, in the order of the help.
_COMMANDS = {
    "patterns": "run convert patterns",
    "analysis": "identify fate growth objects series envelope when rule-range",
    "engineering": "ships gun synthesis conduit glider ship rewind interact metafy",
    "searches": "collisions catalysts salvos salvo",
    "solver": "parents is-orphan completions smallest-stator find-periodic solve",
    "soups": "census",
    "explorer": "explore view",
    "pictures": "show render animate plot",
}
_MODULES = {name: module for module, names in _COMMANDS.items() for name in names.split()}


class _Commands(click.Group):
    """A group that starts fast, by importing only the command that is asked for."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name in _MODULES:
            module = import_module(f"hashlife.cli.commands.{_MODULES[name]}")
            self.add_command(getattr(module, name.replace("-", "_")))
        else:  # With them all, the error can suggest one.
            for each in _MODULES:
                self.get_command(context, each)
        return self.commands.get(name)


def _show_version(context: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        click.echo(f"hashlife {hashlife.__version__} ({kernel_name()} kernel)")
        context.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and kernel.",
)
def app() -> None:
    """A fast, exact engine for Conway's Life and its relatives.

    \b
    Example:
      hashlife run gosper-gun -g 1e9
    """


def main() -> None:
    gc.freeze()  # What the imports made is never garbage, and searching it slows a short run.
    gc.enable()
    streams.prepare()
    sys.set_int_max_str_digits(0)
    sys.exit(run(system.command_arguments(), _stop_by_exception))


def run(arguments: list[str], on_start: Callable[[], None] = lambda: None) -> int:
    """Carry out a command, and return its exit status."""
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
    try:
        try:
            on_start()
            with app.make_context("hashlife", arguments) as context:
                app.invoke(context)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has closed the pipe, and needs no message.
        return 1
    except (hashlife.HashlifeError, hashlife.HashlifeWarning, OSError, MemoryError) as error:
        say(f"error: {describe(error)}")
        return 1
    return 0


def _stop_by_exception() -> None:
    """Make signals raise `KeyboardInterrupt`, since from now on there may be work to save."""
    for number in system.heeded_signals():
        signal.signal(number, signal.default_int_handler)
