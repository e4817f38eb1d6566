"""A MIDI input. It is polled: a callback would make JACK's real-time thread wait for Python, and the sound with it."""

from collections.abc import Iterator
from typing import Any

import rtmidi

from live.devices.midi import Port

CLIENT = "Terpsi control"  # not the output's name, which JACK would give to whichever opened first


class MidiInput:
    def __init__(self, name: str, troubles: dict[str, str], hears_clock: bool) -> None:
        self._hears_clock = hears_clock
        self._port = Port(rtmidi.MidiIn, name, troubles, self._hear_more, CLIENT)
        self._port.keep_open()

    def read(self) -> Iterator[bytes]:
        """What has arrived, without waiting."""
        self._port.keep_open()
        while self._port.client and (timed := self._port.client.get_message()):
            yield bytes(timed[0])

    def _hear_more(self, client: Any) -> None:
        client.ignore_types(sysex=False, timing=not self._hears_clock)
