"""Who leads the tempo: an outside clock, else a musician that the cue listens to, else the dancer."""

import math

from live.nodes.player.ensemble import Ensemble
from models.features.motion.frame import MotionFrame
from models.features.sound.frame import SoundFrame
from models.vocabulary import Pulse

CLOCK, MUSICIAN, DANCER = range(3)
GIVES_WAY_S = 4.0  # a leader who is silent for this long yields to the next


class Leader:
    def __init__(self) -> None:
        self._rank, self._led_s = DANCER, -math.inf

    def obey(self, pulse: Pulse, now_s: float, ensemble: Ensemble) -> None:
        self._offer(CLOCK, pulse, now_s, ensemble)

    def hear(self, frame: SoundFrame, now_s: float, ensemble: Ensemble) -> None:
        if frame.pulse and ensemble.passage.listen:
            self._offer(MUSICIAN, frame.pulse, now_s, ensemble)

    def see(self, frame: MotionFrame, now_s: float, ensemble: Ensemble) -> None:
        if not ensemble.passage.follow or frame.state != "moving":
            return
        if frame.pulse:
            self._offer(DANCER, frame.pulse, now_s, ensemble)
        if frame.accent and ensemble.passage.accents:
            ensemble.hit(frame.accent, now_s)

    def _offer(self, rank: int, pulse: Pulse, now_s: float, ensemble: Ensemble) -> None:
        if rank <= self._rank or now_s - self._led_s > GIVES_WAY_S:
            self._rank, self._led_s = rank, now_s
            ensemble.follow(pulse, now_s)
