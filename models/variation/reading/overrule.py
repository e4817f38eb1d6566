"""What a user may say about a theme, in place of what would be found."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from models.variation.metre import MOST_BEATS, Metre
from models.variation.theme import LONGEST_PHRASE_BARS, Chord, UnusableError
from models.vocabulary import Key

QUALITIES = {"": (0, 4, 7), "m": (0, 3, 7), "7": (0, 4, 7, 10), "dim": (0, 3, 6), "m7": (0, 3, 7, 10)}


@dataclass(frozen=True)
class Overrule:
    melody: str | None = None  # a track's number or name, or "channel N"
    key: Key | None = None
    metre: Metre | None = None
    pickup: float | None = None  # beats
    phrase: int | None = None  # bars
    chords: tuple[tuple[Chord, ...], ...] | None = None  # bar by bar; empty to harmonise the tune afresh

    @classmethod
    def parse(cls, reading: Iterable[tuple[str, str]]) -> "Overrule":
        values = {}
        for name, text in reading:
            if name not in _PARSERS:
                raise UnusableError(f'"{name}" cannot be overruled; choose from {", ".join(_PARSERS)}')
            try:
                values[name] = _PARSERS[name](str(text))
            except ValueError as error:
                raise UnusableError(str(error)) from error
        return cls(**values)


def _pickup(text: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+", text.strip()) or float(text) >= MOST_BEATS:
        raise ValueError(f'"{text}" is not a pickup; give its beats, such as 0, 0.5 or 1')
    return float(text)


def _phrase(text: str) -> int:
    if not re.fullmatch(r"\d", text.strip()) or not 1 <= int(text) <= LONGEST_PHRASE_BARS:
        raise ValueError(f'"{text}" is not a phrase length; give from 1 to {LONGEST_PHRASE_BARS} bars')
    return int(text)


def _chords(text: str) -> tuple[tuple[Chord, ...], ...]:
    if text.strip() == "fresh":
        return ()
    return tuple(tuple(map(_chord, bar.split() or [""])) for bar in text.strip("| ").split("|"))


def _chord(name: str) -> Chord:
    match = re.fullmatch(r"([A-G][#b]?)(.*)", name)
    if not match or match[2] not in QUALITIES:
        raise ValueError(f'"{name}" is not a chord; write bars such as "D | G D | Em7 A7 | C#dim Bm", or "fresh"')
    return tuple((Key.parse(match[1]).tonic + interval) % 12 for interval in QUALITIES[match[2]])


_PARSERS: dict[str, Callable[[str], Any]] = {
    "melody": str.strip,
    "key": Key.parse,
    "metre": Metre.parse,
    "pickup": _pickup,
    "phrase": _phrase,
    "chords": _chords,
}
