"""The voicing for every General MIDI program and drum note, with the nearest standing in where there is none."""

from collections.abc import Iterable

import numpy as np

from models.synth.instrument import Drum, Instrument
from models.synth.noise import NoiseLoops
from models.synth.voicing import MIDDLE_C_HZ, Voicing, voice

NOTES_HZ = 440 * 2 ** ((np.arange(128) - 69) / 12)
# From each of these programs up to the next, the program whose instrument is most like it.
STAND_INS = {
    0: 4,  # pianos
    6: 24,  # harpsichord and clavinet
    8: 8,  # celesta and glockenspiel
    13: 12,  # xylophone
    14: 11,  # tubular bells
    15: 46,  # dulcimer
    16: 19,  # organs and free reeds
    24: 24,  # guitars
    32: 32,  # basses
    36: 38,  # slap and synth basses
    40: 48,  # violin and viola
    42: 42,  # cello and double bass
    44: 48,  # tremolo strings
    48: 48,  # ensembles
    52: 89,  # choirs
    55: 48,  # orchestra hit
    56: 60,  # brass
    64: 71,  # saxophones
    68: 68,  # double reeds
    72: 73,  # pipes
    80: 71,  # synth leads
    88: 89,  # pads
    92: 92,  # glassy pads and effects
    104: 24,  # sitar, banjo and shamisen
    107: 46,  # koto
    109: 68,  # bagpipe
    110: 48,  # fiddle
    111: 68,  # shanai
    112: 10,  # tinkle bell
    113: 12,  # tuned percussion
    116: 47,  # taiko and toms
    119: 92,  # sound effects
}


def voice_programs(instruments: Iterable[Instrument], loops: NoiseLoops, rate_hz: int) -> list[Voicing]:
    """A voicing for each of the 128 programs. Of two instruments with one program, the later plays."""
    pitched = {instrument.program: instrument for instrument in instruments if instrument.tone}
    voicings = {program: voice(instrument, NOTES_HZ, 0, loops, rate_hz) for program, instrument in pitched.items()}

    def nearest(program: int) -> int:
        like = program if program in voicings else STAND_INS[max(first for first in STAND_INS if first <= program)]
        return min(voicings, key=lambda own: abs(own - like))

    return [voicings[nearest(program)] for program in range(128)]


def voice_drums(instruments: Iterable[Instrument], loops: NoiseLoops, rate_hz: int) -> list[tuple[Voicing, int]]:
    """For each of the 128 notes, a voicing and its row. Of two drums on one note, the later plays."""

    def voiced(drum: Drum) -> Voicing:
        return voice(drum, np.array(drum.tuning_hz or [MIDDLE_C_HZ] * len(drum.notes)), drum.pan, loops, rate_hz)

    drums = [(drum, voiced(drum)) for instrument in instruments for drum in instrument.drum]
    kit = {note: (voicing, row) for drum, voicing in drums for row, note in enumerate(drum.notes)}
    return [kit[min(kit, key=lambda own: abs(own - note))] for note in range(128)] if kit else []
