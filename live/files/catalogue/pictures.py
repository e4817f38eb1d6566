"""Pictures in the catalogue."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from live.files.catalogue.database import Database
from live.files.picture import read_picture
from models.affect.picture_mood import picture_mood
from models.features.picture.description import describe_picture
from models.vocabulary import Mood


class Picture(NamedTuple):
    description: np.ndarray
    mood: Mood


def look_at(file: Path) -> Picture:
    pixels = read_picture(file)
    return Picture(describe_picture(pixels), picture_mood(pixels))


def write_picture(database: Database, number: int, picture: Picture) -> None:
    row = number, picture.description.astype("<f4").tobytes(), msgspec.json.encode(picture.mood)
    database.execute("REPLACE INTO pictures VALUES (?, ?, ?)", row)


def read_pictures(database: Database) -> dict[int, Picture]:
    return {
        number: Picture(np.frombuffer(description, "<f4"), msgspec.json.decode(mood, type=Mood))
        for number, description, mood in database.execute("SELECT * FROM pictures ORDER BY file")
    }
