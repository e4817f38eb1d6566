"""The one table of commands, behind the console, the keys, OSC, MIDI Show Control, MIDI learn and their reference.

What each does to the show is in `live.nodes.conductor.orders`.
"""

from typing import NamedTuple

from live.control.arguments import CUE, FILE, LEVEL, MOOD, ON, SECONDS, SPEED, Argument, Value, optional
from models.refusal import Refusal


class Row(NamedTuple):
    words: str
    arguments: tuple[Argument, ...] = ()
    keys: tuple[str, ...] = ()
    osc: tuple[str, ...] = ()  # QLab's addresses, with N for a cue; every command also has /terpsi/NAME
    msc: tuple[int, ...] = ()

    @property
    def is_button(self) -> bool:
        return all(argument.optional for argument in self.arguments)

    @property
    def is_fader(self) -> bool:
        return [(argument.kind, argument.optional) for argument in self.arguments] == [("number", False)]


class Order(NamedTuple):
    """A command whose arguments have been checked."""

    name: str
    arguments: tuple[Value, ...] = ()


_ANY_CUE = (optional(CUE),)

CUES = {
    "go": Row(
        "Fire the standby cue, or the one named, and stand by the next",
        _ANY_CUE,
        ("Space", "PageDown"),
        ("/go", "/go/N", "/cue/N/go"),
        (0x01, 0x04),
    ),
    "start": Row("Fire a cue and leave the standby where it is", (CUE,), osc=("/cue/N/start",)),
    "standby": Row("Stand by a cue", (CUE,), osc=("/playhead/N", "/cue/N/load"), msc=(0x05,)),
    "standby_next": Row("Move the standby down", (), ("ArrowDown",), ("/playhead/next",), (0x11,)),
    "standby_previous": Row("Move the standby up", (), ("ArrowUp",), ("/playhead/previous",), (0x12,)),
    "pause": Row(
        "Pause; with a cue, only if that one is playing", _ANY_CUE, ("[",), ("/pause", "/cue/N/pause"), (0x02,)
    ),
    "resume": Row("Carry on after a pause", _ANY_CUE, ("]",), ("/resume", "/cue/N/resume"), (0x03,)),
    "stop": Row("Stop; with a cue, only if that one is playing", _ANY_CUE, (), ("/stop", "/cue/N/stop"), (0x0B,)),
    "panic": Row("Fade out in 2 s, tails included; nothing sounds until GO", (), ("Escape",), ("/panic",)),
    "panic_in": Row("Fade out in a given time", (SECONDS._replace(high=600),), osc=("/panicInTime",)),
    "hard_stop": Row("Stop dead, as Escape twice does", osc=("/hardStop",)),
    "reset": Row("Stop, release the faders and stand by the first cue", osc=("/reset",), msc=(0x0A,)),
    "mute": Row("Silence the output while the show runs on", msc=(0x08,)),
    "restore": Row("Undo a mute", msc=(0x09,)),
    "close": Row("Fade out, as at closing time"),
    "open": Row("After a close, begin again from the first cue"),
}
TECHNICAL = {
    "hold": Row("Hold all follow-ons, or let them run", (ON,)),
    "start_at_bar": Row("Fire a cue from a bar", (CUE, Argument("bar", "number", 1, 100_000))),
    "start_at_time": Row("Fire a cue with its track and timers so far in", (CUE, SECONDS)),
    "calibrate": Row("Learn afresh how much movement is full energy"),
    "lock_calibration": Row("Keep the calibration as it is, or let it adapt", (ON,)),
    "correct_scene": Row("Teach how this cue's scene should feel", MOOD),
    "correct_music": Row("Teach how the music now playing really feels", MOOD),
}
FADERS = {
    "happy": Row("From sad to happy", (LEVEL,)),
    "heavy": Row("From light to heavy", (LEVEL,)),
    "clear": Row("From muddy to clear", (LEVEL,)),
    "violent": Row("From calm to violent", (LEVEL,)),
    "distance": Row("From the theme as written to far from it", (LEVEL,)),
    "follow": Row("From ignoring the dancer to hanging on every move", (LEVEL,)),
    "energy": Row("Stand in for the camera", (LEVEL,)),
    "volume": Row("Set the output's level", (Argument("dB", "number", -60, 6),)),
}
_RELEASE = Row("Let go of a fader, or of all but the volume", (Argument("fader", "text", 1, 20, True, tuple(FADERS)),))
REHEARSAL = {
    "listen": Row(
        "Count down, watch a phrase, and suggest tracks", (Argument("seconds", "number", 4, 60, True),), ("L",)
    ),
    "play_track": Row("Play any track from any time", (FILE, optional(SECONDS), optional(SPEED))),
    "again": Row("Play the track again from its start point", keys=("A",)),
    "speed": Row("Slow down or speed up, at the same pitch", (SPEED,)),
    "loop_eights": Row("Loop so many counts of eight; 0 plays on", (Argument("eights", "number", 0, 64),)),
    "count_in": Row("Count five, six, seven, eight before each start", (ON,)),
    "tap": Row("Tap the track's true tempo, which is kept", keys=("T",)),
    "scale_tempo": Row("Multiply a wrong tempo, and keep it", (Argument("factor", "number", 0.25, 4),)),
    "mark_one": Row("Mark this beat as one, and keep it", keys=("O",)),
    "like": Row("More like this track, for this movement", (FILE,)),
    "dislike": Row("Not this track, for this movement", (FILE,)),
}
GROUPS = {
    "Cues": CUES,
    "Faders": FADERS | {"release": _RELEASE},
    "Technical rehearsal": TECHNICAL,
    "Rehearsing with tracks": REHEARSAL,
}
COMMANDS = {name: row for group in GROUPS.values() for name, row in group.items()}


def order(name: str, *values: object) -> Order:
    if (row := COMMANDS.get(name)) is None:
        raise Refusal(f'There is no command "{name[:100]}"; docs/control.md lists them.')
    checked = [argument.read(value) for argument, value in zip(row.arguments, values, strict=False)]
    arguments = tuple(value for value in checked if value is not None)
    if len(arguments) != len(values) or len(values) < sum(not argument.optional for argument in row.arguments):
        wanted = " and ".join(f"{argument.name} ({argument.allowed})" for argument in row.arguments)
        raise Refusal(f"The command {name} takes {wanted or 'no value'}; give it that.")
    return Order(name, arguments)
