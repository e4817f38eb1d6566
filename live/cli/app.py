"""Gathers the commands, and turns a refusal into one sentence and an exit code."""

import os
import pkgutil
import sys
from importlib import import_module

import typer

from live.cli import commands
from models.refusal import Refusal

# Work is shared out by process. Threads inside a library would only compete, and their number changes its last digits.
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def build() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="An accompanist for dance.")(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command()(getattr(import_module(f"{commands.__name__}.{module.name}"), module.name))
    return app


def main(arguments: list[str] | None = None) -> None:
    os.environ.update(dict.fromkeys(THREAD_COUNTS, "1"))
    try:
        sys.exit(build()(arguments or sys.argv[1:] or ["--help"], prog_name="terpsi", standalone_mode=False))
    except Refusal as refusal:
        sys.exit(str(refusal))
    except typer.TyperException as mistake:
        sys.exit(f"{' '.join(mistake.format_message().split()).rstrip('.?')}; see --help.")
