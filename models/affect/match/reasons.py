"""A match's score put into words."""

import math

import numpy as np

from models.affect.match.rhythm import Rhythm
from models.affect.words import WORDS

SAME_TEMPO = 0.04  # of the tempo
RELATIONS = {0: "is the music's", -1: "is half the music's", 1: "is twice the music's"}  # by octaves apart
PLAIN_GAP = 0.3  # in one word


def of_rhythm(dance: Rhythm, piece: Rhythm) -> str:
    if not dance.tempo_bpm:
        return "the video shows no clear pulse"
    if not piece.tempo_bpm:
        return f"the music has no clear beat for a pulse of {dance.tempo_bpm:.0f} BPM"
    octaves = math.log2(dance.tempo_bpm / piece.tempo_bpm)
    near = abs(octaves - round(octaves)) <= math.log2(1 + SAME_TEMPO)
    relation = RELATIONS.get(round(octaves), "fits the music's") if near else "misses the music's"
    return f"the pulse, {dance.tempo_bpm:.0f} BPM, {relation} {piece.tempo_bpm:.0f}"


def of_affect(video_words: np.ndarray, music_words: np.ndarray) -> str:
    """The word that they share most, and the one that parts them, if it does so plainly."""
    gaps = video_words - music_words
    if np.isnan(gaps).all():
        return "no affect could be read"
    shared, farthest = np.nanargmax(np.minimum(video_words, music_words)), np.nanargmax(np.abs(gaps))
    if abs(gaps[farthest]) < PLAIN_GAP:
        return f"both seem {WORDS[shared]}"
    return f"the {'video' if gaps[farthest] > 0 else 'music'} seems more {WORDS[farthest]}"
