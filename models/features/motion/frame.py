"""What one picture of the stage says about the dancer."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from models.vocabulary import Pulse, Rectangle, Share

FLOW_ROWS, FLOW_COLUMNS = 6, 4

StageState = Literal["moving", "still", "empty", "dark", "lost"]
Signed = Annotated[float, Meta(ge=-1, le=1)]


class MotionFrame(Struct, frozen=True):
    time_s: float
    state: StageState
    energy: Share = 0.0  # calibrated and barely smoothed, so that the player can answer within a frame
    speed: float = 0.0  # body heights a second, uncalibrated
    box: Rectangle | None = None
    flow: tuple[float, ...] = ()  # rows x columns x (right, up) over the box, in body heights a second
    place: Signed = 0.0  # from the picture's left edge to its right
    travel: float = 0.0  # body heights a second, to the right
    rise: float = 0.0  # body heights a second, upward
    accent: Share = 0.0  # above 0 only on the frame that finds a hit
    pulse: Pulse | None = None
    rhythm: tuple[float, ...] = ()  # pulse spectrum on `rhythm.TEMPI_BPM`; only on the frames that renew it
