"""Where a restarted player takes up, and which keys it must first release."""

from msgspec import Struct
from msgspec.structs import replace

from live.nodes.player.deck import Deck
from live.nodes.player.keyboard import NOTE_OFF, REMEMBERED_KEYS, Keyboard
from live.nodes.player.playback import Playback


class Resumption(Struct, frozen=True):
    passage: int | None = None
    ended: bool = False
    bar: int = 0
    played_samples: int = 0
    tempo: tuple[float, bool] | None = None
    held: tuple[tuple[int, int], ...] = ()

    def moved_to(self, playback: Playback, keyboard: Keyboard) -> "Resumption":
        """Until a passage has landed, the place is still this one."""
        place, lead = self, playback.lead
        if playback.passage:
            place = Resumption(playback.passage.id, lead is None or lead.ended)
            if isinstance(lead, Deck):
                place = replace(place, played_samples=lead.played_samples)
            elif lead:
                place = replace(place, bar=lead.sequencer.index, tempo=(lead.tempo.steady_bpm, lead.tempo.led))
        # A kill can fall between a snapshot and the port, so any key in recent use may really be down.
        return replace(place, held=tuple(keyboard.lately | keyboard.held))

    def release(self, keyboard: Keyboard) -> None:
        for channel, pitch in self.held:
            keyboard.send(NOTE_OFF | channel, pitch, 0)
        keyboard.lately = dict.fromkeys(self.held[-REMEMBERED_KEYS:])  # This player may be killed too.
        keyboard.panic(dead=False)
