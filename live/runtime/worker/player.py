"""The player's worker: opens the speakers and the MIDI port, and watches that both stay alive."""

import time
from pathlib import Path

from live.devices.audio import Speakers, default_device
from live.devices.midi import MidiOut
from live.files.show.sources import NONE
from live.nodes.player.build import build_player
from live.nodes.player.timing import BLOCK_SAMPLES, RATE_HZ
from live.runtime.worker.engine import Engine
from live.runtime.worker.host import BEAT_S, Host
from models.refusal import Refusal

DEAD_S = 1.0
RETRY_S = 1.5


def work(host: Host) -> None:
    show = host.assignment.show
    player = build_player(Path(host.assignment.billing.show).parent, show.soundfont, show.devices.midi_clock == "out")
    port = MidiOut(show.devices.midi_out, host.troubles) if show.devices.midi_out not in (None, NONE) else None
    if port:
        host.spawn(port.serve)
    engine = Engine(host, player, port.send if port else None)
    host.device = host.assignment.device or default_device("output") or NONE
    speakers = _open(host, engine)
    if not speakers and not host.assignment.device:
        host.device = NONE  # The system's own choice does not work, and nobody asked for it by name.
        host.troubles.pop("speakers", None)
    host.ready(player)
    host.spawn(engine.stand_in)
    tried_s = time.monotonic()
    while not engine.finished.wait(BEAT_S):
        now_s = time.monotonic()
        if speakers and speakers.close_if_unplugged():
            speakers, tried_s = _open(host, engine), time.monotonic()
        elif speakers:
            host.underruns += speakers.take_underruns()
        elif now_s - tried_s > RETRY_S:
            speakers, tried_s = _open(host, engine), time.monotonic()
        speakers_died = speakers and now_s - max(engine.called_s, tried_s) > DEAD_S
        if (speakers_died or (port and port.is_hung())) and not host.stopping.is_set():
            raise OSError("a device has stopped, and its library cannot be trusted to open it again")
        if now_s - engine.played_s < DEAD_S:
            host.beat(engine.snapshot())
    host.last_words()


def _open(host: Host, engine: Engine) -> Speakers | None:
    if host.device in (None, NONE):
        return None
    try:
        speakers = Speakers(str(host.device), RATE_HZ, BLOCK_SAMPLES, engine.pull)
    except Refusal as refusal:
        host.troubles["speakers"] = str(refusal)
        return None
    host.troubles.pop("speakers", None)
    return speakers
