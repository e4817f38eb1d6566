"""Watches the dancer and listens to the room, and says which music fits, which dance this is, and what is playing.

The catalogue is read only in jobs. Ranking and phrase following take turns, so that no step does both.
"""

import math
from collections import deque
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from live.files.catalogue.feedback import keep_feedback
from live.files.catalogue.library import Library, read_if_changed
from live.files.catalogue.pictures import look_at
from live.messages import Feedback, Motion, Notice, Sound, Suggestions, Wish
from live.nodes.node import Failed, Finished, Job, Node, Outputs
from models.features.motion.frame import MotionFrame
from models.features.sound.frame import SoundFrame
from models.retrieval import hearing, phrase
from models.retrieval.hearing import Heard
from models.retrieval.movement import SEGMENT_S, Manner, Movement, describe_movement, gestures_of
from models.retrieval.phrase import Found
from models.retrieval.ranking import Query
from models.retrieval.sections import as_bytes
from models.retrieval.steady import Steady
from models.retrieval.taste import Verdict
from models.retrieval.warming import warm_up

Moving = TypeVar("Moving", Found, Heard)

LISTED = 8
MEMORY_S = 120.0  # of movement, for `Wish.listen_s`
RANK_EVERY_S, FOLLOW_EVERY_S, HEAR_EVERY_S = 0.5, 0.3, 1.0
LOOK_EVERY_S, LOOK_SLOWER_S = 1.0, 0.001  # for changes to the catalogue; slower for each track, as each is read again
STALE_S = 1.0  # a sensor that has said nothing for so long is taken to be off
LATE_FRAMES_S = 0.2


class Recommender(Node):
    subscribes = (Motion, Sound, Wish, Feedback)

    def __init__(self) -> None:
        self._wish = Wish()
        self._library: Library | None = None
        self._frames: deque[MotionFrame] = deque()
        self._sounds: deque[SoundFrame] = deque(maxlen=hearing.WINDOW_FRAMES)
        self._steady = Steady(LISTED)
        self._latest = Suggestions(0.0, ())
        self._movement: Movement | None = None
        self._picture_fits: np.ndarray | None = None
        self._found: Found | None = None
        self._heard: Heard | None = None
        self._found_s = self._heard_s = 0.0
        self._answered: tuple[float, float] | None = None
        self._due_s = dict.fromkeys(("look", "hear", "rank", "follow"), -math.inf)
        self._troubles: dict[str, str] = {}

    def warm_up(self) -> None:
        warm_up()

    def receive(self, now_s: float, message: object) -> Outputs:
        match message:
            case Motion(frame, camera) if camera == self._wish.camera:
                self._watch(frame)
            case Sound(frame):
                self._sounds.append(frame)
            case Wish() if message != self._wish:
                yield from self._change(now_s, message)
            case Feedback(file, liked):
                yield from self._take(now_s, file, liked)
            case Finished("look", (catalogue, library)) if catalogue == self._wish.catalogue:
                yield from self._open(now_s, library)
            case Finished("picture", (library, picture, fits)) if (library, picture) == self._pictured():
                self._picture_fits = fits
                yield from self._afresh(now_s)
            case Finished("hear", (library, heard_s, heard)):
                self._heard, self._heard_s = heard if library is self._library else None, heard_s
                self._due_s["hear"] = now_s + HEAR_EVERY_S
            case Failed(name, reason):
                self._due_s[name] = now_s + LOOK_EVERY_S
                if self._troubles.get(name) != reason:
                    self._troubles[name] = reason
                    yield Notice(reason)

    def tick(self, now_s: float) -> Outputs:
        catalogue, library = self._wish.catalogue, self._library
        if catalogue and self._is_due("look", now_s):
            yield Job("look", lambda: (catalogue, read_if_changed(Path(catalogue), library)))
        if not library:
            return
        if (
            library.tracks
            and self._sounds
            and now_s < self._sounds[-1].time_s + STALE_S
            and self._is_due("hear", now_s)
        ):
            yield self._listening(library)
        stretch_s = self._wish.listen_s
        if stretch_s and stretch_s != self._answered and now_s >= stretch_s[1] + LATE_FRAMES_S:
            yield self._answer(now_s, library, stretch_s)
        elif self._is_due("rank", now_s, RANK_EVERY_S):
            self._rank(now_s, library)
            yield self._news(now_s, library)
        elif library.dances and self._is_due("follow", now_s, FOLLOW_EVERY_S):
            before = self._found
            self._follow(now_s, library)
            if before or self._found:
                yield self._news(now_s, library)

    def _is_due(self, work: str, now_s: float, every_s: float = math.inf) -> bool:
        """A job is not due again until it has answered."""
        if due := now_s + 1e-6 >= self._due_s[work]:
            self._due_s[work] = now_s + every_s
        return due

    def _watch(self, frame: MotionFrame) -> None:
        if not self._frames or frame.time_s > self._frames[-1].time_s:
            self._frames.append(frame)
        while self._frames[0].time_s < frame.time_s - MEMORY_S:
            self._frames.popleft()

    def _between(self, start_s: float, end_s: float) -> list[MotionFrame]:
        return [frame for frame in self._frames if start_s <= frame.time_s <= end_s]

    def _change(self, now_s: float, wish: Wish) -> Outputs:
        old, self._wish = self._wish, wish
        if wish.camera != old.camera:
            self._frames.clear()
        if wish.catalogue != old.catalogue:
            self._library, self._due_s["look"] = None, now_s
            self._latest = Suggestions(now_s, ())
            yield self._latest
        if wish.picture != old.picture:
            self._picture_fits = None
            yield from self._picture_job()
        if (wish.mood, wish.picture) != (old.mood, old.picture):
            yield from self._afresh(now_s)

    def _open(self, now_s: float, library: Library | None) -> Outputs:
        self._due_s["look"] = now_s + LOOK_EVERY_S + LOOK_SLOWER_S * (len(library.tracks) if library else 0)
        self._troubles.pop("look", None)
        if library and library is not self._library:
            self._steady.carry_on(library.find_again(self._latest.results))
            self._library, self._found, self._heard, self._picture_fits = library, None, None, None
            yield from self._picture_job()
            self._due_s["rank"] = self._due_s["follow"] = now_s

    def _pictured(self) -> tuple[Library | None, str | None]:
        return self._library, self._wish.picture

    def _picture_job(self) -> Outputs:
        library, picture = self._pictured()
        if library and picture:
            yield Job("picture", lambda: (library, picture, library.fits_for(look_at(Path(picture)))))

    def _take(self, now_s: float, file: str, liked: bool) -> Outputs:
        if (library := self._library) and file in library.index_of:
            manner = self._movement.manner if self._movement else Manner()
            library.ranker.taste.note(Verdict(library.index_of[file], liked, manner))
            yield from self._afresh(now_s)
            yield Job("feedback", partial(keep_feedback, library.path, Path(file), liked, manner))

    def _afresh(self, now_s: float) -> Outputs:
        self._steady.forget()
        if self._library:
            self._rank(now_s, self._library)
            yield self._news(now_s, self._library)

    def _query(self, library: Library, movement: Movement | None, frames: list[MotionFrame]) -> Query:
        rehearsed = library.rehearsed(self._found)
        return Query([movement] if movement else [], frames, self._wish.mood, self._picture_fits, rehearsed)

    def _rank(self, now_s: float, library: Library) -> None:
        """While nobody moves, the list stays with the last movement seen."""
        frames = self._between(now_s - SEGMENT_S, now_s + STALE_S)
        if any(frame.state == "moving" for frame in frames[-1:] if frame.time_s > now_s - STALE_S):
            movement = describe_movement(frames)
            self._movement = movement if movement.seen else self._movement
        scored = self._steady.settle(now_s, library.ranker.score(self._query(library, self._movement, frames)))
        choices = [library.ranker.choice(scored, track) for track in self._steady.listed]
        self._latest = Suggestions(now_s, library.suggestions(choices))

    def _answer(self, now_s: float, library: Library, stretch_s: tuple[float, float]) -> Suggestions:
        self._answered, frames = stretch_s, self._between(*stretch_s)
        query = self._query(library, describe_movement(frames) if frames else None, frames)
        results = library.suggestions(library.ranker.choose(query, LISTED))
        return Suggestions(now_s, results, listened_s=stretch_s, track_count=len(library.tracks))

    def _follow(self, now_s: float, library: Library) -> None:
        frames = self._between(now_s - phrase.WINDOW_S, now_s + STALE_S)
        fresh = frames and frames[-1].time_s > now_s - STALE_S
        self._found = library.follower.look(*gestures_of(frames)) if fresh else None
        self._found_s = frames[-1].time_s if frames else now_s

    def _listening(self, library: Library) -> Job:
        heard_s = self._sounds[-1].time_s
        chroma = as_bytes(np.array([each.chroma if len(each.chroma) == 12 else (0,) * 12 for each in self._sounds]))
        expected = _later(self._heard, heard_s - self._heard_s)
        return Job("hear", lambda: (library, heard_s, library.name_track(chroma, expected)))

    def _news(self, now_s: float, library: Library) -> Suggestions:
        found = _later(self._found, now_s - self._found_s)
        heard = _later(self._heard, now_s - self._heard_s) if now_s < self._heard_s + 3 * HEAR_EVERY_S else None
        places = library.dance_place(found), library.track_place(library.rehearsed(found)), library.track_place(heard)
        return Suggestions(now_s, self._latest.results, *places, track_count=len(library.tracks))


def _later(place: Moving | None, seconds: float) -> Moving | None:
    return place and place._replace(position_s=place.position_s + seconds)
