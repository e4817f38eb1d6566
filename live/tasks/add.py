"""Music, sounds and pictures to choose from."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from live.files.catalogue.database import opened
from live.tasks.intake.gather import Skipped, gather, is_cover_art, is_sound
from live.tasks.intake.storing import take_in
from live.tasks.refit import refit
from live.tasks.training import Progress
from models.refusal import Refusal


def add(
    catalogue: Path, paths: Sequence[Path], progress: Progress, skipped: Skipped, workers: int | None = None
) -> Counter[str]:
    """How many files came to what. With one worker they are read in this process."""
    files = gather(catalogue, paths, skipped, recordings=False)
    albums = {file.parent for file in files if is_sound(file)}
    for cover in [file for file, named in files.items() if not named and is_cover_art(file) and file.parent in albums]:
        skipped(f"{cover} is cover art; name it by itself to add it as a picture.")
        del files[cover]
    nothing = Refusal(f"{paths[0]} holds no music or picture that can be used; choose another folder.")
    if not files:
        raise nothing
    with opened(catalogue, create=True) as database:
        tally, refusal = take_in(database, files, False, progress, skipped, workers)
        refit(database)
    if refusal or tally["skipped"] == len(files):
        raise refusal or nothing
    return tally
