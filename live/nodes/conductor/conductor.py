"""The conductor node: commands and what the sensors saw come in; direction for every other node goes out.

What it sends states all that the reader needs. It is sent when it changes and again twice a second, so a node that
has just restarted, or that missed a message, catches up.
"""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from live.files.show.billing import Billing
from live.files.show.cue import CATALOGUE, Cue
from live.files.show.production import Production, load_production
from live.files.show.reader import read_text
from live.messages import (
    Acknowledged,
    Brief,
    Command,
    Direction,
    Event,
    Intent,
    Loaded,
    Message,
    Motion,
    Notice,
    Position,
    Snapshot,
    Sound,
    Status,
    Suggestions,
    View,
    Wish,
)
from live.nodes.conductor.blend import Blend, between, own_mood
from live.nodes.conductor.cue_list import PANIC_S, CueList
from live.nodes.conductor.jukebox import Jukebox
from live.nodes.conductor.orders import Orders
from live.nodes.conductor.rehearsal import Rehearsal
from live.nodes.conductor.stage import FADER, Stage
from live.nodes.conductor.state import State
from live.nodes.node import Failed, Finished, Job, Node, Outputs
from models.features.motion.frame import MotionFrame
from models.variation.score import Goal
from models.vocabulary import Mood

REPEAT_S = 0.5
MUTED_DB = -120.0
FADER_AT_REST = 0.02


class Conductor(Node):
    subscribes = (Command, Motion, Sound, Suggestions, Position)
    tick_s = 0.05

    def __init__(self, billing: Billing, production: Production, reloads: bool = False) -> None:
        state = State(standby=production.show.cue[0].number, closed=billing.starts_closed)
        self._cues = CueList(state, billing, production)
        self._stage, self._blend, self._jukebox, self._rehearsal = Stage(), Blend(), Jukebox(), Rehearsal(self._cues)
        self._orders = Orders(self._cues, self._rehearsal)
        self._reloads, self._reading = reloads, False
        self._problem: str | None = None
        self._sent: dict[type, tuple[Message, float]] = {}
        self._briefs: dict[int, Brief] = {}
        self._morph: tuple[int | None, Mood | None] = (None, None)  # a passage, and the mood that it set out from
        self._read_s = -math.inf

    def receive(self, now_s: float, message: object) -> Outputs:
        state = self._cues.state
        match message:
            case Command(id):
                if id == state.command_id + 1:
                    state.command_id = id
                    self._orders.obey(message)
                return [*self._speak(now_s), Acknowledged(state.command_id)]
            case Motion(camera=camera) if camera != FADER:
                self._stage.see(message, now_s, self._chosen_camera())
            case Sound(frame):
                self._blend.room = frame
            case Position():
                self._rehearsal.position = message
                self._blend.led_bpm = message.tempo_bpm if message.led else None
            case Suggestions():
                self._hear_of(message, now_s)
            case Finished("show", production):
                self._take(production, now_s)
            case Finished("suggested", track):
                self._jukebox.learn(track)
            case Finished("turntable", track):
                self._rehearsal.learn(now_s, track)
                self._jukebox.learn(track)
                return self._speak(now_s)
            case Failed("show", reason):
                known, self._problem, self._reading = self._problem, reason, False
                return [Notice(f"The show plays on as it was. {reason}")] if reason != known else []
            case Failed(_, reason):
                return [Notice(reason)]
        return ()

    def tick(self, now_s: float) -> Outputs:
        cues, state, show = self._cues, self._cues.state, self._cues.production.show
        outputs: list[Message | Job] = []
        if not state.begun:
            state.begun = True
            outputs.append(Loaded(cues.production.text))
            if show.autostart and not state.closed and state.cue is None:
                cues.run_to(now_s, (show.find(cues.billing.first_cue) or show.cue[0]).number)
        if (energy := state.faders.get("energy")) is not None:
            outputs.append(
                ridden := Motion(MotionFrame(now_s, "moving" if energy > FADER_AT_REST else "still", energy), FADER)
            )
            self._stage.see(ridden, now_s, FADER)
        self._stage.wait(now_s, state.fired_s)
        state.vacant = self._stage.vacant
        if (cue := cues.cue) and state.passage and state.paused_s is None and not state.rehearsing:
            self._carry_on(cue, now_s)
        if self._reloads and not self._reading and now_s - self._read_s >= REPEAT_S:
            self._reading, self._read_s = True, now_s
            stale, self._orders.moods_changed = self._orders.moods_changed, False
            outputs.append(Job("show", partial(_reload, cues.billing, None if stale else cues.production)))
        return outputs + self._speak(now_s)

    def snapshot(self) -> bytes:
        return msgpack.encode(self._cues.state)

    def restore(self, snapshot: bytes) -> None:
        self._cues.state = state = msgpack.decode(snapshot, type=State)
        self._stage.vacant = state.vacant
        self._cues.news += filter(None, [state.last_event])  # It may not have left; the log drops it if it did.

    def _hear_of(self, suggestions: Suggestions, now_s: float) -> None:
        phrase, state = suggestions.phrase.file if suggestions.phrase else None, self._cues.state
        if phrase and phrase != self._stage.phrase:
            self._cues.news.append(Event(now_s, "phrase", {"file": phrase}))
        if suggestions.listened_s == state.listen_s:
            state.listen_s = None
        self._stage.phrase, self._jukebox.suggestions = phrase, suggestions
        self._blend.suggest(suggestions.results, now_s)

    def _take(self, production: Production, now_s: float) -> None:
        self._problem, self._reading = None, False
        if production is not self._cues.production:
            self._cues.take(production)
            self._cues.news += [Loaded(production.text), Event(now_s, "reload")]

    def _carry_on(self, cue: Cue, now_s: float) -> None:
        """Follow on to the next cue, or choose the next track."""
        cues, state, position = self._cues, self._cues.state, self._rehearsal.position
        assert state.passage
        awaits_track = cue.play == CATALOGUE and not state.passage.excerpt
        ended = position.passage == state.passage.id and position.ended and not awaits_track
        met = (rule for rule in cue.next if self._stage.meets(rule, now_s, state.fired_s, ended))
        if not state.follow_ons_held and (rule := next(met, None)):
            if number := rule.goto or cues.production.show.beside(cue.number, 1):
                cues.run_to(now_s, number)
            else:
                cues.stop(now_s, cue.fade_s or PANIC_S, "end")
        elif cue.play == CATALOGUE and (choice := self._jukebox.choose(cue, state.passage, position, now_s)):
            assert choice.excerpt
            cues.play(replace(choice, id=state.new_passage_id()))
            cues.news.append(Event(now_s, "track", {"file": choice.excerpt.file, "start_s": choice.excerpt.start_s}))

    def _chosen_camera(self) -> str | None:
        cue = self._cues.cue
        return FADER if "energy" in self._cues.state.faders else cue.camera if cue else None

    def _speak(self, now_s: float) -> list[Message | Job]:
        cues = self._cues
        cues.keep_ready()
        outputs: list[Message | Job] = []
        for message in self._statements(now_s):
            last, sent_s = self._sent.get(type(message), (None, -math.inf))
            if message != last or now_s - sent_s >= REPEAT_S:
                self._sent[type(message)] = (message, now_s)
                outputs.append(message)
        outputs += [*cues.news, *self._jukebox.fetch(cues.production.show.catalogue)]
        cues.news.clear()
        return outputs

    def _statements(self, now_s: float) -> Iterator[Message]:
        cues, state, show = self._cues, self._cues.state, self._cues.production.show
        cue, camera = cues.cue or show.find(state.standby), self._stage.camera
        yield Snapshot("conductor", self.snapshot())
        goal = self._brief(now_s)
        yield Intent(tuple(self._briefs.values()))
        yield Direction(
            passage=cues.directed(),
            ready=tuple(passage for _, passage, _ in cues.ready.values()),
            stop_s=state.stop_s,
            paused=state.paused_s is not None,
            volume_db=MUTED_DB if state.muted else state.faders.get("volume", 0.0),
            ceiling_db=show.ceiling_db,
            camera=camera,
            camera_delay_s=show.devices.camera_delay_s,
        )
        zone = show.zones.get(cue.watch or "") if cue else None
        yield View(
            zone, show.masks, state.calibration_locked, state.calibration_count, now_s < self._orders.preview_until_s
        )
        scene_mood = cues.production.moods.get(cue.number) if cue else None
        mood = own_mood(cue, scene_mood, state.faders) if cue else Mood()
        yield Wish(
            show.catalogue, camera, None if mood == Mood() else mood, cue.picture if cue else None, state.listen_s
        )
        timers_s = (
            [max(rule.after_s, rule.min_s) for rule in cue.next if rule.after_s is not None]
            if cue and state.cue
            else []
        )
        running = timers_s and state.passage and not (state.follow_ons_held or state.rehearsing)
        yield Status(
            cue=state.cue,
            standby=state.standby,
            passage=state.passage.id if state.passage else None,
            paused=state.paused_s is not None,
            muted=state.muted,
            closed=state.closed,
            follow_ons_held=state.follow_ons_held,
            follow_on_s=state.fired_s + min(timers_s) if running and state.paused_s is None else None,
            goal=goal,
            faders=dict(state.faders),
            camera=camera,
            calibration_locked=state.calibration_locked,
            listen_s=state.listen_s,
            turntable=state.turntable,
            track_tempo_bpm=self._rehearsal.track.tempo_bpm if self._rehearsal.track else None,
            problem=self._problem,
        )

    def _brief(self, now_s: float) -> Goal | None:
        """Renew the brief of each passage that is sounding or may come next, and return the playing cue's goal."""
        cues, state, moods = self._cues, self._cues.state, self._cues.production.moods
        fading = self._briefs.get(self._rehearsal.position.notes_passage or 0)
        self._briefs = {fading.passage: fading} if fading else {}
        mood_now, goal = fading.goal.mood if fading else None, None
        if (cue := cues.cue) and state.passage and state.material:
            goal = self._blend.goal(cue, moods.get(cue.number), state.faders, self._stage.energy)
            if self._morph[0] != state.passage.id:
                self._morph = (state.passage.id, mood_now)
            if self._morph[1] and now_s - state.fired_s < cue.morph_s:
                goal = replace(goal, mood=between(self._morph[1], goal.mood, (now_s - state.fired_s) / cue.morph_s))
            self._briefs[state.passage.id] = Brief(state.passage.id, state.material, goal)
            mood_now = goal.mood
        for coming, passage, material in cues.ready.values():
            if material:
                first = self._blend.goal(coming, moods.get(coming.number), {}, self._stage.energy)
                first = replace(first, mood=mood_now) if coming.morph_s and mood_now else first
                self._briefs[passage.id] = Brief(passage.id, material, first)
        return goal


def _reload(billing: Billing, production: Production | None) -> Production:
    text = read_text(Path(billing.show))
    return production if production and text == production.text else load_production(billing, text)
