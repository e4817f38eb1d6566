"""Video as people bring it, read one picture at a time, and written back with new sound."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from heapq import merge
from itertools import chain, islice
from pathlib import Path
from typing import Any

import av
import numpy as np

from live.files.atomic import replacing
from models.features.motion.extractor import MotionExtractor
from models.features.motion.frame import MotionFrame
from models.features.motion.sight.pyramid import LONGEST_SIDE
from models.refusal import Refusal

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts"}
    | {".webm", ".wmv"}
)
MOST_PIXELS = 8192 * 4352  # 8K
LONGEST_S = 12 * 3600

_STREAM_OPTIONS = {"probesize": "32", "analyzeduration": "1", "flags": "low_delay", "rtsp_transport": "tcp"}
_STREAM_TIMEOUT_S = 3.0
_TIME_BASE = Fraction(1, 90_000)
_WRITTEN_SIDE = 1920


@contextmanager
def _opened(source: Path | str) -> Iterator[Any]:
    """The source's stream of pictures, or None. Cover art is not one, nor is text, which FFmpeg offers to draw."""
    live = isinstance(source, str) and "://" in source
    try:
        container = av.open(
            str(source if live else Path(source).absolute()),
            options={"max_pixels": str(MOST_PIXELS), **(_STREAM_OPTIONS if live else {})},
            timeout=_STREAM_TIMEOUT_S if live else None,
        )
    except av.FFmpegError as error:
        advice = "check the camera and its address" if live else "check that it is a whole video that plays elsewhere"
        raise Refusal(f"{source} could not be opened as video ({error.strerror}); {advice}.") from error
    with container:
        filmed = (each for each in container.streams.video if not each.disposition & av.stream.Disposition.attached_pic)
        stream: Any = next((each for each in filmed if each.codec_context and container.format.name != "tty"), None)
        if stream and stream.width * stream.height > MOST_PIXELS:
            raise Refusal(f"{source} has pictures larger than 8K; export it at a smaller size.")
        if stream and not live:
            stream.thread_type = "AUTO"  # Faster, but it holds pictures back, which a camera cannot afford.
        yield stream


def _packets(stream: Any) -> Iterator[Any]:
    """Packets up to the end, or to the place where the file was cut off or the camera fell silent."""
    with suppress(av.FFmpegError):
        yield from (packet for packet in stream.container.demux(stream) if packet.size)


def _decoded(stream: Any) -> Iterator[tuple[float, Any]]:
    """Every picture that can be decoded, with times that start at 0 and only rise."""
    step_s = 1 / float(stream.guessed_rate or 25)
    origin_s, time_s = None, -step_s
    for packet in chain(_packets(stream), [None]):
        with suppress(av.FFmpegError):
            for frame in stream.codec_context.decode(packet):
                stamp_s = 0.0 if frame.pts is None else float(frame.pts * stream.time_base)
                if origin_s is None or stamp_s - origin_s <= time_s:  # The first, unstamped, or two clips joined.
                    origin_s = stamp_s - (time_s + step_s)
                time_s = stamp_s - origin_s
                yield time_s, frame


def _upright(stream: Any, longest_side: int) -> Iterator[tuple[float, np.ndarray]]:
    converter = av.video.reformatter.VideoReformatter()
    for time_s, frame in _decoded(stream):
        shown_width = frame.width * float(stream.sample_aspect_ratio or 1)
        scale = min(1.0, longest_side / max(shown_width, frame.height))
        width, height = (max(1, round(side * scale)) for side in (shown_width, frame.height))
        pixels = converter.reformat(frame, width, height, "bgr24", interpolation="AREA").to_ndarray()
        yield time_s, np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)))


def read_frames(source: Path | str) -> Iterator[tuple[float, np.ndarray]]:
    """Times from 0 and upright BGR pictures, shrunk for analysis, from a file or from a camera's URL.

    A camera's pictures end when it has sent nothing for a few seconds. Its own times may be wrong: use their arrival.
    """
    with _opened(source) as stream:
        if stream and (stream.container.duration or 0) > LONGEST_S * av.time_base:
            raise Refusal(f"{source} is longer than {LONGEST_S // 3600} hours; cut it into shorter videos.")
        frames = _upright(stream, LONGEST_SIDE) if stream else iter(())
        first = next(frames, None)
        if first is None:
            raise Refusal(f"{source} holds no moving picture that can be read; choose a video of the dancing.")
        yield first
        yield from frames


def read_motion(path: Path) -> Iterator[MotionFrame]:
    extractor = MotionExtractor()
    return (extractor.push(time_s, picture) for time_s, picture in read_frames(path))


def video_seconds(path: Path) -> float | None:
    """How long the picture lasts. None for anything with no moving picture: music, a photograph, a broken file."""
    with suppress(Refusal), _opened(path) as stream:
        if stream and len(list(islice(_packets(stream), 2))) == 2:
            if stream.duration:
                return float(stream.duration * stream.time_base)
            if stream.container.duration:
                return stream.container.duration / av.time_base
            return max((time_s for time_s, _ in _decoded(stream)), default=None)  # Browsers record without a length.
    return None


def _encoded_pictures(output: Any, frames: Iterable[tuple[float, np.ndarray]]) -> Iterator[Any]:
    stream = output.add_stream("libx264", 30, {"preset": "veryfast", "crf": "20"})
    stream.codec_context.time_base = _TIME_BASE
    for index, (time_s, pixels) in enumerate(frames):
        if index == 0:
            stream.height, stream.width = (side + side % 2 for side in pixels.shape[:2])  # H.264 needs even sides.
        frame = av.VideoFrame.from_ndarray(pixels, "bgr24" if pixels.ndim == 3 else "gray")
        frame.pts, frame.time_base = round(time_s / _TIME_BASE), _TIME_BASE
        yield from stream.encode(frame)
    yield from stream.encode()


def _copied_pictures(output: Any, source: Any) -> Iterator[Any]:
    stream = output.add_stream_from_template(source)
    for packet in _packets(source):
        packet.pts, packet.dts = packet.pts - source.start_time, packet.dts - source.start_time
        packet.stream = stream
        yield packet


def _encoded_sound(output: Any, frames: Iterable[Any], rate_hz: int) -> Iterator[Any]:
    stream = output.add_stream("aac", rate_hz, layout="stereo", bit_rate=192_000)
    for frame in chain(frames, [None]):
        yield from stream.encode(frame)


def _mux(output: Any, *tracks: Iterator[Any]) -> None:
    """Write the tracks side by side in time, so that none piles up in memory."""
    for packet in merge(*tracks, key=lambda packet: packet.dts * packet.time_base):
        output.mux(packet)


def write_video(
    path: Path, frames: Iterable[tuple[float, np.ndarray]], samples: np.ndarray | None = None, rate_hz: int = 48_000
) -> None:
    """Write timed grey or BGR pictures as H.264, with samples (n,) or (n, 2) at `rate_hz` as their sound."""
    with replacing(path) as draft, av.open(str(draft), "w") as output:
        tracks = [_encoded_pictures(output, frames)]
        if samples is not None:
            planes = np.ascontiguousarray(np.broadcast_to(samples.T, (2, len(samples))), np.float32)
            sound = av.AudioFrame.from_ndarray(planes, "fltp", "stereo")
            sound.sample_rate, sound.pts = rate_hz, 0
            tracks.append(_encoded_sound(output, [sound], rate_hz))
        _mux(output, *tracks)


def replace_sound(video: Path, wav_path: Path, out: Path) -> None:
    """Write `video` with new sound. H.264 from an MP4 or MOV is copied untouched; the rest is encoded afresh."""
    with replacing(out) as draft, _opened(video) as source, av.open(str(wav_path.absolute())) as wav:
        if source is None:
            raise Refusal(f"{video} holds no moving picture to put the sound to; write a .wav instead.")
        with av.open(str(draft), "w", options={"movflags": "faststart"}) as output:
            if source.codec_context.name == "h264" and "mp4" in source.container.format.name:
                pictures = _copied_pictures(output, source)
            else:
                pictures = _encoded_pictures(output, _upright(source, _WRITTEN_SIDE))
            _mux(output, pictures, _encoded_sound(output, wav.decode(audio=0), wav.streams.audio[0].rate))
