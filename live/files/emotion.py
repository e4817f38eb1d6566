"""Emotion models on disk: the shipped one, or a user's own."""

from pathlib import Path

from live.files.model_file import ModelFile, in_use
from live.files.patches import SHIPPED
from models.affect.emotion import EmotionModel
from models.named_arrays import from_arrays, to_arrays

EMOTION_FILE = ModelFile("emotion", version=1)
SHIPPED_MODEL = SHIPPED / "weights" / "emotion.npz"


def read_emotion_model() -> EmotionModel:
    """The one that the user put in use, or else the shipped one."""
    own = in_use(EMOTION_FILE.kind)
    return EMOTION_FILE.read(
        own if own.exists() else SHIPPED_MODEL, lambda arrays, _: from_arrays(EmotionModel, arrays)
    )


def write_emotion_model(path: Path, model: EmotionModel, source: str) -> None:
    EMOTION_FILE.write(path, to_arrays(model), {"trained_on": source})
