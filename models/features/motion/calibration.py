"""Speed becomes energy from 0 to 1, on a scale that slowly suits itself to whoever is dancing."""

import math

_USUAL_SPEED = 0.3  # body heights a second: lively dancing, which reads as one half
_REACH = 2.0  # the scale moves at most this factor either way, so gentle never reads as wild
_MEMORY_S = 120.0  # of movement; an empty or dark stage teaches nothing


class Calibration:
    def __init__(self) -> None:
        self.locked = False
        self.usual_speed = _USUAL_SPEED

    def reset(self) -> None:
        self.usual_speed = _USUAL_SPEED

    def learn(self, speed: float, step_s: float) -> None:
        if not self.locked:
            within_reach = min(max(speed, _USUAL_SPEED / _REACH**2), _USUAL_SPEED * _REACH**2)
            learned = self.usual_speed * (within_reach / self.usual_speed) ** -math.expm1(-step_s / _MEMORY_S)
            self.usual_speed = min(max(learned, _USUAL_SPEED / _REACH), _USUAL_SPEED * _REACH)

    def energy(self, speed: float) -> float:
        """It nears 1 but never reaches it, so the wildest crowd still has somewhere to go."""
        return 1 - 0.5 ** (speed / self.usual_speed)
