"""Sound from any file that FFmpeg reads, known by its content rather than its name, and streamed in blocks."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from models.features.sound.analysis import MusicAnalysis, analyse_music
from models.features.sound.frame import ANALYSIS_RATE_HZ
from models.refusal import Refusal

AUDIO_SUFFIXES = frozenset(
    f".{name}"
    for name in "aac ac3 aif aifc aiff amr ape au caf flac m4a m4b mka mp2 mp3 oga ogg opus w64 wav wma wv".split()  # noqa: SIM905
)
LONGEST_S = 6 * 3600
BLOCK_SAMPLES = 65536  # long enough that NumPy's cost for each call vanishes, short enough for the processor's cache
SETTLING_S = 0.5  # a lossy decoder needs some sound before the place sought
LOUDEST_SAMPLE = 8.0  # floating-point files may pass full scale, but by 18 dB only when damaged


def has_sound(path: Path) -> bool:
    try:
        with _open(path) as container:
            return next(_frames(container, 0.0), None) is not None
    except Refusal:
        return False


def read_music(path: Path, live: bool = False) -> MusicAnalysis:
    """With `live`, beats, tempo and key are those known at each moment, and are not refined afterwards."""
    return analyse_music(_blocks(path, ANALYSIS_RATE_HZ, 0.0, 1.0), live)


def read_samples(
    path: Path, rate_hz: int = ANALYSIS_RATE_HZ, channels: int = 1, start_s: float = 0.0, speed: float = 1.0
) -> Iterator[np.ndarray]:
    """Blocks of float32, shaped (n,) or (n, 2). `speed` keeps the pitch. A mono file is at full level on both sides."""
    for block in _blocks(path, rate_hz, start_s, speed):
        yield block.mean(axis=0) if channels == 1 else np.stack([block[0], block[-1]], axis=1)


def _open(path: Path) -> InputContainer:
    try:
        # An absolute path is never taken for a URL, and a playlist posing as music may not reach the network.
        container = av.open(str(path.absolute()), options={"protocol_whitelist": "file"})
    except OSError as error:
        raise Refusal(f"{path} could not be opened ({error.strerror}); check its name and permissions.") from error
    except av.FFmpegError as error:
        raise Refusal(f"{path} is empty, damaged or not a sound file; export it again as WAV or MP3.") from error
    if not container.streams.audio:
        container.close()
        raise Refusal(f"{path} has no sound track; choose a file with sound.")
    return container


def _frames(container: InputContainer, start_s: float) -> Iterator[av.AudioFrame]:
    """What can be decoded. As in a media player, a damaged packet is passed over and a cut-off file just ends."""
    stream = container.streams.audio[0]
    try:
        if start_s > SETTLING_S:
            container.seek((container.start_time or 0) + round((start_s - SETTLING_S) * av.time_base))
        for packet in container.demux(stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                continue
    except av.FFmpegError:
        return


def _blocks(path: Path, rate_hz: int, start_s: float, speed: float) -> Iterator[np.ndarray]:
    """Blocks shaped (channels, samples), in mono if the file starts so and otherwise in stereo."""
    with _open(path) as container:
        frames = _frames(container, start_s)
        first = next(frames, None)
        if first is None and start_s > 0:
            return
        if first is None:
            raise Refusal(f"{path} holds no sound that can be decoded; export it again as WAV or MP3.")
        first_s = (first.time or 0.0) - (container.start_time or 0) / av.time_base
        unwanted = max(round((start_s - first_s) * first.sample_rate), 0) if start_s > 0 else 0
        layout = "mono" if first.layout.nb_channels == 1 else "stereo"
        count = 0
        # Files joined end to end, and recorded broadcasts, change their format part way.
        for _, run in groupby(chain([first], frames), lambda f: (f.sample_rate, f.format.name, f.layout.nb_channels)):
            filters = [
                ("atrim", f"start_sample={unwanted}"),
                ("aresample", f"{rate_hz}:ochl={layout}:osf=fltp:rematrix_maxval=1"),
                *([("atempo", str(speed**0.5))] * 2 if speed < 0.5 else [("atempo", str(speed))] * (speed != 1)),
                ("aformat", "fltp"),
                ("asetnsamples", f"n={BLOCK_SAMPLES}:p=0"),
            ]
            unwanted = 0
            for block in _filtered(run, filters, path):
                count += block.shape[1]
                if count * speed > LONGEST_S * rate_hz:
                    raise _too_long(path)
                if not np.abs(block).max() <= LOUDEST_SAMPLE:
                    block = np.nan_to_num(block).clip(-LOUDEST_SAMPLE, LOUDEST_SAMPLE)
                yield block


def _filtered(frames: Iterable[av.AudioFrame], filters: list[tuple[str, str]], path: Path) -> Iterator[np.ndarray]:
    graph, waiting = None, 0
    try:
        for frame in chain(frames, [None]):
            if graph is None and frame is not None:
                graph = av.filter.Graph()
                source = graph.add_abuffer(
                    sample_rate=frame.sample_rate,
                    format=frame.format.name,
                    layout=frame.layout.name,
                    time_base=Fraction(1, frame.sample_rate),
                )
                graph.link_nodes(source, *(graph.add(*step) for step in filters), graph.add("abuffersink")).configure()
            source.push(frame)
            waiting += frame.samples if frame else BLOCK_SAMPLES
            if waiting >= BLOCK_SAMPLES:
                waiting = 0
                with suppress(av.BlockingIOError, av.EOFError):
                    while True:
                        yield graph.pull().to_ndarray()
    except av.FFmpegError as error:
        raise Refusal(f"{path} has sound in a form that cannot be converted; export it again in stereo.") from error


def _too_long(path: Path) -> Refusal:
    return Refusal(f"{path} is longer than {LONGEST_S // 3600} hours; cut it into shorter files.")
