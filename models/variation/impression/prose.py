"""From paragraphs of a story to scenes.

A reader says what mood a paragraph has and how much it suggests each rule. The scene is then the emotion and action
that are most suggested and together come nearest to that mood. With a sentence model, the mood is a ridge regression
from the model's vectors to the rules, fitted on the rules' own words, so a paragraph need not use any of them.
"""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from models.variation.impression.average import SCALES
from models.variation.impression.words import Lexicon
from models.variation.scene import Scene

FRAME = "It was {}, and they all knew it."  # a word alone lies far from any sentence of a story
RIDGE = 1.0
PARAGRAPH_GAIN = 1.5  # a paragraph is about many things, so it leans less than one word does
SIMILARITY_WEIGHT = 10  # a cosine of 0.1 suggests a rule as much as one of its words does
MOOD_WEIGHT = 0.5  # of each squared step in log odds from the paragraph's mood
PIECE_LETTERS = 600
MOST_CHARACTERS = 3
ADJECTIVES = {"old", "young"}  # they describe a character, but do not show that there is one

Embed = Callable[[Sequence[str]], np.ndarray]


class Reading(NamedTuple):
    odds: np.ndarray  # of each scale
    support: np.ndarray  # for each of the lexicon's senses; minus infinity rules it out


def read_by_words(lexicon: Lexicon, paragraphs: Sequence[str]) -> list[Reading]:
    counts = [_counts(lexicon, text) for text in paragraphs]
    return [
        Reading(each @ lexicon.odds / np.sqrt(max(np.abs(each).sum(), 1)), np.where(each > 0, each, -np.inf))
        for each in counts
    ]


def read_by_model(lexicon: Lexicon, paragraphs: Sequence[str], embed: Embed) -> list[Reading]:
    words = [(sense.name, *sense.rule.words.split()) for sense in lexicon.senses]
    owners = np.repeat(np.arange(len(words)), [len(own) for own in words])
    vectors, odds = embed([FRAME.format(word) for own in words for word in own]), lexicon.odds[owners]
    vectors -= vectors.mean(axis=0)
    slopes = np.linalg.solve(vectors.T @ vectors + RIDGE * np.eye(vectors.shape[1]), vectors.T @ odds)
    typical = _unit(np.array([vectors[owners == owner].mean(axis=0) for owner in range(len(words))]))

    def read(text: str) -> Reading:
        vector = _unit(embed(textwrap.wrap(text, PIECE_LETTERS)).mean(axis=0))
        named = np.clip(_counts(lexicon, text), -1, 1)
        return Reading(PARAGRAPH_GAIN * vector @ slopes, SIMILARITY_WEIGHT * typical @ vector + named)

    return [read(text) for text in paragraphs]


def scenes_of(lexicon: Lexicon, paragraphs: Sequence[str], readings: Sequence[Reading]) -> list[Scene]:
    places = _places([reading.odds[SCALES.index("violent")] for reading in readings])
    return [_scene(lexicon, *each) for each in zip(paragraphs, readings, places, strict=True)]


def _places(violence: list[float]) -> list[str]:
    """The opening, the ending, and between them the climax: the most violent paragraph, unless all are calm."""
    if len(violence) < 2:
        return [""]
    middle = [""] * (len(violence) - 2)
    if max(violence[1:-1], default=0) > 0:
        middle[np.argmax(violence[1:-1])] = "climax"
    return ["opening", *middle, "ending"]


def _scene(lexicon: Lexicon, text: str, reading: Reading, place: str) -> Scene:
    emotions, emotion_odds, emotion_support = _choices(lexicon, reading, "emotion")
    actions, action_odds, action_support = _choices(lexicon, reading, "action")
    gaps = np.square(emotion_odds[:, None] + action_odds - reading.odds).sum(axis=2)
    emotion, action = divmod(np.argmax(emotion_support[:, None] + action_support - MOOD_WEIGHT * gaps), len(actions))
    people = {
        sense.name: word
        for word, sense, degree in lexicon.mentions(text, "emotion")
        if sense and sense.field == "characters" and degree > 0 and word not in ADJECTIVES
    }
    return Scene(emotions[emotion], tuple(people.values())[:MOST_CHARACTERS], actions[action], place)


def _choices(lexicon: Lexicon, reading: Reading, field: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The names, odds and support of the rules that could fill a field. If none could, it stays empty."""
    rows = [row for row, sense in enumerate(lexicon.senses) if sense.field == field and reading.support[row] > -np.inf]
    if not rows:
        return [""], np.zeros((1, len(SCALES))), np.zeros(1)
    return [lexicon.senses[row].name for row in rows], lexicon.odds[rows], reading.support[rows]


def _counts(lexicon: Lexicon, text: str) -> np.ndarray:
    counts = np.zeros(len(lexicon.senses))
    for _, sense, degree in lexicon.mentions(text, "emotion"):
        if sense:
            counts[sense.row] += degree
    return counts


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
