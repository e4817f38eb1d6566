"""All that the console can reach of the running show, and the little that it remembers while no page is open."""

from collections import deque
from itertools import count
from pathlib import Path

from live.console.roll import Roll
from live.control.keys import Keys
from live.messages import (
    Direction,
    Event,
    Excerpt,
    Message,
    Motion,
    Notice,
    Passage,
    Preview,
    Status,
    Suggestions,
)
from live.runtime.desk import Desk
from live.runtime.health import Health
from live.runtime.midi_control import MidiControl
from live.runtime.osc_in import OscIn
from live.runtime.report import Report
from live.runtime.script import Script

REMEMBERED_NEWS = 30


class Booth:
    def __init__(
        self,
        desk: Desk,
        script: Script,
        health: Health,
        report: Report,
        osc: OscIn,
        midi: MidiControl,
        music: Path | None,
    ) -> None:
        self.desk, self.script, self.health, self.report = desk, script, health, report
        self.osc, self.midi, self.music = osc, midi, music
        self.keys, self.roll = Keys(), Roll()
        self.motion: Motion | None = None  # both from the camera that leads
        self.preview: Preview | None = None
        self.listened: Suggestions | None = None  # the answer to the last Listen
        self.excerpt: Excerpt | None = None  # the last one played
        self.news: deque[tuple[int, Event]] = deque(maxlen=REMEMBERED_NEWS)
        self._news_count = count(1)
        desk.listen(self._hear)

    def _hear(self, message: Message) -> None:
        self.roll.hear(message)
        match message:
            case Motion(_, camera) if self._leads(camera):
                self.motion = message
            case Preview(_, camera) if self._leads(camera) or self._is_ridden():
                self.preview = message
            case Suggestions(listened_s=tuple()):
                self.listened = message
            case Direction(passage=Passage(excerpt=Excerpt() as excerpt)):
                self.excerpt = excerpt
            case Notice(text):
                self.news.append((next(self._news_count), Event(self.desk.now_s(), "notice", {"text": text})))
            case Event():
                self.news.append((next(self._news_count), message))

    def _leads(self, camera: str) -> bool:
        return (status := self.desk.latest(Status)) is not None and status.camera == camera

    def _is_ridden(self) -> bool:
        return (status := self.desk.latest(Status)) is not None and "energy" in status.faders
