"""Files go into the catalogue one transaction each, so the first are usable while the rest are still being read."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from live.files.catalogue import suspects
from live.files.catalogue.dances import write_dance
from live.files.catalogue.database import Database
from live.files.catalogue.entries import Kind, enter, is_current
from live.files.catalogue.pictures import write_picture
from live.files.catalogue.pieces import hear_with, write_track
from live.files.emotion import read_emotion_model
from live.tasks.intake.gather import Skipped, is_picture
from live.tasks.intake.reading import Found, Reading, holds_dancing, read_file
from live.tasks.intake.workers import Died, in_workers
from live.tasks.training import Progress
from models.refusal import Refusal

MOST_WORKERS = 8  # each takes about 200 MB


def take_in(
    database: Database,
    files: dict[Path, bool],
    learning: bool,
    progress: Progress,
    skipped: Skipped,
    workers: int | None,
) -> tuple[Counter[str], Refusal | None]:
    """How many files came to what, and the refusal of the first that was named itself, if one was refused."""
    tally: Counter[str] = Counter()
    refusals: list[Refusal] = []

    def count(file: Path, outcome: str | Refusal) -> None:
        if isinstance(outcome, Refusal) and files[file] and not refusals:
            refusals.append(outcome)
        elif isinstance(outcome, Refusal):
            skipped(str(outcome))
        tally[outcome if isinstance(outcome, str) else "skipped"] += 1
        progress(tally.total(), len(files))

    def changed() -> Iterator[Path]:
        for file in files:
            if outcome := _without_reading(database, file, learning):
                count(file, outcome)
            else:
                yield file

    progress(0, len(files))
    hear_with(database, model := read_emotion_model())
    read = partial(read_file, learning=learning, model=model)
    most = workers or min(os.cpu_count() or 1, MOST_WORKERS)
    for file, result in _here(database, read, changed()) if workers == 1 else in_workers(read, changed(), most):
        count(file, _store(database, file, result))
    return tally, next(iter(refusals), None)


def _without_reading(database: Database, file: Path, learning: bool) -> str | Refusal | None:
    kind: Kind = "dance" if learning and holds_dancing(file) else "picture" if is_picture(file) else "track"
    try:
        if suspects.standing_of(database, file) == "set aside":
            return _set_aside(file)
        if not is_current(database, kind, file):
            return None
        if kind == "dance" and file.is_file():
            is_current(database, "track", file)  # If the video has moved, so has its music.
    except OSError as error:
        return Refusal(f"{file} could not be read ({error.strerror}); check its name and permissions.")
    return "unchanged"


def _here(
    database: Database, read: Callable[[Path], Reading | Refusal], files: Iterator[Path]
) -> Iterator[tuple[Path, Reading | Refusal | Died]]:
    """In this process, but for a file that the last one died over: a worker then shows whether it was to blame."""
    for file in files:
        if suspects.standing_of(database, file) == "suspected":
            yield from in_workers(read, [file], 1)
        else:
            suspects.suspect(database, file)
            yield file, read(file)


def _store(database: Database, file: Path, result: Reading | Refusal | Died) -> str | Refusal:
    if isinstance(result, Died):
        suspects.suspect(database, file, result.crashed)
        stopped = Refusal(f"{file} was not read to its end, perhaps for lack of memory; run this again.")
        return _set_aside(file) if result.crashed else stopped
    if isinstance(result, Refusal):
        suspects.clear(database, file)
        return result

    def entered(kind: Kind, found: Found) -> int:
        return enter(database, kind, found.file, found.stamp, found.digest)

    with database.changing():
        suspects.clear(database, file)
        track = None
        if result.track:
            write_track(database, track := entered("track", result.track[0]), result.track[1])
        if result.picture:
            write_picture(database, entered("picture", result.picture[0]), result.picture[1])
        if result.dance:
            write_dance(database, entered("dance", result.dance[0]), track, result.dance[1])
    return "picture" if result.picture else "track" if not result.dance else "dance" if track else "silent dance"


def _set_aside(file: Path) -> Refusal:
    return Refusal(f"{file} crashed the decoder, so it is set aside until it changes; export it again.")
