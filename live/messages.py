"""The topics, and what travels on them. Times are seconds on the show's clock, which all processes share."""

from msgspec import Struct

from models.features.motion.frame import MotionFrame
from models.features.sound.frame import SoundFrame
from models.variation.score import Bar, Goal
from models.vocabulary import Mood, Rectangle


class Message(Struct, frozen=True, tag=True):
    """Its class is its topic."""


# From the sensors


class Motion(Message, frozen=True):
    frame: MotionFrame
    camera: str = ""


class Preview(Message, frozen=True):
    """A small picture, sent only while a console watches, and never stored."""

    jpeg: bytes
    camera: str = ""


class Sound(Message, frozen=True):
    frame: SoundFrame


# From the conductor. Each states all that its reader needs and is repeated, so a restarted node catches up.


class View(Message, frozen=True):
    """Where the cameras look."""

    zone: Rectangle | None = None
    masks: tuple[Rectangle, ...] = ()
    calibration_locked: bool = False
    calibration_count: int = 0  # rises when the operator asks to calibrate afresh
    preview: bool = False


class Wish(Message, frozen=True):
    """What the recommender should favour."""

    catalogue: str | None = None
    camera: str = ""  # the one whose motion counts
    mood: Mood | None = None
    picture: str | None = None
    listen_s: tuple[float, float] | None = None  # rank this stretch of movement alone, once it is over


class Feedback(Message, frozen=True):
    """More like this track, or not this one, for the movement in view."""

    file: str
    liked: bool


class Material(Struct, frozen=True):
    """What a passage is made from. It holds for the whole passage."""

    theme: str
    seed: int = 0
    as_written: bool = False  # play every part of the file untouched
    bars: tuple[int, int] | None = None  # first and last, counted from 1
    start_bar: int = 1
    style: str | None = None
    parts: tuple[tuple[str, str], ...] = ()  # part and instrument; the instrument "none" rests the part
    repeat: int | None = None  # passes before a real ending; None goes on for ever
    reading: tuple[tuple[str, str], ...] = ()  # overrules what was found in the theme: melody, key, metre, pickup
    patches: str | None = None  # a folder whose styles and instruments join the shipped ones


class Brief(Struct, frozen=True):
    passage: int  # a new number each time a cue is readied
    material: Material
    goal: Goal


class Intent(Message, frozen=True):
    """A brief for the passage that is playing, and for each one that may come next."""

    briefs: tuple[Brief, ...]


class Correction(Message, frozen=True):
    """How the music of this passage really feels to the user."""

    passage: int
    mood: Mood


# From the recommender


class Suggestion(Struct, frozen=True):
    file: str
    start_s: float
    speed: float
    score: float
    why: str
    tempo_bpm: float | None = None
    energy: float = 0.5
    mood: Mood | None = None


class Place(Struct, frozen=True):
    file: str
    position_s: float


class Suggestions(Message, frozen=True):
    time_s: float
    results: tuple[Suggestion, ...]
    phrase: Place | None = None  # the learned dance in view
    phrase_music: Place | None = None  # where that dance's own music would be now
    heard: Place | None = None  # the catalogue track playing in the room
    listened_s: tuple[float, float] | None = None  # set on the answer to `Wish.listen_s`
    track_count: int = 0


# Between player and composer


class Wanted(Message, frozen=True):
    """Bars that the player needs soon, most urgent first. It asks again until they come."""

    bars: tuple[tuple[int, int], ...]  # passage, and index from 0


class Composed(Message, frozen=True):
    passage: int
    index: int
    bar: Bar


class Played(Message, frozen=True):
    """The pitch classes and onsets that Terpsi itself just sounded, so that it does not follow its own echo."""

    time_s: float
    chroma: tuple[float, ...]
    onsets_s: tuple[float, ...]
    loudness_db: float


# From any node


class Notice(Message, frozen=True):
    """One sentence for the operator."""

    text: str
