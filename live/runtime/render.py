"""What `terpsi render` feeds the offline runner: a video, or the features and commands of a recording."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from heapq import merge
from itertools import count
from operator import itemgetter
from pathlib import Path

import msgspec

from live.files.audio import has_sound, read_samples
from live.files.recording.journal import read_journal
from live.files.show.billing import Billing
from live.files.show.production import Production
from live.files.video import read_frames
from live.messages import Applied, Command, Message, Motion, Sound
from live.nodes.camera import Camera, Picture
from live.nodes.composer import Composer
from live.nodes.conductor.conductor import Conductor
from live.nodes.conductor.stage import FADER
from live.nodes.microphone import Microphone, Samples
from live.nodes.node import Node
from live.nodes.player.build import build_player
from live.nodes.player.player import ENDING_S, Block
from live.nodes.recommender import Recommender
from live.runtime.offline import Input, Simulation
from models.features.sound.frame import ANALYSIS_RATE_HZ

HEARD_AT_ONCE = 1024
STARTS = {"go", "start", "start_at_bar", "start_at_time", "play_track"}
# These were kept when they were given, and must not be kept again.
LESSONS = {"correct_scene", "correct_music", "like", "dislike", "tap", "scale_tempo", "mark_one"}


def simulate(
    billing: Billing, production: Production, sounds: bool, overhear: Callable[[Message], None], *sensors: Node
) -> Simulation:
    show = production.show
    nodes = [Conductor(billing, production), Composer(), *sensors, *([Recommender()] if show.catalogue else [])]
    return Simulation(build_player(Path(billing.show).parent, show.soundfont, sounds=sounds), nodes, overhear)


def accompany_video(
    video: Path, billing: Billing, production: Production, sounds: bool, overhear: Callable[[Message], None]
) -> Iterator[Block]:
    """The video's own sound stands for the room, for cues that listen."""
    inputs: Iterator[Input] = ((time_s, Picture(time_s, pixels)) for time_s, pixels in read_frames(video))
    sensors: list[Node] = [Camera()]
    if any(cue.listen for cue in production.show.cue) and has_sound(video):
        inputs = merge(inputs, _room(video), key=itemgetter(0))
        sensors.append(Microphone())
    return simulate(billing, _autostarting(production), sounds, overhear, *sensors).play(inputs)


def accompany_recording(
    folder: Path, billing: Billing, production: Production, sounds: bool, overhear: Callable[[Message], None]
) -> Iterator[Block]:
    if not any(command.name in STARTS for command in read_journal(folder, Command)):
        production = _autostarting(production)
    return simulate(billing, production, sounds, overhear).play(_recorded(folder))


def _autostarting(production: Production) -> Production:
    """Nobody is there to press GO."""
    return replace(production, show=msgspec.structs.replace(production.show, autostart=True))


def _room(video: Path) -> Iterator[Input]:
    heard = 0
    for block in read_samples(video):
        for start in range(0, len(block), HEARD_AT_ONCE):
            samples = Samples(heard / ANALYSIS_RATE_HZ, block[start : start + HEARD_AT_ONCE])
            heard += len(samples.samples)
            yield heard / ANALYSIS_RATE_HZ, samples


def _recorded(folder: Path) -> Iterator[Input]:
    ids, end_s = count(1), 0.0
    for message in read_journal(folder, Motion, Sound, Command, Applied):
        if isinstance(message, Applied):
            end_s = message.heard_s + ENDING_S
        elif isinstance(message, Command) and message.name not in LESSONS:
            yield message.time_s, msgspec.structs.replace(message, id=next(ids))
        elif isinstance(message, Sound) or (isinstance(message, Motion) and message.camera != FADER):
            yield message.frame.time_s, message
    yield end_s, None  # It lasts as long as it did, even if no sensor was on.
