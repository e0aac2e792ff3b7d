"""The command line."""

from certify.cli.start import main

__all__ = ["main"]
