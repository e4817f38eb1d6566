"""MIDI ports, through RtMidi. A port can vanish without an error, so it is looked for again and again by name."""

import queue
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import rtmidi

from live.devices.naming import find
from models.refusal import Refusal

VIRTUAL = "virtual"  # in place of a port's name: Terpsi offers one of its own
CLIENT = "Terpsi"
LOOK_S, SEARCH_S, HUNG_S = 0.3, 2.0, 1.5
CONTROL, PROGRAM, FIRST_MODE_CONTROLLER = 0xB0, 0xC0, 120


def _clients(kind: Any, name: str = CLIENT) -> list[Any]:
    """One for each of the system's MIDI interfaces that is working."""
    clients = []
    for api in rtmidi.get_compiled_api():
        with suppress(OSError, rtmidi.RtMidiError):
            clients.append(kind(api, name))
    return clients


def _plain(port: str) -> str:
    """Without the numbers that ALSA and Windows add, which change."""
    return re.sub(r" \d+(:\d+)?$", "", port)


def list_ports(outputs: bool) -> list[str]:
    return [
        _plain(port) for client in _clients(rtmidi.MidiOut if outputs else rtmidi.MidiIn) for port in client.get_ports()
    ]


class Port:
    def __init__(
        self, kind: Any, name: str, troubles: dict[str, str], opened: Callable[[Any], None], own_name: str = CLIENT
    ) -> None:
        self._own_name = own_name
        self.client: Any = None
        self._kind, self._name, self._troubles, self._opened = kind, name, troubles, opened
        self._full_name: str | None = None
        self._look_at_s = 0.0

    def keep_open(self) -> None:
        """Call it often; it looks only now and then."""
        if time.monotonic() < self._look_at_s:
            return
        if not self.client or (self._name != VIRTUAL and self._full_name not in self.client.get_ports()):
            if self.client:
                self.client.delete()
            self.client, clients = None, _clients(self._kind, self._own_name)
            try:
                self.client = self._open(clients)
                self._troubles.pop("midi", None)
            except Refusal as refusal:
                self._troubles["midi"] = str(refusal)
            for unused in (client for client in clients if client is not self.client):
                unused.delete()  # RtMidi never frees one by itself, and JACK has room for only so many.
            if self.client:
                self._opened(self.client)
        self._look_at_s = time.monotonic() + (LOOK_S if self.client else SEARCH_S)

    def _open(self, clients: list[Any]) -> Any:
        try:
            if self._name == VIRTUAL:
                return clients[0].open_virtual_port(CLIENT)
            ports = [(client, index, port) for client in clients for index, port in enumerate(client.get_ports())]
            names = [port if port == self._name else _plain(port) for _, _, port in ports]
            client, index, self._full_name = ports[find(self._name, names, "MIDI port")]
            return client.open_port(index, CLIENT)
        except (IndexError, OSError, NotImplementedError, rtmidi.RtMidiError) as error:
            raise Refusal(
                f'The MIDI port "{self._name}" will not open; see terpsi devices for those that do.'
            ) from error


class MidiOut:
    """Sends from a thread of its own, so that a hung port never stops the sound."""

    def __init__(self, name: str, troubles: dict[str, str]) -> None:
        self._queue: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        self._settings: dict[bytes, bytes] = {}  # the last program and controllers, for a port that comes back
        self._port = Port(rtmidi.MidiOut, name, troubles, self._restore)
        self._port.keep_open()
        self._served_s = time.monotonic()

    def send(self, due_s: float, data: bytes) -> None:
        self._queue.put((due_s, data))

    def is_hung(self) -> bool:
        return time.monotonic() - self._served_s > HUNG_S

    def serve(self) -> None:
        while True:
            self._served_s = time.monotonic()
            self._port.keep_open()
            with suppress(queue.Empty):
                due_s, data = self._queue.get(timeout=LOOK_S)
                if (wait_s := due_s - time.monotonic()) > 0:
                    time.sleep(wait_s)
                if data[0] & 0xF0 == PROGRAM or (data[0] & 0xF0 == CONTROL and data[1] < FIRST_MODE_CONTROLLER):
                    self._settings[data[:-1]] = data
                if self._port.client:
                    self._port.client.send_message(data)

    def _restore(self, client: Any) -> None:
        """A synth that was cut off may still hold the notes of that moment."""
        for channel in range(16) if self._settings else ():
            client.send_message([CONTROL | channel, 123, 0])
        for data in self._settings.values():
            client.send_message(data)
