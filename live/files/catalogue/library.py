"""A catalogue in memory, as it stood at one moment, with all that ranking needs laid out ready."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from live.files.catalogue.dances import read_dances, read_soundtracks
from live.files.catalogue.database import Database, is_started, opened
from live.files.catalogue.entries import entries
from live.files.catalogue.feedback import read_feedback
from live.files.catalogue.fitted import read_fitted
from live.files.catalogue.pictures import Picture
from live.files.catalogue.pieces import read_chroma, read_shelf
from live.files.match_model import read_match_model
from live.messages import Place, Suggestion
from models.refusal import Refusal
from models.retrieval.cross_media import CrossMedia
from models.retrieval.hearing import Heard, name_track
from models.retrieval.learned import Learned, Space
from models.retrieval.phrase import Follower, Found, GestureCodes
from models.retrieval.ranking import Choice, Ranker
from models.retrieval.search import pictures_with_sounds


class Library:
    """Tracks whose files are missing are left out. Dances need no file."""

    def __init__(self, database: Database) -> None:
        self.path = database.path
        self.revision = revision_of(database)
        known = entries(database, "track")
        self.tracks = [entry for entry in known if entry.present]
        self.missing = len(known) - len(self.tracks)
        self.index_of = {entry.file: index for index, entry in enumerate(self.tracks)}
        indices = {entry.id: index for index, entry in enumerate(self.tracks)}

        learned = read_fitted(database, Learned)
        space = Space(learned) if learned else None
        shelf, self._sketches = read_shelf(database, indices, space.dimensions if space else 0)
        self.ranker = Ranker(shelf, space, read_feedback(database, indices), read_match_model())
        self.cross_media = read_fitted(database, CrossMedia)

        self.dances, soundtracks = entries(database, "dance"), read_soundtracks(database)
        self.soundtracks = [indices.get(soundtracks[entry.id] or 0) for entry in self.dances]
        gestures = [dance.gestures for dance in read_dances(database).values()]
        self.follower = Follower(gestures, read_fitted(database, GestureCodes))

    def suggestions(self, choices: Sequence[Choice]) -> tuple[Suggestion, ...]:
        return tuple(Suggestion(self.tracks[choice.track].file, *choice[1:]) for choice in choices)

    def find_again(self, suggestions: Sequence[Suggestion]) -> dict[int, int]:
        """The track and section of each that is still here."""
        kept = [
            Heard(self.index_of[each.file], each.start_s + 0.1) for each in suggestions if each.file in self.index_of
        ]
        return {place.track: self.ranker.shelf.section_at(place) for place in kept}

    def dance_place(self, found: Found | None) -> Place | None:
        return Place(self.dances[found.dance].file, round(found.position_s, 2)) if found else None

    def rehearsed(self, found: Found | None) -> Heard | None:
        """Where the dance's own music would be."""
        track = self.soundtracks[found.dance] if found else None
        return Heard(track, found.position_s) if found and track is not None else None

    def track_place(self, heard: Heard | None) -> Place | None:
        return Place(self.tracks[heard.track].file, round(heard.position_s, 2)) if heard else None

    def fits_for(self, picture: Picture) -> np.ndarray:
        """How well each track goes with it."""
        sounds = self.ranker.shelf.descriptions, self.ranker.shelf.moods()
        return pictures_with_sounds(self.cross_media, (picture.description[None], [picture.mood]), sounds)[0]

    def name_track(self, chroma: np.ndarray, expected: Heard | None) -> Heard | None:
        """Reads the file, for the chroma of the likeliest tracks."""
        with opened(self.path) as database:
            return name_track(
                self._sketches, chroma, lambda track: read_chroma(database, self.tracks[track].id), expected
            )


def read_library(catalogue: Path) -> Library:
    with opened(catalogue) as database, database.reading():
        try:
            return Library(database)
        except (LookupError, TypeError, ValueError) as error:
            raise Refusal(f"{catalogue} is damaged; restore it from a copy, or make a new one.") from error


def read_if_changed(catalogue: Path, held: Library | None) -> Library | None:
    """What is held serves on while the file is unchanged, or is not there."""
    if not is_started(catalogue):
        return held
    with opened(catalogue) as database:
        unchanged = held and held.revision == revision_of(database)
    return held if unchanged else read_library(catalogue)


def revision_of(database: Database) -> tuple[int, int]:
    """With the file's time, since one catalogue may be copied over another."""
    return database.value("SELECT revision FROM state"), database.path.stat().st_mtime_ns
