"""What the commands that work on a catalogue share."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

CatalogueArgument = Annotated[Path, typer.Argument(help="The catalogue's file, such as music.terpsi.")]
TopOption = Annotated[int, typer.Option(min=1, help="How many results to give.")]


def counted(tally: Counter[str]) -> str:
    """As in "3 tracks read, 1 unchanged"."""
    return ", ".join(
        f"{count} {outcome}" if outcome in ("unchanged", "skipped") else f"{count} {outcome}{'s' * (count > 1)} read"
        for outcome, count in tally.most_common()
    )


def shown(file: str | Path) -> str:
    """From the current folder if it lies under it, or else from its own. Bytes that are not text are replaced."""
    path = Path(file).absolute()
    short = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else Path("…", *path.parts[1:][-2:])
    return str(short).encode(errors="replace").decode()


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
