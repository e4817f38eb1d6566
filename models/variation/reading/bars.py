"""Where the barlines fall.

The file's time signatures are believed, but many files have none, or begin with a pickup and no rest before it. So each
possible barline is scored by the long notes and chord changes that fall on it, and only a clear winner is taken.
"""

from collections import Counter
from itertools import pairwise

from models.variation.metre import Metre
from models.variation.piece import Tone
from models.variation.reading.overrule import Overrule
from models.variation.score import TICKS_PER_QUARTER
from models.variation.theme import UnusableError

MOST_BARS = 4000
COMMON_TIME = Metre(4, 4)
_GUESSES = (COMMON_TIME, Metre(3, 4), Metre(6, 8))
_EIGHTH = TICKS_PER_QUARTER // 2
_CLEAR_METRE, _CLEAR_PICKUP = 1.12, 1.25  # how many times better than the file's word a guess must score
_FEWEST_TONES = 16  # fewer are no evidence

Barline = tuple[int, Metre]


def lay_bars(metres: list[Barline], end_tick: int) -> list[Barline]:
    """Every bar up to `end_tick`. A new signature starts a new bar, and what it cuts short becomes a shorter bar."""
    changes = sorted(dict(metres if metres and metres[0][0] <= 0 else [(0, COMMON_TIME), *metres]).items())
    changes = changes[:1] + [after for before, after in pairwise(changes) if after[1] != before[1]]
    bars: list[Barline] = []
    for (tick, metre), (stop, _) in pairwise([*changes, (end_tick + 2**32, COMMON_TIME)]):
        while tick < min(stop, end_tick):
            bars.append((tick, metre if tick + metre.length <= stop else _metre_of(stop - tick, metre)))
            tick += metre.length
            if len(bars) > MOST_BARS:
                raise UnusableError(f"it is longer than {MOST_BARS:,} bars; export a shorter stretch")
    return bars


def _metre_of(length: int, cut: Metre) -> Metre:
    whole = 4 * TICKS_PER_QUARTER
    fitting = (Metre(length * unit // whole, unit) for unit in (4, 8, 16, 32) if length * unit % whole == 0)
    return next((metre for metre in fitting if metre.possible), cut)


def find_bars(metres: list[Barline], tune: list[Tone], others: list[Tone], overrule: Overrule) -> list[Barline]:
    stated = sorted(dict([(0, overrule.metre)] if overrule.metre else metres).items())
    if len(stated) > 1 and stated[1][0] == stated[0][1].length < stated[1][1].length:
        stated = [(stated[1][0] - stated[1][1].length, stated[1][1]), *stated[2:]]  # Notation programs' pickup bar.
    elif len({metre for _, metre in stated}) <= 1 and overrule.pickup is None:
        stated = [_best_barline([stated[0][1]] if stated else list(_GUESSES), tune, others)]
    if overrule.pickup is not None:
        metre = stated[0][1] if stated else _best_barline(list(_GUESSES), tune, others)[1]
        pickup = round(overrule.pickup * metre.beat_length)
        if pickup >= metre.length:
            raise UnusableError(f"a pickup of {overrule.pickup:g} beats fills a bar of {metre}; give a shorter one")
        stated = [(-(-(tune[0].tick + pickup) % metre.length), metre)]
    last = tune[-1]
    return lay_bars(stated, max(last.tick + 1, last.end - TICKS_PER_QUARTER))


def _best_barline(metres: list[Metre], tune: list[Tone], others: list[Tone]) -> Barline:
    if len(tune) < _FEWEST_TONES:
        return 0, metres[0]
    weights: Counter[int] = Counter()
    for tone, end in zip(tune, [*(tone.tick for tone in tune[1:]), tune[-1].end], strict=True):
        weights[tone.tick] += min(end - tone.tick, 3 * TICKS_PER_QUARTER)
    lowest = {tone.tick: tone for tone in sorted(others, key=lambda tone: -tone.pitch)}
    for tone in lowest.values():
        weights[tone.tick] += min(tone.length, 4 * TICKS_PER_QUARTER) * (2 if tone.pitch < 48 else 1)

    def score(metre: Metre, shift: int) -> float:
        """The mean weight on the downbeats, with some for the other strong beats."""
        folded: Counter[int] = Counter()
        for tick, weight in weights.items():
            folded[(tick + shift) % metre.length] += weight
        on_beats = sum(folded[beat.tick] for beat in metre.beats) / len(metre.beats)
        return metre.length * (folded[0] + 0.3 * on_beats)

    # A file that begins with a rest has its barlines right; one that begins with a note may begin with a pickup.
    shifts = {metre: range(0, 1 if tune[0].tick else metre.length, _EIGHTH) for metre in metres}
    _, shift, metre = max(
        (score(metre, shift) / (_CLEAR_PICKUP if shift else 1) / (_CLEAR_METRE if rank else 1), -shift, metre)
        for rank, metre in enumerate(metres)
        for shift in shifts[metre]
    )
    return shift, metre
