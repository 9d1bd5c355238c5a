"""The `hashlife` command: arguments in, text or JSON out. Private as a module."""

from hashlife.cli.app import main

__all__ = ["main"]
