"""Devices that build a new bar out of a piece of the tune, over the bar's own chords."""

from collections.abc import Sequence
from statistics import fmean

from models.variation.melody.draft import Draft
from models.variation.melody.pitch import nearest, step
from models.variation.piece import Tone

_SHIFTS = range(-5, 6)  # degrees
_DRIFT, _STANDING_STILL = 0.35, 1.0  # costs: each semitone from the tune's own height, and not moving at all


def sequence(draft: Draft, amount: int) -> list[Tone]:
    """The bar's first half again at another height; the phrase's opening bar; or that bar's first half, twice."""
    middle = _middle(draft)
    if amount == 2 or not middle:
        return _placed(draft, draft.model.tones, 0)
    head = [tone for tone in (draft.measure if amount == 1 else draft.model).tones if tone.tick < middle]
    first = head if amount == 1 else _placed(draft, head, 0)
    return first + _placed(draft, first, middle)


def invert(draft: Draft, amount: int) -> list[Tone]:
    """Upside down: the bar's second half, all of it, or the phrase's opening bar."""
    start = _middle(draft) if amount == 1 else 0
    source = [tone for tone in (draft.model if amount == 3 else draft.measure).tones if tone.tick >= start]
    mirrored = [tone._replace(pitch=nearest(2 * source[0].pitch - tone.pitch, draft.scale)) for tone in source]
    return [tone for tone in draft.measure.tones if tone.tick < start] + _placed(draft, mirrored, 0)


def motif(draft: Draft, amount: int) -> list[Tone]:
    """Only the phrase's first four, three or two notes, with the last held."""
    head = list(draft.model.tones[: 5 - amount])
    if head:
        breath = draft.measure.metre.length - draft.unit(0)
        head[-1] = head[-1]._replace(length=max(head[-1].length, breath - head[-1].tick))
    return _placed(draft, head, 0)


def _middle(draft: Draft) -> int:
    stresses = draft.measure.metre.stresses
    return stresses[len(stresses) // 2]


def _placed(draft: Draft, fragment: Sequence[Tone], offset: int) -> list[Tone]:
    """Move a fragment along the scale to where it best suits the chords, near the notes that it replaces."""
    measure = draft.measure
    fragment = [
        tone._replace(tick=tone.tick + offset) for tone in fragment if tone.tick + offset < measure.metre.length
    ]
    if not fragment:
        return []
    replaced = [tone.pitch for tone in measure.tones if fragment[0].tick <= tone.tick < fragment[-1].end]
    height = fmean(replaced or [draft.next_pitch])
    octaves = 12 * round((height - fmean(tone.pitch for tone in fragment)) / 12)
    notes = [
        (
            tone.pitch + octaves,
            measure.chord_at(tone.tick),
            draft.weight(tone.tick) ** 2 / 4 + tone.length / measure.metre.length,
        )
        for tone in fragment
    ]

    def cost(shift: int) -> float:
        pitches = [step(pitch, shift, draft.scale) for pitch, _, _ in notes]
        clashes = sum(
            weight for pitch, (_, chord, weight) in zip(pitches, notes, strict=True) if pitch % 12 not in chord
        )
        return clashes + _DRIFT * abs(sum(pitches) / len(pitches) - height) + _STANDING_STILL * (shift == 0)

    shift = min(_SHIFTS, key=cost)
    return [
        tone._replace(pitch=_bent(step(tone.pitch + octaves, shift, draft.scale), draft, tone.tick))
        for tone in fragment
    ]


def _bent(pitch: int, draft: Draft, tick: int) -> int:
    """A degree that the chord alters follows it."""
    scale = draft.scale_at(tick)
    return pitch if pitch % 12 in scale else nearest(pitch, scale - draft.scale or scale)
