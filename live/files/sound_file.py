"""Writing sound as it is made, so that memory does not grow with its length."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from pedalboard.io import WriteableAudioFile

from live.files.atomic import replacing

BLOCKS_AT_ONCE = 256


@contextmanager
def writing_wav(path: Path, rate_hz: int, channels: int = 2) -> Iterator[Callable[[np.ndarray], None]]:
    """Yield a function that takes blocks shaped (samples, channels). Past 4 GB the file becomes RF64."""
    waiting: list[np.ndarray] = []

    def flush() -> None:
        file.write(np.ascontiguousarray(np.concatenate(waiting).T))
        waiting.clear()

    def write(block: np.ndarray) -> None:
        if len(waiting) > BLOCKS_AT_ONCE:
            flush()
        waiting.append(block)

    with (
        replacing(path) as draft,
        draft.open("wb+") as raw,
        WriteableAudioFile(raw, rate_hz, channels, format="wav") as file,
    ):
        yield write
        if waiting:
            flush()
