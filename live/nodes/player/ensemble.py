"""Plays one passage of composed bars, and bends it to the dancer."""

from msgspec.structs import replace

from live.messages import Landing, Passage, Stillness
from live.nodes.player.accents import Accents, chord_at
from live.nodes.player.keyboard import EXPRESSION, PAN, REVERB, VOLUME, Keyboard
from live.nodes.player.sequencer import MARK_TICKS, Sequencer
from live.nodes.player.tempo import FREE_RANGE, Tempo
from live.nodes.player.timing import RATE_HZ, Ramp
from models.variation.score import CHANNELS, Bar, Note
from models.vocabulary import Pulse

Bars = dict[tuple[int, int], Bar]  # by passage and index

ASK_AHEAD_S = 1.0  # late enough to hear of the dancer's latest change, early enough for a search
ACCENT_LOWEST, HELD_LOWEST = 67, 53
FLAM_S = 0.06  # a hit later than this after the beat waits for the next one
RETURN_S, HELD_FADE_S = 0.02, 0.3
# For each answer to a freeze: the ensemble's and the held chord's expression, as factors, and the time to get there.
STILLNESS: dict[Stillness, tuple[float, float, float]] = {
    "play": (1.0, 0.0, RETURN_S),
    "hush": (0.3, 0.55, 0.4),
    "hold": (1.0, 1.0, 0.4),
    "swell": (1.2, 1.1, 3.0),
}
START, CONTINUE, STOP, SONG_POSITION = 0xFA, 0xFB, 0xFC, 0xF2


class Ensemble:
    def __init__(
        self, keyboard: Keyboard, passage: Passage, bars: Bars, index: int, tempo: Tempo, gain: Ramp, sends_clock: bool
    ) -> None:
        self.passage, self.tempo, self.gain = passage, tempo, gain
        self.sequencer = Sequencer(keyboard, bars.pop((passage.id, index)), index, sends_clock)
        self.stillness: Stillness = "play"
        self.ended = False
        self._keyboard, self._bars, self._sends_clock = keyboard, bars, sends_clock
        self._accents = Accents()
        self._expression, self._held_expression = Ramp(1.0), Ramp(0.0)
        self._held_chord: list[int] = []
        self._controls: dict[tuple[int, int], float] = {}
        self._volume = 1.0
        self._ticks_played = 0
        self.tempo_bpm = tempo.steady_bpm
        self._take_seats()
        self._transport(START)

    def wanted(self) -> int | None:
        """The index of the bar to ask for now."""
        sequencer = self.sequencer
        due = sequencer.samples_until(sequencer.bar.length_ticks) < ASK_AHEAD_S * RATE_HZ
        missing = (self.passage.id, sequencer.index + 1) not in self._bars
        return sequencer.index + 1 if due and missing and not sequencer.bar.ends_piece else None

    def samples_until(self, land: Landing) -> int:
        sequencer, bar = self.sequencer, self.sequencer.bar
        if land == "now" or self.ended or self.stillness == "hold":
            return 0
        if land == "beat":
            return sequencer.samples_until(sequencer.next_beat_tick())
        # Until the composer says that a bar ends its phrase, the countdown guesses at phrases of four.
        bars = 1 if land == "bar" or bar.ends_phrase or bar.ends_piece else max(4 - sequencer.index % 4, 2)
        return sequencer.samples_until(bars * bar.length_ticks)

    def follow(self, pulse: Pulse, now_s: float) -> None:
        bar = self.sequencer.bar
        range_bpm = self.passage.tempo_range_bpm or (bar.tempo_bpm * FREE_RANGE[0], bar.tempo_bpm * FREE_RANGE[1])
        if range_bpm[0] < range_bpm[1]:
            self.tempo.follow(pulse, now_s, self.sequencer.tick / bar.beat_ticks, range_bpm)

    def hit(self, strength: float, time_s: float) -> None:
        sequencer = self.sequencer
        if self.ended or not self._accents.answers(strength, time_s, (self.passage.id, sequencer.index)):
            return
        late_s = sequencer.tick / sequencer.bar.beat_ticks % 1 * 60 / self.tempo_bpm
        on_beat = self.tempo.locked and late_s > FLAM_S
        tick = sequencer.next_beat_tick() if on_beat else int(sequencer.tick)
        self._sound_accent(tick, 0.8 + 0.4 * strength)

    def answer(self, stillness: Stillness, controls: dict[tuple[int, int], float], volume: float) -> None:
        """Take up the dancer's state, the reflex's controllers and the operator's volume."""
        self._controls, self._volume = controls, volume
        stillness = "play" if self.ended else stillness
        if stillness != self.stillness:
            expression, held_expression, seconds = STILLNESS[stillness]
            begun = self._ticks_played or self.sequencer.tick  # A cue that lands in a freeze starts out frozen.
            self._expression.go(expression, seconds if begun else 0.0)
            self._held_expression.go(held_expression, (seconds if held_expression else HELD_FADE_S) if begun else 0.0)
            if self.stillness == "hush":
                self.sequencer.strike_again()
                self._sound_accent(int(self.sequencer.tick), 0.9)
            self.stillness, self.sequencer.muted = stillness, stillness == "hush"
        self._send_controls()

    def pace(self, samples: int) -> None:
        """Move the tempo and the fades on by a block."""
        self.tempo_bpm = self.tempo.advance(samples / RATE_HZ)
        self._set_tempo()
        if self.gain.samples_left or self._expression.samples_left or self._held_expression.samples_left:
            for ramp in (self.gain, self._expression, self._held_expression):
                ramp.advance(samples)
            self._send_controls()
        if self._held_chord or self.stillness != "play":
            self._hold_chord()

    def play(self, samples: int) -> int:
        """Returns how many bars came too late, so that the last good one was played again."""
        sequencer, late_bars = self.sequencer, 0
        while samples and self.stillness != "hold":
            if not (left := sequencer.samples_until(sequencer.bar.length_ticks)):
                late_bars += self._next_bar()
                continue
            sequencer.advance(min(samples, left))
            samples -= min(samples, left)
        return late_bars

    def pause(self) -> None:
        self._keyboard.release()
        self._held_chord = []
        self._transport(STOP)

    def resume(self) -> None:
        sixteenths = min(int(self._ticks_played + self.sequencer.tick) // MARK_TICKS, 0x3FFF)
        self._transport(SONG_POSITION, sixteenths & 0x7F, sixteenths >> 7)
        self._transport(CONTINUE)
        if not self.sequencer.muted:
            self.sequencer.strike_again()

    def _next_bar(self) -> bool:
        last, index = self.sequencer.bar, self.sequencer.index + 1
        self._ticks_played += last.length_ticks
        if last.ends_piece:
            self.ended, bar = True, replace(last, notes=(), controls=(), slowing=(last.slowing[1],) * 2)
            if not self.sequencer.ringing:
                self._keyboard.release()
        else:
            bar = self._bars.pop((self.passage.id, index), last)
        self.sequencer.next_bar(bar, index)
        # A kept file's tempo changes are meant; the composer's are smoothed over a bar or so.
        self.tempo.suggest(bar.tempo_bpm, 2.0 if self.passage.follow else 0.0)
        self.tempo_bpm = self.tempo_bpm if self.tempo.led else self.tempo.steady_bpm
        self._take_seats()
        self._send_controls()
        return bar is last

    def _take_seats(self) -> None:
        bar = self.sequencer.bar
        velocities = [note.velocity for note in bar.notes if note.channel == CHANNELS["melody"]]
        self._velocity = sum(velocities) / len(velocities) if velocities else 64
        for seat in bar.seats:
            self._keyboard.program(seat.channel, seat.program)
            self._keyboard.control(seat.channel, REVERB, seat.reverb)
        self._set_tempo()

    def _set_tempo(self) -> None:
        start, end = self.sequencer.bar.slowing
        # Slowing steps at each sixteenth, where the tempo map can say so. A pulse that is leading overrules it.
        share = max(self.sequencer.tick, 0) // MARK_TICKS * MARK_TICKS / self.sequencer.bar.length_ticks
        self.sequencer.set_tempo(self.tempo_bpm * (1.0 if self.tempo.locked else start + (end - start) * share))

    def _send_controls(self) -> None:
        values = dict(self._controls)
        # General MIDI squares these controllers to get a gain.
        volume = (self.gain.value * self._volume) ** 0.5
        for seat in self.sequencer.bar.seats:
            ramp = (
                self._held_expression if seat.channel == CHANNELS["hush"] and self.passage.follow else self._expression
            )
            values[seat.channel, VOLUME] = seat.volume * volume
            values[seat.channel, EXPRESSION] = values.get((seat.channel, EXPRESSION), 110) * ramp.value
            values[seat.channel, PAN] = values.get((seat.channel, PAN), 64) + seat.pan - 64
        for (channel, number), value in values.items():
            self._keyboard.control(channel, number, value)

    def _sound_accent(self, tick: int, force: float) -> None:
        bar = self.sequencer.bar
        pitches = chord_at(bar, tick, ACCENT_LOWEST)
        if tick >= bar.length_ticks and (coming := self._bars.get((self.passage.id, self.sequencer.index + 1))):
            pitches = chord_at(coming, 0, ACCENT_LOWEST)
        for pitch in pitches:
            self.sequencer.add(
                Note(tick, bar.beat_ticks // 2, CHANNELS["accent"], pitch, round(self._velocity * force))
            )

    def _hold_chord(self) -> None:
        sounds = self.stillness != "play" or self._held_expression.value > 0
        chord = chord_at(self.sequencer.bar, self.sequencer.tick, HELD_LOWEST) if sounds else []
        for pitch in self._held_chord:
            if pitch not in chord:
                self._keyboard.lift(CHANNELS["hush"], pitch)
        for pitch in chord:
            if (CHANNELS["hush"], pitch) not in self._keyboard.held:
                self._keyboard.strike(CHANNELS["hush"], pitch, round(self._velocity * 0.75))
        self._held_chord = chord

    def _transport(self, *data: int) -> None:
        if self._sends_clock:
            self._keyboard.send(*data)
