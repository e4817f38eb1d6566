"""The options that `run` and `render` share, and the checks on them that need no process started."""

from pathlib import Path
from typing import Annotated

import typer

from models.refusal import Refusal

ThemeOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A MIDI file to vary in every cue.")]
CatalogueOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The catalogue to recommend from.")]
SeedOption = Annotated[int | None, typer.Option(metavar="N", help="The same seed and input give the same music.")]


def existing(path: Path | None, remedy: str = "check its name") -> str | None:
    """As an absolute path."""
    if path and not path.exists():
        raise Refusal(f"{path} is not there; {remedy}.")
    return str(path.absolute()) if path else None


def check_theme(theme: Path | None) -> None:
    """So that its faults are not laid at a line of the show."""
    if theme:
        from live.files.theme import read_theme

        read_theme(theme)


def check_catalogue(catalogue: str | Path | None) -> None:
    if catalogue:
        from live.files.catalogue.tracks import list_tracks

        existing(Path(catalogue), "check its name, or make it with terpsi add")
        list_tracks(Path(catalogue))
