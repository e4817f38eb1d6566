"""What is sounding: one ensemble of notes and any number of tracks, and how one passage gives way to the next."""

import numpy as np

from live.messages import Landing, Passage, Stillness
from live.nodes.player.deck import Deck, Stereo
from live.nodes.player.ensemble import Bars, Ensemble
from live.nodes.player.expression import Controls
from live.nodes.player.keyboard import EXPRESSION, VOLUME, Keyboard
from live.nodes.player.sequencer import Mark
from live.nodes.player.tempo import Tempo
from live.nodes.player.timing import Ramp, to_gain
from models.variation.score import CHANNELS

TRACK_FADE_OUT_S = 1.0  # for a cue that states no fade
DECLICK_S = 0.02
HUSHED_TRACK, HUSH_S = to_gain(-12), 0.4
CLICK_PITCH, CLICK_VELOCITY = 37, 110  # General MIDI's side stick


class Playback:
    def __init__(self, keyboard: Keyboard, sends_clock: bool) -> None:
        self.passage: Passage | None = None
        self.ensemble: Ensemble | None = None  # outlives its passage while it fades
        self.bars: Bars = {}
        self.decks: dict[int, Deck] = {}  # by passage: readied, playing and fading
        self.marks: list[Mark] = []
        self.late_bars = 0
        self._keyboard, self._sends_clock = keyboard, sends_clock
        self._sounding_decks: list[Deck] = []
        self._paused = self._clicking = False

    @property
    def deck(self) -> Deck | None:
        return self.decks.get(self.passage.id) if self.passage else None

    @property
    def lead(self) -> Ensemble | Deck | None:
        """Whichever plays the passage itself."""
        return self.ensemble if self.passage and self.passage.notes else self.deck

    def keep_only(self, passages: set[int]) -> None:
        self.decks = {id: deck for id, deck in self.decks.items() if id in passages or deck in self._sounding_decks}
        playing = self.ensemble and (self.ensemble.passage.id, self.ensemble.sequencer.index)
        for passage, index in list(self.bars):
            if index <= playing[1] if playing and passage == playing[0] else passage not in passages:
                del self.bars[passage, index]

    def is_ready(self, passage: Passage, index: int) -> bool:
        if passage.notes:
            return (passage.id, index) in self.bars
        return passage.excerpt is None or self.decks[passage.id].ready

    def samples_until(self, land: Landing) -> int:
        lead = self.lead
        return lead.samples_until(land) if lead and not self._paused else 0

    def land(self, passage: Passage, index: int, tempo: Tempo | None) -> None:
        for old in self._sounding_decks:
            old.fade.go(0.0, TRACK_FADE_OUT_S if passage.fade_s is None else max(passage.fade_s, DECLICK_S))
        self.passage, self._paused = passage, False
        fade_s, level, before = passage.fade_s or 0.0, to_gain(passage.level_db), self.ensemble
        if passage.notes:
            # The same channels carry the old notes and the new, so the level glides where two tracks would cross.
            gain = before.expression.gain if before and not before.ended else Ramp(0.0)
            gain.go(level, fade_s)
            tempo = tempo or self._tempo_for(passage, self.bars[passage.id, index].tempo_bpm)
            self._keyboard.release()
            self.ensemble = Ensemble(self._keyboard, passage, self.bars, index, tempo, gain, self._sends_clock)
        elif before and fade_s:
            before.expression.gain.go(0.0, fade_s)
        else:
            self._dismiss_ensemble()
        if deck := self.deck:
            deck.fade.go(1.0, fade_s)
            self._sounding_decks.append(deck)

    def revise(self, passage: Passage) -> None:
        """The playing passage's settings have changed."""
        self.passage = passage
        if passage.notes and self.ensemble:
            self.ensemble.passage = passage
            self.ensemble.expression.gain.go(to_gain(passage.level_db), max(passage.fade_s or 0.0, DECLICK_S))

    def answer(self, stillness: Stillness, controls: Controls, volume: float) -> None:
        if self._paused:
            return
        if self.ensemble:
            self.ensemble.answer(stillness, controls, volume)
        if (deck := self.deck) and self.passage:
            hushed = stillness == "hush"
            level = volume * to_gain(self.passage.level_db) * (HUSHED_TRACK if hushed else 1.0)
            deck.level.go(level, 0.0 if deck.played_samples <= 0 else HUSH_S if hushed else DECLICK_S)

    def pause(self, paused: bool) -> None:
        if paused != self._paused and self.ensemble:
            (self.ensemble.pause if paused else self.ensemble.resume)()
        for deck in self._sounding_decks if paused else ():
            deck.level.go(0.0, DECLICK_S)
        self._paused = paused

    def pace(self, samples: int) -> None:
        if self.ensemble and not self._paused:
            self.ensemble.pace(samples)
            if (gain := self.ensemble.expression.gain).value == gain.target == 0:
                self._dismiss_ensemble()

    def play(self, tracks: Stereo) -> None:
        """Play as many samples as `tracks` holds, from the keyboard's offset, adding the tracks' sound to it."""
        start = self._keyboard.offset
        if (deck := self.deck) and not self._paused and (deck.played_samples < 0 or self._clicking):
            self._count_in(deck.count(len(tracks)))
        if (ensemble := self.ensemble) and not self._paused:
            self.late_bars += ensemble.play(len(tracks))
            self.marks += ensemble.sequencer.marks
            ensemble.sequencer.marks.clear()
        for deck in self._sounding_decks.copy():
            if deck.level.value or not self._paused:
                deck.mix_into(tracks)
            if deck.fade.target == 0 and not (deck.fade.value and deck.level.value):
                self._sounding_decks.remove(deck)
        self._keyboard.offset = start + len(tracks)

    def stop(self) -> None:
        self._dismiss_ensemble()
        self.passage, self._sounding_decks = None, []

    def _dismiss_ensemble(self) -> None:
        if self.ensemble:
            self.ensemble.pause()
        self.ensemble = None

    def _tempo_for(self, passage: Passage, composed_bpm: float) -> Tempo:
        """A dancer who is leading the tempo goes on leading it through a cue, if the cue's range allows."""
        if not self.ensemble:
            return Tempo(composed_bpm)
        before, (low, high) = self.ensemble.tempo, passage.tempo_range_bpm or (0, np.inf)
        if before.led and (passage.follow or passage.listen) and low <= before.steady_bpm <= high:
            return before
        tempo = Tempo(before.steady_bpm)
        tempo.suggest(composed_bpm, passage.morph_s)
        return tempo

    def _count_in(self, offset: int | None) -> None:
        keyboard, drums = self._keyboard, CHANNELS["drums"]
        keyboard.lift(drums, CLICK_PITCH)
        self._clicking = offset is not None
        if offset is not None:
            keyboard.offset += offset
            keyboard.control(drums, VOLUME, 127)
            keyboard.control(drums, EXPRESSION, 127)
            keyboard.strike(drums, CLICK_PITCH, CLICK_VELOCITY)
            keyboard.offset -= offset
