"""A MIDI file, read as a theme to vary or as bars to play untouched."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from live.files.midi_reader import read_piece
from models.refusal import Refusal
from models.variation.reading.interpret import interpret
from models.variation.reading.overrule import Overrule
from models.variation.score import Bar
from models.variation.theme import Theme, UnusableError
from models.variation.written import written_bars


def read_theme(path: Path, reading: Iterable[tuple[str, str]] = ()) -> Theme:
    """`reading` overrules what would be found: melody, key, metre, pickup, phrase or chords, each with its text."""
    with refusing(path):
        return interpret(read_piece(Path(path)), Overrule.parse(reading))


def read_written(path: Path) -> tuple[Bar, ...]:
    with refusing(path):
        return written_bars(read_piece(Path(path)))


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except UnusableError as error:
        raise Refusal(f"{path}: {error}.") from error
