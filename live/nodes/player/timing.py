"""The player's units of time, and a value that moves through it."""

RATE_HZ = 48000
BLOCK_SAMPLES = 256


def to_samples(seconds: float) -> int:
    return round(seconds * RATE_HZ)


def to_gain(decibels: float) -> float:
    return 10 ** (decibels / 20)


class Ramp:
    """Goes to its target in a straight line, and arrives exactly."""

    def __init__(self, value: float) -> None:
        self.value = self.target = value
        self.samples_left = 0

    def go(self, target: float, seconds: float) -> None:
        """Head for a new target. A ramp that is already heading there may be hurried, but is never slowed."""
        samples = to_samples(seconds)
        self.samples_left = min(samples, self.samples_left) if target == self.target else samples
        self.target = target
        if not self.samples_left:
            self.value = target

    def advance(self, samples: int) -> float:
        if samples >= self.samples_left:
            self.value, self.samples_left = self.target, 0
        else:
            self.value += (self.target - self.value) * samples / self.samples_left
            self.samples_left -= samples
        return self.value
