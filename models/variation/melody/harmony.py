"""Changing a phrase's mode, key, chords and cadence, in the tune and its chords together."""

from functools import lru_cache

from models.variation.form import Phrase
from models.variation.melody.devices import cadence_tick, settle
from models.variation.melody.pitch import local_scale, step
from models.variation.score import Harmony
from models.variation.theme import Chord, Measure, Scale
from models.vocabulary import Key

# All in semitones over the tonic.
_SCALES = {"major": (0, 2, 4, 5, 7, 9, 11), "minor": (0, 2, 3, 5, 7, 8, 10)}
_DEGREES = {"major": (0, 0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6), "minor": (0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6)}
_DOMINANT = (7, 11, 2, 5)
# The chord on each degree. A diminished one gives way to a stronger chord that contains it, and V is always major.
_CHORDS = {
    "major": ((0, 4, 7), (2, 5, 9), (4, 7, 11), (5, 9, 0), _DOMINANT[:3], (9, 0, 4), _DOMINANT),
    "minor": ((0, 3, 7), (5, 8, 0, 2), (3, 7, 10), (5, 8, 0), _DOMINANT[:3], (8, 0, 3), (10, 2, 5)),
}


def tonic_chord(key: Key) -> Chord:
    return _moved(_CHORDS[key.mode][0], key.tonic)


@lru_cache(256)
def in_mode(phrase: Phrase, key: Key) -> Phrase:
    """Each note and chord keeps its degree. `key` has the phrase's own tonic."""
    if key == phrase.key:
        return phrase
    scale = frozenset(_moved(_SCALES[key.mode], key.tonic))

    def changed(measure: Measure) -> Measure:
        chords = tuple(Harmony(h.tick, _chord_in(h.pitch_classes, phrase.key, key)) for h in measure.chords)
        new = measure._replace(chords=chords)
        pitches = [_pitch_in(tone.pitch, new.chord_at(tone.tick), phrase.key, key) for tone in measure.tones]
        return new._replace(tones=tuple(t._replace(pitch=p) for t, p in zip(measure.tones, pitches, strict=True)))

    next_pitch = _pitch_in(phrase.next_pitch, tonic_chord(key), phrase.key, key)
    return Phrase(tuple(map(changed, phrase.measures)), key, scale, next_pitch, phrase.pickup_ticks)


def _chord_in(chord: Chord, old: Key, new: Key) -> Chord:
    over_tonic = _moved(chord, -old.tonic)
    if over_tonic[:3] in (_DOMINANT[:3], (2, 6, 9)):  # The dominant and its own dominant serve both modes.
        return chord
    degree = _DEGREES[old.mode][over_tonic[0]]
    return _moved(_DOMINANT if over_tonic[:2] == (11, 2) else _CHORDS[new.mode][degree], new.tonic)


def _pitch_in(pitch: int, chord: Chord, old: Key, new: Key) -> int:
    """Over V in minor, the local scale raises the seventh, and the sixth with it."""
    over_tonic = (pitch - old.tonic) % 12
    scale = sorted(local_scale(frozenset(_SCALES[new.mode]), _moved(chord, -new.tonic)))
    return pitch - over_tonic + scale[_DEGREES[old.mode][over_tonic]]


@lru_cache(256)
def with_cadence(phrase: Phrase) -> Phrase:
    """A phrase that would end in mid-air, on none of I, V, a modal VII or a fall of a fifth, is given I or V."""
    last, tonic = phrase.measures[-1], phrase.key.tonic
    tick = max(stress for stress in last.metre.stresses if stress <= cadence_tick(phrase, len(phrase.measures) - 1))
    roots = [h.pitch_classes[0] for bar in phrase.measures[:-1] for h in bar.chords]
    roots += [h.pitch_classes[0] for h in last.chords if h.tick < phrase.pickup_tick]
    approach = next((root for root in reversed(roots) if root != roots[-1]), roots[-1])
    modulates = (approach - roots[-1]) % 12 == 7 and (phrase.key.mode == "minor" or (roots[-1] - tonic) % 12 != 5)
    if (roots[-1] - tonic) % 12 in (0, 7, 10) or modulates or len(phrase.measures) < 3 or not last.tones:
        return phrase
    dominant = _moved(
        _DOMINANT if phrase.key.mode == "major" or (tonic + 8) % 12 in phrase.scale else (7, 10, 2), tonic
    )
    heard = [tone for tone in last.tones if tone.end > tick and tone.tick < phrase.pickup_tick]
    chord = max(
        (dominant[:3], tonic_chord(phrase.key), dominant),
        key=lambda chord: sum(tone.length for tone in heard if tone.pitch % 12 in chord),
    )
    last = last._replace(chords=(*(h for h in last.chords if h.tick < tick), Harmony(tick, chord)))
    return phrase._replace(measures=(*phrase.measures[:-1], settle(last, range(tick, phrase.pickup_tick))))


def reharmonised(measure: Measure, before: Chord, key: Key, scale: Scale) -> Measure:
    """For music heard before: IV, or a tonic that only carries on, gives way to the chord a third below."""
    chords = []
    for start, end, chord in measure.spans():
        degree = (chord[0] - key.tonic) % 12
        other = (step(chord[0], -2, scale) % 12, *chord[:2])
        heard = [tone for tone in measure.tones if tone.tick < end and tone.end > start]
        firm = [t for t in heard if t.tick in measure.metre.stresses or t.length >= measure.metre.beat_length]
        fits = (other[2] - other[0]) % 12 == 7 and all(tone.pitch % 12 in other for tone in firm)
        chords.append(Harmony(start, other if fits and (degree == 5 or (degree == 0 and chord == before)) else chord))
        before = chord
    return measure._replace(chords=tuple(chords))


def transposed(measure: Measure, semitones: int) -> Measure:
    if not semitones:
        return measure
    tones = tuple(tone._replace(pitch=tone.pitch + semitones) for tone in measure.tones)
    return Measure(
        measure.metre, tones, tuple(Harmony(h.tick, _moved(h.pitch_classes, semitones)) for h in measure.chords)
    )


def _moved(pitch_classes: tuple[int, ...], semitones: int) -> Chord:
    return tuple((note + semitones) % 12 for note in pitch_classes)
