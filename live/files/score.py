"""Bars as a MIDI file, every note on the tick that the composer gave it."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from live.files.midi import CONTROL, NOTE_OFF, NOTE_ON, PROGRAM, Event, write_midi
from models.variation.score import TICKS_PER_QUARTER, Bar, Seat
from models.variation.written import SEAT_CONTROLS

Entry = TypeVar("Entry", bound=tuple)  # a tick, then what holds from it

SLOWING_STEP_TICKS = TICKS_PER_QUARTER // 2


def write_score(path: Path, bars: Sequence[Bar]) -> None:
    events: list[Event] = []
    tempi, metres, keys = [], [], []
    seated: dict[int, Seat] = {}
    start = 0
    for bar in bars:
        for seat in bar.seats:
            if seated.get(seat.channel) != seat:
                seated[seat.channel] = seat
                events.append((start, bytes([PROGRAM | seat.channel, seat.program])))
                for number, name in SEAT_CONTROLS.items():
                    events.append((start, bytes([CONTROL | seat.channel, number, getattr(seat, name)])))
        for note in bar.notes:
            events.append((start + note.tick, bytes([NOTE_ON | note.channel, note.pitch, note.velocity])))
            events.append((start + note.tick + note.length_ticks, bytes([NOTE_OFF | note.channel, note.pitch, 0])))
        first, last = bar.slowing
        for tick in range(0, bar.length_ticks, SLOWING_STEP_TICKS):
            tempo_bpm = bar.tempo_bpm * (first + (last - first) * tick / bar.length_ticks)
            tempi.append((start + tick, round(60e6 / tempo_bpm * TICKS_PER_QUARTER / bar.beat_ticks)))
        metres.append((start, *bar.metre))
        keys.append((start, bar.key))
        start += bar.length_ticks
    write_midi(path, events, _changes(tempi), _changes(metres), _changes(keys))


def _changes(timeline: list[Entry]) -> list[Entry]:
    return [next(run) for _, run in groupby(timeline, lambda entry: entry[1:])]
