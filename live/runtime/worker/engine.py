"""Drives the player in real time, and journals each input with the sample at which it took effect.

The speakers' callback is the clock. A timer stands in for it whenever there are no speakers or they fall silent, so
that MIDI and the recording carry on.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from live.messages import Applied, Motion, PlayerStarted
from live.nodes.node import Failed, Finished
from live.nodes.player.deck import Stereo
from live.nodes.player.player import Block, Player
from live.nodes.player.timing import BLOCK_SAMPLES, RATE_HZ
from live.runtime.worker.host import Host

BLOCK_S = BLOCK_SAMPLES / RATE_HZ
SILENCE = np.zeros((BLOCK_SAMPLES, 2), np.float32)
BUFFER_S = 0.02  # the timer counts an underrun when a sound card with this much buffer would have had one
STAND_IN_S = 0.1  # of silence from the speakers' callback
CATCH_UP_S = 0.25  # a longer delay is skipped, since playing it all at once would be a burst
REAL_TIME_PRIORITY = 5


class Engine:
    def __init__(self, host: Host, player: Player, send_midi: Callable[[float, bytes], None] | None) -> None:
        self.called_s = self.played_s = -np.inf  # when the speakers last asked for a block, and when one was last made
        self.finished = threading.Event()
        self._host, self._player, self._send_midi = host, player, send_midi
        self._sample: int | None = None
        self._ending: Iterator[Block] | None = None
        self._lock = threading.Lock()

    def pull(self, latency_s: float) -> Stereo:
        self.called_s = time.monotonic()
        return self._block(latency_s)

    def snapshot(self) -> bytes:
        with self._lock:
            return self._player.snapshot()

    def stand_in(self) -> None:
        with suppress(OSError, AttributeError):
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(REAL_TIME_PRIORITY))
        due_s = time.monotonic()
        while True:
            if time.monotonic() - self.called_s < STAND_IN_S:
                time.sleep(STAND_IN_S / 2)
                due_s = time.monotonic()
                continue
            self._block(due_s - time.monotonic())
            late_s = time.monotonic() - due_s
            # Blocks that are only catching up were counted with the one that fell behind.
            self._host.underruns += BUFFER_S < late_s <= BUFFER_S + BLOCK_S or late_s > CATCH_UP_S
            due_s += BLOCK_S + (late_s if late_s > CATCH_UP_S else 0.0)
            time.sleep(max(due_s - time.monotonic(), 0.0))

    def _block(self, latency_s: float) -> Stereo:
        host = self._host
        with self._lock:
            self.played_s = time.monotonic()
            if host.origin_s is None:
                return SILENCE
            heard_s = host.now_s() + latency_s
            applied: list[Any] = []
            if self._sample is None:
                self._sample = max(round(heard_s / BLOCK_S), 0) * BLOCK_SAMPLES
                host.link.publish(PlayerStarted(self._sample, host.assignment.snapshot))
            if host.stopping.is_set():
                return self._end(self._sample, heard_s)
            for message in filter(None, host.inputs()):
                host.emit(self._player.receive(heard_s, message))
                applied.append(None if isinstance(message, Finished | Failed) else message)
            block = self._player.play(heard_s)
            host.emit(block.outputs)  # first, so that the snapshot knows of every note before the synth does
            self._send(block)
            for entry in applied:
                reflex_s = (
                    host.now_s() - entry.frame.time_s
                    if isinstance(entry, Motion) and entry.frame.state != "lost"
                    else None
                )
                host.link.publish(Applied(self._sample, heard_s, entry, reflex_s))
            self._sample += BLOCK_SAMPLES
            return block.sound

    def _end(self, sample: int, heard_s: float) -> Stereo:
        if self._ending is None:
            self._host.link.publish(Applied(sample, heard_s, self._player.last_direction()))
            self._ending = self._player.ending()
        if block := next(self._ending, None):
            self._send(block)
            return block.sound
        self.finished.set()
        return SILENCE

    def _send(self, block: Block) -> None:
        if self._send_midi:
            for offset, data in block.midi:
                self._send_midi(self.played_s + offset / RATE_HZ, data)
