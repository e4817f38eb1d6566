"""What the player knows of the dancer: how they move, and whether they have frozen."""

from live.files.gestures import Gesture
from live.messages import Passage, Stillness
from live.nodes.player.reflex import Reflex
from models.features.motion.frame import MotionFrame

FREEZE_S = 0.45  # the camera takes about 0.2 s more to be sure; a shorter stop is part of the dance
UNSEEN_S = 1.0


class Dancer:
    def __init__(self, gestures: tuple[Gesture, ...]) -> None:
        self.reflex = Reflex(gestures)
        self._still_s = 0.0
        self._unseen_s = 0.0

    def see(self, frame: MotionFrame) -> None:
        seconds, self._unseen_s = min(self._unseen_s, UNSEEN_S), 0.0
        if frame.state in ("still", "empty"):
            # The controls keep their place through a freeze, so that the music returns as it left.
            self._still_s += seconds
        else:
            self._still_s = 0.0
            self.reflex.feel(frame if frame.state == "moving" else None, seconds)

    def wait(self, seconds: float) -> bool:
        """Let time pass. True when the camera has been silent for so long that it counts as lost."""
        self._unseen_s += seconds
        if lost := self._unseen_s > UNSEEN_S:
            self.see(MotionFrame(0.0, "lost"))
        return lost

    def stillness(self, passage: Passage) -> Stillness:
        """What the music should be doing about a freeze; "play" while there is none."""
        return passage.still if passage.follow and self._still_s >= FREEZE_S else "play"
