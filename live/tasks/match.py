"""Score a video against pieces of music, and say why."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from live.files.audio import read_music
from live.files.emotion import read_emotion_model
from live.files.match_ratings import read_vector
from live.files.video import read_frames
from models.affect.emotion import EmotionModel
from models.affect.match import reasons
from models.affect.match.descriptions import Described, describe_piece, describe_video
from models.affect.match.model import MatchModel, Pairs, untrained_scores
from models.affect.match.rhythm import Rhythm, rhythm_fit
from models.features.motion.extractor import MotionExtractor
from models.features.motion.summary import summarise
from models.features.picture.look import Look, look_of
from models.features.rhythm import pulse_spectrum
from models.features.sound.description import describe_sound
from models.refusal import Refusal

LOOK_EVERY_S = 1.0


class Studied(NamedTuple):
    described: Described
    rhythm: Rhythm


class Match(NamedTuple):
    score: float
    why: str


def match_media(video: Path, music: Sequence[Path], model: MatchModel | None) -> list[Match]:
    emotion_model = read_emotion_model()
    pieces = [study_piece(path, emotion_model) for path in music]
    dance = study_video(video)
    pairs = pair([dance] * len(pieces), pieces)
    scores = model.scores(pairs) if model else untrained_scores(pairs)
    basis = f"Learned from {model.rated_pairs} ratings" if model else "No ratings, so by rhythm and predicted affect"
    whys = (
        f"{basis}: {reasons.of_rhythm(dance.rhythm, piece.rhythm)}; {reasons.of_affect(*words)}."
        for piece, *words in zip(pieces, scores.video_words, scores.music_words, strict=True)
    )
    return list(map(Match, scores.hybrid.tolist(), whys))


def match_vectors(video: Path, music: Sequence[Path], model: MatchModel) -> list[Match]:
    """With a model that learned from ready features, each file holds one such vector."""
    videos = np.tile(read_vector(video, model.reader.video.width), (len(music), 1))
    pieces = np.array([read_vector(path, model.reader.music.width) for path in music])
    scores = model.scores(Pairs.ready(videos, pieces))
    whys = (
        f"Learned from {model.rated_pairs} ratings of ready features: {reasons.of_affect(*words)}."
        for words in zip(scores.video_words, scores.music_words, strict=True)
    )
    return list(map(Match, scores.hybrid.tolist(), whys))


def pair(videos: Sequence[Studied], pieces: Sequence[Studied]) -> Pairs:
    fits = [rhythm_fit(video.rhythm, piece.rhythm) for video, piece in zip(videos, pieces, strict=True)]
    return Pairs.of([video.described for video in videos], [piece.described for piece in pieces], fits)


def study_video(path: Path) -> Studied:
    extractor, frames = MotionExtractor(), []
    looks: list[Look] = []
    for time_s, picture in read_frames(path):
        frames.append(extractor.push(time_s, picture))
        if time_s >= len(looks) * LOOK_EVERY_S:
            looks.append(look_of(picture))
    summary = summarise(frames)
    return Studied(describe_video(frames, looks), Rhythm(summary.rhythm, summary.pulse_bpm, summary.pulse_confidence))


def study_piece(path: Path, emotion_model: EmotionModel) -> Studied:
    analysis = read_music(path)
    emotions = emotion_model.emotions(analysis)
    if not any(emotions.values()):
        raise Refusal(f"{path} is silent; choose a file with music in it.")
    spectrum = pulse_spectrum(analysis.onset_strength, analysis.onset_rate_hz)
    rhythm = Rhythm(spectrum, analysis.tempo_bpm, analysis.pulse_confidence)
    return Studied(describe_piece(describe_sound(analysis), emotions), rhythm)
