"""Train the shipped emotion model: `python -m benchmarks.ship_emotion`.

The music and its tags are Kevin MacLeod's (incompetech.com, CC BY 3.0). The mapping from tags to emotions is a rule of
thumb. He tags only what stands out, so a tag also lends a part of a related emotion, and some tags speak against one.
No tag speaks for bored or tender, and "Epic" is too rare to learn, so the model claims none of these.
"""

import csv
from pathlib import Path

import numpy as np

from benchmarks.measure import DATA
from live.files.emotion import SHIPPED_MODEL, write_emotion_model
from live.tasks.train_emotion import read_pieces
from models.affect.fit_emotion import fit_emotion

# An emotion's target is the sum over a piece's tags, held between 0 and 1.
TAGS = {
    "happy": {"Bright": 0.7, "Uplifting": 0.5, "Bouncy": 0.5, "Humorous": 0.2, "Grooving": 0.2, "Driving": 0.1}
    | {"Dark": -0.5, "Somber": -0.5, "Eerie": -0.4, "Unnerving": -0.4, "Calming": -0.4, "Aggressive": -0.3},
    "sad": {"Somber": 1.0, "Dark": 0.25, "Calming": 0.25, "Eerie": 0.1, "Mystical": 0.1}
    | {
        "Bright": -0.5,
        "Bouncy": -0.5,
        "Humorous": -0.3,
        "Uplifting": -0.3,
        "Grooving": -0.3,
        "Driving": -0.3,
        "Action": -0.3,
    },
    "angry": {"Aggressive": 0.9, "Intense": 0.3, "Action": 0.1, "Bright": -0.3, "Humorous": -0.3, "Relaxed": -0.3},
    "tense": {"Unnerving": 0.8, "Suspenseful": 0.7, "Eerie": 0.5, "Dark": 0.3, "Intense": 0.2}
    | {"Humorous": -0.3, "Calming": -0.3, "Bright": -0.3},
    "mysterious": {"Mysterious": 0.8, "Mystical": 0.7, "Eerie": 0.4},
    "exciting": {"Action": 0.8, "Driving": 0.7, "Intense": 0.5, "Aggressive": 0.3, "Relaxed": -0.5},
    "playful": {"Humorous": 0.8, "Bouncy": 0.4},
    "dark": {"Dark": 0.9, "Eerie": 0.3, "Unnerving": 0.3, "Somber": 0.2, "Aggressive": 0.2, "Bright": -0.5},
    "calm": {"Calming": 1.0, "Relaxed": 0.7, "Somber": 0.3, "Mystical": 0.3}
    | {"Bouncy": -0.3, "Driving": -0.4, "Intense": -0.4, "Unnerving": -0.3},
}


def macleod() -> tuple[list[Path], np.ndarray, np.ndarray]:
    """The tagged excerpts, their targets, and their genres, which stand for albums."""
    with (DATA / "music" / "macleod.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["feel"]]
    tags = [[tag.strip() for tag in row["feel"].split(",")] for row in rows]
    targets = np.clip([[sum(rule.get(tag, 0) for tag in piece) for rule in TAGS.values()] for piece in tags], 0, 1)
    return [DATA / "music" / "macleod" / row["file"] for row in rows], targets, np.array([row["genre"] for row in rows])


if __name__ == "__main__":
    files, targets, _ = macleod()
    model = fit_emotion(read_pieces(files, lambda *_: None), list(TAGS), targets, np.arange(len(files)))
    write_emotion_model(SHIPPED_MODEL, model, "Excerpts and tags by Kevin MacLeod, incompetech.com, CC BY 3.0")
