"""Speakers and microphones, through PortAudio. A device that cannot run at Terpsi's rate is resampled here."""

import os
import queue
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal

import numpy as np
from pedalboard import Resample
from pedalboard.io import StreamResampler

from live.devices.jack import JackWatch
from live.devices.naming import find
from models.refusal import Refusal

Side = Literal["input", "output"]

LATENCY_S, LONGEST_LATENCY_S = 0.015, 2.0
QUALITY = Resample.Quality.WindowedSinc32
KINDS = {"input": "microphone", "output": "speaker"}


def _library() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise Refusal("Sound devices need PortAudio; install the package libportaudio2.") from error
    return sounddevice


def list_devices(side: Side) -> list[str]:
    return [device["name"] for device in _devices(side)]


def default_device(side: Side) -> str | None:
    with suppress(Refusal):
        devices, chosen = _devices(side), _library().default.device[side]
        return next((device["name"] for device in sorted(devices, key=lambda each: each["index"] != chosen)), None)
    return None


def _devices(side: Side) -> list[dict[str, Any]]:
    return [device for device in _library().query_devices() if device[f"max_{side}_channels"]]


def _open(name: str, side: Side, rate_hz: int | None, **settings: Any) -> Any:
    library = _library()
    try:
        device = _devices(side)[find(name, list_devices(side), KINDS[side])]
        settings |= {"device": device["index"], "channels": min(device[f"max_{side}_channels"], 2), "dtype": "float32"}
        stream = library.OutputStream if side == "output" else library.InputStream
        with suppress(library.PortAudioError):
            return stream(samplerate=rate_hz, latency=LATENCY_S, **settings)
        return stream(latency=LATENCY_S, **settings)
    except (Refusal, library.PortAudioError) as error:
        _look_again()
        if isinstance(error, Refusal):
            raise
        raise Refusal(
            f'The {KINDS[side]} "{name}" will not open ({error.args[0]}); close what else is using it.'
        ) from error


def _latency_s(stream: Any) -> float:
    """On JACK, PortAudio subtracts a block from a port's latency without a sign, and can so report a whole day."""
    return stream.latency if 0 <= stream.latency < LONGEST_LATENCY_S else LATENCY_S


def _look_again() -> None:
    """PortAudio lists devices only as it starts, so this is how one plugged in later is seen."""
    _library()._terminate()
    _library()._initialize()


class _Plug:
    """Where a stream is plugged in. Outside JACK, a device that leaves stops its stream, which its worker notices."""

    def __init__(self, stream: Any) -> None:
        device = _library().query_devices(stream.device)
        on_jack = _library().query_hostapis(device["hostapi"])["name"].startswith("JACK")
        self._stream, self._watch = stream, JackWatch(device["name"]) if on_jack else None

    def close_if_unplugged(self) -> bool:
        if not self._watch or self._watch.is_there():
            return False
        self._stream.close()
        self._watch.close()
        _look_again()
        return True


class Speakers:
    def __init__(self, name: str, rate_hz: int, block_samples: int, pull: Callable[[float], np.ndarray]) -> None:
        """`pull` is told how soon its stereo block will be heard."""
        self._pull, self._underruns, self._left = pull, 0, np.zeros((0, 2), np.float32)
        self._stream = _open(name, "output", rate_hz, blocksize=block_samples, callback=self._fill)
        own_rate_hz, self._latency_s = self._stream.samplerate, _latency_s(self._stream)
        self._resampler = StreamResampler(rate_hz, own_rate_hz, 2, QUALITY) if own_rate_hz != rate_hz else None
        self.close_if_unplugged = _Plug(self._stream).close_if_unplugged
        self._stream.start()

    def take_underruns(self) -> int:
        count, self._underruns = self._underruns, 0
        return count

    def _fill(self, out: np.ndarray, samples: int, _: object, status: Any) -> None:
        self._underruns += status.output_underflow
        sound = self._left
        try:
            while len(sound) < samples:
                block = self._pull(self._latency_s)
                block = self._resampler.process(block.T).T if self._resampler else block
                sound = np.concatenate([sound, block]) if len(sound) else block
        except Exception:  # PortAudio would only stop calling, with half a step taken.
            sys.excepthook(*sys.exc_info())
            os._exit(1)
        out[:] = sound[:samples] if out.shape[1] == 2 else sound[:samples].mean(axis=1, keepdims=True)
        self._left = sound[samples:]


def read_microphone(name: str, rate_hz: int) -> Iterator[tuple[float, np.ndarray]]:
    """Mono pieces, each with how long ago it ended. If the device goes, they end or the next never comes."""
    pieces: queue.SimpleQueue[np.ndarray] = queue.SimpleQueue()
    stream = _open(name, "input", None, blocksize=1024, callback=lambda sound, *_: pieces.put(sound.mean(axis=1)))
    resampler = StreamResampler(stream.samplerate, rate_hz, 1, QUALITY)
    plug = _Plug(stream)
    stream.start()
    while not plug.close_if_unplugged():
        if len(piece := resampler.process(pieces.get()[None])[0]):
            yield _latency_s(stream), piece
