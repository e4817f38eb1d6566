"""Phrase groups, after Lerdahl and Jackendoff's grouping rules.

A phrase ends on a long note or a rest, begins where earlier music comes back, and is four bars long unless the tune
insists. A dynamic program finds the division that suits all three best.
"""

from collections.abc import Sequence
from statistics import median

from models.variation.theme import Measure

_LENGTH_COSTS = {4: 0.0, 2: 1.6, 3: 1.5, 5: 1.4, 6: 1.4, 1: 4.0}
_RETURN = 0.6  # the worth of starting a phrase where the opening bar comes back


def find_phrase_starts(measures: Sequence[Measure]) -> tuple[int, ...]:
    rests = [_repose(measure, after) for measure, after in zip(measures, [*measures[1:], None], strict=True)]
    usual = median(rests)
    opening = [(tone.tick, tone.pitch) for tone in measures[0].tones]
    best: list[tuple[float, int]] = [(0.0, 0)]  # for each barline: the least cost so far, and that phrase's start
    for stop in range(1, len(measures) + 1):
        returns = stop < len(measures) and [(tone.tick, tone.pitch) for tone in measures[stop].tones] == opening
        # Measured against half a bar, so that more boundaries are not better in themselves.
        worth = 1.5 * (rests[stop - 1] - max(usual, 0.5)) + _RETURN * returns
        options = ((best[stop - n][0] + cost - worth, stop - n) for n, cost in _LENGTH_COSTS.items() if n <= stop)
        best.append(min(options))
    starts = [best[-1][1]]
    while starts[-1]:
        starts.append(best[starts[-1]][1])
    return tuple(reversed(starts))


def _repose(measure: Measure, after: Measure | None) -> float:
    """The longest wait for a next note, as a share of the bar. It counts for little if the next bar is empty too."""
    if after and not after.tones:
        return 0.3
    return min(1.0, max(measure.room(), default=measure.metre.length) / measure.metre.length)
