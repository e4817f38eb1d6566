"""The microphone's worker: a device, or a file played in real time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from live.devices.audio import default_device, read_microphone
from live.files.audio import read_samples
from live.files.show.sources import NONE, is_file
from live.messages import RoomSound
from live.nodes.microphone import Microphone, Samples
from live.runtime.worker.host import Host
from live.runtime.worker.sensor import looped, sense
from models.features.sound.frame import ANALYSIS_RATE_HZ

PIECE_SAMPLES = 1024
KEPT_PIECES = 40


def work(host: Host) -> None:
    host.device = source = host.assignment.device or default_device("input") or NONE
    if source == NONE:
        host.beat()
        host.last_words()
        return
    length_s = sum(map(len, read_samples(Path(source)))) / ANALYSIS_RATE_HZ if is_file(source) else None

    def read() -> Iterator[Samples]:
        if length_s:
            pieces = looped(host, lambda: _pieces(Path(source)), length_s)
        else:
            pieces = ((host.now_s() - delay_s, piece) for delay_s, piece in read_microphone(source, ANALYSIS_RATE_HZ))
        for end_s, piece in pieces:
            start_s = end_s - len(piece) / ANALYSIS_RATE_HZ
            if host.assignment.show.keep_room_sound:
                host.link.publish(RoomSound(start_s, piece.tobytes()))
            yield Samples(start_s, piece)

    sense(host, Microphone(), read, KEPT_PIECES)


def _pieces(path: Path) -> Iterator[tuple[float, np.ndarray]]:
    """Each with the time of its end."""
    count = 0
    for block in read_samples(path):
        for start in range(0, len(block), PIECE_SAMPLES):
            count += len(piece := block[start : start + PIECE_SAMPLES])
            yield count / ANALYSIS_RATE_HZ, piece
